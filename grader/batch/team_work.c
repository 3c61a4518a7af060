#include "batch/team_work.h"
#include "model/finding.h"
#include "submission/read_result.h"

bool submission_has_error(const Submission *submission, FindingKind kind)
{
    for (guint i = 0; i < submission->findings->len; i++) {
        const Finding *finding = submission->findings->pdata[i];
        if (finding->kind == kind && !finding->is_note)
            return true;
    }
    return false;
}

void findings_add_late_review(GPtrArray *findings, const char *message)
{
    findings_add(findings, FINDING_LATE, "%s", message)->hint =
        g_strdup("for staff: set late_days or score under overrides");
}
