#include "submission/archive_set.h"
#include "submission/archive.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"

#define MAX_ARCHIVE_COUNT 32

static void free_optional_tree(void *tree)
{
    if (tree)
        tree_free(tree);
}

ArchiveSet archive_set_make(void)
{
    return (ArchiveSet){g_ptr_array_new_with_free_func(free_optional_tree), TREE_MAX_BYTES};
}

void archive_set_clear(ArchiveSet *set)
{
    g_ptr_array_unref(set->trees);
}

Tree *tree_open_archive(Tree *outer, const char *path, size_t *budget, GError **error)
{
    g_autoptr(GBytes) packed = NULL;
    const TreeOutcome outcome = outer->read(outer, path, TREE_MAX_BYTES, &packed, error);
    if (outcome == TREE_TOO_LARGE || outcome == TREE_ABSENT)
        error_set(error, ERROR_UNREADABLE, "%s is not a file of up to %zu MiB", path,
                  TREE_MAX_BYTES / MIB);
    return packed ? archive_open(path, packed, budget, error) : NULL;
}

Tree *archive_set_open(ArchiveSet *set, Tree *outer, const char *path, unsigned depth,
                       GError **error)
{
    if (depth == MAX_ARCHIVE_DEPTH || set->trees->len == MAX_ARCHIVE_COUNT ||
        set->unpack_budget == 0) {
        error_set(error, ERROR_UNREADABLE,
                  "%s is past the limit on the number, nesting or total size of archives", path);
        return NULL;
    }
    Tree *tree = tree_open_archive(outer, path, &set->unpack_budget, error);
    g_ptr_array_add(set->trees, tree); // a failed attempt counts against the limit too
    return tree;
}
