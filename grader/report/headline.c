#include "report/headline.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/value.h"

// An `unreadable` note and a `timing` note can also cause a review.
static const Finding *find_review_cause(const GPtrArray *findings)
{
    const Finding *note = NULL;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!finding->is_note && finding_kind_needs_review(finding->kind))
            return finding;
        if (!note && (finding->kind == FINDING_TIMING || finding->kind == FINDING_UNREADABLE))
            note = finding;
    }
    return note;
}

static char *describe_first_finding(const Result *result)
{
    const Finding *cause =
        result->status == RESULT_REVIEW ? find_review_cause(result->findings) : NULL;
    const Finding *finding = cause ? cause : findings_get_first_error(result->findings);
    if (!finding)
        return g_strdup("");
    if (cause || !finding->at.line)
        return g_strdup(finding->message);
    const char *file = string_or_empty(finding->at.file);
    const bool is_implied = !file[0] || strstr(file, result->assignment);
    return g_strdup_printf("%s, line %u%s%s", finding_kind_get_name(finding->kind),
                           finding->at.line, is_implied ? "" : " of ", is_implied ? "" : file);
}

// Returns the first part without a mark, or else the first with an error, or else `result`.
static const Result *find_first_failure(const Result *result)
{
    const Result *failed_part = NULL;
    for (guint i = 0; i < result->parts->len; i++) {
        const Result *part = result->parts->pdata[i];
        if (!part->is_graded)
            return part;
        if (!failed_part && findings_have_error(part->findings))
            failed_part = part;
    }
    return failed_part ? failed_part : result;
}

char *report_describe_first_finding(const Result *result)
{
    const Result *source = find_first_failure(result);
    g_autofree char *text =
        source->error ? g_strdup(source->error) : describe_first_finding(source);
    const bool names_part = source != result && result->parts->len > 1;
    return g_strdelimit(
        g_strconcat(names_part ? source->assignment : "", names_part ? ": " : "", text, NULL), "\n",
        ' ');
}

char *report_get_headline(const Result *result)
{
    for (guint i = 0; result->status == RESULT_PENDING && i < result->manual_parts->len; i++) {
        const ManualScore *part = result->manual_parts->pdata[i];
        if (!part->is_graded)
            return g_strdup_printf("no mark for %s yet", part->name);
    }
    return report_describe_first_finding(result);
}
