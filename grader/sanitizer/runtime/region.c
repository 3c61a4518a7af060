#include "sanitizer/runtime/region.h"
#include "model/program.h"
#include "sanitizer/runtime/shadow_word.h"
#include "util/arithmetic.h"
#include "util/pages.h"

Region *region_new(const char *name, Space space, size_t size)
{
    Region *region = g_new(Region, 1);
    *region = (Region){
        .name = g_strdup(name),
        .size = size,
        .space = space == SPACE_CONSTANT ? SPACE_GLOBAL : space,
        .owns_bytes = space == SPACE_LOCAL,
        .readable = true,
        .writable = space != SPACE_CONSTANT,
        .element_size = 1,
        .rank = 1,
    };
    return region;
}

Region *region_copy_description(const Region *region)
{
    Region *copy = region_new(region->name, region->space, region->size);
    copy->readable = region->readable;
    copy->writable = region->writable;
    copy->is_dynamic = region->is_dynamic;
    copy->element_size = region->element_size;
    copy->rank = region->rank;
    memcpy(copy->extents, region->extents, sizeof copy->extents);
    return copy;
}

Region *region_copy_for_thread(const Region *region)
{
    Region *copy = g_memdup2(region, sizeof *region);
    copy->cells = NULL;
    if (region->space != SPACE_LOCAL) {
        copy->writable &= region->shared || !region->bytes;
        return copy;
    }
    copy->bytes = pages_new(region->size, false);
    copy->uninitialized = NULL;
    copy->origin_site_ids = NULL;
    if (region->cells)
        region_create_cells(copy, region->granule, false);
    return copy;
}

void region_free_thread_copy(Region *copy)
{
    if (copy->space == SPACE_LOCAL) {
        region_free_shadow(copy);
        pages_free(copy->uninitialized, copy->size);
        pages_free(copy->bytes, copy->size);
    }
    g_free(copy);
}

void region_set_access(Region *region, Access access)
{
    region->readable = access != ACCESS_WRITE_ONLY;
    region->is_input = access == ACCESS_READ_ONLY;
    region->writable = !region->is_input;
}

void region_mark_uninitialized(Region *region)
{
    if (!region->uninitialized)
        region->uninitialized = pages_new(region->size, true);
    memset(region->uninitialized, UINT8_MAX, region->size);
}

uint64_t region_find_uninitialized(const Region *region, uint64_t start, uint64_t end)
{
    static const uint8_t zeros[256];
    if (!region->uninitialized)
        return end;
    while (end - start >= sizeof zeros &&
           memcmp(region->uninitialized + start, zeros, sizeof zeros) == 0)
        start += sizeof zeros;
    while (start < end && !region->uninitialized[start])
        start++;
    return start;
}

void region_create_origins(Region *region)
{
    if (!region->origin_site_ids)
        region->origin_site_ids = pages_new(region->size * sizeof *region->origin_site_ids, false);
}

void region_free_origins(Region *region)
{
    pages_free(region->origin_site_ids, region->size * sizeof *region->origin_site_ids);
    region->origin_site_ids = NULL;
}

size_t region_get_shadow_size(const Region *region)
{
    return divide_up(region->size, (uint64_t)1 << region->granule) * sizeof(ShadowWord);
}

void region_create_cells(Region *region, unsigned granule, bool is_dense)
{
    region->granule = granule;
    const size_t size = region_get_shadow_size(region);
    region->cells = region->spare_cells && region->spare_size == size
                        ? g_steal_pointer(&region->spare_cells)
                        : pages_new(size, is_dense);
}

void region_retire_cells(Region *region)
{
    if (!region->cells)
        return;
    region_free_spare_cells(region);
    region->spare_size = region_get_shadow_size(region);
    region->spare_cells = g_steal_pointer(&region->cells);
}

void region_free_spare_cells(Region *region)
{
    pages_free(g_steal_pointer(&region->spare_cells), region->spare_size);
}

void region_free_shadow(Region *region)
{
    pages_free(region->cells, region_get_shadow_size(region));
    region->cells = NULL;
}

void region_free(void *data)
{
    Region *region = data;
    region_free_shadow(region);
    region_free_spare_cells(region);
    pages_free(region->traffic, region->traffic_size);
    g_free(region->frozen);
    pages_free(region->uninitialized, region->size);
    region_free_origins(region);
    if (region->owns_bytes)
        pages_free(region->bytes, region->size);
    g_free(region->name);
    g_free(region);
}
