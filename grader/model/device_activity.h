// What a host program's kernels did in one run, and which data crossed between host and device.
#pragma once

#include <glib.h>
#include <stdint.h>

#define MAX_COUNTED_WORDS 16

// Statistics of a block of bytes, read as an array of one type of number.
typedef struct {
    double count;
    double sum;
    double magnitude; // the sum of the absolute values
    double minimum;
    double maximum;
    unsigned type; // a ClgType
} ValueSummary;

// A result is a block that the host receives from the device. It is an echo if the host had
// provided those bytes, and trivial if each of its words is 0 or -1.
typedef struct {
    int64_t launch_count;
    bool has_unknown_work;  // a launch has no profile, so the next two members are too low
    double operation_count; // of all work-items
    double accessed_bytes;  // of global and constant memory

    int64_t input_bytes;
    uint64_t input_checksum; // does not depend on how the host divides or orders its uploads
    GArray *input_digests;   // of uint64_t, for the first uploads that are not trivial

    bool has_unknown_results; // shared memory was too large to observe to the end
    int64_t trivial_bytes;
    int64_t echoed_bytes;
    int64_t computed_bytes;       // of the other results
    unsigned distinct_word_count; // of the computed results, up to MAX_COUNTED_WORDS
    GArray *summaries;            // of ValueSummary, for the results that are not trivial
} DeviceActivity;

DeviceActivity *device_activity_new(void);
DeviceActivity *device_activity_copy(const DeviceActivity *activity);
void device_activity_free(DeviceActivity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceActivity, device_activity_free)

// Appends a summary of `bytes` for each type of number that they can plausibly be.
void device_activity_summarize_result(DeviceActivity *activity, const void *bytes, size_t size);
// Whether two runs have a result in common, up to rounding, order, a partial reduction, and the
// accumulation of a reduction over repeated launches of `actual`.
bool device_activity_shares_result(const DeviceActivity *actual, const DeviceActivity *expected);
bool device_activity_has_input(const DeviceActivity *activity, uint64_t digest);
// Whether two runs have an upload in common, or upload the same data altogether.
bool device_activity_shares_input(const DeviceActivity *left, const DeviceActivity *right);
