#include "score/score.h"
#include "course/assignment.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/result.h"
#include "model/rubric.h"
#include "score/deductions.h"
#include "score/deduplicate.h"
#include "score/performance.h"
#include "score/rules.h"

static void score_cases(const Assignment *assignment, const Evidence *evidence, GPtrArray *scores)
{
    for (guint i = 0; i < evidence->cases->len; i++) {
        const CaseEvidence *run = evidence->cases->pdata[i];
        const Case *test = assignment_find_case(assignment, run->name);
        if (!test)
            continue;
        const Finding *first_error = findings_get_first_error(run->findings);
        CaseScore *score = g_new(CaseScore, 1);
        *score = (CaseScore){
            .name = g_strdup(run->name),
            .role = run->role,
            .is_secret = run->is_secret,
            .verdict = run->verdict,
            .printed = g_strdup(run->printed),
            .score = run->verdict == VERDICT_PASSED ? test->marks : 0,
            .max_score = test->marks,
            .has_error = first_error != NULL,
        };
        if (first_error)
            score->error_kind = first_error->kind;
        g_ptr_array_add(scores, score);
    }
}

static void sum_scores(Result *result)
{
    double score = result->speed.score;
    double max_score = result->speed.max_score;
    for (guint i = 0; i < result->cases->len; i++) {
        const CaseScore *test = result->cases->pdata[i];
        score += test->score;
        max_score += test->max_score;
    }
    for (guint i = 0; i < result->rules->len; i++) {
        const RuleScore *rule = result->rules->pdata[i];
        score += rule->score;
        max_score += rule->max_score;
    }
    result->score = result->is_graded ? marks_round(score) : 0;
    result->max_score = marks_round(max_score);
}

// Returns the message of an error that the student did not cause, or NULL.
static const char *find_internal_error(const Assignment *assignment, const Evidence *evidence,
                                       const Result *result)
{
    if (evidence_has_internal_error(evidence))
        return evidence->error;
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        // Much of CUDA and of the host APIs is unsupported by design, so that is a matter for
        // review.
        if (!finding->is_note && finding->kind == FINDING_UNSUPPORTED &&
            evidence->provenance.language != LANGUAGE_CUDA && !assignment->program)
            return finding->message;
    }
    if (result->speed.basis == BASIS_TIMED && evidence->timing.is_measured &&
        !evidence->timing.is_stable)
        return "the times stayed too unstable to mark; grade again when the machine is quiet";
    return NULL;
}

static void add_impossible_time_note(GPtrArray *findings)
{
    Finding *note =
        findings_add(findings, FINDING_TIMING,
                     "the kernel takes less time than reading and writing its data would");
    note->is_note = true;
    note->detail =
        g_strdup("The device's memory is not that fast, so the kernel may be skipping work.");
}

static void add_omitted_work_finding(GPtrArray *findings)
{
    findings_add(findings, FINDING_UNVERIFIED,
                 "the kernels do far less work than the solution's, so the host may be doing it")
        ->detail =
        g_strdup("They access far less data, or perform far fewer operations. Marks for speed and "
                 "from rules count only the kernels, so the staff must confirm that they compute "
                 "the whole result.");
}

static bool has_finding(const GPtrArray *findings, FindingKind kind)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == kind)
            return true;
    }
    return false;
}

static ResultStatus compute_status(const GPtrArray *findings, bool is_time_suspect)
{
    // An `unreadable` note names another version of the kernel, which may be the correct one.
    bool needs_review = is_time_suspect || (findings_have_error(findings) &&
                                            has_finding(findings, FINDING_UNREADABLE));
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        needs_review |=
            finding_kind_needs_review(kind) && findings_have_error_of_kind(findings, kind);
    if (needs_review)
        return RESULT_REVIEW;
    if (findings_have_error_of_kind(findings, FINDING_MISSING))
        return RESULT_MISSING;
    return findings_have_error(findings) ? RESULT_FAILED : RESULT_PASSED;
}

// Code with a tolerated error never runs on the device.
static SpeedScore score_speed(const Assignment *assignment, Evidence evidence)
{
    evidence.can_time &= !evidence_has_visible_error(&evidence, assignment->deductions.kinds);
    return performance_score(assignment, &evidence);
}

Result *score_evidence(const Assignment *assignment, const Evidence *evidence)
{
    Result *result = result_new();
    result->assignment = g_strdup(assignment->name);
    deduplicate_findings(evidence, result->findings);
    score_cases(assignment, evidence, result->cases);
    rules_score(assignment, evidence, result->rules);
    result->speed = score_speed(assignment, *evidence);
    deductions_apply(&assignment->deductions, evidence, result);
    const bool is_below_minimum = evidence->timing.is_below_minimum;
    if (is_below_minimum)
        add_impossible_time_note(result->findings);
    if (performance_may_omit_work(assignment, evidence))
        add_omitted_work_finding(result->findings);
    result->error = g_strdup(find_internal_error(assignment, evidence, result));
    result->status = result->error
                         ? RESULT_ERROR
                         : compute_status(result->findings,
                                          is_below_minimum && result->speed.basis == BASIS_TIMED);
    result->is_graded = result->status != RESULT_ERROR && result->status != RESULT_REVIEW;
    result->speed.is_graded = result->is_graded;
    if (!result->is_graded)
        result->speed.score = 0;
    sum_scores(result);
    result->profile = profile_summary_ref(evidence->profile);
    if (evidence->uncovered_lines)
        result->uncovered_lines = g_ptr_array_ref(evidence->uncovered_lines);
    provenance_copy(&result->provenance, &evidence->provenance);
    return result;
}
