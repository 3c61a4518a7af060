#include "evaluate/evaluation.h"
#include "course/assignment.h"
#include "evaluate/cases.h"
#include "evaluate/emulator.h"
#include "evaluate/evaluator.h"
#include "evaluate/first_error.h"
#include "evaluate/gpu_size.h"
#include "evaluate/instance.h"
#include "evaluate/measure.h"
#include "evaluate/options.h"
#include "evaluate/preload.h"
#include "evaluate/profiling.h"
#include "evaluate/program_evaluation.h"
#include "evaluate/slow_case.h"
#include "evaluate/state.h"
#include "evaluate/timed_case.h"
#include "evaluate/tolerant_run.h"
#include "executor/sanitizer_client.h"
#include "frontend/kernel_names.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/language.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "model/value.h"
#include "serialize/evidence.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/error.h"
#include "util/json.h"
#include "util/version.h"

static void free_case_result(void *data)
{
    CaseResult *case_result = data;
    g_ptr_array_unref(case_result->findings);
    g_clear_pointer(&case_result->deferred_timeout, g_ptr_array_unref);
    g_free(case_result->printed);
    g_free(case_result);
}

static GPtrArray *make_case_results(const Assignment *assignment, const EvaluationOptions *options)
{
    GPtrArray *case_results = g_ptr_array_new_with_free_func(free_case_result);
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        if ((options->only_case && !g_str_equal(options->only_case, test->name)) ||
            (options->only_public && test->role != CASE_PUBLIC))
            continue;
        CaseResult *case_result = g_new(CaseResult, 1);
        *case_result = (CaseResult){.test = test, .findings = findings_new()};
        g_ptr_array_add(case_results, case_result);
    }
    return case_results;
}

typedef struct {
    bool is_device_blocked; // a public case showed that running on the device is unsafe
    bool passed_public;
    bool has_slow_case;
    bool needs_review;
} EvaluationState;

static bool is_awaiting_device(const CaseResult *case_result)
{
    return case_result->verdict == VERDICT_PASSED ||
           (case_result->verdict == VERDICT_SKIPPED && case_result->deferred_timeout);
}

static void update_state(const Evaluation *evaluation, const CaseResult *case_result,
                         EvaluationState *state)
{
    if (case_result->test->role != CASE_PUBLIC)
        return;
    if (state->passed_public && case_result->verdict == VERDICT_FAILED) {
        findings_add_source_lines(case_result->findings, evaluation->submission->sources);
        evaluation_report_first_error(evaluation, case_result);
    }
    // On a CPU, a kernel that depends on the order would pass the timed case by luck.
    state->is_device_blocked |=
        findings_block_device(case_result->findings) || case_result->depends_on_order;
    state->passed_public &= case_result->verdict != VERDICT_FAILED;
}

// Assigns the tolerated errors that were found since the last call to the case.
static void assign_tolerated_errors(const Evaluation *evaluation, const CaseResult *case_result)
{
    const GPtrArray *findings = evaluation->student.tolerated_findings;
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (!finding->case_name)
            finding->case_name = g_strdup(case_result->test->name);
    }
}

static bool sanitize_cases(Evaluation *evaluation, EvaluationState *state, GError **error)
{
    for (guint i = 0;
         i < evaluation->case_results->len && instance_is_sanitizer_running(&evaluation->student);
         i++) {
        CaseResult *case_result = evaluation->case_results->pdata[i];
        if (case_result->test->role == CASE_TIMED)
            continue;
        if (!case_sanitize(evaluation, case_result, error))
            return false;
        update_state(evaluation, case_result, state);
        assign_tolerated_errors(evaluation, case_result);
        state->has_slow_case |= case_result->deferred_timeout != NULL;
        // Coverage accumulates, and that of a secret case would reveal its data line by line.
        if (case_result->test->role == CASE_PUBLIC) {
            g_autoptr(json_t) lines =
                sanitizer_get_uncovered_lines(instance_get_sanitizer(&evaluation->student));
            g_clear_pointer(&evaluation->uncovered_lines, g_ptr_array_unref);
            evaluation->uncovered_lines = uncovered_lines_from_json(lines);
        } else if (!evaluation_restart_stopped_sanitizer(evaluation, error)) {
            return false;
        }
        // Building runs no kernel, so it can overlap with the sanitizer's work.
        if (state->is_device_blocked)
            instance_stop_device(&evaluation->student);
        else if (is_awaiting_device(case_result) &&
                 !instance_start_device(&evaluation->student, evaluation->device,
                                        evaluation->student.plan, error))
            return false;
    }
    return true;
}

// The timed case is the last; NULL if this run leaves it out.
static CaseResult *find_timed_case_result(const Evaluation *evaluation)
{
    CaseResult *last = evaluation->case_results->pdata[evaluation->case_results->len - 1];
    return last->test->role == CASE_TIMED ? last : NULL;
}

static bool checks_gpu_size(const Evaluation *evaluation)
{
    return !evaluation->options->skip_speed && find_timed_case_result(evaluation) &&
           gpu_size_needs_check(evaluation->evaluator);
}

// The device is still building, so the sanitizer and the harness have time for this now.
static bool profile_early(Evaluation *evaluation, GError **error)
{
    return (!checks_gpu_size(evaluation) || gpu_size_prefetch(evaluation->evaluator, error)) &&
           evaluation_ensure_profile(evaluation, error);
}

static bool run_timed_case(Evaluation *evaluation, CaseResult *case_result,
                           const EvaluationState *state, GError **error)
{
    const EvaluationOptions *options = evaluation->options;
    return (evaluation_is_partial(evaluation) || !state->passed_public ||
            evaluation_ensure_profile(evaluation, error)) &&
           timed_case_run(evaluation, case_result, !state->is_device_blocked,
                          state->passed_public && !options->skip_speed && !options->defers_timing,
                          error);
}

static bool decide_on_device(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    // The emulator would only repeat the sanitizer's run.
    if (device_is_emulator(evaluation->device) && !case_result->deferred_timeout)
        return true;
    return case_prepare(evaluation, case_result, error) &&
           (case_result->deferred_timeout ? slow_case_decide(evaluation, case_result, error)
                                          : case_confirm_on_device(evaluation, case_result, error));
}

static bool run_cases(Evaluation *evaluation, GError **error)
{
    EvaluationState state = {.is_device_blocked = evaluation->options->only_public,
                             .passed_public = true};
    if (!sanitize_cases(evaluation, &state, error) ||
        (!evaluation_is_partial(evaluation) && state.passed_public && !state.has_slow_case &&
         !profile_early(evaluation, error)))
        return false;
    // On a CPU a kernel can read past its buffers, and a public case's findings could quote what a
    // secret case left there.
    instance_clear_shared_memory(&evaluation->student);
    for (guint i = 0; i < evaluation->case_results->len && !state.needs_review; i++) {
        CaseResult *case_result = evaluation->case_results->pdata[i];
        if (!instance_is_sanitizer_running(&evaluation->student))
            break;
        if (case_result->test->role == CASE_TIMED) {
            if (!run_timed_case(evaluation, case_result, &state, error))
                return false;
        } else if (is_awaiting_device(case_result) && !state.is_device_blocked) {
            if (!decide_on_device(evaluation, case_result, error) ||
                !evaluation_restart_stopped_sanitizer(evaluation, error))
                return false;
            update_state(evaluation, case_result, &state);
        }
        assign_tolerated_errors(evaluation, case_result);
        state.needs_review = case_result->verdict == VERDICT_REVIEW;
    }
    return true;
}

// Adds the findings from profiling and from the gpu size to the profiled case.
static bool check_profiled_case(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    if (!evaluation_ensure_profile(evaluation, error))
        return false;
    if (evaluation->profile_error)
        return error_set(error, ERROR_COURSE, "%s", evaluation->profile_error->message);
    if (!findings_have_error(evaluation->profile_findings))
        return !checks_gpu_size(evaluation) || gpu_size_check(evaluation, case_result, error);
    g_ptr_array_extend_and_steal(case_result->findings,
                                 g_steal_pointer(&evaluation->profile_findings));
    case_result->verdict = VERDICT_FAILED;
    if (!case_prepare(evaluation, case_result, error))
        return false;
    case_locate_findings(evaluation, case_result);
    return true;
}

static bool finalize_profile(Evaluation *evaluation, GError **error)
{
    CaseResult *case_result = evaluation_find_profiled_result(evaluation);
    if (case_result && (!evaluation_is_partial(evaluation) || checks_gpu_size(evaluation)) &&
        !check_profiled_case(evaluation, case_result, error))
        return false;
    if (case_result)
        assign_tolerated_errors(evaluation, case_result);
    if (case_result && case_result->verdict != VERDICT_PASSED)
        evaluation->timing = (CaseTiming){};
    // A partial run reports only the profile that it was given.
    if (!evaluation_find_profiled_result(evaluation) ||
        (evaluation_is_partial(evaluation) && evaluation->is_profiled))
        g_clear_pointer(&evaluation->profile, profile_summary_unref);
    if (evaluation->profile && checks_gpu_size(evaluation)) {
        evaluation->profile->has_gpu_size_method = true;
        evaluation->profile->gpu_size_method = evaluation->gpu_size_method;
    }
    return true;
}

static bool add_measurements(const Evaluation *evaluation, GError **error)
{
    return !evaluation->profile || !evaluation->timing.is_measured || evaluation->device->is_cpu ||
           measure_describe(evaluation->profile, instance_get_device(&evaluation->student),
                            evaluation->timing.seconds, error);
}

static Language get_language(const Assignment *assignment, const Submission *submission)
{
    if (assignment->program)
        return assignment->program->language;
    return submission && submission->sources ? sources_get_language(submission->sources)
                                             : LANGUAGE_DEFAULT;
}

static bool check_language(const Evaluation *evaluation)
{
    const Assignment *assignment = evaluation->evaluator->assignment;
    const Language language = get_language(assignment, evaluation->submission);
    if (evaluation->options->takes_any_language || assignment_find_manifest(assignment, language))
        return true;
    findings_add(evaluation->findings, FINDING_MISSING,
                 "there is no %s: %s is %s, which %s does not take", assignment->manifest.file,
                 evaluation->submission->sources->main, language_get_title(language),
                 assignment->name);
    return false;
}

static bool run_evaluation(Evaluation *evaluation, GError **error)
{
    Evaluator *evaluator = evaluation->evaluator;
    // Even a submission that earns nothing needs the baseline, which decides its maximum score.
    const bool needs_baseline =
        !evaluation_is_partial(evaluation) && !evaluation->options->defers_timing;
    if (needs_baseline && !evaluator_load_scoring_baseline(evaluator, error))
        return false;
    if (evaluation->submission->sources && evaluator->assignment->program)
        return program_evaluate(evaluation, error);
    if (!evaluation->submission->sources || !check_language(evaluation))
        return true;
    return instance_compile(&evaluation->student, evaluation->submission->sources,
                            &evaluator->assignment->manifest, evaluation->findings, error) &&
           (!evaluation->student.program ||
            (run_cases(evaluation, error) && finalize_profile(evaluation, error) &&
             add_measurements(evaluation, error)));
}

// The source lines come from the grader's copy of the files, because the worker is untrusted. A
// program's findings have theirs already.
static void copy_findings(const Evaluation *evaluation, GPtrArray *target, GPtrArray *findings)
{
    if (evaluation->submission && evaluation->submission->sources &&
        !evaluation->evaluator->assignment->program)
        findings_add_source_lines(findings, evaluation->submission->sources);
    findings_add_copies(target, findings);
}

static void add_case_evidence(const Evaluation *evaluation, const CaseResult *case_result,
                              Evidence *evidence)
{
    CaseEvidence *test = evidence_add_case(evidence);
    test->name = g_strdup(case_result->test->name);
    test->role = case_result->test->role;
    test->is_secret = test->role != CASE_PUBLIC && evaluation->evaluator->secret;
    test->verdict = case_result->verdict;
    test->printed = evaluation->options->only_case ? string_copy_valid(case_result->printed) : NULL;
    const GPtrArray *tolerated = evaluation->student.tolerated_findings;
    g_autoptr(GPtrArray) findings = findings_new();
    for (guint i = 0; tolerated && i < tolerated->len; i++) {
        if (g_strcmp0(((const Finding *)tolerated->pdata[i])->case_name, test->name) == 0)
            g_clear_pointer(&findings_add_copy(findings, tolerated->pdata[i])->case_name, g_free);
    }
    findings_add_copies(findings, case_result->findings);
    copy_findings(evaluation, test->findings, findings);
}

static Evidence *make_evidence(const Evaluation *evaluation, const GError *internal_error)
{
    const Evaluator *evaluator = evaluation->evaluator;
    // A program runs on a device only to be timed.
    const DeviceInfo *device = evaluator->assignment->program && !evaluation->timing.is_measured &&
                                       evaluation->device->is_cpu
                                   ? device_get_emulator()
                                   : evaluation->device;
    Evidence *evidence = evidence_new();
    evidence->assignment = g_strdup(evaluator->assignment->name);
    evidence->provenance = (Provenance){
        .grader_version = g_strdup(CLGRADE_VERSION),
        .assignment_version = g_strdup(evaluator->assignment->version),
        .commit = evaluation->submission ? g_strdup(evaluation->submission->commit) : NULL,
        .device_name = g_strdup(device->name),
        .device_kind = g_strdup(device->is_cpu ? "cpu" : "gpu"),
        .device_platform = g_strdup(device->platform),
        .device_driver = g_strdup(device->driver),
        .language = get_language(evaluator->assignment, evaluation->submission),
    };
    evidence->error = internal_error ? string_copy_valid(internal_error->message) : NULL;
    copy_findings(evaluation, evidence->findings, evaluation->findings);
    if (evaluation->submission)
        findings_add_copies(evidence->findings, evaluation->submission->findings);
    for (guint i = 0; i < evaluation->case_results->len; i++)
        add_case_evidence(evaluation, evaluation->case_results->pdata[i], evidence);
    evidence->uncovered_lines = evaluation->uncovered_lines
                                    ? g_ptr_array_ref(evaluation->uncovered_lines)
                                    : uncovered_lines_new();
    evidence->is_partial = evaluation_is_partial(evaluation);
    evidence->can_time = evaluator_can_time(evaluator) && !evaluation->is_untimed;
    evidence->timing = evaluation->timing;
    evidence->profile = profile_summary_ref(evaluation->profile);
    evidence->baseline = evaluator_get_scoring_baseline(evaluator);
    return evidence;
}

// Returns the device for the submission's language, with a note if that is not the given GPU.
static const DeviceInfo *select_device(const Evaluator *evaluator, const Submission *submission,
                                       GPtrArray *findings)
{
    const Language language = get_language(evaluator->assignment, submission);
    g_autoptr(GError) reason = NULL;
    const DeviceInfo *device =
        device_select_for_language(evaluator->given_device, language, &reason);
    if (reason) {
        Finding *note = findings_add(
            findings, FINDING_TIMING,
            "%s cannot run on %s, so the kernel runs on the sanitizer and is not timed",
            language_get_title(language), evaluator->given_device->name);
        note->is_note = true;
        note->detail = g_strdup_printf("The cause: %s.", reason->message);
    }
    return device_is_emulator(evaluator->device) ? evaluator->device : device;
}

// `tolerated_kinds` is 0 except in a tolerant run.
static Evidence *evaluate_once(Evaluator *evaluator, const Submission *submission,
                               const GError *read_error, const EvaluationOptions *options,
                               FindingKindSet tolerated_kinds)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GPtrArray) case_results = make_case_results(evaluator->assignment, options);
    const DeviceInfo *device =
        tolerated_kinds ? device_get_emulator() : select_device(evaluator, submission, findings);
    Evaluator *selected = evaluator_select_for_device(evaluator, device, &error);
    Evaluation evaluation = {selected ? selected : evaluator,
                             options,
                             submission,
                             device,
                             .student.tolerated_kinds = tolerated_kinds,
                             .findings = findings,
                             .case_results = case_results,
                             .profile = profile_summary_ref(options->profile),
                             .profile_findings = findings_new()};
    if (submission && selected && !run_evaluation(&evaluation, &error))
        g_clear_pointer(&evaluation.profile, profile_summary_unref);
    Evidence *evidence = make_evidence(&evaluation, read_error ? read_error : error);
    instance_clear(&evaluation.student);
    evaluation.evaluator->serves_many = true;
    g_clear_pointer(&evaluation.uncovered_lines, g_ptr_array_unref);
    profile_summary_unref(evaluation.profile);
    g_clear_pointer(&evaluation.profile_findings, g_ptr_array_unref);
    g_clear_error(&evaluation.profile_error);
    return evidence;
}

// `submission` is NULL if `read_error` is set.
static Evidence *evaluate_submission(Evaluator *evaluator, const Submission *submission,
                                     const GError *read_error,
                                     const EvaluationOptions *given_options)
{
    const FindingKindSet kinds = evaluator->assignment->deductions.kinds;
    EvaluationOptions options = *given_options;
    if (kinds != 0) // scoring can change the first error
        options.on_first_error = NULL;
    Evidence *strict = evaluate_once(evaluator, submission, read_error, &options, 0);
    // A program's only evaluation tolerates those errors.
    if (evaluator->assignment->program || !tolerant_run_is_needed(strict, kinds))
        return strict;
    options.skip_speed |= !evidence_has_visible_error(strict, kinds);
    return tolerant_run_merge(strict, evaluate_once(evaluator, submission, NULL, &options, kinds),
                              kinds);
}

Evidence *evaluate_path(Evaluator *evaluator, const char *path, ReadMode mode,
                        const EvaluationOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission =
        submission_read(path, &evaluator->assignment->manifest, mode, &error);
    return evaluate_submission(evaluator, submission, error, options);
}

Evidence *evaluate_sources(Evaluator *evaluator, Sources *sources, const EvaluationOptions *options)
{
    g_autoptr(GPtrArray) findings = findings_new();
    return evaluate_submission(evaluator, &(Submission){sources, .findings = findings}, NULL,
                               options);
}
