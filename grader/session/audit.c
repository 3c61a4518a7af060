#include "session/audit.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "session/upload_log.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/hash.h"

#define MIN_ECHO_BYTES 16 // a shorter result can equal an upload by chance
#define MAX_INPUT_DIGESTS 256
#define MAX_REMEMBERED_BLOCKS 1048576
// Memory that the host and the kernels share is read before and after each launch.
#define MAX_SCANNED_BYTES (8 * GIB)
#define MAX_PROFILED_STEPS 1000000000 // of one launch; more is not too little work
#define REPLAYED_STEPS 1000000
// Adding it changes three bytes of a word, and multiplies a float by about 10.
#define CORRUPTION 0x01c05a35U

typedef enum { ORIGIN_UNKNOWN, ORIGIN_HOST, ORIGIN_KERNEL } BlockOrigin;

struct Audit {
    Interference interference;
    DeviceActivity *activity;
    GHashTable *origins; // maps the digest of a block to the BlockOrigin of its first appearance
    GHashTable *shared_digests; // maps the arena address of a shared allocation to its last digest
    GHashTable *corrupted_allocations; // the arena addresses of those corrupted for this launch
    GArray *echoes;
    UploadLog *uploads;
    uint32_t distinct_words[MAX_COUNTED_WORDS];
    uint64_t scanned_bytes;
};

// Contiguous bytes, with the values that one pass over them gives.
typedef struct {
    uint8_t *bytes;
    size_t size;
    uint64_t digest;
    uint64_t checksum;
    bool is_trivial;
} Block;

Audit *audit_new(Interference interference)
{
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){interference,
                     device_activity_new(),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                     upload_log_new()};
    return audit;
}

void audit_free(Audit *audit)
{
    device_activity_free(audit->activity);
    g_hash_table_unref(audit->origins);
    g_hash_table_unref(audit->shared_digests);
    g_hash_table_unref(audit->corrupted_allocations);
    g_array_unref(audit->echoes);
    upload_log_free(audit->uploads);
    g_free(audit);
}

const DeviceActivity *audit_get_activity(const Audit *audit)
{
    return audit->activity;
}

const GArray *audit_get_echoes(const Audit *audit)
{
    return audit->echoes;
}

static bool has_reached_launch_limit(const Audit *audit)
{
    return audit->interference.launch_limit > 0 &&
           audit->activity->launch_count >= audit->interference.launch_limit;
}

// The last word is padded with zeros.
static uint32_t load_word(const Block *block, size_t offset)
{
    uint32_t word = 0;
    if (block->size - offset >= sizeof word)
        memcpy(&word, block->bytes + offset, sizeof word);
    else
        memcpy(&word, block->bytes + offset, block->size - offset);
    return word;
}

static Block scan_block(uint8_t *bytes, size_t size)
{
    Block block = {bytes, size, hash_bytes(size, bytes, size), .is_trivial = true};
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        const uint32_t word = load_word(&block, offset);
        block.checksum += word;
        block.is_trivial &= word == 0 || word == UINT32_MAX;
    }
    return block;
}

static void add_to_words(const Block *block, uint32_t addend)
{
    for (size_t offset = 0; offset < block->size; offset += sizeof(uint32_t)) {
        const uint32_t word = load_word(block, offset) + addend;
        memcpy(block->bytes + offset, &word, MIN(sizeof word, block->size - offset));
    }
}

static bool contains_digest(const GArray *digests, uint64_t digest)
{
    for (guint i = 0; digests && i < digests->len; i++) {
        if (g_array_index(digests, uint64_t, i) == digest)
            return true;
    }
    return false;
}

static void add_digest(GArray *digests, uint64_t digest)
{
    if (digests->len < MAX_INPUT_DIGESTS && !contains_digest(digests, digest))
        g_array_append_val(digests, digest);
}

// Returns where the bytes of `block` first appeared, which is `origin` if they are new.
static BlockOrigin find_or_add_origin(Audit *audit, const Block *block, BlockOrigin origin)
{
    void *key = GSIZE_TO_POINTER(block->digest);
    const BlockOrigin first = GPOINTER_TO_UINT(g_hash_table_lookup(audit->origins, key));
    if (!first && block->size >= MIN_ECHO_BYTES &&
        g_hash_table_size(audit->origins) < MAX_REMEMBERED_BLOCKS)
        g_hash_table_insert(audit->origins, key, GUINT_TO_POINTER(origin));
    return first ? first : origin;
}

// Returns whether it has changed the bytes. An upload of an earlier result is no input.
static bool record_input(Audit *audit, const Block *block, bool is_counted)
{
    if (block->is_trivial || find_or_add_origin(audit, block, ORIGIN_HOST) != ORIGIN_HOST)
        return false;
    DeviceActivity *activity = audit->activity;
    activity->input_bytes += is_counted ? (int64_t)block->size : 0;
    activity->input_checksum += is_counted ? block->checksum : 0;
    if (block->size >= MIN_ECHO_BYTES)
        add_digest(activity->input_digests, block->digest);
    upload_log_append(audit->uploads, block->bytes, block->size, block->digest);
    if (!contains_digest(audit->interference.corrupted_inputs, block->digest))
        return false;
    add_to_words(block, CORRUPTION);
    return true;
}

static void count_distinct_words(Audit *audit, const Block *block)
{
    unsigned *count = &audit->activity->distinct_word_count;
    for (size_t offset = 0; offset < block->size && *count < MAX_COUNTED_WORDS;
         offset += sizeof(uint32_t)) {
        const uint32_t word = load_word(block, offset);
        unsigned index = 0;
        while (index < *count && audit->distinct_words[index] != word)
            index++;
        if (index == *count)
            audit->distinct_words[(*count)++] = word;
    }
}

// Returns whether the host has provided the bytes of the result `block`, and records those uploads.
static bool record_echo(Audit *audit, const Block *block)
{
    g_autoptr(GArray) digests =
        g_hash_table_contains(audit->origins, GSIZE_TO_POINTER(block->digest))
            ? NULL
            : upload_log_find(audit->uploads, block->bytes, block->size);
    if (digests) {
        for (guint i = 0; i < digests->len; i++)
            add_digest(audit->echoes, g_array_index(digests, uint64_t, i));
        return true;
    }
    if (find_or_add_origin(audit, block, ORIGIN_KERNEL) != ORIGIN_HOST)
        return false;
    add_digest(audit->echoes, block->digest);
    return true;
}

// Returns whether it has changed the bytes.
static bool record_result(Audit *audit, const Block *block)
{
    DeviceActivity *activity = audit->activity;
    if (block->is_trivial) {
        activity->trivial_bytes += (int64_t)block->size;
    } else if (record_echo(audit, block)) {
        device_activity_summarize_result(activity, block->bytes, block->size);
        activity->echoed_bytes += (int64_t)block->size;
        return false;
    } else {
        device_activity_summarize_result(activity, block->bytes, block->size);
        activity->computed_bytes += (int64_t)block->size;
        count_distinct_words(audit, block);
    }
    if (audit->interference.corrupts_results)
        add_to_words(block, CORRUPTION);
    return audit->interference.corrupts_results;
}

// A box with padding is recorded as a packed copy of its rows.
static void record_box(Audit *audit, const Allocations *allocations, BoxOrigin origin,
                       BoxExtent extent, bool is_upload)
{
    uint8_t *arena = virtual_device_get_arena(allocations->device);
    origin = allocations_to_arena(allocations, origin);
    const uint64_t size = box_get_size(extent);
    g_autofree uint8_t *packed = box_get_span(origin, extent) == size ? NULL : g_malloc(size);
    const uint64_t row_count = packed ? extent.height * extent.depth : 0;
    for (uint64_t row = 0; row < row_count; row++)
        memcpy(packed + row * extent.width, arena + box_get_row_offset(origin, extent, row),
               extent.width);
    const Block block = scan_block(packed ? packed : arena + origin.offset, size);
    if (!(is_upload ? record_input(audit, &block, true) : record_result(audit, &block)))
        return;
    for (uint64_t row = 0; row < row_count; row++)
        memcpy(arena + box_get_row_offset(origin, extent, row), packed + row * extent.width,
               extent.width);
}

void audit_record_upload(Audit *audit, const Allocations *allocations, BoxOrigin origin,
                         BoxExtent extent)
{
    if (audit)
        record_box(audit, allocations, origin, extent, true);
}

void audit_record_download(Audit *audit, const Allocations *allocations, BoxOrigin origin,
                           BoxExtent extent)
{
    if (audit)
        record_box(audit, allocations, origin, extent, false);
}

// A change before a launch is the host's, and a change during it is a result. Pinned memory is
// usually copied to the device as well, so only that copy counts as input.
static void scan_shared_allocation(Audit *audit, const Allocations *allocations,
                                   const Allocation *allocation, bool is_after_launch)
{
    const DeviceAllocation *device = allocation->device;
    audit->scanned_bytes += device->size;
    audit->activity->has_unknown_results = audit->scanned_bytes > MAX_SCANNED_BYTES;
    if (audit->activity->has_unknown_results)
        return;
    uint8_t *bytes = virtual_device_get_arena(allocations->device) + device->arena_offset;
    Block block = scan_block(bytes, device->size);
    const bool was_corrupted = g_hash_table_remove(audit->corrupted_allocations, bytes);
    if (g_hash_table_lookup(audit->shared_digests, bytes) == GSIZE_TO_POINTER(block.digest)) {
        // Only kernels see a corrupted input: the host may keep its own expected output there.
        if (was_corrupted)
            add_to_words(&block, -CORRUPTION);
        return;
    }
    if (is_after_launch
            ? record_result(audit, &block)
            : record_input(audit, &block, allocation->residence != RESIDENCE_PINNED_HOST)) {
        block = scan_block(bytes, device->size);
        if (!is_after_launch && !audit->interference.corrupts_host_view)
            g_hash_table_add(audit->corrupted_allocations, bytes);
    }
    g_hash_table_insert(audit->shared_digests, bytes, GSIZE_TO_POINTER(block.digest));
}

static int compare_allocations(const void *left, const void *right)
{
    return (int)((const Allocation *)left)->device->id -
           (int)((const Allocation *)right)->device->id;
}

static void scan_shared_allocations(Audit *audit, const Allocations *allocations,
                                    bool is_after_launch)
{
    if (audit->activity->has_unknown_results)
        return;
    g_autoptr(GList) shared =
        g_list_sort(g_hash_table_get_keys(allocations->shared), compare_allocations);
    for (const GList *item = shared; item; item = item->next)
        scan_shared_allocation(audit, allocations, item->data, is_after_launch);
}

// `profile` may be NULL.
static void add_work(DeviceActivity *activity, const Profile *profile)
{
    if (!profile || profile->launches->len == 0) {
        activity->has_unknown_work = true;
        return;
    }
    const Counts counts = launch_sum_counts(profile_get_launch(profile, 0));
    activity->operation_count += counts.lane_operations;
    activity->accessed_bytes +=
        counts.global_bytes +
        sizeof(uint32_t) * (counts.global_atomics + GPU_MAX_WARP * counts.constant_requests);
}

static void profile_all_groups(Audit *audit, VirtualDevice *device, const KernelLaunch *launch,
                               GError **error)
{
    static const CompleteProfileOptions options = {MAX_PROFILED_STEPS, REPLAYED_STEPS};
    CompleteProfileUsage usage;
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(AccessedRange));
    g_autoptr(Profile) profile =
        virtual_device_profile_launch(device, launch, &options, &usage, accesses, error);
    add_work(audit->activity, profile);
}

bool audit_begin_launch(Audit *audit, const Allocations *allocations, const KernelLaunch *launch,
                        GError **error)
{
    if (!audit)
        return true;
    audit->activity->launch_count++;
    if (has_reached_launch_limit(audit))
        return error_set(error, ERROR_LIMIT, "the program has reached its limit of launches");
    if (!audit->interference.skips_kernels || audit->interference.corrupts_host_view)
        scan_shared_allocations(audit, allocations, false);
    if (audit->interference.profiles_all_groups && !audit->activity->has_unknown_work)
        profile_all_groups(audit, allocations->device, launch, error);
    return !audit->interference.skips_kernels && !*error;
}

void audit_end_launch(Audit *audit, const Allocations *allocations, const LaunchResult *result)
{
    if (!audit)
        return;
    scan_shared_allocations(audit, allocations, true);
    if (!audit->interference.profiles_all_groups)
        add_work(audit->activity, result->profile);
}
