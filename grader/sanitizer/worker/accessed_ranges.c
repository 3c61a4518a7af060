#include "sanitizer/worker/accessed_ranges.h"
#include "executor/device_protocol.h"
#include "sanitizer/runtime/address_map.h"

#define WORD_BITS 64
#define MAX_RANGES_PER_USAGE 16384
#define MAX_RANGES 131072
#define MIN_COARSE_GAP_BYTES 256
#define MAX_COARSE_RANGES 4096

// Returns the index of the first bit from `start` that equals `value`, or `end`.
static uint64_t find_bit(const uint64_t *bitmap, uint64_t start, uint64_t end, bool value)
{
    while (start < end) {
        const uint64_t word = bitmap[start / WORD_BITS];
        const uint64_t matches = (value ? word : ~word) >> start % WORD_BITS;
        if (matches)
            return MIN(start + (uint64_t)__builtin_ctzll(matches), end);
        start += WORD_BITS - start % WORD_BITS;
    }
    return end;
}

// Joins the ranges that are less than `min_gap` bytes apart.
static void append_ranges(GArray *ranges, const Mapping *mapping, uint64_t min_gap)
{
    const uint64_t size = mapping->region->size;
    for (Usage usage = 0; usage < USAGE_COUNT; usage++) {
        const uint64_t *bitmap = mapping->accessed_bytes[usage];
        const guint limit = MIN(ranges->len + MAX_RANGES_PER_USAGE, MAX_RANGES);
        AccessedRange range = {mapping->allocation->id, .is_write = usage != USAGE_READ,
                               .is_atomic = usage == USAGE_ATOMIC};
        while (bitmap && ranges->len < limit &&
               (range.start = find_bit(bitmap, range.end, size, true)) < size) {
            uint64_t next = range.start;
            for (uint64_t gap_end = size; next < gap_end;
                 next = find_bit(bitmap, range.end, gap_end, true)) {
                range.end = find_bit(bitmap, next, size, false);
                gap_end = MIN(range.end + min_gap, size);
            }
            g_array_append_val(ranges, range);
        }
    }
}

void accessed_ranges_append(GArray *ranges, const Mapping *mapping)
{
    append_ranges(ranges, mapping, 0);
}

void accessed_ranges_append_coarse(GArray *ranges, const Mapping *mapping)
{
    append_ranges(ranges, mapping,
                  MAX(mapping->region->size / MAX_COARSE_RANGES, MIN_COARSE_GAP_BYTES));
}
