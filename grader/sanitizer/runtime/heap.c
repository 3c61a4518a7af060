#include "sanitizer/runtime/heap.h"
#include "model/device_address.h"
#include "sanitizer/runtime/region.h"
#include "util/arithmetic.h"
#include "util/pages.h"

// A host address this close to an allocation counts as out of its bounds.
#define NEARBY_BYTES (64 * KIB)
#define MAX_FIRST_EPOCH ((uint32_t)1 << 28)

static void allocation_free(void *data)
{
    Allocation *allocation = data;
    if (allocation)
        region_free(allocation->region);
    g_free(allocation);
}

static int compare_addresses(const void *left, const void *right, void *)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

Heap *heap_new(void)
{
    Heap *heap = g_new(Heap, 1);
    *heap = (Heap){
        .by_id = g_hash_table_new(NULL, NULL),
        .by_region_id = pages_new(REGION_ID_COUNT * sizeof(Allocation *), false),
        .by_host_address = g_tree_new_full(compare_addresses, NULL, NULL, allocation_free),
        .used_region_ids = g_ptr_array_new(),
    };
    return heap;
}

void heap_free(Heap *heap)
{
    for (guint i = 0; i < heap->used_region_ids->len; i++)
        allocation_free(g_steal_pointer(
            &heap->by_region_id[GPOINTER_TO_SIZE(heap->used_region_ids->pdata[i])]));
    g_ptr_array_unref(heap->used_region_ids);
    g_tree_unref(heap->by_host_address);
    pages_free((void *)heap->by_region_id, REGION_ID_COUNT * sizeof(Allocation *));
    g_hash_table_unref(heap->by_id);
    g_free(heap);
}

// Returns the allocation in region 0 with the highest address that is at most `address`, or NULL.
static Allocation *find_preceding(const Heap *heap, uint64_t address)
{
    GTreeNode *next = g_tree_upper_bound(heap->by_host_address, GSIZE_TO_POINTER(address));
    GTreeNode *node = next ? g_tree_node_previous(next) : g_tree_node_last(heap->by_host_address);
    return node ? g_tree_node_value(node) : NULL;
}

static void index_address(Heap *heap, Allocation *allocation)
{
    const size_t id = allocation->address >> REGION_SHIFT;
    if (id > 0) {
        if (!heap->by_region_id[id])
            g_ptr_array_add(heap->used_region_ids, GSIZE_TO_POINTER(id));
        allocation_free(heap->by_region_id[id]);
        heap->by_region_id[id] = allocation;
        return;
    }
    const uint64_t last = allocation->address + MAX(allocation->region->size, 1) - 1;
    for (const Allocation *old; (old = find_preceding(heap, last)) &&
                                old->address + MAX(old->region->size, 1) > allocation->address;) {
        g_hash_table_remove(heap->by_id, GUINT_TO_POINTER(old->is_released ? 0 : old->id));
        g_tree_remove(heap->by_host_address, GSIZE_TO_POINTER(old->address));
    }
    g_tree_insert(heap->by_host_address, GSIZE_TO_POINTER(allocation->address), allocation);
}

Allocation *heap_add(Heap *heap, AllocationId id, uint64_t address, Region *region)
{
    Allocation *allocation = g_new(Allocation, 1);
    *allocation = (Allocation){.id = id, .address = address, .region = region};
    index_address(heap, allocation);
    g_hash_table_insert(heap->by_id, GUINT_TO_POINTER(id), allocation);
    return allocation;
}

void heap_move(Heap *heap, Allocation *allocation, uint64_t address)
{
    if (allocation->address >> REGION_SHIFT)
        heap->by_region_id[allocation->address >> REGION_SHIFT] = NULL;
    else
        g_tree_steal(heap->by_host_address, GSIZE_TO_POINTER(allocation->address));
    allocation->address = address;
    index_address(heap, allocation);
}

void heap_release(Heap *heap, Allocation *allocation)
{
    heap_retain_cells(heap, allocation, false);
    allocation_drop_shadow(allocation);
    allocation->is_released = true;
    g_hash_table_remove(heap->by_id, GUINT_TO_POINTER(allocation->id));
}

Allocation *heap_get(const Heap *heap, AllocationId id)
{
    return g_hash_table_lookup(heap->by_id, GUINT_TO_POINTER(id));
}

Allocation *heap_find(const Heap *heap, uint64_t address)
{
    if (address >> REGION_SHIFT)
        return heap->by_region_id[address >> REGION_SHIFT];
    Allocation *before = find_preceding(heap, address);
    const uint64_t end = before ? before->address + before->region->size : 0;
    if (address < end)
        return before;
    GTreeNode *next = g_tree_upper_bound(heap->by_host_address, GSIZE_TO_POINTER(address));
    Allocation *after = next ? g_tree_node_value(next) : NULL;
    const uint64_t overrun = before ? address - end : UINT64_MAX;
    const uint64_t underrun = after ? after->address - address : UINT64_MAX;
    if (MIN(overrun, underrun) >= NEARBY_BYTES)
        return NULL;
    return overrun <= underrun ? before : after;
}

static gboolean has_origin_in(void *, void *value, void *run)
{
    const Allocation *allocation = value;
    return allocation->region->origin_site_ids && allocation->origin_run == run;
}

bool heap_has_origin_in(const Heap *heap, const struct RunState *run)
{
    return g_hash_table_find(heap->by_id, has_origin_in, (void *)run) != NULL;
}

void heap_retain_cells(Heap *heap, Allocation *allocation, bool reusable)
{
    Region *region = allocation->region;
    heap->retainable_cell_bytes += allocation->retained_cell_bytes;
    region_retire_cells(region);
    if (!reusable || region->spare_size > heap->retainable_cell_bytes)
        region_free_spare_cells(region);
    allocation->retained_cell_bytes = region->spare_cells ? region->spare_size : 0;
    heap->retainable_cell_bytes -= allocation->retained_cell_bytes;
}

static void discard_cells(void *, void *allocation, void *heap)
{
    heap_retain_cells(heap, allocation, false);
}

uint32_t heap_begin_epochs(Heap *heap)
{
    if (heap->epoch_count > MAX_FIRST_EPOCH) {
        g_hash_table_foreach(heap->by_id, discard_cells, heap);
        heap->epoch_count = 0;
    }
    return heap->epoch_count;
}

void allocation_create_shadow(Allocation *allocation)
{
    if (allocation->is_fresh)
        allocation->region->uninitialized = pages_new_ones(allocation->region->size);
    allocation->is_fresh = false;
}

void allocation_drop_shadow(Allocation *allocation)
{
    Region *region = allocation->region;
    pages_free(g_steal_pointer(&region->uninitialized), region->size);
    region_free_origins(region);
    allocation->is_fresh = false;
    allocation->initialized_prefix = 0;
}

void allocation_trim_shadow(Allocation *allocation)
{
    const Region *region = allocation->region;
    if (!region->uninitialized)
        return;
    allocation->initialized_prefix =
        region_find_uninitialized(region, allocation->initialized_prefix, region->size);
    if (allocation->initialized_prefix == region->size)
        allocation_drop_shadow(allocation);
}

bool allocation_is_initialized(const Allocation *allocation)
{
    return !allocation->is_fresh && !allocation->region->uninitialized;
}
