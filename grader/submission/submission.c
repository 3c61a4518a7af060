// Reads a submission from whatever a path is: a file, an archive, a directory or a repository.
#include "submission/submission.h"
#include "model/finding.h"
#include "model/sources.h"
#include "submission/archive.h"
#include "submission/archive_set.h"
#include "submission/directory_tree.h"
#include "submission/gitdir.h"
#include "submission/history.h"
#include "submission/identify.h"
#include "submission/launch_paths.h"
#include "submission/load.h"
#include "submission/program_location.h"
#include "submission/program_search.h"
#include "submission/read_result.h"
#include "submission/repository.h"
#include "submission/repository_path.h"
#include "submission/search.h"
#include "submission/tree.h"
#include "util/error.h"
#include "util/fs.h"

#include <stdlib.h>

// Takes ownership of `local_error`, which is why `submission` is NULL, and reports it as a finding
// if it is an ERROR_UNREADABLE.
static Submission *convert_error(Submission *submission, GError *local_error, GError **error)
{
    if (error_has_code(local_error, ERROR_UNREADABLE)) {
        submission = submission_new();
        report_unreadable(submission->findings, local_error->message, NULL);
        g_error_free(local_error);
    } else if (local_error) {
        g_propagate_error(error, local_error);
    }
    return submission;
}

// Reads the kernel at `path` and no other file. Returns an empty submission if there is none.
static Submission *read_kernel_at(Tree *tree, const char *path, const Manifest *manifest,
                                  GError **error)
{
    g_autoptr(Submission) submission = submission_new();
    return load_kernel(tree, path, manifest, submission, error) == TREE_ERROR
               ? NULL
               : g_steal_pointer(&submission);
}

// Returns NULL if `directory` is in no repository, or in one that could put a course's solutions
// within a kernel's reach.
static char *find_enclosing_repository(const char *directory)
{
    if (directory_contains(directory, "assignments") && directory_contains(directory, "reference"))
        return NULL;
    if (repository_has_working_files(directory))
        return g_strdup(directory);
    g_autofree char *parent = g_path_get_dirname(directory);
    return g_str_equal(parent, directory) ? NULL : find_enclosing_repository(parent);
}

// A student who checks one file or directory of a repository can include the rest of it. Takes
// ownership of `narrow`, which was read from the file `main` of `directory`.
static Submission *widen_to_repository(const char *directory, const char *main, Submission *narrow,
                                       const Manifest *manifest, GError **error)
{
    g_autofree char *real = realpath(directory, NULL);
    g_autofree char *root = real ? find_enclosing_repository(real) : NULL;
    if (!root || g_str_equal(root, real))
        return narrow;
    g_autofree char *path = g_build_filename(real + strlen(root), main, NULL);
    g_autoptr(Tree) tree = directory_tree_open(root, error);
    Submission *wide = tree ? read_kernel_at(tree, path + (path[0] == '/'), manifest, error) : NULL;
    const bool is_absent = wide && !wide->sources && wide->findings->len == 0;
    submission_free(is_absent ? wide : narrow);
    return is_absent ? narrow : wide;
}

// `committed` may be NULL. Its kernel's path resolves what stale, untracked copies make ambiguous.
static Submission *read_directory(const char *directory, const Manifest *manifest, ReadMode mode,
                                  const Submission *committed, GError **error)
{
    g_autofree char *root = manifest->program && mode == READ_WORKING_FILES
                                ? program_find_enclosing_directory(manifest, directory)
                                : g_strdup(directory);
    g_autoptr(Tree) tree = directory_tree_open(root, error);
    g_autoptr(Submission) submission = tree ? search_tree(tree, manifest, mode, error) : NULL;
    if (!submission || manifest->program)
        return g_steal_pointer(&submission);
    if (submission_get_unreadable(submission) && committed && submission_has_work(committed)) {
        g_autoptr(Submission) tracked =
            read_kernel_at(tree, committed->sources->main, manifest, NULL);
        if (tracked && tracked->sources)
            return g_steal_pointer(&tracked);
    }
    if (!tree->has_outside_reference || mode == READ_COMMIT)
        return g_steal_pointer(&submission);
    const char *main = submission->sources ? submission->sources->main : manifest->file;
    return widen_to_repository(directory, main, g_steal_pointer(&submission), manifest, error);
}

// In a homework of several parts, a lone file is graded only for the parts that it is tied to.
static void check_lone_file_part(const Manifest *manifest, Submission *submission)
{
    const Sources *sources = submission->sources;
    g_autoptr(Identifier) identifier = identifier_new(manifest);
    const Match match = identifier_match(identifier, sources->main,
                                         g_hash_table_lookup(sources->files, sources->main), NULL);
    if (match > MATCH_CONFLICT || identifier_is_exact(identifier, sources->main))
        return;
    if (match == MATCH_CONFLICT)
        findings_add(submission->findings, FINDING_UNREADABLE,
                     "%s could be the kernel of this part or of another", sources->main);
    else
        findings_add(submission->findings, FINDING_MISSING,
                     "there is no %s, and %s has no kernel of this part", manifest->file,
                     sources->main);
    g_clear_pointer(&submission->sources, sources_free);
}

// A link beside a lone file can lead to another student's files, so it is not followed. Grading the
// kernel without its launch file would give a false zero.
static void check_launch_link(Tree *tree, const char *kernel_name, Submission *submission)
{
    g_auto(GStrv) names = list_launch_paths(kernel_name);
    for (GStrv name = names; *name && submission->sources; name++) {
        if (!directory_tree_has_link(tree, *name))
            continue;
        g_autofree char *message = g_strdup_printf("%s was not read: it is a symbolic link", *name);
        report_unreadable(submission->findings, message,
                          "submit the launch file as a plain text file");
        g_clear_pointer(&submission->sources, sources_free);
    }
}

static Submission *read_file_or_archive(const char *path, const Manifest *manifest, ReadMode mode,
                                        GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    if (!real) {
        error_set_errno(error, "cannot open %s", path);
        return NULL;
    }
    if (!g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_INPUT, "%s is not a file or a directory", path);
        return NULL;
    }
    g_autofree char *directory = g_path_get_dirname(real);
    g_autofree char *name = g_path_get_basename(real);
    g_autoptr(Tree) tree = directory_tree_open(directory, error);
    if (!tree)
        return NULL;
    if (archive_is_named(name, NULL)) {
        g_autoptr(Tree) archive = tree_open_archive(tree, name, &(size_t){TREE_MAX_BYTES}, error);
        return archive ? search_tree(archive, manifest, mode, error) : NULL;
    }
    if (manifest->program)
        return program_read_file(real, manifest, mode, error);
    tree->is_shared = mode == READ_COMMIT;
    Submission *submission = read_kernel_at(tree, name, manifest, error);
    if (submission && mode == READ_WORKING_FILES && tree->has_outside_reference)
        return widen_to_repository(directory, name, submission, manifest, error);
    if (submission && submission->sources && mode == READ_COMMIT && manifest->other_part_files &&
        manifest->other_part_files[0])
        check_lone_file_part(manifest_select_language(manifest, submission->sources), submission);
    if (submission && submission->sources && mode == READ_COMMIT && manifest->own_launch &&
        !submission->sources->launch)
        check_launch_link(tree, name, submission);
    return submission;
}

// Reports how the checked files differ from what `grade` would read. `committed` is NULL
// if `local_error` explains why it cannot be read.
static void report_difference(const Repository *repository, const Submission *committed,
                              const GError *local_error, Submission *working)
{
    const bool is_committed = committed && committed->sources &&
                              sources_contain(committed->sources, working->sources) &&
                              sources_contain(working->sources, committed->sources);
    if (is_committed)
        working->commit = g_strdup(committed->commit);
    if (is_committed && repository_is_pushed(repository))
        return;
    Finding *finding =
        findings_add(working->findings, is_committed ? FINDING_UNPUSHED : FINDING_UNCOMMITTED,
                     "what was checked is not %s, and only a pushed commit is graded",
                     is_committed ? "pushed" : "committed");
    finding->is_note = true;
    finding->at.file = g_strdup(working->sources->main);
    const Finding *unreadable = committed ? submission_get_unreadable(committed) : NULL;
    if (local_error || unreadable) {
        g_free(finding->message);
        finding->message =
            g_strconcat("what was checked cannot be read from a commit: ",
                        local_error ? local_error->message : unreadable->message, NULL);
    }
    if (!local_error)
        finding->hint = g_strdup(is_committed ? "git push" : "git add, git commit and git push");
}

static Submission *read_own_repository(const char *path, const Manifest *manifest, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    g_autoptr(Repository) repository = repository_open(path, TRUST_OWNER, &local_error);
    g_autoptr(Submission) committed =
        repository ? history_read(repository, manifest, (Revision){}, &local_error).submission
                   : NULL;
    Submission *working = read_directory(path, manifest, READ_WORKING_FILES, committed, error);
    if (working && working->sources)
        report_difference(repository, committed, local_error, working);
    return working;
}

static void report_uncommitted_work(const char *path, const Manifest *manifest,
                                    Submission *committed)
{
    g_autoptr(Submission) working = read_directory(path, manifest, READ_COMMIT, committed, NULL);
    const Finding *unreadable = working ? submission_get_unreadable(working) : NULL;
    if (unreadable && !submission_has_work(committed))
        submission_report_unread(committed, unreadable->message, unreadable->hint);
    if (!working || !submission_has_work(working) ||
        (committed->sources && sources_contain(committed->sources, working->sources)))
        return;
    g_autofree char *message =
        g_strdup_printf("the working copy of %s, or of a file that it needs, is not committed",
                        working->sources->main);
    // A commit that is missing only a header or the launch file cannot be graded.
    if (committed->sources && sources_contain(working->sources, committed->sources))
        g_clear_pointer(&committed->sources, sources_free);
    submission_report_unread(committed, message, "git add, git commit and git push");
}

static Submission *read_submitted_repository(const char *path, const Manifest *manifest,
                                             Revision revision, GError **error)
{
    g_autoptr(Repository) repository = repository_open(path, TRUST_NONE, error);
    if (!repository)
        return NULL;
    const RevisionReading reading = history_read(repository, manifest, revision, error);
    if (reading.submission && reading.is_head && repository_has_working_files(path) &&
        !submission_get_unreadable(reading.submission))
        report_uncommitted_work(path, manifest, reading.submission);
    return reading.submission;
}

static Submission *read_path(const char *path, const Manifest *manifest, ReadMode mode,
                             Revision revision, GError **error)
{
    GError *local_error = NULL;
    Submission *submission;
    g_autofree char *root = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        submission = read_file_or_archive(path, manifest, mode, &local_error);
    else if (mode == READ_WORKING_FILES && repository_has_working_files(path))
        submission = read_own_repository(path, manifest, &local_error);
    else if ((mode == READ_COMMIT || repository_is_bare(path)) && (root = repository_find(path)))
        submission = read_submitted_repository(root, manifest, revision, &local_error);
    else
        submission = read_directory(path, manifest, mode, NULL, &local_error);
    return convert_error(submission, local_error, error);
}

Submission *submission_read(const char *path, const Manifest *manifest, ReadMode mode,
                            GError **error)
{
    return read_path(path, manifest, mode, (Revision){}, error);
}

Submission *submission_read_at(const char *path, const Manifest *manifest, Revision revision,
                               GError **error)
{
    Submission *submission = read_path(path, manifest, READ_COMMIT, revision, error);
    if (submission && revision.has_later_version)
        findings_add(submission->findings, FINDING_LATE,
                     "a version that was collected after the deadline is not graded")
            ->is_note = true;
    return submission;
}
