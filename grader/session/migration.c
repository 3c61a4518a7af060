#include "session/migration.h"
#include "executor/virtual_device.h"
#include "model/memory_box.h"
#include "session/allocations.h"
#include "util/arithmetic.h"
#include "util/hash.h"

#define PAGE_BYTES (4 * KIB)
// Each watch slows the host's accesses, so an allocation has few, and one moves all its pages.
#define WATCH_COUNT 16
#define MIN_WATCH_PAGES 16
#define TAG_FLAG ((uint64_t)1 << 63)

typedef enum { PAGE_UNUSED, PAGE_ON_HOST, PAGE_ON_DEVICE } PageLocation;

typedef struct {
    PageLocation location;
    uint64_t hash; // of the contents, while it is on the device
} Page;

typedef struct {
    AllocationId id;
    uint64_t page_count;
    uint64_t pages_per_watch;
    Page *pages;
    bool is_watched[WATCH_COUNT];
    bool needs_watch_update;
    bool is_host_reading;
} PageTable;

struct ManagedMemory {
    Host *host;
    const Allocations *allocations;
    GHashTable *tables; // maps an AllocationId to its PageTable
};

static void free_table(void *data)
{
    PageTable *table = data;
    g_free(table->pages);
    g_free(table);
}

ManagedMemory *managed_memory_new(Host *host, const Allocations *allocations)
{
    ManagedMemory *memory = g_new(ManagedMemory, 1);
    *memory =
        (ManagedMemory){host, allocations, g_hash_table_new_full(NULL, NULL, NULL, free_table)};
    return memory;
}

void managed_memory_free(ManagedMemory *memory)
{
    g_hash_table_unref(memory->tables);
    g_free(memory);
}

// The pages of one allocation that a range overlaps.
typedef struct {
    PageTable *table;
    const uint8_t *bytes;
    uint64_t size;
    uint64_t first;
    uint64_t end;
} PageRange;

static PageRange find_pages(ManagedMemory *memory, const AccessedRange *range)
{
    const DeviceAllocation *device =
        allocations_find(memory->allocations, range->allocation)->device;
    PageTable *table = g_hash_table_lookup(memory->tables, GUINT_TO_POINTER(device->id));
    if (!table) {
        const uint64_t count = divide_up(device->size, PAGE_BYTES);
        table = g_new(PageTable, 1);
        *table = (PageTable){device->id, count, MAX(divide_up(count, WATCH_COUNT), MIN_WATCH_PAGES),
                             g_new0(Page, count)};
        g_hash_table_insert(memory->tables, GUINT_TO_POINTER(device->id), table);
    }
    return (PageRange){table,
                       virtual_device_get_arena(memory->allocations->device) + device->arena_offset,
                       device->size, range->start / PAGE_BYTES,
                       MIN(divide_up(range->end, PAGE_BYTES), table->page_count)};
}

static uint64_t get_page_size(const PageRange *pages, uint64_t index)
{
    return MIN(PAGE_BYTES, pages->size - index * PAGE_BYTES);
}

static uint64_t hash_page(const PageRange *pages, uint64_t index)
{
    return hash_bytes(0, pages->bytes + index * PAGE_BYTES, get_page_size(pages, index));
}

static bool is_page_zero(const PageRange *pages, uint64_t index)
{
    static const uint8_t zeros[PAGE_BYTES];
    return memcmp(pages->bytes + index * PAGE_BYTES, zeros, get_page_size(pages, index)) == 0;
}

MigratedBytes managed_memory_move_to_device(ManagedMemory *memory, const AccessedRange *range,
                                            bool discards_contents)
{
    const PageRange pages = find_pages(memory, range);
    MigratedBytes moved = {};
    for (uint64_t i = pages.first; i < pages.end; i++) {
        Page *page = &pages.table->pages[i];
        const uint64_t size = get_page_size(&pages, i);
        const uint64_t hash = hash_page(&pages, i);
        const bool was_rewritten = page->location == PAGE_ON_DEVICE && hash != page->hash;
        const bool is_on_host = was_rewritten || page->location == PAGE_ON_HOST ||
                                (page->location == PAGE_UNUSED && !is_page_zero(&pages, i));
        const bool is_overwritten = discards_contents && range->start <= i * PAGE_BYTES &&
                                    i * PAGE_BYTES + size <= range->end;
        moved.to_host += was_rewritten ? size : 0;
        moved.to_device += is_on_host && !is_overwritten ? size : 0;
        pages.table->needs_watch_update |= page->location != PAGE_ON_DEVICE;
        *page = (Page){PAGE_ON_DEVICE, hash};
    }
    pages.table->is_host_reading = false;
    return moved;
}

void managed_memory_record_write(ManagedMemory *memory, const AccessedRange *range)
{
    const PageRange pages = find_pages(memory, range);
    for (uint64_t i = pages.first; i < pages.end; i++)
        pages.table->pages[i].hash = hash_page(&pages, i);
}

uint64_t managed_memory_move_to_host(ManagedMemory *memory, const AccessedRange *range)
{
    const PageRange pages = find_pages(memory, range);
    uint64_t size = 0;
    for (uint64_t i = pages.first; i < pages.end; i++) {
        if (pages.table->pages[i].location == PAGE_ON_DEVICE) {
            pages.table->pages[i].location = PAGE_ON_HOST;
            size += get_page_size(&pages, i);
        }
    }
    pages.table->needs_watch_update |= size > 0;
    return size;
}

static uint64_t make_tag(const PageTable *table, unsigned watch_index)
{
    return TAG_FLAG | ((uint64_t)table->id * WATCH_COUNT + watch_index);
}

// Returns NULL if the program has released the allocation of `table`.
static const Allocation *find_live_allocation(const ManagedMemory *memory, const PageTable *table)
{
    const Allocation *allocation = allocations_find(memory->allocations, table->id);
    return allocation && !allocation->is_released ? allocation : NULL;
}

static gboolean update_table_watches(void *, void *value, void *data)
{
    PageTable *table = value;
    Host *host = ((const ManagedMemory *)data)->host;
    const Allocation *allocation = find_live_allocation(data, table);
    for (unsigned i = 0; (table->needs_watch_update || !allocation) && i < WATCH_COUNT; i++) {
        const uint64_t first = i * table->pages_per_watch;
        const uint64_t end = MIN(first + table->pages_per_watch, table->page_count);
        bool needs_watch = false;
        for (uint64_t page = first; allocation && page < end && !needs_watch; page++)
            needs_watch = table->pages[page].location == PAGE_ON_DEVICE;
        if (needs_watch && !table->is_watched[i])
            host->ops->watch(
                host, (BoxOrigin){0, allocation->host_address + first * PAGE_BYTES},
                box_make_linear_extent(MIN(end * PAGE_BYTES, allocation->device->size) -
                                       first * PAGE_BYTES),
                HOST_FORBID_ACCESSES, make_tag(table, i));
        else if (!needs_watch && table->is_watched[i])
            host->ops->unwatch(host, make_tag(table, i));
        table->is_watched[i] = needs_watch;
    }
    table->needs_watch_update = false;
    return !allocation;
}

void managed_memory_update_watches(ManagedMemory *memory)
{
    g_hash_table_foreach_remove(memory->tables, update_table_watches, memory);
}

bool managed_memory_owns_tag(uint64_t tag)
{
    return tag & TAG_FLAG;
}

uint64_t managed_memory_report_access(ManagedMemory *memory, uint64_t tag, bool *is_first)
{
    const unsigned watch_index = tag % WATCH_COUNT;
    PageTable *table =
        g_hash_table_lookup(memory->tables, GSIZE_TO_POINTER((tag & ~TAG_FLAG) / WATCH_COUNT));
    *is_first = table && !table->is_host_reading;
    uint64_t size = 0;
    if (table && find_live_allocation(memory, table)) {
        const uint64_t watch_size = table->pages_per_watch * PAGE_BYTES;
        const AccessedRange range = {table->id, watch_index * watch_size,
                                     (watch_index + 1) * watch_size};
        size = managed_memory_move_to_host(memory, &range);
        table->is_host_reading = true;
    }
    managed_memory_update_watches(memory);
    return size;
}
