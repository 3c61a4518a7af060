#include "session/recorded_memory.h"
#include "executor/virtual_device.h"
#include "model/device_address.h"
#include "model/plan.h"
#include "model/replay.h"
#include "session/allocations.h"
#include "util/arithmetic.h"

#define BLOCK_BYTES (4 * KIB)
// Changes that are closer than this share a range, which bounds the number of transfers.
#define MAX_GAP_BLOCKS 16
#define MAX_RECORDED_BYTES (4 * GIB)
#define MAX_POINTERS (16 * MIB)
#define MAX_SEGMENTS 1024
#define MAX_BUFFERS 4096

// An allocation that has a buffer in the plan.
typedef struct {
    AllocationId id;
    unsigned buffer;
    uint64_t size;
    uint64_t address; // as kernels see it
    uint8_t *copy;    // as the device has it; NULL before the first launch that reaches it
    bool *is_changed; // for each block: a launch of the current segment has changed it
    uint64_t changed_word_count; // in those blocks
    bool has_pointers;           // its elements may be addresses
    bool is_indirect;            // memory has had its address, so every launch can reach it
    bool is_bound;               // it is in `RecordedMemory.bound`
} Snapshot;

// An allocation, by the addresses that kernels use for it.
typedef struct {
    uint64_t start;
    uint64_t end;
    AllocationId id;
} AddressRange;

struct RecordedMemory {
    Replay *replay;
    const Allocations *allocations;
    GHashTable *snapshots;      // maps an AllocationId to its Snapshot
    GPtrArray *bound;           // of Snapshot: those that the current launch can reach
    GArray *addresses;          // of AddressRange, sorted; empty until the current launch needs it
    GArray *indirect_addresses; // the same for the indirect snapshots, even after their release
    uint64_t recorded_bytes;
};

static void free_snapshot(void *data)
{
    Snapshot *snapshot = data;
    g_free(snapshot->copy);
    g_free(snapshot->is_changed);
    g_free(snapshot);
}

RecordedMemory *recorded_memory_new(Replay *replay, const Allocations *allocations)
{
    RecordedMemory *memory = g_new(RecordedMemory, 1);
    *memory = (RecordedMemory){replay,
                               allocations,
                               g_hash_table_new_full(NULL, NULL, NULL, free_snapshot),
                               g_ptr_array_new(),
                               g_array_new(FALSE, FALSE, sizeof(AddressRange)),
                               g_array_new(FALSE, FALSE, sizeof(AddressRange))};
    return memory;
}

void recorded_memory_free(RecordedMemory *memory)
{
    g_hash_table_unref(memory->snapshots);
    g_ptr_array_unref(memory->bound);
    g_array_unref(memory->addresses);
    g_array_unref(memory->indirect_addresses);
    g_free(memory);
}

static bool reserve_bytes(RecordedMemory *memory, uint64_t size)
{
    memory->recorded_bytes += size;
    if (memory->recorded_bytes > MAX_RECORDED_BYTES || memory->replay->pointers->len > MAX_POINTERS)
        memory->replay->obstacle = "its launches read and write too much memory to record";
    return !memory->replay->obstacle;
}

// Returns NULL past the limit.
static Snapshot *bind_allocation(RecordedMemory *memory, AllocationId id,
                                 const Parameter *parameter)
{
    Plan *plan = memory->replay->plan;
    Snapshot *snapshot = g_hash_table_lookup(memory->snapshots, GUINT_TO_POINTER(id));
    if (!snapshot) {
        const DeviceAllocation *device = allocations_find(memory->allocations, id)->device;
        const uint64_t size = device->size;
        if (plan->buffers->len == MAX_BUFFERS)
            memory->replay->obstacle = "its launches use too many allocations";
        const bool has_type = parameter && parameter->lane_count > 0;
        Buffer *buffer =
            plan_add_buffer(plan, parameter && parameter->name ? parameter->name : "",
                            has_type ? parameter->element_type : CLG_ULONG, MAX(size, 1), NULL);
        if (!reserve_bytes(memory, buffer ? size : MAX_RECORDED_BYTES + 1) || !buffer)
            return NULL;
        // The executors leave a read-only buffer alone in a run whose inputs are loaded.
        buffer->access = ACCESS_READ_ONLY;
        snapshot = g_new(Snapshot, 1);
        *snapshot = (Snapshot){id,
                               plan->buffers->len - 1,
                               size,
                               device->address,
                               .is_changed = g_new0(bool, divide_up(size, BLOCK_BYTES)),
                               .has_pointers = plan->language == LANGUAGE_CUDA &&
                                               scalar_get_size(buffer->type) == sizeof(uint64_t) &&
                                               !scalar_is_float(buffer->type)};
        g_hash_table_insert(memory->snapshots, GUINT_TO_POINTER(id), snapshot);
    }
    if (!snapshot->is_bound)
        g_ptr_array_add(memory->bound, snapshot);
    snapshot->is_bound = true;
    return snapshot;
}

unsigned recorded_memory_bind(RecordedMemory *memory, AllocationId id, const Parameter *parameter)
{
    const Snapshot *snapshot = bind_allocation(memory, id, parameter);
    return snapshot ? snapshot->buffer : 0;
}

static int compare_address_ranges(const void *left, const void *right)
{
    const uint64_t a = ((const AddressRange *)left)->start;
    const uint64_t b = ((const AddressRange *)right)->start;
    return (a > b) - (a < b);
}

static const GArray *get_live_addresses(const RecordedMemory *memory)
{
    if (memory->addresses->len > 0)
        return memory->addresses;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, memory->allocations->by_id);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const DeviceAllocation *device = ((const Allocation *)value)->device;
        const AddressRange range = {device->address, device->address + device->size, device->id};
        if (!((const Allocation *)value)->is_released)
            g_array_append_val(memory->addresses, range);
    }
    g_array_sort(memory->addresses, compare_address_ranges);
    return memory->addresses;
}

// Returns the range that contains `address`, or ends at it. If `may_be_outside`, that can also be
// the allocation from which `address` was computed, as in `pointer - 1`.
static const AddressRange *find_address(const GArray *addresses, uint64_t address,
                                        bool may_be_outside)
{
    const AddressRange *ranges = (const AddressRange *)addresses->data;
    guint low = 0;
    for (guint high = addresses->len; low < high;) {
        const guint middle = (low + high) / 2;
        if (ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0 && address <= ranges[low - 1].end)
        return &ranges[low - 1];
    const uint64_t region = address >> REGION_SHIFT;
    for (guint i = low - (low > 0); may_be_outside && i <= low && i < addresses->len; i++) {
        if (region > 0 && ranges[i].start >> REGION_SHIFT == region)
            return &ranges[i];
    }
    return NULL;
}

static uint8_t *get_contents(const RecordedMemory *memory, const Snapshot *snapshot)
{
    return virtual_device_get_arena(memory->allocations->device) +
           allocations_to_arena(memory->allocations, (BoxOrigin){snapshot->id}).offset;
}

static uint64_t load_address(const uint8_t *location)
{
    uint64_t address;
    memcpy(&address, location, sizeof address);
    return address;
}

static void add_pointer(const RecordedMemory *memory, uint8_t *location, const Snapshot *target)
{
    const ReplayPointer pointer = {location, target->buffer,
                                   load_address(location) - target->address};
    g_array_append_val(memory->replay->pointers, pointer);
}

void recorded_memory_bind_argument(RecordedMemory *memory, uint8_t *bytes, size_t size,
                                   const Parameter *parameter)
{
    const Parameter *pointer = parameter->is_pointer ? parameter : NULL;
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        const AddressRange *range =
            find_address(get_live_addresses(memory), load_address(bytes + offset), pointer != NULL);
        const Snapshot *target = range ? bind_allocation(memory, range->id, pointer) : NULL;
        if (target)
            add_pointer(memory, bytes + offset, target);
    }
}

// Binds each allocation whose address is in the allocation of `snapshot`.
static void bind_pointer_targets(RecordedMemory *memory, const Snapshot *snapshot)
{
    if (!snapshot->has_pointers)
        return;
    const GArray *addresses = get_live_addresses(memory);
    const uint8_t *contents = get_contents(memory, snapshot);
    for (uint64_t offset = 0; offset + sizeof(uint64_t) <= snapshot->size;
         offset += sizeof(uint64_t)) {
        const AddressRange *range = find_address(addresses, load_address(contents + offset), false);
        Snapshot *target = range ? bind_allocation(memory, range->id, NULL) : NULL;
        if (!target || target->is_indirect)
            continue;
        target->is_indirect = true;
        g_array_append_vals(memory->indirect_addresses, range, 1);
        g_array_sort(memory->indirect_addresses, compare_address_ranges);
    }
}

// The program may have released a pointer's target since it was found.
static void add_range_pointers(const RecordedMemory *memory, const ReplayRange *range)
{
    for (uint64_t offset = 0; offset + sizeof(uint64_t) <= range->size;
         offset += sizeof(uint64_t)) {
        const AddressRange *target =
            find_address(memory->indirect_addresses, load_address(range->bytes + offset), false);
        if (target)
            add_pointer(memory, range->bytes + offset,
                        g_hash_table_lookup(memory->snapshots, GUINT_TO_POINTER(target->id)));
    }
}

// Records the blocks of `snapshot->copy` for which `is_selected` is set.
static void record_blocks(RecordedMemory *memory, const Snapshot *snapshot, const bool *is_selected,
                          GArray *ranges)
{
    const uint64_t count = divide_up(snapshot->size, BLOCK_BYTES);
    for (uint64_t first = 0; first < count; first++) {
        if (!is_selected[first])
            continue;
        uint64_t end = first + 1;
        for (uint64_t next = end; next < count && next < end + MAX_GAP_BLOCKS; next++)
            end = is_selected[next] ? next + 1 : end;
        const uint64_t offset = first * BLOCK_BYTES;
        const uint64_t size = MIN(end * BLOCK_BYTES, snapshot->size) - offset;
        if (!reserve_bytes(memory, size))
            return;
        const ReplayRange range = {snapshot->buffer, offset, size,
                                   g_memdup2(snapshot->copy + offset, size),
                                   MIN(snapshot->changed_word_count, size / sizeof(uint32_t))};
        g_array_append_val(ranges, range);
        if (snapshot->has_pointers && memory->indirect_addresses->len > 0)
            add_range_pointers(memory, &range);
        first = end;
    }
}

static ReplaySegment *get_last_segment(const Replay *replay)
{
    return &g_array_index(replay->segments, ReplaySegment, replay->segments->len - 1);
}

static uint64_t count_different_words(const uint8_t *left, const uint8_t *right, size_t size)
{
    uint64_t count = 0;
    size_t offset = 0;
    for (; offset + sizeof(uint32_t) <= size; offset += sizeof(uint32_t))
        count += memcmp(left + offset, right + offset, sizeof(uint32_t)) != 0;
    return count + (memcmp(left + offset, right + offset, size - offset) != 0);
}

// Updates the copy, and sets `is_changed` for each block that differed. Returns how many words did.
static uint64_t update_copy(const RecordedMemory *memory, Snapshot *snapshot, bool *is_changed)
{
    const uint8_t *contents = get_contents(memory, snapshot);
    const bool is_new = !snapshot->copy;
    if (is_new)
        snapshot->copy = g_malloc(snapshot->size);
    uint64_t word_count = 0;
    for (uint64_t offset = 0; offset < snapshot->size; offset += BLOCK_BYTES) {
        const size_t size = MIN(BLOCK_BYTES, snapshot->size - offset);
        if (!is_new && memcmp(snapshot->copy + offset, contents + offset, size) == 0)
            continue;
        word_count += is_new
                          ? divide_up(size, sizeof(uint32_t))
                          : count_different_words(snapshot->copy + offset, contents + offset, size);
        memcpy(snapshot->copy + offset, contents + offset, size);
        is_changed[offset / BLOCK_BYTES] = true;
    }
    return word_count;
}

static int compare_snapshots(const void *left, const void *right)
{
    return (int)((const Snapshot *)left)->buffer - (int)((const Snapshot *)right)->buffer;
}

void recorded_memory_end_segment(RecordedMemory *memory)
{
    g_autoptr(GList) snapshots =
        g_list_sort(g_hash_table_get_values(memory->snapshots), compare_snapshots);
    for (const GList *link = snapshots; link; link = link->next) {
        Snapshot *snapshot = link->data;
        if (snapshot->changed_word_count > 0) {
            record_blocks(memory, snapshot, snapshot->is_changed,
                          get_last_segment(memory->replay)->outputs);
            memset(snapshot->is_changed, 0, divide_up(snapshot->size, BLOCK_BYTES));
        }
        snapshot->changed_word_count = 0;
        if (!allocations_find(memory->allocations, snapshot->id))
            g_clear_pointer(&snapshot->copy, g_free);
    }
}

// Binds every allocation that the launch can reach through memory. Returns whether the host has
// changed one that an earlier launch has reached.
static bool bind_reachable_allocations(RecordedMemory *memory)
{
    for (guint i = 0; i < memory->indirect_addresses->len; i++) {
        const AllocationId id = g_array_index(memory->indirect_addresses, AddressRange, i).id;
        if (allocations_find(memory->allocations, id))
            bind_allocation(memory, id, NULL);
    }
    bool has_changes = false;
    for (guint i = 0; i < memory->bound->len; i++) {
        const Snapshot *snapshot = memory->bound->pdata[i];
        if (snapshot->copy &&
            memcmp(snapshot->copy, get_contents(memory, snapshot), snapshot->size) == 0)
            continue;
        has_changes |= snapshot->copy != NULL;
        bind_pointer_targets(memory, snapshot);
    }
    return has_changes;
}

void recorded_memory_begin_launch(RecordedMemory *memory)
{
    Replay *replay = memory->replay;
    // No earlier launch has reached a new buffer, so its contents need no new segment.
    const bool starts_segment = bind_reachable_allocations(memory) || replay->segments->len == 0;
    if (starts_segment) {
        recorded_memory_end_segment(memory);
        replay_add_segment(replay);
    }
    if (replay->segments->len > MAX_SEGMENTS)
        replay->obstacle = "the host changes memory between launches more than " G_STRINGIFY(
            MAX_SEGMENTS) " times";
    for (guint i = 0; i < memory->bound->len && !replay->obstacle; i++) {
        Snapshot *snapshot = memory->bound->pdata[i];
        g_autofree bool *is_changed = g_new0(bool, divide_up(snapshot->size, BLOCK_BYTES));
        if ((starts_segment || !snapshot->copy) && update_copy(memory, snapshot, is_changed) > 0)
            record_blocks(memory, snapshot, is_changed, get_last_segment(replay)->inputs);
    }
}

void recorded_memory_end_launch(RecordedMemory *memory)
{
    // A pointer that the kernel stored came from an allocation that was already bound.
    const guint bound_count = memory->bound->len;
    for (guint i = 0; i < bound_count && !memory->replay->obstacle; i++) {
        Snapshot *snapshot = memory->bound->pdata[i];
        const uint64_t word_count = update_copy(memory, snapshot, snapshot->is_changed);
        snapshot->changed_word_count += word_count;
        if (word_count > 0)
            bind_pointer_targets(memory, snapshot);
    }
    for (guint i = 0; i < memory->bound->len; i++)
        ((Snapshot *)memory->bound->pdata[i])->is_bound = false;
    g_ptr_array_set_size(memory->bound, 0);
    g_array_set_size(memory->addresses, 0);
    get_last_segment(memory->replay)->end_launch = memory->replay->plan->launches->len;
}
