#include "submission/directory_tree.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Tree tree;
    char *root; // with no link in it
    unsigned entries;
} DirectoryTree;

static TreeOutcome read_file(Tree *tree, const char *path, size_t limit, GBytes **contents,
                             GError **error)
{
    g_autofree char *full_path = g_build_filename(((DirectoryTree *)tree)->root, path, NULL);
    g_autofree char *real_path = realpath(full_path, NULL);
    if (!real_path && errno != ENOENT && errno != ENOTDIR && errno != ELOOP &&
        errno != ENAMETOOLONG && errno != EACCES) {
        error_set_errno(error, "cannot read %s", full_path);
        return TREE_ERROR;
    }
    struct stat status;
    if (g_strcmp0(real_path, full_path) != 0 || stat(full_path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return TREE_ABSENT;
    if ((size_t)status.st_size > limit)
        return TREE_TOO_LARGE;
    if (access(full_path, R_OK) != 0) {
        error_set(error, ERROR_UNREADABLE, "%s " PERMISSION_DENIED, path);
        return TREE_ERROR;
    }
    char *bytes;
    size_t size;
    if (!g_file_get_contents(full_path, &bytes, &size, error))
        return TREE_ERROR;
    *contents = g_bytes_new_take(bytes, size);
    return TREE_FOUND;
}

static bool list_directory(DirectoryTree *directory, const char *prefix, unsigned depth,
                           GPtrArray *paths, GError **error);

static bool list_entry(DirectoryTree *directory, const char *path, unsigned depth, GPtrArray *paths,
                       GError **error)
{
    if (g_str_equal(path, ".git") || path_ends_with(path, SKIPPED_FILE) ||
        tree_skip_if_hidden(&directory->tree, path))
        return true;
    g_autofree char *full_path = g_build_filename(directory->root, path, NULL);
    struct stat status;
    if (lstat(full_path, &status) != 0)
        return error_set_errno(error, "cannot read %s", full_path);
    if (S_ISREG(status.st_mode)) {
        g_ptr_array_add(paths, g_strdup(path));
    } else if (S_ISLNK(status.st_mode)) {
        g_autofree char *target = g_file_read_link(full_path, error);
        if (!target)
            return false;
        tree_skip(&directory->tree, SKIPPED_LINK, path, target);
    } else if (S_ISDIR(status.st_mode)) {
        if (depth < TREE_MAX_DEPTH)
            return list_directory(directory, path, depth + 1, paths, error);
        tree_skip_too_deep(&directory->tree, path);
    }
    return true;
}

// A student can forge SKIPPED_FILE, but its entries only lead to review or to the tree's own files.
static void load_skipped_entries(Tree *tree, const char *directory)
{
    g_autofree char *file = g_build_filename(directory, SKIPPED_FILE, NULL);
    g_autoptr(GBytes) bytes = NULL;
    if (read_file(tree, file, 16 * MIB, &bytes, NULL) != TREE_FOUND)
        return;
    g_autoptr(json_t) entries =
        json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);
    size_t index;
    const json_t *entry;
    json_array_foreach (entries, index, entry) {
        const char *name = json_get_string(entry, "name");
        if (strchr(name, '/'))
            continue;
        g_autofree char *path = g_build_filename(directory, name, NULL);
        tree_skip(tree, (SkippedKind)MIN(json_get_unsigned(entry, "kind"), SKIPPED_UNREADABLE),
                  path, json_get_string(entry, "detail"));
    }
}

bool directory_tree_has_link(Tree *tree, const char *name)
{
    g_autofree char *path = g_build_filename(((DirectoryTree *)tree)->root, name, NULL);
    load_skipped_entries(tree, "");
    const SkippedEntry *skipped = tree_find_skipped(tree, name);
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK) || (skipped && skipped->kind == SKIPPED_LINK);
}

static int compare_entries(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static int is_child_entry(const struct dirent *entry)
{
    return !g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, "..");
}

static bool list_directory(DirectoryTree *directory, const char *prefix, unsigned depth,
                           GPtrArray *paths, GError **error)
{
    g_autofree char *full_path = g_build_filename(directory->root, prefix, NULL);
    if (access(full_path, R_OK | X_OK) != 0 && errno == EACCES) {
        tree_skip(&directory->tree, SKIPPED_UNREADABLE, prefix, PERMISSION_DENIED);
        return true;
    }
    load_skipped_entries(&directory->tree, prefix);
    const SkippedEntry *skipped = tree_find_skipped(&directory->tree, prefix);
    if (skipped && skipped->kind == SKIPPED_UNREADABLE)
        return true;
    g_autofree struct dirent **entries = NULL;
    const int entry_count = scandir(full_path, &entries, is_child_entry, compare_entries);
    bool succeeded = entry_count >= 0 || error_set_errno(error, "cannot read %s", full_path);
    for (int i = 0; i < entry_count; i++) {
        g_autofree char *path = g_build_filename(prefix, entries[i]->d_name, NULL);
        free(entries[i]);
        directory->tree.is_truncated |= directory->entries++ >= TREE_MAX_ENTRIES;
        if (succeeded && !directory->tree.is_truncated)
            succeeded = list_entry(directory, path, depth, paths, error);
    }
    return succeeded;
}

static bool list_files(Tree *tree, GPtrArray *paths, GError **error)
{
    ((DirectoryTree *)tree)->entries = 0;
    tree->is_truncated = false;
    return list_directory((DirectoryTree *)tree, "", 0, paths, error);
}

static void close_directory(Tree *tree)
{
    free(((DirectoryTree *)tree)->root);
    g_free(tree);
}

Tree *directory_tree_open(const char *path, GError **error)
{
    char *root = realpath(path, NULL);
    if (!root) {
        error_set_errno(error, "cannot open %s", path);
        return NULL;
    }
    DirectoryTree *directory = g_new(DirectoryTree, 1);
    *directory = (DirectoryTree){{read_file, list_files, close_directory, NULL}, root, 0};
    return &directory->tree;
}
