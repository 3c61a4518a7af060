// The code common to every kind of Tree: the cached listing, skipped entries and link resolution.
#include "submission/tree.h"
#include "model/finding.h"

#define MAX_LINK_HOPS 16
#define VIRTUAL_ROOT "/\1/" // a name that no link's target uses to come back in

void tree_free(Tree *tree)
{
    g_clear_pointer(&tree->paths, g_ptr_array_unref);
    g_clear_pointer(&tree->skipped, g_tree_unref);
    tree->close(tree);
}

const GPtrArray *tree_get_paths(Tree *tree, GError **error)
{
    if (tree->paths)
        return tree->paths;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (tree->list(tree, paths, error))
        tree->paths = g_steal_pointer(&paths);
    return tree->paths;
}

static void skipped_entry_free(void *data)
{
    SkippedEntry *entry = data;
    g_free(entry->path);
    g_free(entry->detail);
    g_free(entry);
}

static int compare_paths(const void *left, const void *right, void *)
{
    return strcmp(left, right);
}

void tree_skip(Tree *tree, SkippedKind kind, const char *path, const char *detail)
{
    if (!tree->skipped)
        tree->skipped = g_tree_new_full(compare_paths, NULL, NULL, skipped_entry_free);
    if (g_tree_lookup(tree->skipped, path))
        return;
    SkippedEntry *entry = g_new(SkippedEntry, 1);
    *entry = (SkippedEntry){kind, g_strdup(path), g_strdup(detail)};
    g_tree_insert(tree->skipped, entry->path, entry);
}

bool tree_skip_if_hidden(Tree *tree, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (g_str_equal(name, ".git"))
        tree_skip(tree, SKIPPED_REPOSITORY, path,
                  "is a nested repository, whose commits are not read");
    else if (name[0] == '.')
        tree_skip(tree, SKIPPED_HIDDEN, path, "is hidden, and is not searched or collected");
    return name[0] == '.';
}

void tree_skip_too_deep(Tree *tree, const char *path)
{
    tree_skip(tree, SKIPPED_LIMIT, path,
              "is past the depth limit of " G_STRINGIFY(TREE_MAX_DEPTH) " directories");
}

static gboolean append_entry(void *, void *entry, void *entries)
{
    g_ptr_array_add(entries, entry);
    return FALSE;
}

GPtrArray *tree_get_skipped(const Tree *tree)
{
    GPtrArray *entries = g_ptr_array_new();
    if (tree->skipped)
        g_tree_foreach(tree->skipped, append_entry, entries);
    return entries;
}

const SkippedEntry *tree_find_skipped(const Tree *tree, const char *path)
{
    g_autofree char *prefix = g_strdup(path);
    while (tree->skipped) {
        const SkippedEntry *entry = g_tree_lookup(tree->skipped, prefix);
        if (entry || !prefix[0])
            return entry;
        char *slash = strrchr(prefix, '/');
        *(slash ? slash : prefix) = '\0';
    }
    return NULL;
}

char *tree_resolve_path(const Tree *tree, const char *path, const SkippedEntry **blocker)
{
    g_autofree char *current = g_strdup(path);
    for (unsigned hop = 0; (*blocker = tree_find_skipped(tree, current)); hop++) {
        const SkippedEntry *entry = *blocker;
        if (entry->kind != SKIPPED_LINK || entry->detail[0] == '/' || hop == MAX_LINK_HOPS)
            return NULL;
        g_autofree char *joined = g_build_filename(VIRTUAL_ROOT, entry->path, "..", entry->detail,
                                                   current + strlen(entry->path), NULL);
        g_autofree char *resolved = g_canonicalize_filename(joined, "/");
        if (!g_str_has_prefix(resolved, VIRTUAL_ROOT))
            return NULL;
        g_free(current);
        current = g_strdup(resolved + strlen(VIRTUAL_ROOT));
    }
    return g_steal_pointer(&current);
}

char *skipped_entry_describe(const SkippedEntry *entry)
{
    const char *path = entry->path[0] ? entry->path : "the submission";
    if (entry->kind == SKIPPED_LINK)
        return g_strdup_printf("%s is a symbolic link to %.200s, which is not in the submission",
                               path, entry->detail);
    return g_strdup_printf("%s %s", path, entry->detail);
}

void report_unreadable(GPtrArray *findings, const char *message, const char *hint)
{
    findings_add(findings, FINDING_UNREADABLE, "%s", message)->hint = g_strdup(hint);
}
