#include "submission/ownership.h"
#include "model/roster.h"
#include "submission/class_source.h"
#include "submission/collection.h"
#include "submission/remote.h"
#include "util/fs.h"
#include "util/string.h"

#include <stdlib.h>

// Of two claims that overlap, the weaker is rejected. Equally strong claims are both rejected.
typedef enum {
    CLAIM_UNSUPPORTED,
    CLAIM_NAMED,  // the location contains the name of the team or of a member
    CLAIM_DIRECT, // an entry of the class directory that is not a symbolic link
} ClaimStrength;

// One team's source.
typedef struct {
    const GPtrArray *members;
    const Student *first_member;
    char *location; // an absolute path without symbolic links, or "host/path" for a URL
    ClaimStrength strength;
} SourceClaim;

static void claim_clear(void *claim)
{
    g_free(((SourceClaim *)claim)->location);
}

static char *resolve_path(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *absolute = g_canonicalize_filename(real ? real : path, NULL);
    return string_replace_matches(absolute, "(?<=.)/\\.git\\z", "");
}

// Returns the same string for each spelling of a repository's URL, over HTTPS or SSH.
static char *normalize_url(const char *url)
{
    g_autofree char *unescaped = g_uri_unescape_string(url, NULL);
    char *text = g_ascii_strdown(unescaped ? unescaped : url, -1);
    static const char *const rewrites[][2] = {
        {"^([^/]+):(?!//)", "ssh://\\1/"},
        {"^[^/]+://([^/]*@)?(www\\.)?", ""},
        {"^([^/:]+):(22|80|443)(?=/)", "\\1"},
        {"[?#].*", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autofree char *previous = text;
        text = string_replace_matches(previous, rewrites[i][0], rewrites[i][1]);
    }
    g_autofree char *canonical = g_canonicalize_filename(text, "/");
    g_free(text);
    return string_replace_matches(canonical + strspn(canonical, "/"), "/?\\.git\\z", "");
}

static bool is_within(const char *path, const char *directory)
{
    const size_t length = strlen(directory);
    return g_str_has_prefix(path, directory) &&
           (path[length] == '/' || path[length] == '\0' || g_str_equal(directory, "/"));
}

static bool contains_word(const char *text, const char *word)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![[:alnum:]])%s(?![[:alnum:]])", escaped);
    return word[0] && g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static SourceClaim make_claim(const GPtrArray *members, bool is_directory_entry)
{
    const Student *student = members->pdata[0];
    const char *source = student->source;
    SourceClaim claim = {members, student,
                         remote_is_url(source) ? normalize_url(source) : resolve_path(source)};
    bool is_named = student->team && contains_word(claim.location, student->team);
    for (guint i = 0; i < members->len; i++)
        is_named |= contains_word(claim.location, ((const Student *)members->pdata[i])->name);
    claim.strength = is_directory_entry && !g_file_test(source, G_FILE_TEST_IS_SYMLINK)
                         ? CLAIM_DIRECT
                     : is_named ? CLAIM_NAMED
                                : CLAIM_UNSUPPORTED;
    return claim;
}

static void reject_claim(const SourceClaim *claim, const char *reason)
{
    g_autofree char *source = remote_hide_secrets(claim->first_member->source);
    for (guint i = 0; i < claim->members->len; i++)
        student_reject(claim->members->pdata[i], "%s was not read: it %s", source, reason);
}

// The caller frees the list. An assignment's directory in reference/ can be a symbolic link.
static GPtrArray *list_protected_directories(const ClassSource *from)
{
    GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *source = resolve_path(from->path);
    g_autofree char *output = resolve_path(from->output_directory);
    // With `--out .` the submissions are beside the results, and only the store is protected.
    g_ptr_array_add(directories, is_within(source, output)
                                     ? g_build_filename(output, ".staff", NULL)
                                     : g_steal_pointer(&output));
    if (!from->course_root)
        return directories;
    g_autofree char *grading = g_build_filename(from->course_root, "grading", NULL);
    g_autofree char *reference = g_build_filename(from->course_root, "reference", NULL);
    g_ptr_array_add(directories, resolve_path(grading));
    g_ptr_array_add(directories, resolve_path(reference));
    g_auto(GStrv) assignments = directory_list(reference, NULL);
    for (GStrv name = assignments; name && *name; name++) {
        g_autofree char *path = g_build_filename(reference, *name, NULL);
        g_ptr_array_add(directories, resolve_path(path));
    }
    return directories;
}

// Recognizes any course or collection by its contents: `collect` may run outside the course, and a
// second copy of a course has the same solutions.
static bool is_in_staff_directory(const char *path, ClaimStrength strength)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(parent, path))
        return false;
    return ((g_str_equal(name, "reference") || g_str_equal(name, "grading")) &&
            directory_contains(parent, "assignments") && directory_contains(parent, "reference")) ||
           (strength == CLAIM_UNSUPPORTED && directory_contains(path, COLLECTION_FILE)) ||
           is_in_staff_directory(parent, strength);
}

static bool is_protected(const SourceClaim *claim, const GPtrArray *directories)
{
    const bool is_url = claim->location[0] != '/';
    // The host can be this machine, or share its file system.
    g_autofree char *url_path =
        is_url ? string_replace_matches(claim->first_member->source, "^([^/]+://[^/]*|[^/]+:)", "")
               : NULL;
    if (is_url && (url_path[0] != '/' || !g_file_test(url_path, G_FILE_TEST_EXISTS)))
        return false;
    g_autofree char *path = resolve_path(is_url ? url_path : claim->location);
    // The TA chose the class directory, so it may be anywhere.
    const bool is_indirect = claim->strength != CLAIM_DIRECT;
    for (guint i = 0; i < directories->len; i++) {
        if (is_within(directories->pdata[i], path) ||
            (is_indirect && is_within(path, directories->pdata[i])))
            return true;
    }
    return is_indirect &&
           (is_in_staff_directory(path, claim->strength) ||
            (directory_contains(path, "assignments") && directory_contains(path, "reference")));
}

static void reject_weaker_claim(const SourceClaim *claim, const SourceClaim *other)
{
    if (claim->strength > other->strength)
        return;
    g_autofree char *reason = g_strdup_printf("overlaps the submission of %s, who is no teammate",
                                              other->first_member->name);
    reject_claim(claim, reason);
}

// `overlapping` may be NULL.
static void resolve_overlaps(const SourceClaim *claim, const GPtrArray *overlapping)
{
    // A member with an error has a separate claim from the rest of the team.
    const char *team = claim->first_member->team;
    for (guint i = 0; overlapping && i < overlapping->len; i++) {
        const SourceClaim *other = overlapping->pdata[i];
        if (other == claim || (team && g_strcmp0(team, other->first_member->team) == 0))
            continue;
        reject_weaker_claim(claim, other);
        reject_weaker_claim(other, claim);
    }
}

static void check_overlaps(const GArray *claims)
{
    g_autoptr(GHashTable) by_location =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < claims->len; i++) {
        SourceClaim *claim = &g_array_index(claims, SourceClaim, i);
        if (!g_hash_table_contains(by_location, claim->location))
            g_hash_table_insert(by_location, claim->location, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_location, claim->location), claim);
    }
    for (guint i = 0; i < claims->len; i++) {
        const SourceClaim *claim = &g_array_index(claims, SourceClaim, i);
        g_autofree char *ancestor = g_strdup(claim->location);
        resolve_overlaps(claim, g_hash_table_lookup(by_location, ancestor));
        while (ancestor[0] == '/') {
            *strrchr(ancestor, '/') = '\0';
            resolve_overlaps(claim, g_hash_table_lookup(by_location, ancestor));
        }
    }
}

void ownership_check(const Roster *roster, const ClassSource *from, bool are_directory_entries)
{
    g_autoptr(GPtrArray) teams = roster_group_by_team(roster);
    g_autoptr(GPtrArray) directories = list_protected_directories(from);
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(SourceClaim));
    g_array_set_clear_func(claims, claim_clear);
    for (guint i = 0; i < teams->len; i++) {
        const GPtrArray *members = teams->pdata[i];
        if (!((const Student *)members->pdata[0])->source)
            continue;
        SourceClaim claim = make_claim(members, are_directory_entries);
        if (!is_protected(&claim, directories)) {
            g_array_append_val(claims, claim);
            continue;
        }
        reject_claim(&claim, "overlaps reference/, grading/, results or a collection");
        claim_clear(&claim);
    }
    check_overlaps(claims);
}
