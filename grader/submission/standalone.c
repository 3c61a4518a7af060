#include "submission/standalone.h"
#include "model/sources.h"
#include "submission/directory_tree.h"
#include "submission/gather.h"
#include "submission/read_result.h"
#include "submission/tree.h"
#include "util/error.h"
#include "util/fs.h"

#include <stdlib.h>
#include <sys/stat.h>

// A Tree that follows symbolic links.
typedef struct {
    Tree tree;
    const char *root;
} LinkedTree;

static TreeOutcome read_file(Tree *tree, const char *path, size_t limit, GBytes **contents,
                             GError **error)
{
    g_autofree char *full_path = g_build_filename(((LinkedTree *)tree)->root, path, NULL);
    struct stat status;
    if (stat(full_path, &status) != 0 || !S_ISREG(status.st_mode))
        return TREE_ABSENT;
    if ((size_t)status.st_size > limit)
        return TREE_TOO_LARGE;
    char *bytes;
    size_t size;
    if (!file_read(full_path, limit, &bytes, &size, error))
        return TREE_ERROR;
    *contents = g_bytes_new_take(bytes, size);
    return TREE_FOUND;
}

static bool list_files(Tree *tree, GPtrArray *paths, GError **error)
{
    g_autoptr(Tree) directory = directory_tree_open(((LinkedTree *)tree)->root, error);
    return directory && directory->list(directory, paths, error);
}

Submission *standalone_kernel_read(const char *path, GError **error)
{
    g_autofree char *real_path = realpath(path, NULL);
    if (!real_path) {
        error_set_errno(error, "cannot open %s", path);
        return NULL;
    }
    // Each iteration moves the root up by one directory, until no include leads above it.
    for (const char *separator = strrchr(real_path, '/');;) {
        const size_t root_length = (size_t)(separator - real_path);
        g_autofree char *root = g_strndup(real_path, MAX(root_length, 1));
        LinkedTree linked = {{.read = read_file, .list = list_files}, root};
        g_autoptr(Submission) submission = submission_new();
        const Manifest manifest = {.file = separator + 1};
        const TreeOutcome outcome =
            gather_sources(&linked.tree, manifest.file, &manifest, submission, error);
        if (outcome == TREE_ABSENT)
            error_set(error, ERROR_USAGE, "%s is not a regular file", path);
        if (outcome == TREE_ABSENT || outcome == TREE_ERROR)
            return NULL;
        if (!linked.tree.has_outside_reference || root_length == 0)
            return g_steal_pointer(&submission);
        separator = memrchr(real_path, '/', root_length);
    }
}
