#include "evaluate/tolerant_run.h"
#include "model/evidence.h"
#include "model/finding.h"

bool tolerant_run_is_needed(const Evidence *strict, FindingKindSet tolerated_kinds)
{
    for (guint i = 0; !evidence_has_internal_error(strict) && i < strict->cases->len; i++) {
        if (case_evidence_has_error(strict->cases->pdata[i], tolerated_kinds))
            return true;
    }
    return false;
}

// The emulator and the profile do not report the tolerated errors of groups that were not sampled.
static void copy_missing_errors(const GPtrArray *source, FindingKindSet kinds, GPtrArray *target)
{
    for (guint i = 0; i < source->len; i++) {
        const Finding *finding = source->pdata[i];
        if (!finding->is_note && finding_kind_set_has(kinds, finding->kind) &&
            !findings_have_error_of_kind(target, finding->kind))
            findings_add_copy(target, finding);
    }
}

Evidence *tolerant_run_merge(Evidence *strict, Evidence *tolerant, FindingKindSet tolerated_kinds)
{
    const bool keeps_strict = !evidence_has_visible_error(strict, tolerated_kinds) &&
                              !evidence_has_internal_error(tolerant);
    for (guint i = 0; i < strict->cases->len; i++) {
        CaseEvidence *strict_case = strict->cases->pdata[i];
        CaseEvidence *tolerant_case = tolerant->cases->pdata[i];
        copy_missing_errors(strict_case->findings, tolerated_kinds, tolerant_case->findings);
        if (keeps_strict && case_evidence_has_error(strict_case, tolerated_kinds)) {
            strict->cases->pdata[i] = tolerant_case;
            tolerant->cases->pdata[i] = strict_case;
        }
    }
    // The emulator's evaluator has no timings, which decide the maximum score.
    tolerant->baseline.timed_ratio = strict->baseline.timed_ratio;
    evidence_free(keeps_strict ? tolerant : strict);
    return keeps_strict ? strict : tolerant;
}
