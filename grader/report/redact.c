#include "report/redact.h"
#include "model/finding.h"
#include "model/result.h"

// Returns NULL unless the case named `case_name` is secret. `case_name` may be NULL.
static const CaseScore *find_secret_case(const Result *result, const char *case_name)
{
    for (guint i = 0; i < result->cases->len; i++) {
        const CaseScore *test = result->cases->pdata[i];
        if (g_strcmp0(test->name, case_name) == 0)
            return test->is_secret ? test : NULL;
    }
    return NULL;
}

// Copies only the listed members, so that a new member is secret until it is added here.
static void add_redacted_finding(GPtrArray *findings, const Finding *finding)
{
    Finding *redacted =
        findings_add(findings, finding->kind, "%s in the case '%s', whose data is hidden",
                     finding_kind_get_name(finding->kind), finding->case_name);
    redacted->at = (SourceLocation){.file = g_strdup(finding->at.file),
                                    .line = finding->at.line,
                                    .source = g_strdup(finding->at.source)};
    redacted->case_name = g_strdup(finding->case_name);
    redacted->is_redacted = true;
}

// Each further finding, and each note, would let a kernel encode more of a secret case's data. So
// a secret case keeps only the error that decided its verdict.
static GPtrArray *select_visible_findings(const Result *result)
{
    GPtrArray *visible = findings_new();
    g_autoptr(GHashTable) reported_cases = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        const CaseScore *test = find_secret_case(result, finding->case_name);
        if (!test)
            findings_add_copy(visible, finding);
        else if (!finding->is_note && test->has_error && finding->kind == test->error_kind &&
                 g_hash_table_add(reported_cases, (void *)test))
            add_redacted_finding(visible, finding);
    }
    return visible;
}

void report_redact(Result *result)
{
    GPtrArray *visible = select_visible_findings(result);
    g_ptr_array_unref(result->findings);
    result->findings = visible;
    for (guint i = 0; i < result->cases->len; i++) {
        CaseScore *test = result->cases->pdata[i];
        if (test->is_secret)
            g_clear_pointer(&test->printed, g_free);
    }
}
