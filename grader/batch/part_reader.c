#include "batch/part_reader.h"
#include "batch/attempts.h"
#include "batch/team_work.h"
#include "model/finding.h"
#include "model/roster.h"
#include "model/sources.h"
#include "serialize/sources.h"
#include "submission/canvas.h"
#include "submission/collection.h"
#include "submission/read_result.h"
#include "submission/resubmission.h"
#include "submission/submission.h"
#include "util/fs.h"
#include "util/tempdir.h"

static Revision get_revision(const TeamWork *work, int late_days)
{
    const char *pinned = work->student->commit;
    if (pinned)
        return (Revision){pinned, .is_pinned = true};
    g_autoptr(GDateTime) cutoff =
        work->deadline ? g_date_time_add_days(work->deadline, late_days) : NULL;
    return (Revision){work->policy->ref, .cutoff = cutoff ? g_date_time_to_unix(cutoff) : 0};
}

static const char *get_path(const TeamWork *work, Revision *revision)
{
    return work->path ? work->path : collection_choose(work->student, revision);
}

static bool is_from_canvas(const TeamWork *work)
{
    return work->student->layout && g_str_has_prefix(work->student->layout, "canvas");
}

static Submission *read_as_of(const TeamWork *work, const Manifest *manifest, int late_days,
                              GError **error)
{
    Revision revision = get_revision(work, late_days);
    const char *path = get_path(work, &revision);
    g_autoptr(GPtrArray) conflicts = findings_new();
    bool is_copied = false;
    Submission *submission = NULL;
    if (!is_from_canvas(work) ||
        resubmission_restore_names(path, manifest, work->scratch, &is_copied, conflicts, error))
        submission =
            submission_read_at(is_copied ? work->scratch : path, manifest, revision, error);
    if (is_copied)
        path_remove_recursively(work->scratch);
    if (submission)
        g_ptr_array_extend_and_steal(submission->findings, g_steal_pointer(&conflicts));
    return submission;
}

// Work is as late as its last change to the files that are graded.
static bool count_late_days(const TeamWork *work, const Manifest *manifest, Submission *submission,
                            int *late_days, GError **error)
{
    g_autofree char *digest = sources_compute_digest(submission->sources);
    const int limit = work->deadline && submission->sources ? work->policy->late_days : 0;
    bool has_unread_version = false;
    for (*late_days = 0; *late_days < limit; ++*late_days) {
        g_autoptr(Submission) earlier = read_as_of(work, manifest, *late_days, error);
        if (!earlier)
            return false;
        g_autofree char *earlier_digest = sources_compute_digest(earlier->sources);
        if (g_str_equal(earlier_digest, digest))
            break;
        has_unread_version |= submission_has_error(earlier, FINDING_UNREADABLE);
    }
    if (has_unread_version)
        findings_add_late_review(
            submission->findings,
            "the work as of the deadline could not be read, so the number of late days is unknown");
    return true;
}

// Whether `path` is a version that `collect` had copied by the deadline.
static bool was_collected_on_time(const TeamWork *work, const char *path)
{
    for (guint i = 0; work->deadline && i < work->student->versions->len; i++) {
        const CollectedVersion *version = work->student->versions->pdata[i];
        if (g_str_equal(version->path, path) &&
            version->seen_at <= g_date_time_to_unix(work->deadline))
            return true;
    }
    return false;
}

// Reports evidence of lateness that has no timestamp.
static void report_undated_lateness(const TeamWork *work, int late_days, Submission *submission)
{
    Revision revision = get_revision(work, work->policy->late_days);
    const char *path = get_path(work, &revision);
    const GPtrArray *versions = work->student->versions;
    const CollectedVersion *first_version = versions->len > 0 ? versions->pdata[0] : NULL;
    const bool is_lateness_known =
        late_days > 0 || revision.is_pinned || was_collected_on_time(work, path);
    if (is_from_canvas(work) && directory_contains(path, CANVAS_LATE_MARKER)) {
        const char *message = "Canvas marks this submission as late";
        if (!is_lateness_known && (work->deadline || work->policy->late_days > 0))
            findings_add_late_review(submission->findings, message);
        else
            findings_add(submission->findings, FINDING_LATE, "%s", message)->is_note = true;
    } else if (work->deadline && !is_lateness_known && submission->sources && first_version &&
               first_version->added_after_first_run &&
               !was_collected_on_time(work, first_version->path)) {
        findings_add_late_review(submission->findings,
                                 "the work may be late: it was absent from the first collection, "
                                 "and was first collected after the deadline");
    }
}

Submission *part_read(const TeamWork *work, const Manifest *manifest, int *late_days,
                      GError **error)
{
    g_autoptr(Submission) submission = NULL;
    *late_days = 0;
    if (work->student->attempts->len > 0) {
        // The LMS's times are reliable, so of a collection only the newest version matters.
        submission = attempts_read(work, get_path(work, &(Revision){}), manifest, late_days, error);
    } else {
        submission = read_as_of(work, manifest, work->policy->late_days, error);
        if (!submission || !count_late_days(work, manifest, submission, late_days, error))
            return NULL;
        report_undated_lateness(work, *late_days, submission);
    }
    if (submission && !submission->sources && work->student->has_unread_text)
        findings_add(submission->findings, FINDING_UNREADABLE,
                     "text that was typed into the LMS has a kernel or a link, and was not graded");
    return g_steal_pointer(&submission);
}
