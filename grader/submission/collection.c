#include "submission/collection.h"
#include "model/roster.h"
#include "serialize/roster.h"
#include "submission/read_result.h"
#include "submission/remote.h"
#include "submission/repository_path.h"
#include "submission/snapshot.h"
#include "util/error.h"
#include "util/json.h"
#include "util/tempdir.h"
#include "util/threads.h"

#include <stdio.h>

#define COLLECTION_FORMAT 1

// The outcome of copying one team's work.
typedef struct {
    int64_t started_at;
    CollectedVersion *version;
    GError *error;
} TeamCopy;

typedef struct {
    const char *directory;
    const GPtrArray *teams;
    TeamCopy *copies; // parallel to `teams`
} CollectContext;

void collection_summary_clear(CollectionSummary *summary)
{
    g_clear_pointer(&summary->failures, g_ptr_array_unref);
}

static int64_t get_unix_time(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

// Sets the `digest`, `commit` and `file` of `version`.
static bool copy_source(const char *source, const char *destination, CollectedVersion *version,
                        GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    path_remove_recursively(destination); // an interrupted run may have left it
    g_autofree char *root = NULL;
    bool is_copied;
    if (remote_is_url(source))
        is_copied = remote_clone(source, destination, error) &&
                    snapshot_sum_clone(destination, sum, &version->commit, error);
    else if ((root = repository_find(source)))
        is_copied = snapshot_repository(root, destination, sum, &version->commit, error);
    else if (g_file_test(source, G_FILE_TEST_IS_DIR))
        is_copied = snapshot_directory(source, destination, sum, error);
    else
        is_copied = snapshot_file(source, destination, sum, &version->file, error);
    version->digest = g_strdup(g_checksum_get_string(sum));
    return is_copied;
}

// The copy is named by its digest, so that unchanged work takes no more disk space.
static bool store_version(const char *directory, const Student *student, CollectedVersion *version,
                          GError **error)
{
    g_autofree char *draft = g_build_filename(directory, student->name, "draft", NULL);
    bool is_stored = copy_source(student->source, draft, version, error);
    version->path = g_strdup_printf("%s/%.16s", student->name, version->digest);
    g_autofree char *path = g_build_filename(directory, version->path, NULL);
    if (is_stored && !g_file_test(path, G_FILE_TEST_EXISTS) && rename(draft, path) != 0)
        is_stored = error_set_errno(error, "cannot create %s", path);
    path_remove_recursively(draft);
    return is_stored;
}

static void copy_team(size_t index, void *data)
{
    const CollectContext *context = data;
    const GPtrArray *members = context->teams->pdata[index];
    const Student *student = members->pdata[0];
    TeamCopy *copy = &context->copies[index];
    *copy = (TeamCopy){get_unix_time(), g_new0(CollectedVersion, 1)};
    if (student->error)
        error_set(&copy->error, ERROR_INPUT, "%s", student->error);
    else
        store_version(context->directory, student, copy->version, &copy->error);
    copy->version->seen_at = get_unix_time();
}

// Appends `copied` to the student's versions and returns true, unless it equals the last one.
static bool add_version(Student *student, const CollectedVersion *copied, bool is_first_run)
{
    const GPtrArray *versions = student->versions;
    const CollectedVersion *last = versions->len > 0 ? versions->pdata[versions->len - 1] : NULL;
    if (last && g_strcmp0(last->digest, copied->digest) == 0)
        return false;
    CollectedVersion *version = g_new(CollectedVersion, 1);
    *version = (CollectedVersion){
        .path = g_strdup(copied->path),
        .file = g_strdup(copied->file),
        .digest = g_strdup(copied->digest),
        .commit = g_strdup(copied->commit),
        .seen_at = copied->seen_at,
        .not_before = student->checked_at,
        .added_after_first_run = !is_first_run && !last,
    };
    g_ptr_array_add(student->versions, version);
    return true;
}

// Moves the versions of `earlier`, which may be NULL, to `student`, and records the new copy.
static bool update_student(Student *student, Student *earlier, const TeamCopy *copy,
                           bool is_first_run)
{
    if (earlier) {
        GPtrArray *empty_versions = student->versions;
        student->versions = earlier->versions;
        earlier->versions = empty_versions;
        student->checked_at = earlier->checked_at;
    }
    if (copy->error) {
        student_set_error(student, copy->error->message);
        if (student->versions->len > 0)
            student->last_error = g_steal_pointer(&student->error);
        return false;
    }
    const bool has_changed = add_version(student, copy->version, is_first_run);
    student->checked_at = copy->started_at;
    return has_changed;
}

static Roster *load_index(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, COLLECTION_FILE, NULL);
    g_autoptr(json_t) stored = NULL;
    return json_load_stored(path, COLLECTION_FORMAT, &stored, error)
               ? collection_index_from_json(stored)
               : NULL;
}

static bool save_index(const char *directory, const Roster *index, GError **error)
{
    g_autofree char *path = g_build_filename(directory, COLLECTION_FILE, NULL);
    g_autoptr(json_t) stored = json_pack("{si}", "format", COLLECTION_FORMAT);
    json_object_update_new(stored, collection_index_to_json(index));
    return json_save(stored, path, error);
}

bool collection_add(const char *directory, Roster *roster, CollectionSummary *summary,
                    GError **error)
{
    g_autoptr(Roster) index = load_index(directory, error);
    if (!index)
        return false;
    *summary =
        (CollectionSummary){roster->students->len, 0, g_ptr_array_new_with_free_func(g_free)};
    const bool is_first_run = index->students->len == 0;
    g_autoptr(GPtrArray) teams = roster_group_by_team(roster);
    g_autofree TeamCopy *copies = g_new0(TeamCopy, teams->len);
    threads_for_each(teams->len, copy_team, &(CollectContext){directory, teams, copies});
    for (guint i = 0; i < teams->len; i++) {
        const GPtrArray *members = teams->pdata[i];
        for (guint j = 0; j < members->len; j++) {
            Student *student = members->pdata[j];
            summary->changed_count += update_student(
                student, roster_find_student(index, student->name), &copies[i], is_first_run);
            if (copies[i].error)
                g_ptr_array_add(
                    summary->failures,
                    g_strdup_printf("%s: %s", student->name,
                                    student->error ? student->error : student->last_error));
            roster_put_student(index, roster_remove_student(roster, student->name));
        }
        collected_version_free(copies[i].version);
        g_clear_error(&copies[i].error);
    }
    return save_index(directory, index, error);
}

static void resolve_versions(const char *directory, const Student *student, Roster *roster)
{
    if (student->last_error)
        roster_add_note(roster, "%s was not collected the last time: %s", student->name,
                        student->last_error);
    for (guint i = 0; i < student->versions->len; i++) {
        CollectedVersion *version = student->versions->pdata[i];
        // The student may have submitted late, or only have joined the roster late.
        if (version->added_after_first_run)
            roster_add_note(
                roster,
                "%s was not in the first collection; if late, set late_days under overrides",
                student->name);
        g_autofree char *relative_path = version->path;
        version->path = g_build_filename(directory, relative_path, version->file, NULL);
    }
}

Roster *collection_read(const char *directory, GError **error)
{
    Roster *roster = load_index(directory, error);
    if (!roster)
        return NULL;
    roster->layout = g_strdup("a collection");
    for (guint i = 0; i < roster->students->len; i++)
        resolve_versions(directory, roster->students->pdata[i], roster);
    g_autoptr(GHashTable) renames = roster_get_renames(roster);
    g_autoptr(GList) former_names = g_hash_table_get_keys(renames);
    for (const GList *name = former_names; name; name = name->next) {
        Student *renamed = roster_remove_student(roster, name->data);
        if (renamed)
            student_free(renamed);
    }
    return roster;
}

const char *collection_choose(const Student *student, Revision *revision)
{
    const GPtrArray *versions = student->versions;
    if (versions->len == 0)
        return "";
    const int64_t cutoff = revision->cutoff > 0 ? revision->cutoff : INT64_MAX;
    guint index = versions->len - 1;
    while (index > 0 && ((const CollectedVersion *)versions->pdata[index])->not_before >= cutoff)
        index--;
    const CollectedVersion *version = versions->pdata[index];
    revision->has_later_version = index + 1 < versions->len;
    // Work that was copied before the cutoff is on time, even if the student's clock is fast.
    if (version->seen_at <= cutoff)
        revision->cutoff = 0;
    return version->path;
}
