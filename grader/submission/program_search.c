#include "submission/program_search.h"
#include "model/finding.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "serialize/sources.h"
#include "submission/archive.h"
#include "submission/archive_set.h"
#include "submission/directory_tree.h"
#include "submission/program_gather.h"
#include "submission/program_location.h"
#include "submission/program_names.h"
#include "submission/read_result.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

#define MAX_CANDIDATE_COUNT 64
#define MAX_INSPECTED_BYTES (64 * MIB)
// From this resemblance on, a file is probably an edited copy of the skeleton's main file.
#define EDITED_COPY_RESEMBLANCE 0.75

// A possible main file, and the program around it.
typedef struct {
    char *display_path;
    ProgramLocation location;
    Submission *submission;
    bool is_renamed;
    bool is_contested; // it could equally be another part's
    bool resembles_skeleton;
} Candidate;

typedef struct {
    const Manifest *manifest;
    GPtrArray *candidates;
    ArchiveSet archives;
    size_t inspected_bytes; // of the files that could be a renamed main file
    char *obstacle;         // the first reason why the search may have missed the work
} Search;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->display_path);
    g_free(candidate->location.root);
    g_clear_pointer(&candidate->submission, submission_free);
    g_free(candidate);
}

static Search search_make(const Manifest *manifest)
{
    return (Search){manifest, g_ptr_array_new_with_free_func(candidate_free), archive_set_make()};
}

static void search_clear(Search *search)
{
    g_ptr_array_unref(search->candidates);
    archive_set_clear(&search->archives);
    g_free(search->obstacle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

// Takes ownership of `description`.
static void set_obstacle(Search *search, char *description)
{
    if (search->obstacle)
        g_free(description);
    else
        search->obstacle = description;
}

static bool is_skeleton(const Candidate *candidate)
{
    return candidate->submission->sources && candidate->submission->is_skeleton;
}

static bool add_candidate(Search *search, Tree *tree, const char *prefix, const char *path,
                          GError **error)
{
    const Manifest *manifest = search->manifest;
    if (search->candidates->len == MAX_CANDIDATE_COUNT) {
        set_obstacle(search, g_strdup_printf("more than %d files could be %s", MAX_CANDIDATE_COUNT,
                                             manifest->file));
        return true;
    }
    Candidate *candidate = g_new0(Candidate, 1);
    g_ptr_array_add(search->candidates, candidate);
    candidate->display_path = g_strconcat(prefix, path, NULL);
    candidate->location = program_locate(manifest, prefix, path);
    candidate->is_renamed = !path_is_copy_of(path, manifest->file);
    candidate->submission = program_gather(tree, candidate->location.root, path, manifest, error);
    g_autofree char *text = tree_read_text(tree, path, MAX_PROGRAM_BYTES, NULL);
    if (text) {
        const double own = text_measure_resemblance(text, manifest->skeleton);
        const double rival = program_measure_rival_resemblance(manifest, path, text);
        candidate->resembles_skeleton = own >= EDITED_COPY_RESEMBLANCE && own > rival;
        candidate->is_contested = !candidate->location.is_named && !(own > rival) && !(own < rival);
        candidate->location.is_foreign |= !candidate->location.is_named && own < rival;
    }
    return candidate->submission != NULL;
}

// Of "main.c" and "main (1).c" in one directory, the first is the candidate and reports the second.
static bool has_exact_sibling(Tree *tree, const char *path, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    const char *slash = strrchr(path, '/');
    g_autofree char *sibling =
        g_strdup_printf("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
    g_autoptr(GBytes) contents = NULL;
    return !g_str_equal(sibling, path) &&
           tree->read(tree, sibling, 0, &contents, NULL) != TREE_ABSENT;
}

// Returns the path that the assignment knows the file at `path` by, or NULL. Borrowed.
static const char *find_known_path(const Manifest *manifest, const char *path)
{
    g_autoptr(GPtrArray) known_paths = program_list_known_paths(manifest->program);
    for (guint i = 0; i < known_paths->len; i++) {
        if (path_is_copy_of(path, known_paths->pdata[i]))
            return known_paths->pdata[i];
    }
    return NULL;
}

static bool may_be_renamed_main(const Manifest *manifest, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return paths_have_same_suffix(path, manifest->file) && !find_known_path(manifest, path) &&
           !g_hash_table_contains(manifest->program->staff_sources, name);
}

static bool has_graded_candidate(const Search *search)
{
    for (guint i = 0; i < search->candidates->len; i++) {
        const Candidate *candidate = search->candidates->pdata[i];
        if (submission_has_work(candidate->submission) && !candidate->location.is_foreign &&
            !candidate->is_renamed && candidate->location.rank > 0)
            return true;
    }
    return false;
}

// A library's source file has the main file's suffix too, but is not an edited copy of it.
static bool add_renamed_candidate(Search *search, Tree *tree, const char *prefix, const char *path,
                                  GError **error)
{
    const char *skeleton = search->manifest->skeleton;
    if (search->inspected_bytes > MAX_INSPECTED_BYTES) {
        set_obstacle(search,
                     g_strdup_printf("%s%s is past the size limit of the search", prefix, path));
        return true;
    }
    g_autofree char *text = tree_read_text(tree, path, MAX_PROGRAM_BYTES, NULL);
    search->inspected_bytes += text ? strlen(text) : MAX_PROGRAM_BYTES;
    const bool is_library =
        text && (!skeleton || text_defines_main(skeleton)) && !text_defines_main(text);
    return is_library || add_candidate(search, tree, prefix, path, error);
}

static void find_unread_entries(Search *search, const Tree *tree, const char *prefix)
{
    if (tree->is_truncated)
        set_obstacle(search, g_strdup_printf("the search stopped at the limit of %d files",
                                             TREE_MAX_ENTRIES));
    g_autoptr(GPtrArray) skipped = tree_get_skipped(tree);
    for (guint i = 0; i < skipped->len; i++) {
        const SkippedEntry *entry = skipped->pdata[i];
        const SkippedEntry *blocker;
        g_autofree char *target = tree_resolve_path(tree, entry->path, &blocker);
        g_autofree char *description = target ? NULL : skipped_entry_describe(blocker);
        if (description && entry->kind != SKIPPED_HIDDEN)
            set_obstacle(search, g_strconcat(prefix, description, NULL));
    }
    g_autofree char *name = g_path_get_basename(search->manifest->file);
    g_autofree char *stem = g_regex_escape_string(name, (int)strcspn(name, "."));
    g_autofree char *pattern = g_strdup_printf(
        "(^|/)%s\\b[^/]*\\.(pdf|docx?|odt|rtf|pages|ipynb)\\z|\\.ipynb\\z|\\.rar\\z", stem);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    for (guint i = 0; i < tree->paths->len; i++) {
        if (g_regex_match(regex, tree->paths->pdata[i], 0, NULL))
            set_obstacle(search, g_strdup_printf("%s%s is in a format that is not read", prefix,
                                                 (char *)tree->paths->pdata[i]));
    }
}

static bool inspect_tree(Search *search, Tree *tree, const char *prefix, unsigned depth,
                         GError **error);

static bool inspect_archive(Search *search, Tree *outer, const char *prefix, const char *path,
                            unsigned depth, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    Tree *tree = archive_set_open(&search->archives, outer, path, depth, &local_error);
    g_autofree char *inner_prefix = g_strconcat(prefix, path, "/", NULL);
    if (tree)
        return inspect_tree(search, tree, inner_prefix, depth + 1, error);
    if (!error_has_code(local_error, ERROR_UNREADABLE)) {
        g_propagate_error(error, g_steal_pointer(&local_error));
        return false;
    }
    set_obstacle(search, g_strconcat(prefix, local_error->message, NULL));
    return true;
}

static int compare_depths(const void *left, const void *right)
{
    int difference = 0;
    for (const char *cursor = *(char *const *)left; *cursor; cursor++)
        difference += *cursor == '/';
    for (const char *cursor = *(char *const *)right; *cursor; cursor++)
        difference -= *cursor == '/';
    return difference;
}

static bool inspect_tree(Search *search, Tree *tree, const char *prefix, unsigned depth,
                         GError **error)
{
    const Manifest *manifest = search->manifest;
    g_autoptr(GPtrArray) entries = tree_list_entries(tree, error);
    if (!entries)
        return false;
    g_ptr_array_sort(entries, compare_depths); // so that deep copies cannot use up the limit
    for (guint i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (path_is_copy_of(path, manifest->file) &&
            !has_exact_sibling(tree, path, manifest->file) &&
            !add_candidate(search, tree, prefix, path, error))
            return false;
    }
    if (has_graded_candidate(search))
        return true;
    find_unread_entries(search, tree, prefix);
    for (guint i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (archive_is_named(path, NULL)
                ? !inspect_archive(search, tree, prefix, path, depth, error)
                : may_be_renamed_main(manifest, path) &&
                      !add_renamed_candidate(search, tree, prefix, path, error))
            return false;
    }
    return true;
}

// Returns a positive number if `left` is the better one to grade.
static int compare_candidates(const Candidate *left, const Candidate *right)
{
    const Candidate *pair[] = {left, right};
    int keys[2][7];
    for (size_t i = 0; i < 2; i++) {
        const Candidate *candidate = pair[i];
        const ProgramLocation *location = &candidate->location;
        const int key[] = {
            !candidate->is_renamed,
            !candidate->is_renamed || candidate->resembles_skeleton,
            // The skeleton in the assignment's own directory shows that there is no work.
            !is_skeleton(candidate) || location->is_named,
            (int)location->rank,
            !is_skeleton(candidate),
            candidate->submission->sources != NULL,
            g_str_has_prefix(pair[1 - i]->location.root, location->root),
        };
        memcpy(keys[i], key, sizeof key);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys[0]); i++) {
        if (keys[0][i] != keys[1][i])
            return keys[0][i] - keys[1][i];
    }
    return 0;
}

static bool have_same_sources(const Candidate *left, const Candidate *right)
{
    g_autofree char *left_digest = sources_compute_digest(left->submission->sources);
    g_autofree char *right_digest = sources_compute_digest(right->submission->sources);
    return g_str_equal(left_digest, right_digest);
}

static Candidate *choose_candidate(const Search *search)
{
    Candidate *best = NULL;
    for (guint i = 0; i < search->candidates->len; i++) {
        Candidate *candidate = search->candidates->pdata[i];
        if (!candidate->location.is_foreign && (!best || compare_candidates(candidate, best) > 0))
            best = candidate;
    }
    return best;
}

// Returns why `chosen` cannot be graded without asking the student, or NULL.
static char *describe_ambiguity(const Search *search, const Candidate *chosen)
{
    if (chosen->is_contested && !is_skeleton(chosen))
        return g_strdup_printf("%s could be the program of this part or of another",
                               chosen->display_path);
    for (guint i = 0; !is_skeleton(chosen) && i < search->candidates->len; i++) {
        const Candidate *other = search->candidates->pdata[i];
        if (!other->location.is_foreign && compare_candidates(other, chosen) == 0 &&
            !have_same_sources(other, chosen))
            return g_strdup_printf("both %s and %s could be the program", chosen->display_path,
                                   other->display_path);
    }
    return NULL;
}

// `chosen` has no work, and may be NULL.
static void find_possible_work(Search *search, const Candidate *chosen)
{
    for (guint i = 0; i < search->candidates->len; i++) {
        const Candidate *other = search->candidates->pdata[i];
        if (other != chosen && other->resembles_skeleton && submission_has_work(other->submission))
            set_obstacle(search, g_strdup_printf("%s could be the program of this assignment",
                                                 other->display_path));
    }
}

static Submission *make_submission(Search *search, const Tree *tree, ReadMode mode)
{
    const Manifest *manifest = search->manifest;
    Candidate *chosen = choose_candidate(search);
    g_autofree char *ambiguity = chosen ? describe_ambiguity(search, chosen) : NULL;
    Submission *submission =
        chosen && !ambiguity ? g_steal_pointer(&chosen->submission) : submission_new();
    const bool is_homework = manifest->other_part_files && manifest->other_part_files[0];
    g_autofree char *expected_path = g_build_filename(
        is_homework ? manifest->name : "", manifest->program->directory, manifest->file, NULL);
    g_autofree char *hint = g_strdup_printf("put the one to grade at %s", expected_path);
    const bool is_empty = tree->paths && tree->paths->len == 0;
    const char *cause = tree->empty_reason ? tree->empty_reason : "the submission is empty";
    if (ambiguity)
        report_unreadable(submission->findings, ambiguity, hint);
    else if (!chosen)
        findings_add(submission->findings, FINDING_MISSING, "there is no %s%s%s", manifest->file,
                     is_empty ? ": " : "", is_empty ? cause : "");
    if (submission_has_work(submission) || submission_get_unreadable(submission))
        return submission;
    find_possible_work(search, chosen);
    // A student who checks the skeleton sees its results, whatever else is in the directory.
    if (search->obstacle && (mode == READ_COMMIT || !chosen))
        submission_report_unread(submission, search->obstacle, hint);
    return submission;
}

Submission *program_search_tree(Tree *tree, const Manifest *manifest, ReadMode mode, GError **error)
{
    g_auto(Search) search = search_make(manifest);
    return inspect_tree(&search, tree, "", 0, error) ? make_submission(&search, tree, mode) : NULL;
}

Submission *program_read_file(const char *path, const Manifest *manifest, ReadMode mode,
                              GError **error)
{
    const char *known_path = find_known_path(manifest, path);
    g_autofree char *root = g_path_get_dirname(path);
    if (mode == READ_WORKING_FILES && known_path && path_ends_with(path, known_path)) {
        g_free(root);
        root = g_strndup(path, MAX(strlen(path) - strlen(known_path) - 1, 1));
    }
    g_autoptr(Tree) tree = directory_tree_open(root, error);
    if (!tree)
        return NULL;
    tree->is_shared = mode == READ_COMMIT;
    const bool is_main = paths_have_same_suffix(path, manifest->file) &&
                         (!known_path || g_str_equal(known_path, manifest->file));
    if (!is_main && !tree->is_shared)
        return program_search_tree(tree, manifest, mode, error);
    g_auto(Search) search = search_make(manifest);
    const char *name = path + strlen(root) + !g_str_equal(root, "/");
    if ((is_main || path_is_copy_of(path, manifest->file)) &&
        !add_candidate(&search, tree, "", name, error))
        return NULL;
    return make_submission(&search, tree, mode);
}
