#include "submission/program_gather.h"
#include "model/finding.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "submission/load.h"
#include "submission/program_names.h"
#include "submission/read_result.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#define MAX_NOTE_COUNT 8
#define MAX_COMPARED_COPY_COUNT 16
#define CODE_PATTERN                                                                               \
    "(\\.(c|cc|cpp|cxx|cu|cuh|cl|h|hpp|mk|cmake)|(^|/)(Makefile|CMakeLists\\.txt))\\z"

typedef struct {
    Tree *tree;
    const char *root;
    const ProgramManifest *manifest;
    GPtrArray *known_paths;
    GPtrArray *unused_paths; // the entries under `root` that are not read yet, relative to it
    Sources *sources;
    GHashTable *mentioned_names; // the file names in `sources`
    Submission *submission;
    size_t remaining_bytes;
    unsigned copy_count; // of the unused copies that were compared with their originals
} Gatherer;

static void gatherer_clear(Gatherer *gatherer)
{
    g_ptr_array_unref(gatherer->known_paths);
    g_ptr_array_unref(gatherer->unused_paths);
    g_hash_table_unref(gatherer->mentioned_names);
    g_clear_pointer(&gatherer->sources, sources_free);
    g_clear_pointer(&gatherer->submission, submission_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gatherer, gatherer_clear)

GPtrArray *tree_list_entries(Tree *tree, GError **error)
{
    const GPtrArray *paths = tree_get_paths(tree, error);
    if (!paths)
        return NULL;
    GPtrArray *entries = g_ptr_array_new();
    g_ptr_array_extend(entries, (GPtrArray *)paths, NULL, NULL);
    g_autoptr(GPtrArray) skipped = tree_get_skipped(tree);
    for (guint i = 0; i < skipped->len; i++) {
        const SkippedEntry *entry = skipped->pdata[i];
        if (entry->kind != SKIPPED_HIDDEN && entry->kind != SKIPPED_REPOSITORY)
            g_ptr_array_add(entries, entry->path);
    }
    return entries;
}

char *tree_read_text(Tree *tree, const char *path, size_t limit, GError **error)
{
    const SkippedEntry *blocker;
    g_autofree char *target = tree_resolve_path(tree, path, &blocker);
    if (!target) {
        g_autofree char *description = skipped_entry_describe(blocker);
        error_set(error, ERROR_UNREADABLE, "%s", description);
        return NULL;
    }
    g_autoptr(GBytes) contents = NULL;
    const TreeOutcome outcome = tree->read(tree, target, limit, &contents, error);
    if (outcome == TREE_ABSENT)
        error_set(error, ERROR_UNREADABLE, "%s is not a file", path);
    if (outcome == TREE_TOO_LARGE)
        error_set(error, ERROR_UNREADABLE, "%s takes the submission past its limit of %zu MiB",
                  path, MAX_PROGRAM_BYTES / MIB);
    if (outcome != TREE_FOUND)
        return NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    g_autofree char *text = string_normalize_spaces(string_normalize(bytes, size));
    const char *problem = string_is_damaged_utf16(bytes, size)
                              ? "has a UTF-16 byte-order mark but is not valid UTF-16"
                              : text_get_binary_format(text);
    if (problem)
        error_set(error, ERROR_UNREADABLE, "%s %s", path, problem);
    return problem ? NULL : g_steal_pointer(&text);
}

static char *read_text(const Gatherer *gatherer, const char *relative_path, size_t limit,
                       GError **error)
{
    g_autofree char *path = g_strconcat(gatherer->root, relative_path, NULL);
    return tree_read_text(gatherer->tree, path, limit, error);
}

static bool has_file(const Gatherer *gatherer, const char *path)
{
    return g_hash_table_contains(gatherer->sources->files, path);
}

static bool is_mentioned(const Gatherer *gatherer, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_hash_table_contains(gatherer->mentioned_names, name);
}

// Reads the entry `actual_path` as the program's file `path`.
static bool add_file(Gatherer *gatherer, const char *actual_path, const char *path, GError **error)
{
    if (g_hash_table_size(gatherer->sources->files) == MAX_PROGRAM_FILES)
        return error_set(error, ERROR_UNREADABLE,
                         "%s takes the submission past its limit of %d files", actual_path,
                         MAX_PROGRAM_FILES);
    g_autofree char *text = read_text(gatherer, actual_path, gatherer->remaining_bytes, error);
    if (!text)
        return false;
    gatherer->remaining_bytes -= MIN(strlen(text), gatherer->remaining_bytes);
    sources_add(gatherer->sources, path, text, strlen(text));
    text_collect_file_names(text, gatherer->mentioned_names);
    // An LMS keeps no directories, so a file that is only out of place needs no note.
    if (!path_ends_with(path, actual_path)) {
        Finding *note = findings_add(gatherer->submission->findings, FINDING_FILE_NAME,
                                     "%s is taken as %s", actual_path, path);
        note->is_note = true;
        note->hint = g_strdup_printf("rename it to %s", path);
    }
    guint index;
    if (g_ptr_array_find_with_equal_func(gatherer->unused_paths, actual_path, g_str_equal, &index))
        g_ptr_array_remove_index(gatherer->unused_paths, index);
    return true;
}

static bool is_known(const Gatherer *gatherer, const char *path)
{
    return g_ptr_array_find_with_equal_func(gatherer->known_paths, path, g_str_equal, NULL);
}

static bool is_staff_file(const Gatherer *gatherer, const char *path)
{
    return g_hash_table_contains(gatherer->manifest->staff_sources, path);
}

// Whether `path` is in the root or beside `known_path`.
static bool is_near(const char *path, const char *known_path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *known_directory = g_path_get_dirname(known_path);
    return g_str_equal(directory, ".") || g_ascii_strcasecmp(directory, known_directory) == 0;
}

// Returns the known path that `path` is a renamed or moved copy of, or NULL. "tile-16.h" is not a
// copy of "tile.h" if a source includes it.
static const char *find_original(const Gatherer *gatherer, const char *path)
{
    for (guint i = 0; !is_staff_file(gatherer, path) && i < gatherer->known_paths->len; i++) {
        const char *known_path = gatherer->known_paths->pdata[i];
        if (path_is_copy_of(path, known_path) && is_near(path, known_path) &&
            (path_ends_with(known_path, path) || !is_mentioned(gatherer, path)))
            return known_path;
    }
    return NULL;
}

// Returns the path under which a pattern accepts `path`, or NULL. An upload of "a.cl" is accepted
// by "kernels/*.cl" if the sources refer to it.
static char *match_patterns(const Gatherer *gatherer, const char *path)
{
    const ProgramManifest *manifest = gatherer->manifest;
    if (program_manifest_accepts(manifest, path))
        return g_strdup(path);
    if (strchr(path, '/') || is_staff_file(gatherer, path))
        return NULL;
    const GStrv lists[] = {manifest->required, manifest->optional};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (GStrv pattern = lists[i]; *pattern; pattern++) {
            g_autofree char *directory = g_path_get_dirname(*pattern);
            g_autofree char *moved = g_build_filename(directory, path, NULL);
            if (!path_is_pattern(directory) && path_matches_pattern(moved, *pattern) &&
                program_manifest_accepts(manifest, moved) && !has_file(gatherer, moved) &&
                is_mentioned(gatherer, path))
                return g_steal_pointer(&moved);
        }
    }
    return NULL;
}

typedef enum { PASS_EXACT, PASS_COPIES, PASS_PATTERNS, PASS_COUNT } Pass;

static char *choose_path(const Gatherer *gatherer, const char *path, Pass pass)
{
    if (pass == PASS_EXACT)
        return is_known(gatherer, path) ? g_strdup(path) : NULL;
    const char *original = find_original(gatherer, path);
    if (pass == PASS_COPIES)
        return g_strdup(original);
    return original ? NULL : match_patterns(gatherer, path);
}

static bool add_listed_files(Gatherer *gatherer, GError **error)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        for (guint i = 0; i < gatherer->unused_paths->len;) {
            const char *actual_path = gatherer->unused_paths->pdata[i];
            g_autofree char *path = choose_path(gatherer, actual_path, pass);
            if (!path || has_file(gatherer, path))
                i++;
            else if (!add_file(gatherer, actual_path, path, error))
                return false;
        }
    }
    return true;
}

static bool has_match(const Gatherer *gatherer, const char *pattern)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(gatherer->sources->files);
    for (const GList *path = paths; path; path = path->next) {
        if (g_str_equal(path->data, pattern) || path_matches_pattern(path->data, pattern))
            return true;
    }
    return false;
}

static const char *find_possible_substitute(const Gatherer *gatherer, const char *pattern)
{
    for (guint i = 0; i < gatherer->unused_paths->len; i++) {
        const char *path = gatherer->unused_paths->pdata[i];
        if (paths_have_same_suffix(path, pattern) && !is_staff_file(gatherer, path))
            return path;
    }
    return NULL;
}

// The program opens its files by name, so one with another name cannot stand in for a missing one.
static bool check_required_files(Gatherer *gatherer)
{
    bool is_complete = true;
    for (GStrv pattern = gatherer->manifest->required; *pattern; pattern++) {
        if (has_match(gatherer, *pattern))
            continue;
        is_complete = false;
        const char *substitute = find_possible_substitute(gatherer, *pattern);
        GPtrArray *findings = gatherer->submission->findings;
        if (substitute)
            findings_add(findings, FINDING_UNREADABLE, "there is no %s, but there is %s", *pattern,
                         substitute)
                ->hint = g_strdup_printf("if that is the file, submit it as %s", *pattern);
        else
            findings_add(findings, FINDING_MISSING, "there is no %s", *pattern)->hint =
                g_strdup("submit it too, even if it is unchanged");
    }
    return is_complete;
}

static void add_optional_skeleton_files(Gatherer *gatherer)
{
    const Sources *skeleton = gatherer->manifest->skeleton;
    g_autoptr(GList) paths = sources_list_paths(skeleton);
    for (const GList *path = paths; path; path = path->next) {
        const char *text = g_hash_table_lookup(skeleton->files, path->data);
        if (!has_file(gatherer, path->data) &&
            path_matches_any_pattern(path->data, gatherer->manifest->optional))
            sources_add(gatherer->sources, path->data, text, strlen(text));
    }
}

static bool differs_from(const Gatherer *gatherer, const char *path, const char *expected_text)
{
    g_autofree char *text = read_text(gatherer, path, MIB, NULL);
    return text && expected_text && !g_str_equal(text, expected_text);
}

// The comparison is with the skeleton's copy, which is what the student received.
static bool is_edited_staff_file(const Gatherer *gatherer, const char *path)
{
    const char *source_path = g_hash_table_lookup(gatherer->manifest->staff_sources, path);
    g_autofree char *text = g_regex_match_simple(CODE_PATTERN, path, G_REGEX_RAW, 0)
                                ? file_read_text(source_path, MIB, NULL)
                                : NULL;
    return text && differs_from(gatherer, path, string_normalize_spaces(text));
}

static void report_unused_file(Gatherer *gatherer, const char *path)
{
    Submission *submission = gatherer->submission;
    const char *original = find_original(gatherer, path);
    if (original) {
        g_autofree char *message =
            g_strdup_printf("%s is graded, and %s differs from it", original, path);
        if (gatherer->copy_count++ < MAX_COMPARED_COPY_COUNT &&
            differs_from(gatherer, path, g_hash_table_lookup(gatherer->sources->files, original)))
            submission_report_unread(submission, message, NULL);
    } else if (is_staff_file(gatherer, path)) {
        if (is_edited_staff_file(gatherer, path))
            findings_add(submission->findings, FINDING_FILE_NAME,
                         "the changes to %s have no effect: the course's copy is used", path)
                ->is_note = true;
    } else if (g_regex_match_simple(CODE_PATTERN, path, G_REGEX_RAW, 0) &&
               is_mentioned(gatherer, path)) {
        findings_add(submission->findings, FINDING_FILE_NAME,
                     "%s is not used: it is not one of the files that this assignment takes", path)
            ->is_note = true;
    }
}

static bool is_unedited(const Sources *sources, const Sources *skeleton)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sources->files);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);) {
        if (!text_is_skeleton(text,
                              &(Manifest){.skeleton = g_hash_table_lookup(skeleton->files, path)}))
            return false;
    }
    return true;
}

static bool gather_files(Gatherer *gatherer, const char *main_path, GError **error)
{
    const size_t root_length = strlen(gatherer->root);
    g_autoptr(GPtrArray) entries =
        gatherer->tree->is_shared ? g_ptr_array_new() : tree_list_entries(gatherer->tree, error);
    for (guint i = 0; entries && i < entries->len; i++) {
        char *path = entries->pdata[i];
        if (g_str_has_prefix(path, gatherer->root))
            g_ptr_array_add(gatherer->unused_paths, path + root_length);
    }
    if (!entries || !add_file(gatherer, main_path + root_length, gatherer->sources->main, error) ||
        !add_listed_files(gatherer, error))
        return false;
    if (!check_required_files(gatherer))
        return true;
    add_optional_skeleton_files(gatherer);
    Submission *submission = gatherer->submission;
    submission->sources = sources_copy(gatherer->sources);
    submission->program_directory = g_strdup(gatherer->root);
    submission->is_skeleton = is_unedited(gatherer->sources, gatherer->manifest->skeleton);
    for (guint i = 0; i < gatherer->unused_paths->len && submission->findings->len < MAX_NOTE_COUNT;
         i++)
        report_unused_file(gatherer, gatherer->unused_paths->pdata[i]);
    return true;
}

Submission *program_gather(Tree *tree, const char *root, const char *main_path,
                           const Manifest *manifest, GError **error)
{
    g_auto(Gatherer)
        gatherer = {.tree = tree,
                    .root = root,
                    .manifest = manifest->program,
                    .known_paths = program_list_known_paths(manifest->program),
                    .unused_paths = g_ptr_array_new(),
                    .sources = sources_new(manifest->file),
                    .mentioned_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .submission = submission_new(),
                    .remaining_bytes = MAX_PROGRAM_BYTES};
    g_autoptr(GError) local_error = NULL;
    if (gather_files(&gatherer, main_path, &local_error))
        return g_steal_pointer(&gatherer.submission);
    if (!error_has_code(local_error, ERROR_UNREADABLE)) {
        g_propagate_error(error, g_steal_pointer(&local_error));
        return NULL;
    }
    report_unreadable(gatherer.submission->findings, local_error->message,
                      "submit the program's sources as plain text files");
    return g_steal_pointer(&gatherer.submission);
}
