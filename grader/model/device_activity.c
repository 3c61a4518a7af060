#include "model/device_activity.h"
#include "model/scalar.h"

#include <math.h>

#define MAX_SUMMARIES 256
// Integers that are read as floating-point numbers are almost always outside this range.
#define MIN_PLAUSIBLE_MAGNITUDE 1e-36
#define MAX_PLAUSIBLE_MAGNITUDE 1e36
#define MIN_INPUTS_PER_REDUCED_VALUE 4
#define ROUNDING_TOLERANCE 1e-3
#define REDUCTION_TOLERANCE 1e-2 // a long sum of floats depends that much on its order

DeviceActivity *device_activity_new(void)
{
    DeviceActivity *activity = g_new(DeviceActivity, 1);
    *activity = (DeviceActivity){.input_digests = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                                 .summaries = g_array_new(FALSE, FALSE, sizeof(ValueSummary))};
    return activity;
}

DeviceActivity *device_activity_copy(const DeviceActivity *activity)
{
    DeviceActivity *copy = g_memdup2(activity, sizeof *activity);
    copy->input_digests = g_array_copy(activity->input_digests);
    copy->summaries = g_array_copy(activity->summaries);
    return copy;
}

void device_activity_free(DeviceActivity *activity)
{
    g_array_unref(activity->input_digests);
    g_array_unref(activity->summaries);
    g_free(activity);
}

// Returns false, and adds nothing, if an element is no plausible number of `type`.
static bool add_summary(GArray *summaries, ClgType type, const void *bytes, size_t size)
{
    const size_t count = size / scalar_get_size(type);
    ValueSummary summary = {(double)count, .minimum = INFINITY, .maximum = -INFINITY, .type = type};
    for (size_t i = 0; i < count; i++) {
        const double value = scalar_load(type, bytes, i);
        const double magnitude = fabs(value);
        if (value != 0 &&
            !(magnitude >= MIN_PLAUSIBLE_MAGNITUDE && magnitude <= MAX_PLAUSIBLE_MAGNITUDE))
            return false;
        summary.sum += value;
        summary.magnitude += magnitude;
        summary.minimum = MIN(summary.minimum, value);
        summary.maximum = MAX(summary.maximum, value);
    }
    if (summary.magnitude == 0)
        return false;
    // The first and the last results of an iteration matter most.
    if (summaries->len == MAX_SUMMARIES)
        g_array_remove_index(summaries, MAX_SUMMARIES / 2);
    g_array_append_val(summaries, summary);
    return true;
}

void device_activity_summarize_result(DeviceActivity *activity, const void *bytes, size_t size)
{
    const bool is_float = add_summary(activity->summaries, CLG_FLOAT, bytes, size);
    if (!add_summary(activity->summaries, CLG_DOUBLE, bytes, size) && !is_float)
        add_summary(activity->summaries, size < sizeof(int32_t) ? CLG_UCHAR : CLG_INT, bytes, size);
}

static bool is_same_extreme(double left, double right)
{
    return left != 0 && fabs(left - right) <= ROUNDING_TOLERANCE * fabs(left);
}

// Each reduced value stands for several inputs, which two programs may partition differently.
static bool is_reduction(const ValueSummary *result, const DeviceActivity *activity)
{
    const double element_size = result->type == CLG_DOUBLE ? sizeof(double) : sizeof(float);
    return MIN_INPUTS_PER_REDUCED_VALUE * result->count * element_size <=
           (double)activity->input_bytes;
}

// A timing loop that does not reset its accumulator gives a multiple of the sum.
static bool is_repeated_sum(double actual, double expected, int64_t launch_count)
{
    const double factor = expected != 0 ? actual / expected : 0;
    return factor > 1 && round(factor) <= (double)launch_count &&
           fabs(factor - round(factor)) <= MIN(ROUNDING_TOLERANCE * factor, REDUCTION_TOLERANCE);
}

// Two blocks can also be stages of one sum, minimum or maximum.
static bool is_same_result(const ValueSummary *left, const ValueSummary *right, bool is_reduced)
{
    const double difference = fabs(left->sum - right->sum);
    const double magnitude = MAX(left->magnitude, right->magnitude);
    if (left->count == right->count && !is_reduced)
        return MAX(difference, fabs(left->magnitude - right->magnitude)) <=
               ROUNDING_TOLERANCE * magnitude;
    return difference <= REDUCTION_TOLERANCE * magnitude ||
           is_same_extreme(left->minimum, right->minimum) ||
           is_same_extreme(left->maximum, right->maximum);
}

// Appends the total of each prefix, or each suffix, of the summaries of `type`.
static void append_totals(GArray *results, const GArray *summaries, ClgType type, bool is_suffix)
{
    ValueSummary total = {.type = type};
    for (guint i = 0; i < summaries->len; i++) {
        const ValueSummary *summary =
            &g_array_index(summaries, ValueSummary, is_suffix ? summaries->len - 1 - i : i);
        if (summary->type != type)
            continue;
        total.count += summary->count;
        total.sum += summary->sum;
        total.magnitude += summary->magnitude;
        g_array_append_val(results, total);
    }
}

// Returns the summaries and their totals, since a result can arrive in parts, and more than once.
static GArray *list_results(const DeviceActivity *activity)
{
    static const ClgType types[] = {CLG_FLOAT, CLG_DOUBLE, CLG_INT, CLG_UCHAR};
    GArray *results = g_array_copy(activity->summaries);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        append_totals(results, activity->summaries, types[i], false);
        append_totals(results, activity->summaries, types[i], true);
    }
    return results;
}

bool device_activity_shares_result(const DeviceActivity *actual, const DeviceActivity *expected)
{
    g_autoptr(GArray) actual_results = list_results(actual);
    g_autoptr(GArray) expected_results = list_results(expected);
    for (guint i = 0; i < expected_results->len; i++) {
        const ValueSummary *right = &g_array_index(expected_results, ValueSummary, i);
        const bool is_reduced = is_reduction(right, expected);
        for (guint j = 0; j < actual_results->len; j++) {
            const ValueSummary *left = &g_array_index(actual_results, ValueSummary, j);
            if (is_same_result(left, right, is_reduced) ||
                (is_reduced && is_repeated_sum(left->sum, right->sum, actual->launch_count)))
                return true;
        }
    }
    return false;
}

bool device_activity_has_input(const DeviceActivity *activity, uint64_t digest)
{
    for (guint i = 0; i < activity->input_digests->len; i++) {
        if (g_array_index(activity->input_digests, uint64_t, i) == digest)
            return true;
    }
    return false;
}

bool device_activity_shares_input(const DeviceActivity *left, const DeviceActivity *right)
{
    for (guint i = 0; i < left->input_digests->len; i++) {
        if (device_activity_has_input(right, g_array_index(left->input_digests, uint64_t, i)))
            return true;
    }
    return left->input_checksum == right->input_checksum;
}
