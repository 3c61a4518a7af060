// A change that would make a kernel faster, with the evidence for it.
#pragma once

#include "model/counts.h"
#include "model/gpu.h"

#include <glib.h>
#include <stdint.h>

#define ADVICE_MIN_SAVING 0.1 // the fraction of the forecast that a change must save to be advised

// docs/performance.md describes each kind.
typedef enum {
    ADVICE_UNKNOWN, // from a result that was stored without kinds
    ADVICE_SWAP_DIMENSIONS,
    ADVICE_TRANSPOSE_TILE,
    ADVICE_INTERLEAVE,
    ADVICE_ARRAY_OF_STRUCTS,
    ADVICE_STRIDED_ACCESS,
    ADVICE_SCATTERED_WRITES,
    ADVICE_MISALIGNED,
    ADVICE_NARROW_GROUP, // the last that is about coalescing
    ADVICE_NARROW_READS,
    ADVICE_REPEATED_ACCESS,
    ADVICE_REUSE_TILE,
    ADVICE_REUSE_REGISTERS,
    ADVICE_BROADCAST,
    ADVICE_CONSTANT_ADDRESSES,
    ADVICE_PADDING,
    ADVICE_BANK_CONFLICTS,
    ADVICE_COMPARE_AND_SWAP,
    ADVICE_GLOBAL_ATOMICS,
    ADVICE_LOCAL_ATOMICS,
    ADVICE_PRIVATE_ARRAY,
    ADVICE_SPILLS,
    ADVICE_SERIAL_WORK,
    ADVICE_DIVERGENCE,
    ADVICE_DOUBLE_PRECISION,
    ADVICE_INTEGER_DIVISION,
    ADVICE_MATH_FUNCTIONS,
    ADVICE_BARRIERS,
    ADVICE_GROUP_SIZE, // the first that is about how the work is divided
    ADVICE_LOW_PARALLELISM,
    ADVICE_UNEVEN_GROUPS,
    ADVICE_CHAINED_GROUPS,
    ADVICE_MORE_ELEMENTS,
    ADVICE_MANY_LAUNCHES,
    ADVICE_KIND_COUNT
} AdviceKind;

// The addresses of one global memory request by one warp.
typedef struct {
    unsigned lane_count; // 0 if there is no request
    unsigned width;      // in bytes, of each lane's access
    unsigned sector_bytes;
    unsigned line_bytes;
    uint32_t offsets[GPU_MAX_WARP];
} MemoryRequest;

// Returns the least coalesced request of `line`.
MemoryRequest line_get_request(const Gpu *gpu, const LineProfile *line);

// It owns its strings, which are valid UTF-8.
typedef struct {
    AdviceKind kind;
    char *kernel; // may be NULL for ADVICE_UNKNOWN
    char *file;   // NULL, as is `source`, if it is about a whole launch
    unsigned line;
    char *source;
    char *message;
    char *hint;
    double saved_fraction;     // of the forecast; 0 for ADVICE_UNKNOWN
    bool is_for_larger_launch; // `saved_fraction` is for a launch that would fill the GPU
    MemoryRequest request;     // an example, if the advice is about coalescing
} Advice;

void advice_free(void *data);
// Returns a static string such as "reuse-tile".
const char *advice_kind_get_name(AdviceKind kind);
// Returns ADVICE_UNKNOWN if `name` names no kind.
AdviceKind advice_kind_parse(const char *name);
// Returns a new sentence such as "This could save about 60% of the time.", or NULL if the saving
// is unknown.
char *advice_format_saving(const Advice *advice);
// Returns the first element of `list` that is about that line, or NULL. Borrowed.
const Advice *advice_find_at_line(const GPtrArray *list, const char *file, unsigned line);
