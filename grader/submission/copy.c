#include "submission/copy.h"
#include "submission/directory_tree.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

void checksum_add_file(GChecksum *sum, const char *path, GBytes *bytes)
{
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    g_checksum_update(sum, (const guchar *)digest, -1);
    g_checksum_update(sum, (const guchar *)path, (gssize)strlen(path) + 1);
}

bool directory_copy(const char *from, const char *to, GChecksum *sum, GError **error)
{
    g_autoptr(Tree) tree = directory_tree_open(from, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!tree || !tree->list(tree, paths, error) || (to && !directory_create(to, error)))
        return false;
    g_autoptr(GPtrArray) skipped = tree_get_skipped(tree);
    for (guint i = 0; i < skipped->len; i++) {
        const SkippedEntry *entry = skipped->pdata[i];
        if (entry->kind == SKIPPED_UNREADABLE)
            return error_set(error, ERROR_INPUT, "%s/%s %s", from, entry->path, entry->detail);
    }
    size_t remaining_bytes = TREE_MAX_BYTES;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) bytes = NULL;
        const TreeOutcome outcome =
            tree->read(tree, paths->pdata[i], remaining_bytes, &bytes, error);
        if (outcome == TREE_TOO_LARGE)
            return error_set(error, ERROR_LIMIT, "%s is over the limit of %zu MiB", from,
                             TREE_MAX_BYTES / MIB);
        if (outcome == TREE_ABSENT)
            continue;
        g_autofree char *copy = to ? g_build_filename(to, paths->pdata[i], NULL) : NULL;
        if (outcome == TREE_ERROR || (copy && !file_save_bytes(copy, bytes, error)))
            return false;
        remaining_bytes -= g_bytes_get_size(bytes);
        if (sum)
            checksum_add_file(sum, paths->pdata[i], bytes);
    }
    return true;
}
