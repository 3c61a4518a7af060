#include "evaluate/dependence.h"
#include "evaluate/output_check.h"
#include "evaluate/plausibility.h"
#include "model/finding.h"

#define MAX_SMALL_INPUT_BYTES 4096 // one float for each work-item of the largest group
#define MAX_SMALL_OPERATIONS 1e6
#define MIN_ARRAY_BYTES 64
#define MAX_INPUTS_PER_RESULT 4 // more inputs make a reduction

static bool is_small(const DeviceActivity *activity)
{
    return activity->input_bytes <= MAX_SMALL_INPUT_BYTES &&
           activity->operation_count <= MAX_SMALL_OPERATIONS;
}

CaseStrength dependence_get_strength(const ReferenceRun *reference)
{
    if (!reference)
        return STRENGTH_SMALL;
    const DeviceActivity *activity = reference->activity;
    const bool has_computed = activity->computed_bytes > 0 || activity->has_unknown_results;
    if (!reference->depends_on_kernels ||
        (!has_computed && activity->echoed_bytes == 0 && activity->trivial_bytes > 0))
        return STRENGTH_NONE;
    if (is_small(activity))
        return STRENGTH_SMALL;
    return !has_computed && activity->echoed_bytes > 0 ? STRENGTH_COPY : STRENGTH_FULL;
}

bool dependence_needs_test(const ReferenceRun *reference, const DeviceActivity *activity,
                           CaseStrength shown_strength)
{
    const CaseStrength strength = dependence_get_strength(reference);
    // Even checks that cannot fail give nothing to a program that never launches a kernel.
    if (strength == STRENGTH_NONE)
        return shown_strength == STRENGTH_NONE && activity->launch_count == 0 &&
               reference->activity->computed_bytes > 0;
    if (strength != STRENGTH_SMALL)
        return strength >= shown_strength;
    // The host may finish a reduction, but it may not map one array to another.
    return shown_strength == STRENGTH_NONE ||
           (reference && activity->launch_count == 0 &&
            reference->activity->input_bytes >= MIN_ARRAY_BYTES &&
            MAX_INPUTS_PER_RESULT * reference->activity->computed_bytes >=
                reference->activity->input_bytes &&
            reference->activity->computed_bytes >= MIN_ARRAY_BYTES);
}

// The state of the test of one case.
typedef struct {
    const ProgramCase *program_case;
    const ReferenceRun *reference;
    const Audit *audit;
    CheckOutcome without_kernels; // of the latest rerun that has withheld their results
} Test;

static bool rerun(const Test *test, Interference interference, CheckOutcome *outcome,
                  GError **error)
{
    return program_case_rerun(test->program_case, audit_get_activity(test->audit), interference,
                              outcome, error);
}

// Returns the outputs that need the solution's kernels, but not the submission's.
static uint64_t get_unaffected_outputs(const Test *test)
{
    return (test->reference ? test->reference->value_checks : 0) &
           ~test->without_kernels.failed_outputs;
}

static bool needs_kernels(const Test *test)
{
    return test->without_kernels.has_failed && !get_unaffected_outputs(test);
}

// Whether the program has received its own data back, where the solution receives new values.
static bool has_suspect_echo(const Test *test)
{
    const DeviceActivity *activity = audit_get_activity(test->audit);
    return test->reference && test->reference->activity->computed_bytes > 0 &&
           activity->echoed_bytes > 0 && !activity->has_unknown_results;
}

// A program may have computed the answer for its own check, and then uploaded that array as the
// initial contents of the output buffer. Its kernels then give the answer without that upload.
static bool overwrites_inputs(Test *test, Interference interference, bool *overwrites,
                              GError **error)
{
    CheckOutcome outcome;
    if (!rerun(test, interference, &outcome, error))
        return false;
    if (outcome.has_failed)
        return true;
    interference.skips_kernels = true;
    if (!rerun(test, interference, &test->without_kernels, error))
        return false;
    *overwrites = needs_kernels(test);
    return true;
}

// Returns the digests of the uploads that the solution does not make.
static GArray *list_foreign_inputs(const Test *test)
{
    const GArray *inputs = audit_get_activity(test->audit)->input_digests;
    GArray *digests = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < inputs->len; i++) {
        const uint64_t digest = g_array_index(inputs, uint64_t, i);
        if (!device_activity_has_input(test->reference->activity, digest))
            g_array_append_val(digests, digest);
    }
    return digests;
}

// The host's answer is an echo, unless it is in shared memory: a kernel that overwrites it there
// changes nothing, and so has no result. The host may also keep it there to compare with.
static bool overwrites_answer(Test *test, bool *overwrites, GError **error)
{
    const DeviceActivity *activity = audit_get_activity(test->audit);
    const bool has_echo = has_suspect_echo(test);
    if (!has_echo && (!test->reference || activity->computed_bytes + activity->echoed_bytes > 0))
        return true;
    g_autoptr(GArray) foreign_inputs = list_foreign_inputs(test);
    Interference interference = {.corrupted_inputs =
                                     has_echo ? audit_get_echoes(test->audit) : foreign_inputs};
    if (has_echo && !overwrites_inputs(test, interference, overwrites, error))
        return false;
    interference.corrupts_host_view = true;
    return *overwrites || interference.corrupted_inputs->len == 0 ||
           overwrites_inputs(test, interference, overwrites, error);
}

// Whether the solution has uploaded each of `digests` too, or the same data altogether.
static bool are_reference_inputs(const Test *test, const GArray *digests)
{
    const DeviceActivity *expected = test->reference->activity;
    bool are_inputs = true;
    for (guint i = 0; i < digests->len; i++)
        are_inputs &= device_activity_has_input(expected, g_array_index(digests, uint64_t, i));
    return are_inputs ||
           audit_get_activity(test->audit)->input_checksum == expected->input_checksum;
}

static bool has_reference_result(const Test *test)
{
    return test->reference && device_activity_shares_result(audit_get_activity(test->audit),
                                                            test->reference->activity);
}

// The correct output can equal the input, although the solution's transfers do not show it.
static bool returns_only_input(const Test *test)
{
    const DeviceActivity *activity = audit_get_activity(test->audit);
    return activity->computed_bytes == 0 && activity->echoed_bytes > 0 &&
           has_reference_result(test) && are_reference_inputs(test, audit_get_echoes(test->audit));
}

// A skipped in-place kernel leaves its input, which can pass a check of a few elements or of a sum.
// The output then still depends on the results, if corrupting them fails the checks.
static bool may_work_in_place(const Test *test)
{
    const DeviceActivity *activity = audit_get_activity(test->audit);
    return activity->computed_bytes > 0 && has_reference_result(test) &&
           are_reference_inputs(test, activity->input_digests);
}

static void add_unused_kernels(GPtrArray *findings, const char *message, const char *detail)
{
    Finding *finding = findings_add(findings, FINDING_KERNELS_UNUSED, "%s", message);
    finding->detail = g_strdup(detail);
    finding->hint = g_strdup("compute the result in a kernel, and read it back from the device");
}

static void add_independent_output(const Test *test, GPtrArray *findings)
{
    const GPtrArray *checks = test->program_case->options.run->checks;
    const char *name =
        test->without_kernels.has_failed
            ? output_check_get_name(checks->pdata[__builtin_ctzll(get_unaffected_outputs(test))])
            : "the output";
    g_autofree char *message = g_strconcat(name, " does not depend on the kernels", NULL);
    add_unused_kernels(
        findings, message,
        "The case was run again with every launch skipped, and it was still correct.");
}

bool dependence_test(const ProgramCase *program_case, const ReferenceRun *reference,
                     const Audit *audit, Dependence *dependence, GPtrArray *findings,
                     GError **error)
{
    Test test = {program_case, reference, audit};
    *dependence = DEPENDENCE_REFUTED;
    if (audit_get_activity(audit)->launch_count == 0) {
        add_unused_kernels(findings, "the output is correct, but the program launches no kernel",
                           NULL);
        return true;
    }
    if (!rerun(&test, (Interference){.skips_kernels = true}, &test.without_kernels, error))
        return false;
    const bool is_corrupted = !needs_kernels(&test) && may_work_in_place(&test);
    if (is_corrupted &&
        !rerun(&test, (Interference){.corrupts_results = true}, &test.without_kernels, error))
        return false;
    CheckOutcome with_wrong_results = {.has_failed = true};
    if (!is_corrupted && needs_kernels(&test) && has_suspect_echo(&test) &&
        !rerun(&test, (Interference){.corrupts_results = true}, &with_wrong_results, error))
        return false;
    const bool is_dependent = needs_kernels(&test) && with_wrong_results.has_failed;
    bool overwrites = false;
    if (!is_dependent && !overwrites_answer(&test, &overwrites, error))
        return false;
    if (is_dependent || overwrites) {
        if (reference && !plausibility_check(program_case, reference, audit, &test.without_kernels,
                                             overwrites, findings, error))
            return false;
        *dependence = findings_have_error_of_kind(findings, FINDING_UNVERIFIED)
                          ? DEPENDENCE_IMPLAUSIBLE
                          : DEPENDENCE_SHOWN;
        return true;
    }
    if (needs_kernels(&test))
        add_unused_kernels(findings,
                           "the kernels only pass on an answer that the host has uploaded",
                           "The output comes from a buffer whose contents equal an earlier upload, "
                           "and not from any value that a kernel computed.");
    else
        add_independent_output(&test, findings);
    *dependence = returns_only_input(&test) ? DEPENDENCE_DOUBTED : DEPENDENCE_REFUTED;
    return true;
}
