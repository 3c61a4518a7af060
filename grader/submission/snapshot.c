#include "submission/snapshot.h"
#include "submission/copy.h"
#include "submission/directory_tree.h"
#include "submission/git.h"
#include "submission/gitdir.h"
#include "submission/launch_paths.h"
#include "submission/repository.h"
#include "submission/repository_path.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/file_copy.h"
#include "util/fs.h"
#include "util/json.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_OBJECT_BYTES GIB

static void add_json_to_sum(GChecksum *sum, const json_t *value)
{
    g_autofree char *digest = json_compute_digest(value);
    g_checksum_update(sum, (const guchar *)digest, -1);
}

// Hidden entries stay out of `sum`, so that a new ".DS_Store" makes no new version.
static bool save_skipped_entries(const Tree *tree, const char *to, GChecksum *sum, GError **error)
{
    g_autoptr(GPtrArray) skipped = tree_get_skipped(tree);
    g_autoptr(json_t) by_directory = json_object();
    for (guint i = 0; i < skipped->len; i++) {
        const SkippedEntry *entry = skipped->pdata[i];
        g_autofree char *directory = g_path_get_dirname(entry->path);
        const char *slash = strrchr(entry->path, '/');
        json_t *record = json_pack("{si so so}", "kind", (int)entry->kind, "name",
                                   json_new_string(slash ? slash + 1 : entry->path), "detail",
                                   json_new_string(entry->detail));
        if (!json_object_get(by_directory, directory))
            json_object_set_new_nocheck(by_directory, directory, json_array());
        json_array_append_new(json_object_get(by_directory, directory), record);
        if (sum && entry->kind != SKIPPED_HIDDEN) {
            g_checksum_update(sum, (const guchar *)directory, -1);
            add_json_to_sum(sum, record);
        }
    }
    const char *directory;
    const json_t *records;
    json_object_foreach (by_directory, directory, records) {
        g_autofree char *path = g_build_filename(to, directory, SKIPPED_FILE, NULL);
        if (!json_save(records, path, error))
            return false;
    }
    return true;
}

bool snapshot_unreadable(const char *to, const char *predicate, GChecksum *sum, GError **error)
{
    Tree tree = {};
    tree_skip(&tree, SKIPPED_UNREADABLE, "", predicate);
    const bool is_saved = save_skipped_entries(&tree, to, sum, error);
    g_tree_unref(tree.skipped);
    return is_saved;
}

// Copies the files of up to `size_limit` bytes that fit `*budget`, and returns the other paths.
static GPtrArray *copy_files(Tree *tree, const GPtrArray *paths, const char *to, size_t size_limit,
                             size_t *budget, GChecksum *sum, GError **error)
{
    g_autoptr(GPtrArray) remaining = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) bytes = NULL;
        g_autoptr(GError) local_error = NULL;
        if (tree->read(tree, paths->pdata[i], MIN(size_limit, *budget), &bytes, &local_error) ==
            TREE_TOO_LARGE)
            g_ptr_array_add(remaining, paths->pdata[i]);
        if (error_has_code(local_error, ERROR_UNREADABLE)) {
            tree_skip(tree, SKIPPED_UNREADABLE, paths->pdata[i], PERMISSION_DENIED);
        } else if (local_error) {
            g_propagate_error(error, g_steal_pointer(&local_error));
            return NULL;
        }
        if (!bytes)
            continue;
        g_autofree char *copy = g_build_filename(to, paths->pdata[i], NULL);
        if (!file_save_bytes(copy, bytes, error))
            return NULL;
        *budget -= g_bytes_get_size(bytes);
        if (sum)
            checksum_add_file(sum, paths->pdata[i], bytes);
    }
    return g_steal_pointer(&remaining);
}

// Small files go first, so that data files cannot displace a source file.
bool snapshot_directory(const char *from, const char *to, GChecksum *sum, GError **error)
{
    g_autoptr(Tree) tree = directory_tree_open(from, error);
    const GPtrArray *paths = tree ? tree_get_paths(tree, error) : NULL;
    if (!paths || !directory_create(to, error))
        return false;
    size_t budget = TREE_MAX_BYTES;
    g_autoptr(GPtrArray) large = copy_files(tree, paths, to, MIB, &budget, sum, error);
    g_autoptr(GPtrArray) omitted =
        large ? copy_files(tree, large, to, SIZE_MAX, &budget, sum, error) : NULL;
    if (!omitted)
        return false;
    for (guint i = 0; i < omitted->len; i++)
        tree_skip(tree, SKIPPED_LIMIT, omitted->pdata[i],
                  "was not copied, because the submission is over the size limit");
    if (tree->is_truncated)
        tree_skip(tree, SKIPPED_LIMIT, "",
                  "has more than the limit of " G_STRINGIFY(TREE_MAX_ENTRIES) " files");
    return save_skipped_entries(tree, to, sum, error);
}

bool snapshot_file(const char *from, const char *to, GChecksum *sum, char **name, GError **error)
{
    g_autofree char *base_name = g_path_get_basename(from);
    *name = g_utf8_make_valid(base_name, -1);
    g_autofree char *copy = g_build_filename(to, *name, NULL);
    if (!file_copy(from, copy, error))
        return false;
    g_auto(GStrv) launch_paths = list_launch_paths(from);
    g_auto(GStrv) launch_copies = list_launch_paths(copy);
    g_autoptr(Tree) tree = directory_tree_open(to, error);
    for (size_t i = 0; tree && launch_paths[i]; i++) {
        g_autofree char *launch_name = g_path_get_basename(launch_copies[i]);
        g_autofree char *target = g_file_read_link(launch_paths[i], NULL);
        if (target)
            tree_skip(tree, SKIPPED_LINK, launch_name, target);
        else if (g_file_test(launch_paths[i], G_FILE_TEST_EXISTS) &&
                 !file_copy(launch_paths[i], launch_copies[i], error))
            return false;
    }
    return tree && directory_copy(to, NULL, sum, error) &&
           save_skipped_entries(tree, to, sum, error);
}

// Copies with sendfile(), because a pack file can be too large for memory.
static bool stream_file(const char *from, const char *to, off_t size, GError **error)
{
    const int input = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    const int output = input < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    off_t offset = 0;
    while (output >= 0 && offset < size &&
           sendfile(output, input, &offset, (size_t)(size - offset)) > 0) {
    }
    const bool is_copied = (output >= 0 && close(output) == 0 && offset == size) ||
                           error_set_errno(error, "cannot copy %s to %s", from, to);
    if (input >= 0)
        close(input);
    return is_copied;
}

static bool copy_objects(const Repository *repository, const char *git_directory, GError **error)
{
    g_autofree char *objects = g_build_filename(repository->view, "objects", NULL);
    FTS *walk =
        fts_open((char *[]){objects, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_set_errno(error, "cannot read %s", objects);
    size_t total_size = 0;
    bool is_copied = true;
    for (const FTSENT *entry; is_copied && (entry = fts_read(walk));) {
        g_autofree char *copy =
            g_build_filename(git_directory, entry->fts_path + strlen(repository->view), NULL);
        if (entry->fts_info == FTS_D)
            is_copied = directory_create(copy, error);
        if (entry->fts_info != FTS_F)
            continue;
        total_size += (size_t)entry->fts_statp->st_size;
        is_copied =
            total_size <= MAX_OBJECT_BYTES
                ? stream_file(entry->fts_path, copy, entry->fts_statp->st_size, error)
                : error_set(error, ERROR_LIMIT, "the repository is over the limit of %zu MiB",
                            MAX_OBJECT_BYTES / MIB);
    }
    fts_close(walk);
    return is_copied;
}

// Returns the references in the format of packed-refs.
static char *sum_references(const Repository *repository, GChecksum *sum, char **head,
                            GError **error)
{
    g_autoptr(GPtrArray) references = repository_list_references(repository, error);
    if (!references)
        return NULL;
    git_oid head_id;
    if (git_reference_name_to_id(&head_id, repository->git, "HEAD") == 0) {
        g_autoptr(git_commit) commit = NULL;
        if (!git_succeeded(git_commit_lookup(&commit, repository->git, &head_id), error))
            return NULL;
        *head = g_strdup(git_oid_tostr_s(&head_id));
    }
    g_autoptr(json_t) targets = json_pack("{ss?}", "HEAD", *head);
    GString *packed_refs = g_string_new(NULL);
    for (guint i = 0; i < references->len; i++) {
        const char *name = git_reference_name(references->pdata[i]);
        const char *target = git_oid_tostr_s(git_reference_target(references->pdata[i]));
        g_autofree char *valid_name = g_utf8_make_valid(name, -1);
        json_object_set_new(targets, valid_name, json_string(target));
        g_string_append_printf(packed_refs, "%s %s\n", target, name);
    }
    add_json_to_sum(sum, targets);
    return g_string_free(packed_refs, FALSE);
}

bool snapshot_sum_clone(const char *path, GChecksum *sum, char **head, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    g_autoptr(Repository) repository = repository_open(path, TRUST_NONE, &local_error);
    g_autofree char *packed_refs = NULL;
    if (repository) {
        packed_refs = sum_references(repository, sum, head, error);
    } else if (error_has_code(local_error, ERROR_UNREADABLE)) {
        // The repository uses SHA-256. The clone is kept for the review.
        g_autofree char *refs_path = g_build_filename(path, "packed-refs", NULL);
        packed_refs = file_read_text(refs_path, TREE_MAX_BYTES, NULL);
        g_checksum_update(sum, (const guchar *)(packed_refs ? packed_refs : ""), -1);
        return true;
    } else {
        g_propagate_error(error, g_steal_pointer(&local_error));
    }
    return packed_refs != NULL;
}

// The working files are kept for the review, where they cannot be mistaken for the submission.
static bool snapshot_refused_repository(const char *from, const char *to, const char *reason,
                                        GChecksum *sum, GError **error)
{
    g_autofree char *predicate = g_strconcat("could not be collected: ", reason, NULL);
    g_autofree char *working_files = g_build_filename(to, "working-files", NULL);
    return (!repository_has_working_files(from) ||
            snapshot_directory(from, working_files, sum, error)) &&
           snapshot_unreadable(to, predicate, sum, error);
}

bool snapshot_repository(const char *from, const char *to, GChecksum *sum, char **head,
                         GError **error)
{
    g_autoptr(GError) local_error = NULL;
    g_autoptr(Repository) repository = repository_open(from, TRUST_NONE, &local_error);
    if (error_has_code(local_error, ERROR_UNREADABLE))
        return snapshot_refused_repository(from, to, local_error->message, sum, error);
    if (!repository) {
        g_propagate_error(error, g_steal_pointer(&local_error));
        return false;
    }
    const bool has_working_files = repository_has_working_files(from);
    g_autofree char *git_directory = g_build_filename(to, has_working_files ? ".git" : NULL, NULL);
    g_autofree char *head_path = g_build_filename(repository->view, "HEAD", NULL);
    g_autofree char *shallow = g_build_filename(repository->view, "shallow", NULL);
    g_autofree char *shallow_copy = g_build_filename(git_directory, "shallow", NULL);
    // The references are read before the objects, so that a concurrent push leaves none dangling.
    g_autofree char *packed_refs = sum_references(repository, sum, head, error);
    g_autofree char *head_text = packed_refs ? file_read_text(head_path, MIB, error) : NULL;
    return head_text &&
           gitdir_initialize(git_directory, g_strchomp(head_text), packed_refs, error) &&
           copy_objects(repository, git_directory, error) &&
           (!g_file_test(shallow, G_FILE_TEST_EXISTS) || file_copy(shallow, shallow_copy, error)) &&
           (!has_working_files || snapshot_directory(from, to, sum, error));
}
