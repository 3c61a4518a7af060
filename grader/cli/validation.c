#include "cli/validation.h"
#include "course/program_files.h"
#include "evaluate/evaluation.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "report/headline.h"
#include "report/terminal.h"
#include "score/performance.h"
#include "score/score.h"
#include "submission/read_result.h"

void validation_print_check(Validation *validation, ExitStatus status, const char *subject,
                            const char *claim, const char *failure_message)
{
    validation->status = MAX(validation->status, status);
    terminal_print(stdout, status == EXIT_CLEAN ? STYLE_GOOD : STYLE_BAD, "  %-5s",
                   status == EXIT_CLEAN ? "ok" : "FAIL");
    terminal_print(stdout, STYLE_PLAIN, "%s %s%s%s\n", subject, claim,
                   status == EXIT_CLEAN ? "" : ": ", status == EXIT_CLEAN ? "" : failure_message);
    (void)fflush(stdout);
}

void validation_print_result_check(Validation *validation, bool is_satisfied, const char *file,
                                   const char *claim, const Result *result)
{
    g_autofree char *headline = report_get_headline(result);
    g_autofree char *outcome =
        g_strdup_printf("%s with %g of %g marks%s%s", result_status_get_name(result->status),
                        result->score, result->max_score, headline[0] ? "; " : "", headline);
    validation_print_check(validation,
                           result->status == RESULT_ERROR ? EXIT_INTERNAL_ERROR
                           : is_satisfied                 ? EXIT_CLEAN
                                                          : EXIT_FINDINGS,
                           file, claim, outcome);
}

static Evidence *evaluate_program(const Validation *validation, const char *part,
                                  const char *variant, const EvaluationOptions *options)
{
    g_autoptr(Sources) sources = g_str_equal(part, "skeletons")
                                     ? program_load_skeleton(validation->assignment)
                                     : program_load_variant(validation->assignment, variant, NULL);
    return evaluate_sources(validation->evaluator, sources, options);
}

Result *validation_grade(const Validation *validation, const char *part, const char *file,
                         EvaluationOptions options)
{
    g_autofree char *path = assignment_get_path(validation->assignment, part, file);
    options.takes_any_language = true;
    g_autoptr(Evidence) evidence =
        validation->assignment->program
            ? evaluate_program(validation, part, file, &options)
            : evaluate_path(validation->evaluator, path, READ_WORKING_FILES, &options);
    return score_evidence(validation->assignment, evidence);
}

static void check_baseline_ratio(Validation *validation, const char *file, const Result *solution)
{
    const Assignment *assignment = validation->assignment;
    const double ratio = solution->speed.baseline_ratio;
    if (ratio <= 0)
        return;
    // A forecast has no noise, but `auto` may time the same assignment on another machine.
    const bool is_exact = assignment->basis == BASIS_FORECAST;
    const bool is_wide = is_exact ? ratio > assignment->full_marks_at
                                  : performance_range_is_wide(assignment->full_marks_at, ratio);
    g_autofree char *claim = g_strdup_printf(
        "takes %s the full-marks time (%.2f and %.2f times the solution's)",
        is_exact ? "more than" : "at least twice", ratio, assignment->full_marks_at);
    validation_print_check(
        validation, is_wide ? EXIT_CLEAN : EXIT_FINDINGS, file, claim,
        is_exact
            ? "the baseline would earn full marks for speed"
            : "noise would decide the marks for speed; a narrower range needs 'basis: forecast'");
}

static bool has_full_marks(const Result *result)
{
    return result->score >= result->max_score;
}

void validation_check_solution(Validation *validation, const char *file, const char *baseline_file)
{
    g_autoptr(Result) result =
        validation_grade(validation, "reference", file, (EvaluationOptions){});
    validation_print_result_check(validation,
                                  result->status == RESULT_PASSED && has_full_marks(result), file,
                                  "gets full marks", result);
    if (baseline_file)
        check_baseline_ratio(validation, baseline_file, result);
}

void validation_check_correct(Validation *validation, const char *file)
{
    g_autoptr(Result) result =
        validation_grade(validation, "reference", file, (EvaluationOptions){.skip_speed = true});
    validation_print_result_check(validation, result->status == RESULT_PASSED, file,
                                  "passes every case", result);
}

void validation_check_fault(Validation *validation, const char *file, const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new("//\\s*expect:\\s*([a-z-]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
        validation_print_check(validation, EXIT_FINDINGS, file, "names its finding",
                               "add a comment such as // expect: data-race");
        return;
    }
    g_autofree char *kind = g_match_info_fetch(match, 1);
    g_autofree char *claim = g_strconcat("gets ", kind, " on a public case", NULL);
    g_autoptr(Result) result =
        validation_grade(validation, "reference", file, (EvaluationOptions){.only_public = true});
    FindingKind expected;
    const bool is_detected = finding_kind_parse(kind, &expected) &&
                             findings_have_error_of_kind(result->findings, expected);
    validation_print_result_check(validation, is_detected && !has_full_marks(result), file, claim,
                                  result);
}
