#include "sanitizer/runtime/address_map.h"
#include "model/device_address.h"
#include "model/plan.h"
#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/region.h"
#include "util/arithmetic.h"
#include "util/pages.h"

#include <sys/mman.h>

#define WORD_BITS 64

AddressMap *address_map_new(Heap *heap, AddressMapMode mode, int file)
{
    AddressMap *map = g_new(AddressMap, 1);
    *map = (AddressMap){
        .table = pages_new(REGION_ID_COUNT * sizeof(Region *), false),
        .heap = heap,
        .mode = mode,
        .file = file,
        .mappings = g_ptr_array_new(),
        .mappings_by_allocation = g_hash_table_new(NULL, NULL),
    };
    return map;
}

void address_map_free(AddressMap *map)
{
    address_map_clear(map);
    g_hash_table_unref(map->mappings_by_allocation);
    g_ptr_array_unref(map->mappings);
    pages_free((void *)map->table, REGION_ID_COUNT * sizeof(Region *));
    g_free(map);
}

static size_t get_bitmap_size(const Region *region)
{
    return divide_up(region->size, WORD_BITS) * sizeof(uint64_t);
}

// A file is mapped from a page boundary.
static size_t get_leading_size(const Allocation *allocation)
{
    return allocation->file_offset % BUFFER_ALIGNMENT;
}

void address_map_clear(AddressMap *map)
{
    for (guint i = 0; i < map->mappings->len; i++) {
        Mapping *mapping = map->mappings->pdata[i];
        for (Usage usage = 0; usage < USAGE_COUNT; usage++)
            pages_free(mapping->accessed_bytes[usage], get_bitmap_size(mapping->region));
        mapping->region->has_new_uninitialized = false;
        const size_t leading_size = get_leading_size(mapping->allocation);
        if (map->mode == ADDRESS_MAP_ISOLATED && !mapping->region->owns_bytes)
            munmap(mapping->region->bytes - leading_size, leading_size + mapping->region->size + 1);
        if (map->mode == ADDRESS_MAP_THREAD_COPY)
            region_free_thread_copy(mapping->region);
        else if (map->mode != ADDRESS_MAP_DIRECT)
            region_free(mapping->region);
        g_free(mapping);
    }
    g_ptr_array_set_size(map->mappings, 0);
    g_hash_table_remove_all(map->mappings_by_allocation);
}

void address_map_begin_launch(AddressMap *map, struct RunState *run, const GPtrArray *regions,
                              bool checks_races)
{
    map->run = run;
    map->launch_regions = regions;
    map->checks_races = checks_races;
}

void address_map_publish_regions(const AddressMap *map)
{
    g_assert(map->launch_regions->len <= FIRST_ALLOCATION_REGION);
    for (guint id = 1; id < map->launch_regions->len; id++) {
        Region *region = map->launch_regions->pdata[id];
        map->table[id] = region->view_address ? NULL : region;
    }
}

static void insert_mapping(AddressMap *map, Mapping *mapping)
{
    g_ptr_array_add(map->mappings, mapping);
    g_hash_table_insert(map->mappings_by_allocation, mapping->allocation, mapping);
}

AddressMap *address_map_copy_for_thread(const AddressMap *map, struct RunState *run,
                                        const GPtrArray *regions)
{
    AddressMap *copy = address_map_new(map->heap, ADDRESS_MAP_THREAD_COPY, -1);
    address_map_begin_launch(copy, run, regions, map->checks_races);
    address_map_publish_regions(copy);
    for (guint i = 0; i < map->mappings->len; i++) {
        const Mapping *original = map->mappings->pdata[i];
        if (!original->is_active)
            continue;
        Mapping *mapping = g_new(Mapping, 1);
        *mapping = (Mapping){original->allocation, region_copy_for_thread(original->region),
                             .is_active = true};
        insert_mapping(copy, mapping);
        const size_t id = mapping->allocation->address >> REGION_SHIFT;
        copy->table[id] = map->table[id] ? mapping->region : NULL;
    }
    return copy;
}

void address_map_commit_thread_copy(const AddressMap *copy, const AddressMap *map)
{
    for (guint i = 0; i < copy->mappings->len; i++) {
        const Mapping *mapping = copy->mappings->pdata[i];
        const Mapping *original =
            g_hash_table_lookup(map->mappings_by_allocation, mapping->allocation);
        original->region->has_new_uninitialized |= mapping->region->has_new_uninitialized;
    }
}

void address_map_end_launch(AddressMap *map, bool cells_are_reusable)
{
    memset((void *)map->table, 0, map->launch_regions->len * sizeof(Region *));
    memset((void *)map->recent, 0, sizeof map->recent);
    map->next_recent = 0;
    for (guint i = 0; i < map->mappings->len; i++) {
        Mapping *mapping = map->mappings->pdata[i];
        Allocation *allocation = mapping->allocation;
        map->table[allocation->address >> REGION_SHIFT] = NULL;
        mapping->is_active = false;
        mapping->region->latest_view = NULL;
        if (map->mode != ADDRESS_MAP_DIRECT)
            continue;
        heap_retain_cells(map->heap, allocation, cells_are_reusable);
        if (mapping->region->has_new_uninitialized)
            allocation->initialized_prefix = 0;
        allocation_trim_shadow(allocation);
    }
    map->launch_regions = NULL;
}

static void isolate_bytes(const AddressMap *map, const Allocation *allocation, Region *copy)
{
    copy->owns_bytes = allocation->region->owns_bytes; // then they are not in the file
    if (copy->owns_bytes) {
        copy->bytes = memcpy(pages_new(copy->size, false), copy->bytes, copy->size);
        return;
    }
    const size_t leading_size = get_leading_size(allocation);
    uint8_t *bytes = mmap(NULL, leading_size + allocation->region->size + 1, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_NORESERVE, map->file,
                          (off_t)(allocation->file_offset - leading_size));
    if (bytes == MAP_FAILED)
        g_error("cannot map a copy of %zu bytes", (size_t)allocation->region->size);
    copy->bytes = bytes + leading_size;
}

static Mapping *add_mapping(AddressMap *map, Allocation *allocation)
{
    Mapping *mapping = g_new(Mapping, 1);
    *mapping = (Mapping){.allocation = allocation, .region = allocation->region};
    if (map->mode == ADDRESS_MAP_DIRECT) {
        allocation_create_shadow(allocation);
        // Site ids have a meaning only in their own program.
        if (allocation->origin_run != map->run)
            region_free_origins(allocation->region);
        allocation->origin_run = map->run;
    } else {
        mapping->region = region_copy_description(allocation->region);
        mapping->region->bytes = allocation->region->bytes;
        if (map->mode == ADDRESS_MAP_ISOLATED)
            isolate_bytes(map, allocation, mapping->region);
    }
    insert_mapping(map, mapping);
    return mapping;
}

static Mapping *activate_mapping(AddressMap *map, Allocation *allocation, bool *is_first)
{
    Mapping *mapping = g_hash_table_lookup(map->mappings_by_allocation, allocation);
    if (!mapping)
        mapping = add_mapping(map, allocation);
    *is_first = !mapping->is_active;
    if (mapping->is_active)
        return mapping;
    mapping->is_active = true;
    Region *region = mapping->region;
    if (!allocation->is_variable)
        region_set_access(region, ACCESS_READ_WRITE);
    region->is_race_checked = map->checks_races && region->writable;
    const size_t id = allocation->address >> REGION_SHIFT;
    if (id > 0 && !map->records_accesses && map->mode != ADDRESS_MAP_SHADOWLESS)
        map->table[id] = region;
    return mapping;
}

Region *address_map_activate(AddressMap *map, Allocation *allocation, bool *is_first)
{
    return activate_mapping(map, allocation, is_first)->region;
}

static Mapping *find_mapping(AddressMap *map, uint64_t address)
{
    for (unsigned i = 0; i < RECENT_MAPPING_COUNT && map->recent[i]; i++) {
        Mapping *mapping = map->recent[i];
        if (address - mapping->allocation->address < mapping->region->size)
            return mapping;
    }
    Allocation *allocation = heap_find(map->heap, address);
    if (!allocation || allocation->is_released ||
        (map->mode == ADDRESS_MAP_THREAD_COPY &&
         !g_hash_table_contains(map->mappings_by_allocation, allocation)))
        return NULL;
    bool is_first;
    return map->recent[map->next_recent++ % RECENT_MAPPING_COUNT] =
               activate_mapping(map, allocation, &is_first);
}

static Region *get_launch_region(const AddressMap *map, uint64_t address)
{
    const size_t id = address >> REGION_SHIFT;
    return id > 0 && id < map->launch_regions->len ? map->launch_regions->pdata[id] : NULL;
}

static bool contains_range(const Region *region, uint64_t offset, uint64_t size)
{
    return offset < region->size && size <= region->size - offset;
}

static void record_access(Mapping *mapping, Usage usage, uint64_t offset, uint64_t size)
{
    if (!mapping->accessed_bytes[usage])
        mapping->accessed_bytes[usage] = pages_new(get_bitmap_size(mapping->region), false);
    while (size > 0) {
        const uint64_t count = MIN(size, WORD_BITS - offset % WORD_BITS);
        mapping->accessed_bytes[usage][offset / WORD_BITS] |=
            UINT64_MAX >> (WORD_BITS - count) << offset % WORD_BITS;
        offset += count;
        size -= count;
    }
}

static Usage get_usage(AccessKind access_kind)
{
    if (access_kind <= ACCESS_CAS_INITIAL_READ)
        return USAGE_READ;
    return access_kind >= ACCESS_WRITE ? USAGE_WRITE : USAGE_ATOMIC;
}

Region *address_map_resolve(AddressMap *map, uint64_t address, uint64_t size, uint64_t *offset,
                            AccessKind access_kind)
{
    Region *view = get_launch_region(map, address);
    if (view) {
        *offset = address - region_get_address(address >> REGION_SHIFT);
        if (!contains_range(view, *offset, size))
            return NULL;
        if (!view->view_address)
            return view;
        address = view->view_address + *offset;
    }
    Mapping *mapping = find_mapping(map, address);
    if (!mapping)
        return NULL;
    *offset = address - mapping->allocation->address;
    if (!contains_range(mapping->region, *offset, size))
        return NULL;
    mapping->region->latest_view = view;
    mapping->is_written |= get_usage(access_kind) != USAGE_READ;
    if (map->records_accesses ||
        (map->records_host_mapped_accesses && mapping->allocation->is_host_mapped))
        record_access(mapping, get_usage(access_kind), *offset, size);
    return mapping->region;
}

Region *address_map_find(AddressMap *map, uint64_t address, uint64_t *offset)
{
    Region *region = get_launch_region(map, address);
    if (region) {
        *offset = address - region_get_address(address >> REGION_SHIFT);
        return region;
    }
    const Mapping *mapping = find_mapping(map, address);
    if (!mapping)
        return NULL;
    *offset = address - mapping->allocation->address;
    return mapping->region;
}
