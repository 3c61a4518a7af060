#include "submission/repository.h"
#include "submission/git.h"
#include "submission/gitdir.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/string.h"
#include "util/tempdir.h"

#include <threads.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)

#define MAX_LINK_BYTES (4 * KIB)

typedef struct {
    Tree tree;
    git_repository *git;
    git_tree *root; // NULL if there is no commit
    GPtrArray *listed;
    unsigned entry_count;
} CommitTree;

bool git_succeeded(int status, GError **error)
{
    return status >= 0 || error_set(error, ERROR_INPUT, "cannot read the repository: %s",
                                    git_error_last() ? git_error_last()->message : "unknown error");
}

static bool is_regular(const git_tree_entry *entry)
{
    const git_filemode_t mode = git_tree_entry_filemode(entry);
    return mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

static TreeOutcome read_entry(git_repository *git, const git_tree_entry *entry, size_t limit,
                              GBytes **contents, GError **error)
{
    g_autoptr(git_odb) objects = NULL;
    size_t size;
    git_object_t type;
    if (!git_succeeded(git_repository_odb(&objects, git), error) ||
        !git_succeeded(git_odb_read_header(&size, &type, objects, git_tree_entry_id(entry)), error))
        return TREE_ERROR;
    if (size > limit)
        return TREE_TOO_LARGE;
    g_autoptr(git_blob) blob = NULL;
    if (!git_succeeded(git_blob_lookup(&blob, git, git_tree_entry_id(entry)), error))
        return TREE_ERROR;
    *contents = g_bytes_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
    return TREE_FOUND;
}

static TreeOutcome read_blob(Tree *tree, const char *path, size_t limit, GBytes **contents,
                             GError **error)
{
    const CommitTree *commit = (CommitTree *)tree;
    g_autoptr(git_tree_entry) entry = NULL;
    const int status =
        commit->root ? git_tree_entry_bypath(&entry, commit->root, path) : GIT_ENOTFOUND;
    if (status == GIT_ENOTFOUND || (status == 0 && !is_regular(entry)))
        return TREE_ABSENT;
    return git_succeeded(status, error) ? read_entry(commit->git, entry, limit, contents, error)
                                        : TREE_ERROR;
}

static void skip_link(CommitTree *commit, const char *path, const git_tree_entry *entry)
{
    g_autoptr(GBytes) bytes = NULL;
    if (read_entry(commit->git, entry, MAX_LINK_BYTES, &bytes, NULL) != TREE_FOUND) {
        tree_skip(&commit->tree, SKIPPED_UNREADABLE, path, "is an invalid symbolic link");
        return;
    }
    g_autofree char *target =
        string_normalize(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    tree_skip(&commit->tree, SKIPPED_LINK, path, target);
}

// Returns 1 to keep the walk out of a directory.
static int list_entry(const char *prefix, const git_tree_entry *entry, void *data)
{
    CommitTree *commit = data;
    commit->tree.is_truncated |= commit->entry_count++ >= TREE_MAX_ENTRIES;
    g_autofree char *path = g_strconcat(prefix, git_tree_entry_name(entry), NULL);
    if (commit->tree.is_truncated || tree_skip_if_hidden(&commit->tree, path))
        return 1;
    unsigned depth = 0;
    for (const char *at = prefix; *at; at++)
        depth += *at == '/';
    const git_filemode_t mode = git_tree_entry_filemode(entry);
    if (is_regular(entry))
        g_ptr_array_add(commit->listed, g_steal_pointer(&path));
    else if (mode == GIT_FILEMODE_LINK)
        skip_link(commit, path, entry);
    else if (mode == GIT_FILEMODE_COMMIT)
        tree_skip(&commit->tree, SKIPPED_UNREADABLE, path,
                  "is a git submodule, whose files are not in this repository");
    else if (depth >= TREE_MAX_DEPTH)
        tree_skip_too_deep(&commit->tree, path);
    return depth >= TREE_MAX_DEPTH;
}

static bool list_blobs(Tree *tree, GPtrArray *paths, GError **error)
{
    CommitTree *commit = (CommitTree *)tree;
    commit->listed = paths;
    commit->entry_count = 0;
    tree->is_truncated = false;
    return !commit->root ||
           git_succeeded(git_tree_walk(commit->root, GIT_TREEWALK_PRE, list_entry, commit), error);
}

static void close_commit_tree(Tree *tree)
{
    git_tree_free(((CommitTree *)tree)->root);
    g_free(tree->commit);
    g_free(tree);
}

Tree *repository_open_tree(const Repository *repository, const git_commit *commit, GError **error)
{
    CommitTree *commit_tree = g_new(CommitTree, 1);
    *commit_tree = (CommitTree){{read_blob, list_blobs, close_commit_tree}, repository->git};
    g_autoptr(Tree) tree = &commit_tree->tree;
    if (commit && !git_succeeded(git_commit_tree(&commit_tree->root, commit), error))
        return NULL;
    tree->commit = commit ? g_strdup(git_oid_tostr_s(git_commit_id(commit))) : NULL;
    return g_steal_pointer(&tree);
}

static void initialize_library(void)
{
    git_libgit2_init();
    // The owner check guards against a repository's hooks and settings, and none is run here.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
}

void git_initialize(void)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, initialize_library);
}

Repository *repository_open(const char *path, Trust trust, GError **error)
{
    git_initialize();
    g_autoptr(Repository) repository = g_new0(Repository, 1);
    return (repository->view = tempdir_create(error)) &&
                   gitdir_create_view(path, trust, repository->view, error) &&
                   git_succeeded(git_repository_open_bare(&repository->git, repository->view),
                                 error)
               ? g_steal_pointer(&repository)
               : NULL;
}

void repository_free(Repository *repository)
{
    git_repository_free(repository->git);
    path_remove_recursively(repository->view);
    g_free(repository->view);
    g_free(repository);
}

static int compare_references(const void *left, const void *right)
{
    return strcmp(git_reference_name(*(git_reference *const *)left),
                  git_reference_name(*(git_reference *const *)right));
}

GPtrArray *repository_list_references(const Repository *repository, GError **error)
{
    g_autoptr(GPtrArray) references =
        g_ptr_array_new_with_free_func((GDestroyNotify)git_reference_free);
    g_autoptr(git_reference_iterator) iterator = NULL;
    int status = git_reference_iterator_new(&iterator, repository->git);
    while (status == 0) {
        g_autoptr(git_reference) reference = NULL;
        status = git_reference_next(&reference, iterator);
        if (status == 0 && git_reference_target(reference))
            g_ptr_array_add(references, g_steal_pointer(&reference));
    }
    if (status != GIT_ITEROVER && !git_succeeded(status, error))
        return NULL;
    g_ptr_array_sort(references, compare_references);
    return g_steal_pointer(&references);
}

bool repository_is_pushed(const Repository *repository)
{
    g_autoptr(GPtrArray) references = repository_list_references(repository, NULL);
    git_oid head;
    if (!references || git_reference_name_to_id(&head, repository->git, "HEAD") != 0)
        return false;
    for (guint i = 0; i < references->len; i++) {
        if (git_reference_is_remote(references->pdata[i]) &&
            git_graph_reachable_from_any(repository->git, &head,
                                         git_reference_target(references->pdata[i]), 1) == 1)
            return true;
    }
    return false;
}
