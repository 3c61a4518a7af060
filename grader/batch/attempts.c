#include "batch/attempts.h"
#include "batch/team_work.h"
#include "model/finding.h"
#include "model/roster.h"
#include "model/sources.h"
#include "serialize/sources.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/datetime.h"

#define UNKNOWN_LATE_DAYS INT_MAX

// Blackboard's names have local time, and its receipts only abbreviate the zone. Abbreviations that
// several zones share, such as CST and IST, are left to the deadline's zone.
static const char *const zone_offsets[][2] = {
    {"UTC", "Z"},    {"GMT", "Z"},    {"BST", "+01"}, {"CET", "+01"}, {"CEST", "+02"},
    {"AEST", "+10"}, {"AEDT", "+11"}, {"EDT", "-04"}, {"EST", "-05"}, {"CDT", "-05"},
    {"MDT", "-06"},  {"MST", "-07"},  {"PDT", "-07"}, {"PST", "-08"},
};

static GDateTime *parse_attempt_time(const Attempt *attempt, GDateTime *deadline)
{
    const char *text = attempt->time;
    const char *zone = attempt->zone ? attempt->zone : "";
    g_autoptr(GDateTime) local =
        g_date_time_new_from_iso8601(text, g_date_time_get_timezone(deadline));
    if (local && g_str_equal(g_date_time_get_timezone_abbreviation(local), zone))
        return g_steal_pointer(&local);
    for (size_t i = 0; i < G_N_ELEMENTS(zone_offsets); i++) {
        if (g_str_equal(zone_offsets[i][0], zone)) {
            g_autofree char *with_offset = g_strconcat(text, zone_offsets[i][1], NULL);
            return datetime_parse(with_offset, NULL);
        }
    }
    return local ? g_steal_pointer(&local) : datetime_parse(text, NULL);
}

// Returns more than the policy's late_days if the attempt is after the cutoff.
static int count_late_days(const TeamWork *work, const Attempt *attempt)
{
    if (!work->deadline)
        return 0;
    g_autoptr(GDateTime) time = parse_attempt_time(
        attempt, work->policy->deadline ? work->policy->deadline : work->deadline);
    if (!time)
        return UNKNOWN_LATE_DAYS;
    int days = 0;
    for (; days <= work->policy->late_days; days++) {
        g_autoptr(GDateTime) cutoff = g_date_time_add_days(work->deadline, days);
        if (g_date_time_compare(time, cutoff) <= 0)
            break;
    }
    return days;
}

typedef struct {
    Submission *submission; // NULL while no attempt has been read
    const Attempt *attempt;
    int late_days;
} Choice;

static void choice_clear(Choice *choice)
{
    g_clear_pointer(&choice->submission, submission_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static bool has_work(const Submission *submission)
{
    return submission && (!submission_has_error(submission, FINDING_MISSING) ||
                          submission_has_error(submission, FINDING_UNREADABLE));
}

// Chooses the last attempt with work for this part, of those on the given side of the cutoff. An
// earlier attempt with the same files makes it less late.
static bool choose_attempt(const TeamWork *work, const char *directory, const Manifest *manifest,
                           bool is_after_cutoff, Choice *choice, GError **error)
{
    const GPtrArray *attempts = work->student->attempts;
    for (guint i = attempts->len; i-- > 0;) {
        const Attempt *attempt = attempts->pdata[i];
        const int late_days = count_late_days(work, attempt);
        const bool is_chosen = has_work(choice->submission);
        if ((late_days > work->policy->late_days) != is_after_cutoff ||
            (is_chosen && late_days == choice->late_days))
            continue;
        g_autofree char *path = g_build_filename(directory, attempt->directory, NULL);
        g_autoptr(Submission) submission = submission_read_at(path, manifest, (Revision){}, error);
        if (!submission)
            return false;
        g_autofree char *digest = sources_compute_digest(submission->sources);
        g_autofree char *chosen_digest =
            is_chosen ? sources_compute_digest(choice->submission->sources) : NULL;
        if (is_chosen && submission->sources && g_str_equal(digest, chosen_digest)) {
            choice->late_days = late_days;
        } else if (!is_chosen && (!choice->submission || has_work(submission))) {
            choice_clear(choice);
            *choice = (Choice){g_steal_pointer(&submission), attempt, late_days};
        }
    }
    return true;
}

static void report_choice(const TeamWork *work, const Choice *choice)
{
    const GPtrArray *attempts = work->student->attempts;
    const Attempt *last = attempts->pdata[attempts->len - 1];
    const char *time = choice->attempt->time;
    GPtrArray *findings = choice->submission->findings;
    if (!has_work(choice->submission))
        return;
    if (choice->late_days > work->policy->late_days) {
        // A download can omit earlier attempts, so this is no proof that nothing was on time.
        g_autofree char *message =
            choice->late_days == UNKNOWN_LATE_DAYS
                ? g_strdup_printf("the work may be late: '%s' is not a valid time", time)
                : g_strdup_printf("the attempt of %s is too late for the deadline, and the "
                                  "download has no work from before it",
                                  time);
        findings_add_late_review(findings, message);
    } else if (choice->attempt != last) {
        const bool is_late = count_late_days(work, last) > work->policy->late_days;
        findings_add(findings, is_late ? FINDING_LATE : FINDING_FILE_NAME,
                     "the attempt of %s was graded; the last one, of %s, %s", time, last->time,
                     is_late ? "is too late for the deadline" : "does not contain the kernel")
            ->is_note = true;
    }
}

Submission *attempts_read(const TeamWork *work, const char *directory, const Manifest *manifest,
                          int *late_days, GError **error)
{
    g_auto(Choice) choice = {};
    if (!choose_attempt(work, directory, manifest, false, &choice, error) ||
        (!has_work(choice.submission) &&
         !choose_attempt(work, directory, manifest, true, &choice, error)))
        return NULL;
    g_assert(choice.submission); // each attempt is on one side of the cutoff
    report_choice(work, &choice);
    const bool is_accepted =
        has_work(choice.submission) && choice.late_days <= work->policy->late_days;
    *late_days = is_accepted ? choice.late_days : 0;
    return g_steal_pointer(&choice.submission);
}
