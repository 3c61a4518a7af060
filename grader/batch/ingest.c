#include "batch/ingest.h"
#include "batch/options.h"
#include "batch/part_reader.h"
#include "batch/state.h"
#include "batch/store.h"
#include "batch/team_work.h"
#include "course/assignment.h"
#include "course/policy.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/roster.h"
#include "model/sources.h"
#include "report/terminal.h"
#include "serialize/sources.h"
#include "submission/class.h"
#include "submission/class_source.h"
#include "submission/read_result.h"
#include "submission/remote.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/tempdir.h"
#include "util/threads.h"

typedef struct {
    const Batch *batch;
    const GPtrArray *teams;
    const char *scratch;
} IngestContext;

// A team's deadline is the latest of its own extension and its members' extensions, plus the
// grace period. Returns a new reference, or NULL if there is no deadline.
static GDateTime *get_deadline(const Policy *policy, void *const *members, size_t member_count)
{
    const char *team = ((const Student *)members[0])->team;
    GDateTime *latest = team ? g_hash_table_lookup(policy->extensions, team) : NULL;
    for (size_t i = 0; i < member_count; i++) {
        const Student *member = members[i];
        GDateTime *extension = g_hash_table_lookup(policy->extensions, member->name);
        if (extension && (!latest || g_date_time_compare(extension, latest) > 0))
            latest = extension;
    }
    latest = latest ? latest : policy->deadline;
    return latest ? g_date_time_add_seconds(latest, policy->grace_seconds) : NULL;
}

static ReadTerms *make_terms(const Policy *policy, GDateTime *deadline)
{
    return deadline ? read_terms_new(g_date_time_to_unix(deadline), policy->late_days, policy->ref)
                    : read_terms_new(0, 0, policy->ref);
}

// Leaves `part` unchanged on failure.
static bool read_part(const TeamWork *work, const Manifest *manifest, const char *results_directory,
                      StoredPart *part, GError **error)
{
    int late_days = 0;
    g_autoptr(Submission) submission = part_read(work, manifest, &late_days, error);
    if (!submission)
        return false;
    g_autofree char *digest = sources_compute_digest(submission->sources);
    g_autoptr(json_t) sources = submission->sources ? sources_to_json(submission->sources) : NULL;
    if (sources && !store_put(results_directory, "sources", digest, sources, error))
        return false;
    g_free(part->sources_digest);
    part->sources_digest = g_steal_pointer(&digest);
    part->commit = g_steal_pointer(&submission->commit);
    g_ptr_array_unref(part->findings);
    part->findings = g_ptr_array_ref(submission->findings);
    part->late_days = late_days;
    part->terms = make_terms(work->policy, work->deadline);
    return true;
}

// `source_error` is why none of the team's work can be read, or NULL.
static StoredPart *ingest_part(const TeamWork *work, const Assignment *assignment,
                               const char *results_directory, const char *source_error)
{
    StoredPart *part = stored_part_new(assignment->name);
    g_autoptr(GError) local_error = NULL;
    if (work->student->rejection)
        findings_add(part->findings, FINDING_UNREADABLE, "%s", work->student->rejection);
    else if (source_error ||
             !read_part(work, &assignment->manifest, results_directory, part, &local_error))
        part->error = g_utf8_make_valid(source_error ? source_error : local_error->message, -1);
    return part;
}

// Runs on any thread, and modifies only the members of the team at `index`.
static void ingest_team(size_t index, void *data)
{
    const IngestContext *context = data;
    const BatchOptions *options = context->batch->options;
    const Policy *policy = context->batch->policy;
    const GPtrArray *members = context->teams->pdata[index];
    const Student *student = members->pdata[0];
    if (!shard_contains_key(options, student->name))
        return;
    g_autofree char *copy = g_strdup_printf("%s/copy-%zu", context->scratch, index);
    g_autofree char *clone = g_strdup_printf("%s/clone-%zu", context->scratch, index);
    g_autoptr(GDateTime) deadline = get_deadline(policy, members->pdata, members->len);
    TeamWork work = {policy, student, student->source, deadline, copy};
    g_autoptr(GError) clone_error = NULL;
    if (!student->error && work.path && remote_is_url(work.path) &&
        remote_clone(work.path, clone, &clone_error))
        work.path = clone;
    for (guint i = 0; i < policy->parts->len; i++) {
        g_autoptr(StoredPart) part =
            ingest_part(&work, policy_get_part(policy, i)->assignment, options->out,
                        clone_error ? clone_error->message : student->error);
        for (guint j = 0; j < members->len; j++)
            g_ptr_array_add(((Student *)members->pdata[j])->parts, stored_part_ref(part));
    }
    path_remove_recursively(clone);
}

// A part of an earlier run needs review if it was read under other terms than `terms`.
static void check_terms(StoredPart *part, const ReadTerms *terms)
{
    if (part->has_stale_terms)
        g_ptr_array_remove_index(part->findings, part->findings->len - 1);
    part->has_stale_terms = part->terms && (part->terms->deadline != terms->deadline ||
                                            part->terms->late_days != terms->late_days ||
                                            !g_str_equal(part->terms->ref, terms->ref));
    if (part->has_stale_terms)
        findings_add_late_review(part->findings,
                                 "these files were read under another deadline, late rule or "
                                 "ref, and cannot be read again");
}

// An unreachable server must not remove the score of an earlier run. An earlier part without
// sources is not reused, because the student may have submitted since. `earlier` may be NULL.
static void reuse_earlier_parts(Roster *roster, Student *student, const Student *earlier,
                                const ReadTerms *terms)
{
    for (guint i = 0; earlier && i < student->parts->len; i++) {
        StoredPart *part = student->parts->pdata[i];
        StoredPart *earlier_part = student_find_part(earlier, part->assignment);
        if (!part->error || !earlier_part || g_str_equal(earlier_part->sources_digest, NO_SOURCES))
            continue;
        roster_add_note(roster, "%s keeps the files that were read before: %s", student->name,
                        part->error);
        roster->is_incomplete = true;
        check_terms(earlier_part, terms);
        student->parts->pdata[i] = stored_part_ref(earlier_part);
        stored_part_unref(part);
    }
}

// Leaves the students of this shard in the roster, with teammates adjacent.
static void ingest_teams(const Batch *batch, const Roster *earlier, const char *scratch)
{
    Roster *roster = batch->roster;
    g_autoptr(GPtrArray) teams = roster_group_by_team(roster);
    threads_for_each(teams->len, ingest_team, &(IngestContext){batch, teams, scratch});
    for (guint i = 0; i < teams->len; i++) {
        const GPtrArray *members = teams->pdata[i];
        g_autoptr(GDateTime) deadline = get_deadline(batch->policy, members->pdata, members->len);
        g_autoptr(ReadTerms) terms = make_terms(batch->policy, deadline);
        for (guint j = 0; j < members->len; j++) {
            const char *name = ((const Student *)members->pdata[j])->name;
            g_autoptr(Student) student = roster_remove_student(roster, name);
            if (student->parts->len == 0)
                continue;
            reuse_earlier_parts(roster, student,
                                earlier ? roster_find_student(earlier, name) : NULL, terms);
            roster_put_student(roster, g_steal_pointer(&student));
        }
    }
}

// Moves the results under a former name into the store, so that the student does not appear twice.
static void archive_former_name(const Batch *batch, const char *former_name,
                                const char *current_name)
{
    const char *results_directory = batch->options->out;
    g_autofree char *path = g_build_filename(results_directory, former_name, NULL);
    g_autofree char *directory =
        g_build_filename(results_directory, STORE_DIRECTORY, "renamed", NULL);
    g_autofree char *archived_path = g_build_filename(directory, former_name, NULL);
    path_remove_recursively(archived_path);
    const bool is_moved = directory_create(directory, NULL) && rename(path, archived_path) == 0;
    roster_add_note(batch->roster,
                    "the files of %s are now graded as %s; the old results are in %s", former_name,
                    current_name, is_moved ? archived_path : path);
}

// Takes ownership of `student`.
static void keep_absent_student(const Batch *batch, Student *student)
{
    g_autoptr(GDateTime) deadline = get_deadline(batch->policy, (void *[]){student}, 1);
    g_autoptr(ReadTerms) terms = make_terms(batch->policy, deadline);
    for (guint i = 0; i < student->parts->len; i++)
        check_terms(student->parts->pdata[i], terms);
    roster_add_note(batch->roster,
                    "%s is no longer in the source, and stays until you delete %s/%s",
                    student->name, batch->options->out, student->name);
    roster_put_student(batch->roster, student);
}

static void keep_absent_students(const Batch *batch, Roster *earlier, GHashTable *renames)
{
    while (earlier->students->len > 0) {
        const char *name = ((const Student *)earlier->students->pdata[0])->name;
        g_autoptr(Student) student = roster_remove_student(earlier, name);
        if (roster_find_student(batch->roster, name) ||
            !directory_contains(batch->options->out, name))
            continue;
        const char *current_name = g_hash_table_lookup(renames, name);
        if (current_name)
            archive_former_name(batch, name, current_name);
        else
            keep_absent_student(batch, g_steal_pointer(&student));
    }
}

static void report_if_unknown(Roster *roster, GHashTable *teams, const char *name,
                              const char *entry_kind)
{
    if (roster_find_student(roster, name) || g_hash_table_contains(teams, name))
        return;
    roster_add_note(roster, "there is %s for '%s', but nobody in this class has that name",
                    entry_kind, name);
    roster->is_incomplete = true;
}

// Reports each override and extension that names neither a student nor a team.
static void report_unknown_students(const Policy *policy, Roster *roster)
{
    g_autoptr(GHashTable) teams = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < roster->students->len; i++) {
        const Student *student = roster->students->pdata[i];
        if (student->team)
            g_hash_table_add(teams, student->team);
    }
    for (guint i = 0; i < policy->overrides->len; i++) {
        const Override *override = policy->overrides->pdata[i];
        report_if_unknown(roster, teams, override->name, "an override");
    }
    g_autoptr(GList) extended_names = g_hash_table_get_keys(policy->extensions);
    for (const GList *name = extended_names; name; name = name->next)
        report_if_unknown(roster, teams, name->data, "an extension");
}

static Roster *read_class(const Batch *batch, const char *scratch, GError **error)
{
    const BatchOptions *options = batch->options;
    const guint part_count = batch->policy->parts->len;
    g_autofree const char **kernel_files = g_new0(const char *, part_count *LANGUAGE_COUNT + 1);
    size_t file_count = 0;
    for (guint i = 0; i < part_count; i++) {
        for (const Manifest *manifest = &policy_get_part(batch->policy, i)->assignment->manifest;
             manifest; manifest = manifest->alternative)
            kernel_files[file_count++] = manifest->file;
    }
    return class_read(&(ClassSource){options->source, options->url, options->out, scratch,
                                     batch->settings.layout, batch->course->root, kernel_files},
                      error);
}

static void ingest_students(const Batch *batch, Roster *earlier, const char *scratch)
{
    const BatchOptions *options = batch->options;
    terminal_print(options->report, STYLE_PLAIN, "Reading %s as %s.\n", options->source,
                   batch->roster->layout);
    (void)fflush(options->report);
    g_autoptr(GHashTable) renames = roster_get_renames(batch->roster);
    ingest_teams(batch, earlier, scratch);
    if (options->shards > 0)
        return;
    if (earlier)
        keep_absent_students(batch, earlier, renames);
    report_unknown_students(batch->policy, batch->roster);
}

bool ingest_class(Batch *batch, Roster *earlier, GError **error)
{
    g_autofree char *scratch = tempdir_create(error);
    if (!scratch)
        return false;
    batch->roster = read_class(batch, scratch, error);
    if (batch->roster)
        ingest_students(batch, earlier, scratch);
    path_remove_recursively(scratch);
    return batch->roster != NULL;
}
