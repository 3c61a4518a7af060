#include "score/deduplicate.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/value.h"

// Findings with equal keys are duplicates. The two lines of a race are unordered.
static char *make_key(const Finding *finding)
{
    const unsigned line = finding->at.line;
    const unsigned other_line = finding->kind == FINDING_DATA_RACE ? finding->other.line : line;
    return g_strdup_printf("%d %d %s %u %u", (int)finding->kind, finding->is_note,
                           string_or_empty(finding->at.file), MIN(line, other_line),
                           MAX(line, other_line));
}

void deduplicate_findings(const Evidence *evidence, GPtrArray *findings)
{
    findings_add_copies(findings, evidence->findings);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < evidence->cases->len; i++) {
        const CaseEvidence *test = evidence->cases->pdata[i];
        for (guint j = 0; j < test->findings->len; j++) {
            const Finding *finding = test->findings->pdata[j];
            if (g_hash_table_add(keys, make_key(finding)))
                string_assign(&findings_add_copy(findings, finding)->case_name, test->name);
        }
    }
}
