#include "sanitizer/runtime/bounds.h"
#include "model/finding.h"
#include "model/program.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/device_heap.h"
#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/string.h"

#include <inttypes.h>

#define NULL_PAGE_BYTES ((uint64_t)1 << 40)
#define MIN_HOST_ADDRESS ((uint64_t)4 << 20) // where Linux loads an executable that is not PIE

static const char *get_access_verb(const Site *site)
{
    return shadow_word_get_kind(site->shadow_bits) <= ACCESS_CAS_INITIAL_READ ? "read" : "write";
}

static void label_access(const ThreadState *thread, Finding *finding, const Site *site)
{
    g_autofree char *item = report_format_item(thread, thread->shadow_bits);
    finding->at.label = g_strdup_printf("%s %ss it", item, get_access_verb(site));
}

static Finding *report_use_after_free(ThreadState *thread, FindingKey key, const Region *region)
{
    Finding *finding = report_add(thread->run, key, "use after free: %s of '%s'",
                                  get_access_verb(key.at), region->name);
    g_autofree char *size = string_format_count(region->size);
    finding->detail =
        g_strdup_printf("The address is in an allocation of %s bytes that was freed.", size);
    finding->hint = g_strdup("free the allocation after the last launch that uses it");
    return finding;
}

static Finding *report_invalid_pointer(ThreadState *thread, FindingKey key, uint64_t address)
{
    const Allocation *allocation = heap_find(thread->run->address_map->heap, address);
    if (allocation && allocation->is_released)
        return report_use_after_free(thread, key, allocation->region);
    // Only CUDA lets the host pass a pointer of its own.
    const bool has_host_pointers = thread->run->compiled->unit->program->language == LANGUAGE_CUDA;
    const bool is_host =
        has_host_pointers && address >= MIN_HOST_ADDRESS && address >> REGION_SHIFT == 0;
    const bool is_null = address + NULL_PAGE_BYTES < 2 * NULL_PAGE_BYTES;
    Finding *finding =
        report_add(thread->run, key, "%s through a %s pointer", get_access_verb(key.at),
                   is_host   ? "host"
                   : is_null ? "null"
                             : "wild");
    if (is_host) {
        finding->detail = g_strdup("The address is in the host program's memory, which a kernel "
                                   "cannot access.");
        finding->hint = g_strdup("pass memory from cudaMalloc() or cudaMallocManaged(), and copy "
                                 "the data with cudaMemcpy()");
        return finding;
    }
    finding->detail = g_strdup_printf(
        "The address 0x%" PRIx64 " is in no %s%sbuffer or variable.", address,
        has_host_pointers ? "" : space_get_name(key.at->space), has_host_pointers ? "" : " ");
    return finding;
}

static Finding *report_out_of_bounds(ThreadState *thread, FindingKey key, const Region *region,
                                     int64_t offset)
{
    // A wide access can start inside and end outside.
    const int64_t first_invalid = offset < 0 ? offset : MAX(offset, (int64_t)region->size);
    Region flat = *region;
    flat.rank = MAX(flat.rank, 1);
    flat.latest_view = NULL;
    g_autofree char *element = report_format_element(&flat, first_invalid);
    Finding *finding =
        report_add(thread->run, key, "out-of-bounds %s of %s", get_access_verb(key.at), element);
    const uint64_t count = (region->size - region->name_offset) / region->element_size;
    g_autofree char *count_text = string_format_count(count);
    finding->detail =
        g_strdup_printf("'%s' has %s element%s.", region->name, count_text, count == 1 ? "" : "s");
    if (region->space == SPACE_GLOBAL && offset >= 0 && offset < (int64_t)REGION_MIDDLE >> 16)
        finding->hint = g_strdup(report_expand_terms(
            thread->run, "check the index against the size first; the last {work-group} "
                         "often reaches past the end of the data"));
    return finding;
}

static Finding *report_misaligned(ThreadState *thread, FindingKey key, const Region *region,
                                  int64_t offset)
{
    Finding *finding = report_add(thread->run, key, "misaligned %s of '%s'",
                                  get_access_verb(key.at), region->name);
    finding->detail = g_strdup_printf(
        "This type must start at a multiple of %u bytes, and the access starts at byte %" PRId64
        ".",
        key.at->misalignment + 1, offset);
    finding->hint = g_strdup("vload4() and vstore4() need only the alignment of one element");
    return finding;
}

Region *bounds_find_slow_path(const ThreadState *thread, const Site *site, uint64_t address,
                              uint64_t size, uint64_t *offset)
{
    if (device_heap_contains(address))
        device_heap_translate(thread, &address, size);
    Region *region = address_map_resolve(thread->run->address_map, address, size, offset,
                                         shadow_word_get_kind(site->shadow_bits));
    return region && !(address & site->misalignment) && region_matches_site(region, site) ? region
                                                                                          : NULL;
}

AccessWindow bounds_make_window(const Region *region, const Site *site, uint64_t address,
                                uint64_t offset)
{
    // An address in the table is in no view, whatever an earlier access used.
    const Region *view =
        address >> REGION_SHIFT < FIRST_ALLOCATION_REGION ? region->latest_view : NULL;
    const uint64_t first = view ? view->view_offset : 0;
    return (AccessWindow){
        .start = address - (offset - first),
        .limit = (view ? view->size : region->size) - site->size + 1,
        .bytes = region->bytes + first,
    };
}

void bounds_report(ThreadState *thread, SiteIndex site_index, uint64_t address, uint64_t size)
{
    const Site *site = thread_get_site(thread, site_index);
    const HeapAccess heap_access = device_heap_translate(thread, &address, size);
    uint64_t offset;
    const Region *region = bounds_find(thread, site, address, size, &offset);
    const bool is_inside = region != NULL;
    const bool is_input = is_inside && region->is_input;
    if (!is_inside)
        region = address_map_find(thread->run->address_map, address, &offset);
    const FindingKey key = {is_input ? FINDING_CHANGED_INPUT : FINDING_OUT_OF_BOUNDS, .at = site};
    if (!report_is_new(thread->run, key))
        return;
    Finding *finding;
    if (heap_access == HEAP_ACCESS_OUT_OF_BOUNDS || heap_access == HEAP_ACCESS_AFTER_FREE) {
        finding =
            report_add(thread->run, key, "%s %s of memory from malloc() or new",
                       heap_access == HEAP_ACCESS_AFTER_FREE ? "use after free:" : "out-of-bounds",
                       get_access_verb(site));
    } else if (!region || !region_matches_site(region, site)) {
        finding = report_invalid_pointer(thread, key, address);
    } else if (is_inside) {
        g_autofree char *element = report_format_element(region, (int64_t)offset);
        finding = report_add(thread->run, key, "%s of %s, which is %s-only", get_access_verb(site),
                             element, region->readable ? "read" : "write");
    } else if (offset < region->size && size <= region->size - offset) {
        finding = report_misaligned(thread, key, region, (int64_t)offset);
    } else {
        finding = report_out_of_bounds(thread, key, region, (int64_t)offset);
    }
    label_access(thread, finding, site);
}

void bounds_report_index(ThreadState *thread, SiteIndex site_index, int64_t index, uint64_t extent,
                         uint64_t leaves_member)
{
    const Site *site = thread_get_site(thread, site_index);
    const FindingKey key = {FINDING_OUT_OF_BOUNDS, .is_note = !leaves_member, .at = site};
    if (!report_is_new(thread->run, key))
        return;
    Finding *finding =
        report_add(thread->run, key, "index %" PRId64 " is outside %s of %" PRIu64 " elements",
                   index, leaves_member ? "an array" : "a row", extent);
    label_access(thread, finding, site);
    if (leaves_member) {
        finding->detail = g_strdup("The array is a member of a struct, and the access leaves it.");
        return;
    }
    finding->detail = g_strdup("The access lands in another row of the same array. That costs no "
                               "marks, but C leaves it undefined.");
    finding->hint = g_strdup("index each dimension, or declare the array with one dimension");
}

void bounds_report_dangling(ThreadState *thread, const Site *site, const Region *region)
{
    const FindingKey key = {FINDING_OUT_OF_BOUNDS, .at = site, .other = region->declaration};
    if (!report_is_new(thread->run, key))
        return;
    Finding *finding = report_add(thread->run, key, "%s of '%s' through a dangling pointer",
                                  get_access_verb(site), region->name);
    label_access(thread, finding, site);
    finding->other.label = g_strdup_printf("the lifetime of '%s' begins here", region->name);
    finding->detail = g_strdup(report_expand_terms(
        thread->run, "A {private} variable's lifetime ends with its block or function, and "
                     "the compiler then reuses its memory."));
    finding->hint = g_strdup_printf(
        "declare '%s' in the caller or the enclosing block, or return it by value", region->name);
}
