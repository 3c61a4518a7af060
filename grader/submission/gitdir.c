#include "submission/gitdir.h"
#include "submission/reftable.h"
#include "submission/repository_path.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_SELF_CONTAINED "the repository is not self-contained: "

// No path contains a symbolic link.
typedef struct {
    Trust trust;
    char *root;   // the submission's directory
    char *own;    // contains HEAD
    char *common; // contains objects and references; differs from `own` in a worktree
} GitDirectory;

static void git_directory_clear(GitDirectory *directory)
{
    g_free(directory->root);
    g_free(directory->own);
    g_free(directory->common);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitDirectory, git_directory_clear)

// Returns the real path of `path`, which is absolute or relative to `base`. `origin` names what
// refers to it.
static char *resolve_inside(const GitDirectory *directory, const char *base, const char *path,
                            const char *origin, GError **error)
{
    g_autofree char *joined = g_build_filename(path[0] == '/' ? "/" : base, path, NULL);
    g_autofree char *real = realpath(joined, NULL);
    const size_t length = strlen(directory->root);
    if (real && (directory->trust == TRUST_OWNER || (g_str_has_prefix(real, directory->root) &&
                                                     (!real[length] || real[length] == '/'))))
        return g_steal_pointer(&real);
    if (!real && errno == EACCES)
        error_set(error, ERROR_UNREADABLE, "the repository cannot be read: permission denied");
    else
        error_set(error, ERROR_UNREADABLE, NOT_SELF_CONTAINED "%s leads outside the submission",
                  origin);
    return NULL;
}

// Returns "" if there is no such file.
static char *read_metadata(const char *directory, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    char *text =
        g_file_test(path, G_FILE_TEST_EXISTS) ? file_read_text(path, MIB, error) : g_strdup("");
    return text ? g_strchomp(text) : NULL;
}

static bool check_entry(const FTSENT *entry, size_t prefix_length, GError **error)
{
    const char *name = entry->fts_path + prefix_length;
    if (entry->fts_info == FTS_SL || entry->fts_info == FTS_SLNONE)
        return error_set(error, ERROR_UNREADABLE, NOT_SELF_CONTAINED "its %s is a symbolic link",
                         name);
    if (entry->fts_info == FTS_NS && entry->fts_errno == ENOENT)
        return true;
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP ||
        (entry->fts_info == FTS_F && access(entry->fts_path, R_OK) == 0))
        return true;
    return error_set(error, ERROR_UNREADABLE, "the repository's %s cannot be read: %s", name,
                     entry->fts_info == FTS_DEFAULT ? "it is not a regular file"
                                                    : "permission denied");
}

// All that the view exposes, or that is read to make it, must be plain files and directories.
static bool check_entries(const GitDirectory *directory, const char *path, GError **error)
{
    static const char *const names[] = {"HEAD",    "commondir",   "config", "objects",
                                        "shallow", "packed-refs", "refs",   "reftable"};
    bool is_plain = true;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && is_plain && directory->trust == TRUST_NONE; i++) {
        g_autofree char *start = g_build_filename(path, names[i], NULL);
        FTS *walk = fts_open((char *[]){start, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
        if (!walk)
            return error_set_errno(error, "cannot read %s", start);
        for (const FTSENT *entry; is_plain && (entry = fts_read(walk));)
            is_plain = check_entry(entry, strlen(path) + 1, error);
        fts_close(walk);
    }
    return is_plain;
}

static bool locate_metadata(GitDirectory *directory, GError **error)
{
    const char *root = directory->root;
    g_autofree char *entry = resolve_inside(
        directory, root, repository_has_working_files(root) ? ".git" : ".", ".git", error);
    if (!entry)
        return false;
    if (g_file_test(entry, G_FILE_TEST_IS_DIR)) {
        directory->own = g_steal_pointer(&entry);
    } else {
        g_autofree char *text = read_metadata(root, ".git", error);
        if (!text ||
            (!g_str_has_prefix(text, "gitdir: ") &&
             !error_set(error, ERROR_UNREADABLE, ".git is neither a directory nor a gitdir file")))
            return false;
        directory->own =
            resolve_inside(directory, root, text + strlen("gitdir: "), "the gitdir in .git", error);
    }
    if (!directory->own || !check_entries(directory, directory->own, error))
        return false;
    g_autofree char *common = read_metadata(directory->own, "commondir", error);
    directory->common =
        common ? resolve_inside(directory, directory->own, common, "commondir", error) : NULL;
    return directory->common && (g_str_equal(directory->common, directory->own) ||
                                 check_entries(directory, directory->common, error));
}

static bool config_matches(const char *config, const char *pattern)
{
    return g_regex_match_simple(pattern, config, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

// The view ignores these settings, so they give no access. They are rejected because the student's
// git would see other files than clgrade does. A CI checkout's conditional includes are harmless.
static bool check_config_paths(const GitDirectory *directory, const char *config, GError **error)
{
    g_autofree char *unconditional =
        string_replace_matches(config, "(?i)\\[includeIf\\b.*\\][^[]*", "");
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:^|\\])[ \\t]*(path|worktree)[ \\t]*=[ \\t]*\"?([^\"\\n]*)",
                    G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, unconditional, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *key = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        g_autofree char *resolved = resolve_inside(
            directory, directory->own, g_strchomp(value),
            g_ascii_strcasecmp(key, "path") ? "core.worktree" : "include.path", error);
        if (!resolved)
            return false;
    }
    return true;
}

static bool check_config(const GitDirectory *directory, const char *config, GError **error)
{
    if (config_matches(config, "^\\s*objectformat\\s*=\\s*\"?sha256"))
        return error_set(error, ERROR_UNREADABLE,
                         "the repository uses SHA-256 object IDs, and clgrade reads "
                         "only SHA-1 repositories (git init --object-format=sha1)");
    if (directory->trust == TRUST_OWNER)
        return true;
    g_autofree char *alternates =
        read_metadata(directory->common, "objects/info/alternates", error);
    if (alternates && alternates[0])
        return error_set(error, ERROR_UNREADABLE,
                         NOT_SELF_CONTAINED "objects/info/alternates borrows another's objects");
    return alternates && check_config_paths(directory, config, error);
}

bool gitdir_initialize(const char *directory, const char *head, const char *packed_refs,
                       GError **error)
{
    g_autofree char *head_line = g_strconcat(head, "\n", NULL);
    g_autofree char *refs = g_build_filename(directory, "refs", NULL);
    return file_save_in(directory, "HEAD", head_line, error) &&
           file_save_in(directory, "config", "[core]\n\tbare = true\n", error) &&
           (!packed_refs || (file_save_in(directory, "packed-refs", packed_refs, error) &&
                             directory_create(refs, error)));
}

static bool link_entry(const GitDirectory *directory, const char *name, const char *view,
                       GError **error)
{
    g_autofree char *target = g_build_filename(directory->common, name, NULL);
    g_autofree char *path = g_build_filename(view, name, NULL);
    // A zip file or a copy can lose a refs directory that was empty.
    if (!g_file_test(target, G_FILE_TEST_EXISTS))
        return !g_str_equal(name, "refs") || directory_create(path, error);
    return symlink(target, path) == 0 || error_set_errno(error, "cannot create %s", path);
}

static bool convert_reftable(const GitDirectory *directory, const char *view, GError **error)
{
    g_autoptr(GHashTable) references =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *common_stack = g_build_filename(directory->common, "reftable", NULL);
    g_autofree char *own_stack = g_build_filename(directory->own, "reftable", NULL);
    if (!reftable_read(common_stack, references, error) ||
        (!g_str_equal(own_stack, common_stack) && !reftable_read(own_stack, references, error)))
        return false;
    g_autoptr(GString) packed_refs = g_string_new(NULL);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, references);
    for (void *name, *value; g_hash_table_iter_next(&iterator, &name, &value);) {
        if (g_str_has_prefix(name, "refs/") && !g_str_has_prefix(value, "ref: "))
            g_string_append_printf(packed_refs, "%s %s\n", (char *)value, (char *)name);
    }
    const char *head = g_hash_table_lookup(references, "HEAD");
    return head ? gitdir_initialize(view, head, packed_refs->str, error)
                : error_set(error, ERROR_INPUT, "cannot read the repository: it has no HEAD");
}

static bool link_references(const GitDirectory *directory, const char *view, GError **error)
{
    g_autofree char *head = read_metadata(directory->own, "HEAD", error);
    return head &&
           (head[0] ||
            error_set(error, ERROR_INPUT, "cannot read the repository: it has no HEAD")) &&
           gitdir_initialize(view, head, NULL, error) &&
           link_entry(directory, "refs", view, error) &&
           link_entry(directory, "packed-refs", view, error);
}

bool gitdir_create_view(const char *path, Trust trust, const char *view, GError **error)
{
    g_auto(GitDirectory) directory = {trust, realpath(path, NULL)};
    if (!directory.root)
        return error_set_errno(error, "cannot open %s", path);
    g_autofree char *config = locate_metadata(&directory, error)
                                  ? read_metadata(directory.common, "config", error)
                                  : NULL;
    if (!config || !check_config(&directory, config, error))
        return false;
    const bool is_reftable = config_matches(config, "^\\s*refstorage\\s*=\\s*\"?reftable");
    return (is_reftable ? convert_reftable : link_references)(&directory, view, error) &&
           link_entry(&directory, "objects", view, error) &&
           link_entry(&directory, "shallow", view, error);
}
