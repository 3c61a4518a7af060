#include "evaluate/program_evaluation.h"
#include "evaluate/dependence.h"
#include "evaluate/evaluator.h"
#include "evaluate/first_error.h"
#include "evaluate/program_build.h"
#include "evaluate/program_checks.h"
#include "evaluate/program_expected.h"
#include "evaluate/program_measurement.h"
#include "evaluate/program_run.h"
#include "evaluate/program_speed.h"
#include "model/finding.h"
#include "model/value.h"
#include "session/audit.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/string.h"

#define MAX_PRINTED_BYTES (256 * KIB)

// One case of the evaluation, from its first run to its verdict.
typedef struct {
    CaseResult *result;
    ProgramCase program_case;
    const ReferenceRun *reference; // may be NULL
    Audit *audit;                  // of the first run
    RunMeasurement measurement;    // of the first run
    GPtrArray *doubts;             // the findings of DEPENDENCE_DOUBTED; otherwise NULL
} CaseState;

static void clear_case_state(void *data)
{
    CaseState *state = data;
    audit_free(state->audit);
    g_clear_pointer(&state->doubts, g_ptr_array_unref);
}

static CaseState *get_case_state(const GArray *states, guint index)
{
    return &g_array_index(states, CaseState, index);
}

// The program chooses the name and the text of a source that it builds while it runs, and so could
// put hidden data there. Only the submission's own lines stay in a location.
static void conceal_location(const Sources *sources, Finding *finding)
{
    const SourceLocation *at = &finding->at;
    g_autofree char *line = at->file ? sources_get_line(sources, at->file, at->line) : NULL;
    if (!at->file || line)
        return;
    g_autofree char *sentence =
        g_strdup_printf("At %s:%u: %s", at->file, at->line, string_or_empty(at->source));
    finding_append_detail(finding, sentence);
    source_location_clear(&finding->at);
    finding->at = (SourceLocation){};
}

// A student's view of a secret case has no detail, but has the locations, and the message of an
// `unsupported` as the result's error.
static void conceal_findings(const Sources *sources, GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        conceal_location(sources, finding);
        if (finding->kind != FINDING_UNSUPPORTED)
            continue;
        finding_append_detail(finding, finding->message);
        string_assign(&finding->message,
                      "a hidden case uses a feature that clgrade does not support");
    }
}

// Students can see an internal error, which can quote the program or the solution. Returns false.
static bool propagate_case_error(const Evaluation *evaluation, const CaseState *state,
                                 GError *cause, GError **error)
{
    if (!state->program_case.options.secret || evaluation->options->only_case) {
        g_propagate_error(error, cause);
        return false;
    }
    error_set(error, (ErrorCode)cause->code,
              "the case '%s', whose data is hidden, could not be run; staff can see the cause with "
              "--case",
              state->result->test->name);
    g_error_free(cause);
    return false;
}

static Verdict get_verdict(const CaseState *state)
{
    const GPtrArray *findings = state->result->findings;
    const FindingKindSet tolerated_kinds = state->program_case.options.settings.tolerated_kinds;
    if (findings_have_error_of_kind(findings, FINDING_TOO_SLOW) ||
        findings_have_error_of_kind(findings, FINDING_UNVERIFIED))
        return VERDICT_REVIEW;
    return findings_get_first_fatal_error(findings, tolerated_kinds) ? VERDICT_FAILED
                                                                     : VERDICT_PASSED;
}

static char *get_printed_text(const ProgramResult *result)
{
    g_autofree char *output =
        string_normalize(g_bytes_get_data(result->output, NULL),
                         MIN(g_bytes_get_size(result->output), MAX_PRINTED_BYTES));
    g_autofree char *diagnostics =
        string_normalize(g_bytes_get_data(result->diagnostics, NULL),
                         MIN(g_bytes_get_size(result->diagnostics), MAX_PRINTED_BYTES));
    return g_strconcat(output, diagnostics, NULL);
}

static bool run_case(const Evaluation *evaluation, CaseState *state, GError **error)
{
    ProgramCase *program_case = &state->program_case;
    GPtrArray *findings = state->result->findings;
    if (!program_expected_get_run(evaluator_get_program_expected(evaluation->evaluator),
                                  &program_case->options, &state->reference, error))
        return false;
    program_case->reference_outputs = state->reference ? state->reference->outputs : NULL;
    program_case->options.settings.audit = state->audit;
    g_autoptr(ProgramResult) result = program_measure_case(
        program_case->build, &program_case->options, state->measurement, error);
    if (!result)
        return false;
    findings_add_copies(findings, result->findings);
    if (evaluation->options->only_case)
        state->result->printed = get_printed_text(result);
    CheckOutcome outcome;
    if (get_verdict(state) == VERDICT_PASSED &&
        !program_case_check(program_case, result, &outcome, findings, error))
        return false;
    if (program_case->options.secret)
        conceal_findings(program_case->build->sources, findings);
    state->result->verdict = get_verdict(state);
    return true;
}

// Runs one size of the case of `result`, and appends its CaseState to `states`.
static bool add_case_run(const Evaluation *evaluation, const ProgramBuild *build,
                         const ProgramSpeed *speed, CaseResult *result, const ProgramRun *run,
                         GArray *states, GError **error)
{
    const Evaluator *evaluator = evaluation->evaluator;
    const CaseState initial = {
        result,
        {build,
         program_make_run_options(evaluator->assignment, run, result->test->role,
                                  evaluator->secret),
         .checkers = program_expected_get_checkers(evaluator_get_program_expected(evaluator))},
        .audit = audit_new((Interference){}),
        .measurement = program_speed_get_measurement(speed, run)};
    g_array_append_val(states, initial);
    CaseState *state = get_case_state(states, states->len - 1);
    GError *cause = NULL;
    return run_case(evaluation, state, &cause) ||
           propagate_case_error(evaluation, state, cause, error);
}

static bool run_cases(const Evaluation *evaluation, const ProgramBuild *build,
                      const ProgramSpeed *speed, GArray *states, GError **error)
{
    bool passed_public = true;
    for (guint i = 0; i < evaluation->case_results->len; i++) {
        CaseResult *result = evaluation->case_results->pdata[i];
        const Case *test = result->test;
        if (!add_case_run(evaluation, build, speed, result, test->run, states, error))
            return false;
        const ProgramRun *gpu_run =
            test->role == CASE_TIMED ? program_speed_get_gpu_run(speed) : NULL;
        if (gpu_run && !add_case_run(evaluation, build, speed, result, gpu_run, states, error))
            return false;
        if (result->verdict == VERDICT_REVIEW)
            break;
        if (passed_public && test->role == CASE_PUBLIC && result->verdict == VERDICT_FAILED) {
            evaluation_report_first_error(evaluation, result);
            passed_public = false;
        }
    }
    return true;
}

static double get_reference_work(const CaseState *state)
{
    return (state->reference ? state->reference->activity : audit_get_activity(state->audit))
        ->operation_count;
}

// The case that can show the most comes first.
static int compare_case_states(const void *left, const void *right)
{
    const CaseState *a = left;
    const CaseState *b = right;
    const int order =
        (int)dependence_get_strength(b->reference) - (int)dependence_get_strength(a->reference);
    return order ? order
                 : (get_reference_work(b) > get_reference_work(a)) -
                       (get_reference_work(b) < get_reference_work(a));
}

static void add_dependence_findings(CaseState *state, const GPtrArray *findings)
{
    findings_add_copies(state->result->findings, findings);
    state->result->verdict = get_verdict(state);
}

// No case has shown that the kernels compute anything, so a case that cannot show it earns nothing.
static void withhold_untested_cases(const GArray *states)
{
    bool has_failed = false;
    for (guint i = 0; i < states->len; i++) {
        CaseState *state = get_case_state(states, i);
        if (state->doubts)
            add_dependence_findings(state, state->doubts);
        if (dependence_get_strength(state->reference) != STRENGTH_NONE)
            has_failed |= state->result->verdict == VERDICT_FAILED;
        else if (has_failed && state->result->verdict == VERDICT_PASSED)
            state->result->verdict = VERDICT_SKIPPED;
    }
}

static bool test_dependence(const Evaluation *evaluation, GArray *states, GError **error)
{
    g_array_sort(states, compare_case_states);
    CaseStrength shown_strength = STRENGTH_NONE;
    for (guint i = 0; i < states->len; i++) {
        CaseState *state = get_case_state(states, i);
        if (state->result->verdict != VERDICT_PASSED ||
            !dependence_needs_test(state->reference, audit_get_activity(state->audit),
                                   shown_strength))
            continue;
        g_autoptr(GPtrArray) findings = findings_new();
        Dependence dependence;
        GError *cause = NULL;
        if (!dependence_test(&state->program_case, state->reference, state->audit, &dependence,
                             findings, &cause))
            return propagate_case_error(evaluation, state, cause, error);
        if (dependence == DEPENDENCE_SHOWN)
            shown_strength = MAX(shown_strength, dependence_get_strength(state->reference));
        else if (dependence == DEPENDENCE_DOUBTED)
            state->doubts = g_steal_pointer(&findings);
        else
            add_dependence_findings(state, findings);
        if (dependence == DEPENDENCE_IMPLAUSIBLE)
            return true;
    }
    if (shown_strength == STRENGTH_NONE)
        withhold_untested_cases(states);
    return true;
}

bool program_evaluate(Evaluation *evaluation, GError **error)
{
    g_autoptr(GError) build_error = NULL;
    g_autoptr(ProgramBuild) build =
        program_build_new(evaluation->evaluator->assignment, evaluation->submission->sources,
                          evaluation->findings, &build_error);
    if (build_error) {
        g_propagate_error(error, g_steal_pointer(&build_error));
        return false;
    }
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(CaseState));
    g_array_set_clear_func(states, clear_case_state);
    g_autoptr(ProgramSpeed) speed = program_speed_new(evaluation);
    return !build || (run_cases(evaluation, build, speed, states, error) &&
                      test_dependence(evaluation, states, error) &&
                      program_speed_finish(speed, build, error));
}
