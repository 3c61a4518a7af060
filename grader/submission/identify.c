#include "submission/identify.h"
#include "frontend/frontend.h"
#include "frontend/kernel_names.h"
#include "model/program.h"
#include "model/sources.h"
#include "submission/load.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/tokens.h"

// A bit set: a name can refer to this assignment and to another.
enum { OWNER_SELF = 1, OWNER_OTHER = 2, OWNER_BOTH = OWNER_SELF | OWNER_OTHER };

// An assignment's name, or the stem of its file.
typedef struct {
    char *letters; // lower case, without separators
    GRegex *pattern;
    unsigned owners;
} Alias;

struct Identifier {
    const Manifest *manifest;
    GPtrArray *aliases;        // longest first
    GHashTable *kernel_owners; // by the name of a skeleton's kernel
    bool has_other_parts;
};

typedef struct {
    GPtrArray *kernel_names;
    bool may_define_kernel; // it has the keyword, or includes a kernel source file
} SourceSummary;

static SourceSummary summarize_source(const char *text, Language language,
                                      GHashTable *included_names)
{
    SourceSummary summary;
    summary.kernel_names = text_list_kernel_names(text, language, &summary.may_define_kernel);
    Token previous = {.start = ""};
    for (Token token; (token = token_next(&text)).kind != TOKEN_END; previous = token) {
        if (token.kind != TOKEN_STRING || !token_is(previous, "include"))
            continue;
        g_autofree char *quoted = g_strndup(token.start + 1, MAX(token.length, 2) - 2);
        summary.may_define_kernel |= path_resembles_kernel_source(quoted, language);
        if (included_names)
            g_hash_table_add(included_names, g_path_get_basename(quoted));
    }
    return summary;
}

static void alias_free(void *data)
{
    Alias *alias = data;
    g_free(alias->letters);
    g_regex_unref(alias->pattern);
    g_free(alias);
}

// "vector-add" matches "Vector_Add (1)" and "vectoradd2", but "hw1" does not match "hw12".
static void add_alias(Identifier *identifier, const char *name, unsigned owner)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *letters = string_replace_matches(lower, "[^a-z0-9]", "");
    for (guint i = 0; i < identifier->aliases->len; i++) {
        Alias *alias = identifier->aliases->pdata[i];
        if (g_str_equal(alias->letters, letters)) {
            alias->owners |= owner;
            return;
        }
    }
    if (!letters[0])
        return;
    g_autofree char *body = string_replace_matches(letters, "(?<=.)(?=.)", "[-_. ]*");
    const bool ends_in_digit = g_ascii_isdigit(letters[strlen(letters) - 1]);
    g_autofree char *pattern =
        g_strdup_printf("(?<![a-z])%s(?![%s])", body, ends_in_digit ? "0-9" : "a-z");
    Alias *alias = g_new(Alias, 1);
    *alias = (Alias){g_steal_pointer(&letters),
                     g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL), owner};
    g_ptr_array_add(identifier->aliases, alias);
}

static void add_part(Identifier *identifier, const char *file, const char *skeleton, unsigned owner)
{
    g_autofree char *stem = string_replace_matches(file, "^.*/|\\.[^./]*\\z", "");
    add_alias(identifier, stem, owner);
    g_autoptr(GPtrArray) names =
        text_list_kernel_names(skeleton ? skeleton : "", path_get_language(file), NULL);
    for (guint i = 0; i < names->len; i++) {
        const unsigned owners =
            GPOINTER_TO_UINT(g_hash_table_lookup(identifier->kernel_owners, names->pdata[i]));
        g_hash_table_insert(identifier->kernel_owners, g_strdup(names->pdata[i]),
                            GUINT_TO_POINTER(owners | owner));
    }
}

static int compare_aliases(const void *left, const void *right)
{
    return (int)strlen((*(Alias *const *)right)->letters) -
           (int)strlen((*(Alias *const *)left)->letters);
}

Identifier *identifier_new(const Manifest *manifest)
{
    Identifier *identifier = g_new(Identifier, 1);
    *identifier = (Identifier){manifest, g_ptr_array_new_with_free_func(alias_free),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    add_part(identifier, manifest->file, manifest->skeleton, OWNER_SELF);
    for (size_t i = 0; manifest->other_part_files && manifest->other_part_files[i]; i++) {
        add_part(identifier, manifest->other_part_files[i], manifest->other_part_skeletons[i],
                 OWNER_OTHER);
        identifier->has_other_parts = true;
    }
    for (const char *const *name = manifest->assignment_names; name && *name; name++)
        add_alias(identifier, *name, g_str_equal(*name, manifest->name) ? OWNER_SELF : OWNER_OTHER);
    g_ptr_array_sort(identifier->aliases, compare_aliases);
    return identifier;
}

void identifier_free(Identifier *identifier)
{
    g_ptr_array_unref(identifier->aliases);
    g_hash_table_unref(identifier->kernel_owners);
    g_free(identifier);
}

// A longer alias hides the shorter ones in it: "scatter-add" does not refer to "add".
static unsigned get_name_owners(const Identifier *identifier, const char *name)
{
    g_autofree char *remainder = g_strdup(name);
    unsigned owners = 0;
    for (guint i = 0; i < identifier->aliases->len; i++) {
        const Alias *alias = identifier->aliases->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        int start, end;
        if (g_regex_match(alias->pattern, remainder, 0, &match) &&
            g_match_info_fetch_pos(match, 0, &start, &end)) {
            memset(remainder + start, '/', (size_t)(end - start));
            owners |= alias->owners;
        }
    }
    return owners;
}

static unsigned get_file_name_owners(const Identifier *identifier, const char *path)
{
    const char *slash = strrchr(path, '/');
    return get_name_owners(identifier, slash ? slash + 1 : path);
}

// The innermost directory that refers to only one owner decides.
static unsigned get_directory_owner(const Identifier *identifier, const char *path)
{
    g_auto(GStrv) components = g_strsplit(path, "/", -1);
    for (int i = (int)g_strv_length(components) - 2; i >= 0; i--) {
        const unsigned owners = get_name_owners(identifier, components[i]);
        if (owners == OWNER_SELF || owners == OWNER_OTHER)
            return owners;
    }
    return 0;
}

DirectoryOwner directory_get_owner(const Manifest *manifest, const char *directory)
{
    if (!directory[0])
        return DIRECTORY_UNKNOWN;
    const Manifest names = {"", .name = manifest->name,
                            .assignment_names = manifest->assignment_names};
    g_autoptr(Identifier) identifier = identifier_new(&names);
    const unsigned owner = get_directory_owner(identifier, directory);
    return owner == OWNER_SELF ? DIRECTORY_OWN : owner ? DIRECTORY_FOREIGN : DIRECTORY_UNKNOWN;
}

// Higher for a longer common suffix, and for a `path` that has all of `file`'s directories.
static size_t get_suffix_score(const char *path, const char *file)
{
    if (path_ends_with(path, file))
        return 2 * strlen(file) + 1;
    return path_ends_with(file, path) ? 2 * strlen(path) : 0;
}

bool identifier_is_exact(const Identifier *identifier, const char *path)
{
    const Manifest *manifest = identifier->manifest;
    const size_t own_score = get_suffix_score(path, manifest->file);
    if (own_score == 0)
        return false;
    size_t other_score = 0;
    for (const char *const *file = manifest->other_part_files; file && *file; file++)
        other_score = MAX(other_score, get_suffix_score(path, *file));
    const unsigned directory_owner = get_directory_owner(identifier, path);
    if (own_score <= other_score)
        return own_score == other_score && directory_owner == OWNER_SELF;
    // Another assignment's directory can have a file of a generic name such as "kernel.cl".
    return directory_owner != OWNER_OTHER || strstr(manifest->file, manifest->name) != NULL;
}

bool identifier_is_own_name(const Identifier *identifier, const char *path)
{
    return get_file_name_owners(identifier, path) & OWNER_SELF;
}

// Ignores a kernel whose name has both owners. With a launch file, students choose their kernels'
// names, so in a file that has unknown ones, a known name counts only for such an assignment.
static unsigned get_kernel_owners(const Identifier *identifier, const GPtrArray *kernel_names)
{
    unsigned owners = 0;
    bool has_unknown_kernel = false;
    for (guint i = 0; i < kernel_names->len; i++) {
        const char *name = kernel_names->pdata[i];
        unsigned owner = GPOINTER_TO_UINT(g_hash_table_lookup(identifier->kernel_owners, name));
        owner = owner ? owner : get_name_owners(identifier, name);
        owners |= owner == OWNER_BOTH ? 0 : owner;
        has_unknown_kernel |= owner == 0;
    }
    if (has_unknown_kernel && identifier->manifest->own_launch)
        return owners & OWNER_SELF;
    return has_unknown_kernel && identifier->has_other_parts ? owners & OWNER_OTHER : owners;
}

Match identifier_match(const Identifier *identifier, const char *path, const char *text,
                       GHashTable *included_names)
{
    const Language language = path_get_language(identifier->manifest->file);
    const bool is_source = path_resembles_kernel_source(path, language);
    const SourceSummary summary =
        summarize_source(text, language, is_source ? included_names : NULL);
    g_autoptr(GPtrArray) kernel_names = summary.kernel_names;
    const bool may_define_kernel = is_source
                                       ? summary.may_define_kernel || text_get_binary_format(text)
                                       : kernel_names->len > 0;
    const unsigned by_content = get_kernel_owners(identifier, kernel_names);
    const unsigned by_name = get_file_name_owners(identifier, path);
    const unsigned by_directory = get_directory_owner(identifier, path);
    if (!may_define_kernel)
        return is_source && by_name == OWNER_SELF ? MATCH_POSSIBLE : MATCH_NONE;
    if (by_name == OWNER_OTHER)
        return by_content & OWNER_SELF ? MATCH_CONFLICT : MATCH_NONE;
    if (by_content & OWNER_SELF)
        return by_name != OWNER_SELF && by_directory == OWNER_OTHER && identifier->has_other_parts
                   ? MATCH_CONFLICT
                   : MATCH_LIKELY;
    if (by_name == OWNER_SELF && by_directory != OWNER_OTHER)
        return by_content && identifier->has_other_parts ? MATCH_CONFLICT : MATCH_LIKELY;
    if (by_content || by_directory == OWNER_OTHER)
        return by_name == OWNER_SELF && !by_content ? MATCH_CONFLICT : MATCH_NONE;
    if (by_directory == OWNER_SELF)
        return MATCH_POSSIBLE;
    return identifier->has_other_parts ? MATCH_CONFLICT : MATCH_UNKNOWN;
}
