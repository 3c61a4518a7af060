#include "score/deductions.h"
#include "course/deductions.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/rubric.h"
#include "model/value.h"

// A leak is always a note, and any other note is no mistake.
static bool is_deducted(const Deductions *deductions, const Finding *finding)
{
    return finding_kind_set_has(deductions->kinds, finding->kind) &&
           (!finding->is_note || finding->kind == FINDING_LEAK);
}

static FindingKindSet find_costly_kinds(const Deductions *deductions, const GPtrArray *findings)
{
    FindingKindSet kinds = 0;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (is_deducted(deductions, finding) && deductions->fractions[finding->kind] > 0)
            kinds |= (FindingKindSet)1 << finding->kind;
    }
    return kinds;
}

// Lowers `*score`, and returns the reason, which the caller frees. Returns NULL if nothing is lost.
static char *deduct(const Deductions *deductions, FindingKindSet kinds, double *score)
{
    if (kinds == 0 || *score <= 0)
        return NULL;
    GString *reason = g_string_new(NULL);
    double fraction = 0;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!finding_kind_set_has(kinds, kind))
            continue;
        fraction += deductions->fractions[kind];
        g_string_append_printf(reason, "%s%s costs %g%%", reason->len ? ", " : "",
                               finding_kind_get_name(kind), 100 * deductions->fractions[kind]);
    }
    *score = marks_round(*score * MAX(1 - fraction, 0));
    return g_string_free(reason, FALSE);
}

// Returns the kinds that the case is deducted for.
static FindingKindSet deduct_from_case(const Deductions *deductions, const CaseEvidence *run,
                                       CaseScore *test)
{
    if (run->verdict != VERDICT_PASSED) {
        const Finding *cause = findings_get_first_fatal_error(run->findings, deductions->kinds);
        test->error_kind = cause ? cause->kind : test->error_kind;
        return 0;
    }
    const FindingKindSet kinds = find_costly_kinds(deductions, run->findings);
    test->deduction = deduct(deductions, kinds, &test->score);
    test->has_error = kinds != 0;
    if (kinds != 0)
        test->error_kind = (FindingKind)__builtin_ctzll(kinds);
    return kinds;
}

// A finding that costs marks is an error. One that costs none is a note, unless it may be what
// failed a case.
static void explain_findings(const Deductions *deductions, bool has_failed_case,
                             const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (!finding->case_name || !is_deducted(deductions, finding))
            continue;
        const double fraction = deductions->fractions[finding->kind];
        finding->is_note = fraction == 0 && (finding->is_note || !has_failed_case);
        g_autofree char *sentence = g_strdup_printf(
            "In this assignment it costs %g%% of a case whose output is correct.", 100 * fraction);
        finding_append_detail(finding, sentence);
    }
}

void deductions_apply(const Deductions *deductions, const Evidence *evidence, Result *result)
{
    if (deductions->kinds == 0)
        return;
    FindingKindSet visible_kinds = 0; // of the cases that rules and speed depend on
    bool has_failed_case = false;
    for (guint i = 0, score_index = 0; i < evidence->cases->len && score_index < result->cases->len;
         i++) {
        const CaseEvidence *run = evidence->cases->pdata[i];
        CaseScore *test = result->cases->pdata[score_index];
        if (!g_str_equal(run->name, test->name))
            continue;
        score_index++;
        const FindingKindSet kinds = deduct_from_case(deductions, run, test);
        visible_kinds |= run->role == CASE_HIDDEN ? 0 : kinds;
        has_failed_case |= run->verdict == VERDICT_FAILED;
    }
    explain_findings(deductions, has_failed_case, result->findings);
    for (guint i = 0; i < result->rules->len; i++) {
        RuleScore *rule = result->rules->pdata[i];
        rule->deduction = deduct(deductions, visible_kinds, &rule->score);
    }
    SpeedScore *speed = &result->speed;
    speed->deduction = deduct(deductions, visible_kinds, &speed->score);
    if (speed->basis == BASIS_TIMED && speed->ratio <= 0 && evidence->profile &&
        evidence_has_visible_error(evidence, deductions->kinds))
        string_assign(&speed->reason,
                      "code with an error never runs on the device, so it has no time");
}
