#include "submission/read_result.h"
#include "model/finding.h"
#include "model/sources.h"

Submission *submission_new(void)
{
    Submission *submission = g_new0(Submission, 1);
    submission->findings = findings_new();
    return submission;
}

void submission_free(Submission *submission)
{
    g_clear_pointer(&submission->sources, sources_free);
    g_ptr_array_unref(submission->findings);
    g_free(submission->commit);
    g_free(submission->program_directory);
    g_free(submission);
}

bool submission_has_work(const Submission *submission)
{
    return submission->sources && !submission->is_skeleton;
}

const Finding *submission_get_unreadable(const Submission *submission)
{
    for (guint i = 0; i < submission->findings->len; i++) {
        const Finding *finding = submission->findings->pdata[i];
        if (finding->kind == FINDING_UNREADABLE && !finding->is_note)
            return finding;
    }
    return NULL;
}

void submission_report_unread(Submission *submission, const char *message, const char *hint)
{
    const bool has_work = submission_has_work(submission);
    for (guint i = submission->findings->len; i-- > 0;) {
        if (((const Finding *)submission->findings->pdata[i])->kind == FINDING_MISSING)
            g_ptr_array_remove_index(submission->findings, i);
    }
    if (!has_work)
        g_clear_pointer(&submission->sources, sources_free);
    Finding *finding = findings_add(submission->findings, FINDING_UNREADABLE, "%s", message);
    finding->is_note = has_work;
    finding->hint = g_strdup(hint);
}
