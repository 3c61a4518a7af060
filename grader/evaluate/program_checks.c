#include "evaluate/program_checks.h"
#include "evaluate/output_check.h"
#include "model/finding.h"
#include "util/fs.h"
#include "util/string.h"

#define QUOTED_LINE_COUNT 5
#define LAST_MASK_BIT 63 // which stands for every later check too
// A rerun may make this many times the launches of the first run, and a few more.
#define LAUNCH_FACTOR 2
#define EXTRA_LAUNCHES 16

GBytes *program_case_get_expected(const ProgramCase *program_case, guint index, GError **error)
{
    const OutputCheck *check = program_case->options.run->checks->pdata[index];
    if (check->expected_source == EXPECTED_STORED)
        return file_map(check->expected_path, error);
    return check->expected_source == EXPECTED_REFERENCE
               ? g_bytes_ref(program_case->reference_outputs->pdata[index])
               : g_bytes_new_static("", 0);
}

static void append_stream(Finding *finding, const char *name, GBytes *bytes)
{
    g_autofree char *text =
        string_normalize(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *last_lines = string_get_last_lines(text, QUOTED_LINE_COUNT);
    g_autofree char *sentence = g_strdup_printf("Its %s ends with:\n%s", name, last_lines);
    if (last_lines[0])
        finding_append_detail(finding, sentence);
}

static void check_exit_status(const ProgramRun *run, const ProgramResult *result,
                              GPtrArray *findings)
{
    if (result->exit_status >= 0 &&
        (run->exit_status == ANY_EXIT_STATUS || run->exit_status == result->exit_status))
        return;
    Finding *finding =
        findings_add(findings, FINDING_WRONG_OUTPUT, "the exit status: expected %d, got %d",
                     run->exit_status, result->exit_status);
    append_stream(finding, "stdout", result->output);
    append_stream(finding, "stderr", result->diagnostics);
}

bool program_case_check(const ProgramCase *program_case, const ProgramResult *result,
                        CheckOutcome *outcome, GPtrArray *findings, GError **error)
{
    const ProgramRun *run = program_case->options.run;
    g_autoptr(GPtrArray) failures = findings_new();
    check_exit_status(run, result, failures);
    *outcome = (CheckOutcome){};
    guint reported_index = 0;
    for (guint i = 0; i < run->checks->len; i++) {
        const OutputCheck *check = run->checks->pdata[i];
        g_autoptr(GBytes) expected = program_case_get_expected(program_case, i, error);
        if (!expected)
            return false;
        const OutputVerdict verdict =
            output_check_apply(check, expected, program_result_get_output(result, check), failures);
        // A wrong number tells more than the failure of the program's own check does.
        if (verdict == OUTPUT_WRONG_VALUES && !outcome->wrong_values)
            reported_index = failures->len - 1;
        const uint64_t bit = (uint64_t)1 << MIN(i, LAST_MASK_BIT);
        outcome->failed_outputs |= verdict != OUTPUT_CORRECT ? bit : 0;
        outcome->wrong_values |= verdict == OUTPUT_WRONG_VALUES ? bit : 0;
    }
    if (run->checker_path && failures->len == 0) {
        if (!checkers_run(program_case->checkers, &program_case->options, result, failures, error))
            return false;
    }
    outcome->has_failed = failures->len > 0;
    if (outcome->has_failed)
        findings_add_copy(findings, failures->pdata[reported_index]);
    return true;
}

static ProgramResult *run_under_audit(const ProgramCase *program_case, Audit *audit, GError **error)
{
    ProgramRunOptions options = program_case->options;
    options.settings.audit = audit;
    options.settings.checks_all_groups = false;
    return program_run_case(program_case->build, &options, error);
}

DeviceActivity *program_case_count_work(const ProgramCase *program_case, GError **error)
{
    g_autoptr(Audit) audit = audit_new((Interference){.profiles_all_groups = true});
    g_autoptr(ProgramResult) result = run_under_audit(program_case, audit, error);
    return result ? device_activity_copy(audit_get_activity(audit)) : NULL;
}

bool program_case_rerun(const ProgramCase *program_case, const DeviceActivity *activity,
                        Interference interference, CheckOutcome *outcome, GError **error)
{
    interference.launch_limit = LAUNCH_FACTOR * activity->launch_count + EXTRA_LAUNCHES;
    g_autoptr(Audit) audit = audit_new(interference);
    g_autoptr(ProgramResult) result = run_under_audit(program_case, audit, error);
    g_autoptr(GPtrArray) findings = findings_new();
    return result && program_case_check(program_case, result, outcome, findings, error);
}
