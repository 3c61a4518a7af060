// Finds the kernel in a tree and its archives, or reports why there is none to grade.
#include "submission/search.h"
#include "frontend/frontend.h"
#include "frontend/interface.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/sources.h"
#include "submission/archive.h"
#include "submission/archive_set.h"
#include "submission/identify.h"
#include "submission/language_choice.h"
#include "submission/load.h"
#include "submission/program_search.h"
#include "submission/read_result.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#define MAX_CANDIDATE_COUNT 32
#define MAX_INSPECTED_BYTES (64 * MIB)

// Extensions under which a kernel is still plain text, or none.
#define TEXT_FILE_PATTERN "(\\.(txt|c)|(^|/)[^./]+)\\z"
#define DOCUMENT_PATTERN "\\.(pdf|docx?|odt|rtf|pages|ipynb)\\z"

typedef struct {
    Tree *tree;
    char *path; // in `tree`, without links
    char *display_path;
    Match match;
    bool is_skeleton;
} Candidate;

typedef struct {
    const Manifest *manifest;
    Identifier *identifier;
    GPtrArray *candidates;
    ArchiveSet archives;        // the trees that candidates point into
    GHashTable *included_names; // files of these names are helpers, not candidates
    // Each obstacle is the first reason why the search may have missed the file in its comment.
    char *exact_obstacle; // a file with the expected name
    char *obstacle;       // any kernel
    char *weak_obstacle;  // the work, if the search found none
    size_t inspected_bytes;
    Language language; // of the manifest's file
} Search;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->path);
    g_free(candidate->display_path);
    g_free(candidate);
}

static void search_clear(Search *search)
{
    identifier_free(search->identifier);
    g_ptr_array_unref(search->candidates);
    archive_set_clear(&search->archives);
    g_hash_table_unref(search->included_names);
    g_free(search->exact_obstacle);
    g_free(search->obstacle);
    g_free(search->weak_obstacle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static bool path_matches(const char *path, const char *pattern)
{
    return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// Whether the file can contain the work but is not read: "scan.cl.docx", or a misnamed archive.
static bool has_unread_format(const char *path, Language language)
{
    g_autofree char *suffix = g_regex_escape_string(frontend_get(language)->suffix, -1);
    g_autofree char *pattern =
        g_strdup_printf("(%s|\\.(zip|tar|tgz|rar|7z))[^a-z/][^/]*\\z", suffix);
    return path_matches(path, pattern);
}

// Keeps the first description. `prefix` is "" or an archive's path and a slash.
static void set_obstacle(char **obstacle, const char *prefix, const char *description)
{
    if (!*obstacle && prefix[0])
        *obstacle = g_strdup_printf("in %.*s, %s", (int)strlen(prefix) - 1, prefix, description);
    else if (!*obstacle)
        *obstacle = g_strdup(description);
}

static void set_path_obstacle(char **obstacle, const char *prefix, const char *path,
                              const char *predicate)
{
    g_autofree char *description = g_strdup_printf("%s %s", path, predicate);
    set_obstacle(obstacle, prefix, description);
}

// Sets `*text`, or leaves it NULL and records an obstacle.
static bool read_text(Search *search, Tree *tree, const char *prefix, const char *path,
                      char **obstacle, char **text, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GError) local_error = NULL;
    const size_t limit = MIN(MIB, MAX_INSPECTED_BYTES - search->inspected_bytes);
    const TreeOutcome outcome = tree->read(tree, path, limit, &bytes, &local_error);
    if (local_error && !error_has_code(local_error, ERROR_UNREADABLE)) {
        g_propagate_error(error, g_steal_pointer(&local_error));
        return false;
    }
    if (local_error)
        set_obstacle(obstacle, prefix, local_error->message);
    else if (outcome != TREE_FOUND)
        set_path_obstacle(obstacle, prefix, path,
                          outcome == TREE_ABSENT ? "is the target of a link, but is not a file"
                                                 : "is past the size limit of the search");
    if (bytes) {
        search->inspected_bytes += g_bytes_get_size(bytes);
        *text = string_normalize(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
    return true;
}

// `name` is `path` itself, or a link to it.
static bool inspect_file(Search *search, Tree *tree, const char *prefix, const char *name,
                         const char *path, GError **error)
{
    const bool is_exact = identifier_is_exact(search->identifier, name);
    if (!is_exact && !search->manifest->name)
        return true;
    const bool is_source = is_exact || path_resembles_kernel_source(name, search->language);
    if (!is_source && !path_matches(name, TEXT_FILE_PATTERN)) {
        if (has_unread_format(name, search->language) ||
            (path_matches(name, DOCUMENT_PATTERN) &&
             identifier_is_own_name(search->identifier, name)))
            set_path_obstacle(&search->weak_obstacle, prefix, name,
                              "is in a format that is not read");
        return true;
    }
    char **obstacle = is_exact    ? &search->exact_obstacle
                      : is_source ? &search->obstacle
                                  : &search->weak_obstacle;
    g_autofree char *text = NULL;
    if (!read_text(search, tree, prefix, path, obstacle, &text, error))
        return false;
    if (!text)
        return true;
    if (!is_source && text_get_binary_format(text))
        set_path_obstacle(obstacle, prefix, name, text_get_binary_format(text));
    else if (path_ends_with(name, "HEAD") && g_str_has_prefix(text, "ref: "))
        set_path_obstacle(obstacle, prefix, name,
                          "is in a nested repository, whose commits are not read");
    g_autofree char *display_path = g_strconcat(prefix, name, NULL);
    const Match match =
        identifier_match(search->identifier, display_path, text, search->included_names);
    const Candidate candidate = {tree, g_strdup(path), g_steal_pointer(&display_path),
                                 is_exact ? MATCH_EXACT : match,
                                 text_is_skeleton(text, search->manifest)};
    g_ptr_array_add(search->candidates, g_memdup2(&candidate, sizeof candidate));
    return true;
}

static bool inspect_skipped_entry(Search *search, Tree *tree, const char *prefix,
                                  const SkippedEntry *entry, GError **error)
{
    const bool is_exact = identifier_is_exact(search->identifier, entry->path);
    const bool is_source = is_exact || path_resembles_kernel_source(entry->path, search->language);
    const SkippedEntry *blocker;
    g_autofree char *target = tree_resolve_path(tree, entry->path, &blocker);
    if (target) // the listing has whatever else a link inside the tree leads to
        return !is_source || inspect_file(search, tree, prefix, entry->path, target, error);
    if (entry->kind == SKIPPED_HIDDEN)
        return true;
    g_autofree char *description = skipped_entry_describe(blocker);
    const bool is_weak = !is_source && entry->kind != SKIPPED_UNREADABLE;
    set_obstacle(is_exact  ? &search->exact_obstacle
                 : is_weak ? &search->weak_obstacle
                           : &search->obstacle,
                 prefix, description);
    return true;
}

// Whether a candidate from `first_index` on has the expected name and is not the skeleton.
static bool has_exact_work(const Search *search, guint first_index)
{
    for (guint i = first_index; i < search->candidates->len; i++) {
        const Candidate *candidate = search->candidates->pdata[i];
        if (candidate->match == MATCH_EXACT && !candidate->is_skeleton)
            return true;
    }
    return false;
}

static bool inspect_tree(Search *search, Tree *tree, const char *prefix, unsigned depth,
                         GError **error);

static bool inspect_archive(Search *search, Tree *outer, const char *prefix, const char *path,
                            unsigned depth, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    Tree *tree = archive_set_open(&search->archives, outer, path, depth, &local_error);
    if (error_has_code(local_error, ERROR_UNREADABLE)) {
        set_obstacle(&search->obstacle, prefix, local_error->message);
        return true;
    }
    if (!tree) {
        g_propagate_error(error, g_steal_pointer(&local_error));
        return false;
    }
    g_autofree char *inner_prefix = g_strconcat(prefix, path, "/", NULL);
    return inspect_tree(search, tree, inner_prefix, depth + 1, error);
}

static bool inspect_tree(Search *search, Tree *tree, const char *prefix, unsigned depth,
                         GError **error)
{
    const GPtrArray *paths = tree_get_paths(tree, error);
    if (!paths)
        return false;
    if (tree->is_truncated)
        set_obstacle(&search->exact_obstacle, prefix,
                     "the search stopped at the limit of " G_STRINGIFY(TREE_MAX_ENTRIES) " files");
    const guint first_index = search->candidates->len;
    // Exact names go first, so that other files cannot use up MAX_INSPECTED_BYTES before them.
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (identifier_is_exact(search->identifier, path) &&
            !inspect_file(search, tree, prefix, path, path, error))
            return false;
    }
    g_autoptr(GPtrArray) skipped = tree_get_skipped(tree);
    for (guint i = 0; i < skipped->len; i++) {
        if (!inspect_skipped_entry(search, tree, prefix, skipped->pdata[i], error))
            return false;
    }
    if (has_exact_work(search, first_index))
        return true;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (identifier_is_exact(search->identifier, path))
            continue;
        if (!(archive_is_named(path, NULL)
                  ? inspect_archive(search, tree, prefix, path, depth, error)
                  : inspect_file(search, tree, prefix, path, path, error)))
            return false;
    }
    return true;
}

// An unedited skeleton loses to any file that is tied to the assignment, and a helper to every
// file.
static unsigned get_rank(const Search *search, const Candidate *candidate)
{
    g_autofree char *name = g_path_get_basename(candidate->path);
    if (candidate->match != MATCH_EXACT && g_hash_table_contains(search->included_names, name))
        return 0;
    return candidate->is_skeleton && candidate->match > MATCH_UNKNOWN ? 2 * MATCH_POSSIBLE + 1
                                                                      : 2 * candidate->match;
}

static GPtrArray *get_best_candidates(const Search *search)
{
    GPtrArray *best = g_ptr_array_new();
    unsigned best_rank = 2 * MATCH_UNKNOWN;
    for (guint i = 0; i < search->candidates->len; i++) {
        const unsigned rank = get_rank(search, search->candidates->pdata[i]);
        if (rank > best_rank)
            g_ptr_array_set_size(best, 0);
        best_rank = MAX(best_rank, rank);
        if (rank == best_rank)
            g_ptr_array_add(best, search->candidates->pdata[i]);
    }
    return best;
}

bool sources_contain(const Sources *superset, const Sources *subset)
{
    g_autoptr(GList) superset_texts = g_hash_table_get_values(superset->files);
    g_autoptr(GList) subset_texts = g_hash_table_get_values(subset->files);
    for (const GList *text = subset_texts; text; text = text->next) {
        if (!g_list_find_custom(superset_texts, text->data, (GCompareFunc)g_strcmp0))
            return false;
    }
    return g_str_equal(g_hash_table_lookup(superset->files, superset->main),
                       g_hash_table_lookup(subset->files, subset->main));
}

static Submission *report_ambiguity(const Search *search, const Candidate *first,
                                    const Candidate *second)
{
    Submission *submission = submission_new();
    findings_add(submission->findings, FINDING_UNREADABLE, "both %s and %s could be the kernel",
                 first->display_path, second->display_path)
        ->hint = g_strdup_printf("put the one to grade at the top, as %s", search->manifest->file);
    return submission;
}

// Loads the most complete of `best` and sets `*chosen`, if they are copies of one kernel. A build
// directory's copy can omit headers.
static Submission *load_candidates(const Search *search, const GPtrArray *best,
                                   const Candidate **chosen, GError **error)
{
    g_autoptr(Submission) result = NULL;
    for (guint i = 0; i < best->len; i++) {
        const Candidate *candidate = best->pdata[i];
        g_autoptr(Submission) copy = submission_new();
        if (load_kernel(candidate->tree, candidate->path, search->manifest, copy, error) ==
            TREE_ERROR)
            return NULL;
        if (!copy->sources)
            return g_steal_pointer(&copy);
        if (i < MAX_CANDIDATE_COUNT && result && sources_contain(result->sources, copy->sources))
            continue;
        if (result &&
            (i >= MAX_CANDIDATE_COUNT || !sources_contain(copy->sources, result->sources)))
            return report_ambiguity(search, *chosen, candidate);
        g_clear_pointer(&result, submission_free);
        result = g_steal_pointer(&copy);
        *chosen = candidate;
    }
    return result ? g_steal_pointer(&result) : submission_new();
}

static void report_file_name(const Candidate *chosen, const char *file, Submission *submission)
{
    Finding *note =
        findings_add(submission->findings, FINDING_FILE_NAME,
                     "%s is taken as the kernel, in place of %s", chosen->display_path, file);
    note->is_note = true;
    note->hint = g_strdup_printf("rename it to %s", file);
}

static void report_missing(const Search *search, const Tree *tree, Submission *submission)
{
    const char *file = search->manifest->file;
    const char *cause = tree->empty_reason ? tree->empty_reason : "the submission is empty";
    const bool is_empty = tree->paths->len == 0;
    const Manifest *alternative = search->manifest->alternative;
    Finding *finding =
        findings_add(submission->findings, FINDING_MISSING, "there is no %s%s%s%s%s", file,
                     alternative ? " or " : "", alternative ? alternative->file : "",
                     is_empty ? ": " : "", is_empty ? cause : "");
    for (guint i = 0; i < search->candidates->len && !finding->hint; i++) {
        const Candidate *candidate = search->candidates->pdata[i];
        if (path_resembles_kernel_source(candidate->path, search->language))
            finding->hint = g_strdup_printf("if %s is the kernel, rename it to %s",
                                            candidate->display_path, file);
    }
}

// Whether a candidate that was not chosen could be the work for this assignment.
static bool may_be_work(const Search *search, const Candidate *candidate, bool has_work)
{
    if (get_rank(search, candidate) == 0) // another assignment's file can include this one's
        return !has_work && candidate->match == MATCH_LIKELY;
    // With a launch file, a kernel of any name can be the work.
    return candidate->match == MATCH_CONFLICT ||
           (!has_work && search->manifest->own_launch && candidate->match > MATCH_CONFLICT &&
            candidate->match < MATCH_LIKELY && !candidate->is_skeleton);
}

// Returns why the search may have missed a better file than `chosen`, which can be NULL.
static const char *get_obstacle(Search *search, const Candidate *chosen, bool has_work)
{
    if (search->exact_obstacle || (has_work && chosen->match == MATCH_EXACT))
        return search->exact_obstacle;
    const bool is_uncertain = !has_work || chosen->match < MATCH_LIKELY;
    for (guint i = 0; is_uncertain && i < search->candidates->len; i++) {
        const Candidate *candidate = search->candidates->pdata[i];
        if (may_be_work(search, candidate, has_work))
            set_path_obstacle(&search->obstacle, "", candidate->display_path,
                              "could be the kernel of this assignment or of another");
    }
    return search->obstacle || !is_uncertain ? search->obstacle : search->weak_obstacle;
}

// The result has no submission if `error` is set.
static LanguageReading search_all_files(Tree *tree, const Manifest *manifest, ReadMode mode,
                                        GError **error)
{
    g_auto(Search) search = {manifest,
                             identifier_new(manifest),
                             g_ptr_array_new_with_free_func(candidate_free),
                             archive_set_make(),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .language = path_get_language(manifest->file)};
    const bool may_unpack = manifest->name || mode == READ_COMMIT;
    if (!inspect_tree(&search, tree, "", may_unpack ? 0 : MAX_ARCHIVE_DEPTH, error))
        return (LanguageReading){};
    g_autoptr(GPtrArray) best = get_best_candidates(&search);
    const Candidate *chosen = NULL;
    Submission *submission = load_candidates(&search, best, &chosen, error);
    const Candidate *found = chosen || best->len == 0 ? chosen : best->pdata[0];
    const LanguageReading reading = {submission,
                                     found && !found->is_skeleton ? found->match : MATCH_NONE,
                                     found ? g_intern_string(found->display_path) : NULL};
    if (!submission || submission_get_unreadable(submission))
        return reading;
    if (!chosen)
        report_missing(&search, tree, submission);
    else if (chosen->match != MATCH_EXACT)
        report_file_name(chosen, manifest->file, submission);
    const bool has_work = chosen && submission_has_work(submission);
    const char *obstacle = get_obstacle(&search, chosen, has_work);
    g_autofree char *hint =
        g_strdup_printf("submit the kernel as the plain file %s", manifest->file);
    // A student who checks the skeleton sees its results, whatever else is in the directory.
    if (obstacle && (mode == READ_COMMIT || !chosen))
        submission_report_unread(submission, obstacle, hint);
    report_other_language(tree->paths, manifest, submission);
    return reading;
}

// A browser or an LMS stores a second copy of "scan.cl" as "scan (1).cl" or "scan-1.cl".
static bool report_numbered_copy(Tree *tree, Submission *submission, GError **error)
{
    const Sources *sources = submission->sources;
    const GPtrArray *paths = tree_get_paths(tree, error);
    g_autofree char *stem = string_replace_matches(sources->main, "\\.[^./]*\\z", "");
    g_autofree char *suffix =
        g_regex_escape_string(frontend_get(path_get_language(sources->main))->suffix, -1);
    g_autofree char *copy_pattern =
        g_strdup_printf("^(( ?\\(\\d+\\)|-\\d+)%s|%s\\.txt)\\z", suffix, suffix);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GBytes) bytes = NULL;
        if (!g_str_has_prefix(path, stem) || !path_matches(path + strlen(stem), copy_pattern) ||
            g_hash_table_contains(sources->files, path) ||
            tree->read(tree, path, MIB, &bytes, NULL) != TREE_FOUND)
            continue;
        g_autofree char *text =
            string_normalize(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        if (g_str_equal(text, g_hash_table_lookup(sources->files, sources->main)))
            continue;
        g_autofree char *message =
            g_strdup_printf("%s is graded, and %s differs from it", sources->main, path);
        submission_report_unread(submission, message, NULL);
        break;
    }
    return paths != NULL;
}

// The result has no submission if `error` is set.
static LanguageReading read_expected_path(Tree *tree, const Manifest *manifest, ReadMode mode,
                                          GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(Submission) submission = submission_new();
    // A link at the expected path is left to the search, which loads the kernel at its target.
    if ((tree->read(tree, manifest->file, 0, &bytes, NULL) != TREE_ABSENT &&
         load_kernel(tree, manifest->file, manifest, submission, error) == TREE_ERROR) ||
        (submission_has_work(submission) && mode == READ_COMMIT &&
         !report_numbered_copy(tree, submission, error)))
        return (LanguageReading){};
    const bool is_found = submission_has_work(submission) || submission_get_unreadable(submission);
    return (LanguageReading){g_steal_pointer(&submission), MATCH_EXACT, manifest->file, is_found};
}

typedef LanguageReading (*ReadFunction)(Tree *tree, const Manifest *manifest, ReadMode mode,
                                        GError **error);

// Each language is searched on its own, so that files of one cannot affect the other's result.
static Submission *read_each_language(ReadFunction read, Tree *tree, const Manifest *manifest,
                                      ReadMode mode, GError **error)
{
    const LanguageReading first = read(tree, manifest, mode, error);
    if (!first.submission || !manifest->alternative)
        return first.submission;
    const LanguageReading second = read(tree, manifest->alternative, mode, error);
    if (second.submission)
        return choose_language(first, second, manifest, mode);
    submission_free(first.submission);
    return NULL;
}

static Submission *search_for_kernel(Tree *tree, const Manifest *manifest, ReadMode mode,
                                     GError **error)
{
    Submission *submission = read_each_language(read_expected_path, tree, manifest, mode, error);
    if (submission && !submission_has_work(submission) && !submission_get_unreadable(submission)) {
        submission_free(submission);
        submission = read_each_language(search_all_files, tree, manifest, mode, error);
    }
    return submission;
}

Submission *search_tree(Tree *tree, const Manifest *manifest, ReadMode mode, GError **error)
{
    Submission *submission =
        (manifest->program ? program_search_tree : search_for_kernel)(tree, manifest, mode, error);
    if (submission)
        submission->commit = g_strdup(tree->commit);
    return submission;
}
