#include "evaluate/plausibility.h"
#include "model/finding.h"
#include "util/string.h"

// Tiling saves up to about 32 times the memory accesses, but must still read the input.
#define MAX_ACCESS_RATIO 32
#define MAX_INPUT_RATIO 4
#define MAX_OPERATION_RATIO 128
#define MIN_COMPARED_OPERATIONS 1e6
#define MIN_ARRAY_BYTES 64
#define MAX_UNIFORM_WORDS 2 // a constant double has two distinct words
#define MAX_RESULT_RATIO 16

static char *describe_low_work(const DeviceActivity *actual, const DeviceActivity *expected)
{
    if (actual->has_unknown_work)
        return NULL;
    const bool has_few_accesses =
        expected->input_bytes >= MIN_ARRAY_BYTES &&
        MAX_ACCESS_RATIO * actual->accessed_bytes < expected->accessed_bytes &&
        MAX_INPUT_RATIO * actual->accessed_bytes < (double)expected->input_bytes;
    const bool has_few_operations =
        expected->operation_count >= MIN_COMPARED_OPERATIONS &&
        MAX_OPERATION_RATIO * actual->operation_count < expected->operation_count;
    if (!has_few_accesses && !has_few_operations)
        return NULL;
    g_autofree char *count = string_format_count(
        (uint64_t)(has_few_accesses ? actual->accessed_bytes : actual->operation_count));
    g_autofree char *expected_count = string_format_count(
        (uint64_t)(has_few_accesses ? expected->accessed_bytes : expected->operation_count));
    return g_strdup_printf(
        has_few_accesses ? "The kernels access %s bytes of global memory; the solution's access %s."
                         : "The kernels perform %s operations; the solution's perform %s.",
        count, expected_count);
}

// The case shows only that the program reports success.
static bool is_self_checking(const ProgramRun *run, const ReferenceRun *reference)
{
    for (guint i = 0; i < run->checks->len; i++) {
        if (((const OutputCheck *)run->checks->pdata[i])->file)
            return false;
    }
    return !reference->value_checks && !run->checker_path;
}

// A self-checking program may choose its own inputs, and then its results must differ.
static bool has_own_inputs(const DeviceActivity *actual, const DeviceActivity *expected)
{
    return expected->input_bytes > 0 && 2 * actual->input_bytes >= expected->input_bytes &&
           !device_activity_shares_input(actual, expected);
}

static bool has_uniform_results(const DeviceActivity *actual, const DeviceActivity *expected)
{
    return expected->distinct_word_count == MAX_COUNTED_WORDS &&
           actual->distinct_word_count <= MAX_UNIFORM_WORDS &&
           actual->computed_bytes + actual->trivial_bytes >= MIN_ARRAY_BYTES;
}

// Whether nearly all results are uploads that the solution does not make.
static bool has_foreign_echoes(const Audit *audit, const DeviceActivity *expected)
{
    const DeviceActivity *actual = audit_get_activity(audit);
    const GArray *echoes = audit_get_echoes(audit);
    bool is_foreign = false;
    for (guint i = 0; i < echoes->len; i++)
        is_foreign |= !device_activity_has_input(expected, g_array_index(echoes, uint64_t, i));
    return is_foreign && actual->input_checksum != expected->input_checksum &&
           MAX_RESULT_RATIO * actual->computed_bytes < expected->computed_bytes &&
           MAX_RESULT_RATIO * actual->computed_bytes < actual->echoed_bytes;
}

// Returns a static sentence, or NULL.
static const char *find_result_mismatch(const ProgramRun *run, const ReferenceRun *reference,
                                        const DeviceActivity *actual,
                                        const CheckOutcome *without_kernels)
{
    const DeviceActivity *expected = reference->activity;
    if (expected->summaries->len == 0 || device_activity_shares_result(actual, expected))
        return NULL;
    if (has_uniform_results(actual, expected))
        return "The kernels return a constant, and the solution's do not.";
    if (is_self_checking(run, reference) && !has_own_inputs(actual, expected))
        return "The program reports success, but no result of its kernels matches one of the "
               "solution's.";
    if (reference->value_checks && !without_kernels->wrong_values)
        return "No result of the kernels matches one of the solution's, and they change no number "
               "in the output.";
    return NULL;
}

bool plausibility_check(const ProgramCase *program_case, const ReferenceRun *reference,
                        const Audit *audit, const CheckOutcome *without_kernels,
                        bool are_echoes_computed, GPtrArray *findings, GError **error)
{
    const DeviceActivity *actual = audit_get_activity(audit);
    g_autofree char *suspicion = describe_low_work(actual, reference->activity);
    g_autoptr(DeviceActivity) counted =
        suspicion ? program_case_count_work(program_case, error) : NULL;
    if (suspicion && !counted)
        return false;
    char *reason = counted ? describe_low_work(counted, reference->activity) : NULL;
    if (!reason && !actual->has_unknown_results && !reference->activity->has_unknown_results)
        reason =
            g_strdup(!are_echoes_computed && has_foreign_echoes(audit, reference->activity)
                         ? "Nearly all results of the kernels are copies of the host's uploads."
                         : find_result_mismatch(program_case->options.run, reference, actual,
                                                without_kernels));
    if (reason)
        findings_add(findings, FINDING_UNVERIFIED,
                     "the output is correct, but the kernels may not be what computes it")
            ->detail = reason;
    return true;
}
