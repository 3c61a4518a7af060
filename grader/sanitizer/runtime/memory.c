#include "sanitizer/runtime/memory.h"
#include "model/program.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shared_races.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/store_watch.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/runtime/uninitialized.h"

const uint8_t memory_zeros[MAX_VALUE_SIZE];

static View get_private_view(const ThreadState *thread, const Region *region, uint64_t offset)
{
    uint8_t *bytes = thread->item->private_memory + region->private_offset + offset;
    g_assert(bytes);
    return (View){bytes, bytes + thread->launch->code->private_bytes};
}

static View access_private(ThreadState *thread, const Site *site, const Region *region,
                           uint64_t offset)
{
    if (G_UNLIKELY(region->declaration) &&
        thread->item->private_memory[region_get_scope_flag_offset(region)])
        bounds_report_dangling(thread, site, region);
    return get_private_view(thread, region, offset);
}

SPECIALIZED void check_races(ThreadState *thread, const Site *site, Region *region, uint64_t offset,
                             uint64_t size, const uint8_t *value)
{
    if (region->shared)
        shared_race_check_access(thread, site, region, offset, size, value);
    else
        race_check_access(thread, site, region, offset, size, value);
}

SPECIALIZED View read_bytes(ThreadState *thread, Site *site, uint64_t address, uint64_t size)
{
    uint64_t offset;
    Region *region = bounds_find(thread, site, address, size, &offset);
    if (G_UNLIKELY(!region || (!region->readable && !site->is_component))) {
        bounds_report(thread, site->index, address, size);
        // A GPU does not enforce CL_MEM_WRITE_ONLY, so a host program gets its usual output.
        if (!region || !thread->run->gpu)
            return (View){};
    }
    if (G_UNLIKELY(!region->bytes))
        return access_private(thread, site, region, offset);
    check_races(thread, site, region, offset, size, NULL);
    if (G_LIKELY(!region->uninitialized ||
                 !memory_has_nonzero_byte(region->uninitialized + offset, size)))
        return (View){region->bytes + offset, NULL};
    uninitialized_record_read(thread, site, region, offset, size);
    return (View){region->bytes + offset, region->uninitialized + offset};
}

SPECIALIZED void write_bytes(ThreadState *thread, const Site *site, uint64_t address, uint64_t size,
                             View value)
{
    uint64_t offset;
    Region *region = bounds_find(thread, site, address, size, &offset);
    if (G_UNLIKELY(!region || !region->writable)) {
        bounds_report(thread, site->index, address, size);
        return;
    }
    View target;
    if (G_LIKELY(region->bytes)) {
        check_races(thread, site, region, offset, size, value.bytes);
        if (G_UNLIKELY(region->watch))
            store_watch_record(region->watch, thread, site, offset, size);
        if (G_UNLIKELY(value.uninitialized))
            uninitialized_record_write(thread, site, region, offset, size, value.uninitialized);
        target = (View){region->bytes + offset,
                        region->uninitialized ? region->uninitialized + offset : NULL};
    } else {
        target = access_private(thread, site, region, offset);
    }
    memmove(target.bytes, value.bytes, size);
    if (target.uninitialized && value.uninitialized)
        memmove(target.uninitialized, value.uninitialized, size);
    else if (target.uninitialized)
        memset(target.uninitialized, 0, size);
}

View memory_read(ThreadState *thread, Site *site, uint64_t address, uint64_t size)
{
    return read_bytes(thread, site, address, size);
}

void memory_write(ThreadState *thread, const Site *site, uint64_t address, uint64_t size,
                  View value)
{
    write_bytes(thread, site, address, size, value);
}

// An invalid load gives zero, so that the kernel can continue and show its other errors.
static View default_to_zeros(View view)
{
    return (View){view.bytes ? view.bytes : (uint8_t *)memory_zeros,
                  view.uninitialized ? view.uninitialized : (uint8_t *)memory_zeros};
}

View memory_load(ThreadState *thread, SiteIndex site_index, uint64_t address)
{
    Site *site = thread_get_site(thread, site_index);
    DEBUG_ASSERT(site->size <= sizeof memory_zeros);
    switch (site->size) {
    case 1:
        return default_to_zeros(read_bytes(thread, site, address, 1));
    case 4:
        return default_to_zeros(read_bytes(thread, site, address, 4));
    case 8:
        return default_to_zeros(read_bytes(thread, site, address, 8));
    case 16:
        return default_to_zeros(read_bytes(thread, site, address, 16));
    default:
        return default_to_zeros(memory_read(thread, site, address, site->size));
    }
}

static View get_staged_view(ThreadState *thread, uint64_t any_uninitialized)
{
    return (View){thread->staged, any_uninitialized ? thread->staged_uninitialized : NULL};
}

void memory_store(ThreadState *thread, SiteIndex site_index, uint64_t address,
                  uint64_t any_uninitialized)
{
    const Site *site = thread_get_site(thread, site_index);
    DEBUG_ASSERT(site->size <= sizeof thread->staged);
    if (site->size == 4)
        write_bytes(thread, site, address, 4, get_staged_view(thread, any_uninitialized));
    else
        memory_write(thread, site, address, site->size, get_staged_view(thread, any_uninitialized));
}

void memory_copy(ThreadState *thread, SiteIndex writer_index, uint64_t to, SiteIndex reader_index,
                 uint64_t from, uint64_t size)
{
    const Site *writer = thread_get_site(thread, writer_index);
    Site *reader = thread_get_site(thread, reader_index);
    if (size == 0)
        return;
    thread->steps_left -= (int64_t)(size / sizeof(uint64_t));
    View value = memory_read(thread, reader, from, size);
    if (value.uninitialized && !memory_has_nonzero_byte(value.uninitialized, size))
        value.uninitialized = NULL;
    if (value.bytes)
        memory_write(thread, writer, to, size, value);
    else
        memory_fill(thread, writer_index, to, size, 0, 0);
}

void memory_fill(ThreadState *thread, SiteIndex site_index, uint64_t address, uint64_t size,
                 uint64_t byte, uint64_t uninitialized)
{
    const Site *site = thread_get_site(thread, site_index);
    uint64_t offset;
    const Region *region = bounds_find(thread, site, address, size, &offset);
    if (!region) {
        if (size > 0)
            bounds_report(thread, site->index, address, size);
        return;
    }
    thread->steps_left -= (int64_t)(size / MAX_VALUE_SIZE);
    if (!region->bytes) {
        const View target = access_private(thread, site, region, offset);
        memset(target.bytes, (int)byte, size);
        memset(target.uninitialized, (int)uninitialized, size);
        return;
    }
    memset(thread->staged, (int)byte, MAX_VALUE_SIZE);
    memset(thread->staged_uninitialized, (int)uninitialized, MAX_VALUE_SIZE);
    for (uint64_t done = 0; done < size; done += MAX_VALUE_SIZE)
        memory_write(thread, site, address + done, MIN(size - done, MAX_VALUE_SIZE),
                     get_staged_view(thread, uninitialized));
}

View memory_peek(ThreadState *thread, SiteIndex site_index, uint64_t address)
{
    const Site *site = thread_get_site(thread, site_index);
    uint64_t offset;
    const Region *region = bounds_find(thread, site, address, site->size, &offset);
    if (!region || !region->readable)
        return default_to_zeros((View){thread->staged, NULL});
    if (!region->bytes)
        return get_private_view(thread, region, offset);
    if (region->shared)
        thread_abort_transaction(thread); // another group may be writing the bytes
    return default_to_zeros((View){region->bytes + offset,
                                   region->uninitialized ? region->uninitialized + offset : NULL});
}

uint64_t memory_mark_uninitialized(const ThreadState *thread, uint64_t address, uint64_t size)
{
    static const Site private_site = {.space = SPACE_PRIVATE};
    uint64_t offset;
    const Region *region = bounds_find(thread, &private_site, address, size, &offset);
    if (!region || region->bytes)
        return false;
    memset(get_private_view(thread, region, offset).uninitialized, UINT8_MAX, size);
    return true;
}
