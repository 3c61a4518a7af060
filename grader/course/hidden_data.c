#include "course/hidden_data.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/harness.h"
#include "course/recording.h"
#include "model/plan.h"
#include "model/rubric.h"
#include "submission/directory_tree.h"
#include "submission/tree.h"
#include "util/fs.h"
#include "util/open_watch.h"

// Each path starts with the course's root.
typedef struct {
    const Course *course;
    OpenWatch *watch;
    GPtrArray *kit_paths;     // of the files that a kit would have
    GHashTable *public_paths; // the set of files that opening an assignment or a public case reads
    GHashTable *hidden_paths; // the set of files that a hidden or timed case reads for staff
} Observation;

static GHashTable *create_string_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool watch_directory(const Observation *observation, const char *part, const char *name,
                            GError **error)
{
    g_autofree char *root = g_build_filename(observation->course->root, part, name, NULL);
    g_autoptr(Tree) tree = directory_tree_open(root, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (tree && !tree->list(tree, paths, error))
        return false;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(root, paths->pdata[i], NULL);
        g_autofree char *directory = g_path_get_dirname(path);
        if (!open_watch_add_directory(observation->watch, directory, error))
            return false;
        if (!g_str_equal(part, "reference"))
            g_ptr_array_add(observation->kit_paths, g_steal_pointer(&path));
    }
    return true;
}

// Records the cases that students run if `secret` is NULL, and otherwise those that staff run on
// secret data.
static bool record_cases(const Assignment *assignment, const HarnessLibrary *harness,
                         const char *secret, GError **error)
{
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        const Params *const sizes[] = {test->params, test->cpu_params, NULL};
        for (size_t j = 0; sizes[j] && test->role != (secret ? CASE_PUBLIC : CASE_HIDDEN); j++) {
            const HarnessInput input = harness_make_input(
                assignment, sizes[j], assignment_make_seed(assignment, secret, test->name),
                secret != NULL);
            g_autoptr(Plan) plan = plan_record(harness->entry, &input, error);
            if (!plan) {
                g_prefix_error(error, "case '%s': ", test->name);
                return false;
            }
        }
    }
    return true;
}

bool hidden_data_check_copy(const Assignment *copy, GError **error)
{
    const HarnessLibrary *harness = harness_load(copy, error);
    if (!harness || !harness->reads_data_files)
        return harness != NULL;
    // Any secret selects the hidden cases.
    if (record_cases(copy, harness, NULL, error) &&
        (!assignment_has_reference(copy) || record_cases(copy, harness, "", error)))
        return true;
    g_prefix_error(error, "the copy, which omits symbolic links, is incomplete: ");
    return false;
}

static bool observe_assignment(const Observation *observation, const char *name, GError **error)
{
    g_autoptr(Assignment) assignment = assignment_open(observation->course, name, error);
    if (!assignment || assignment->program || !assignment_has_reference(assignment))
        return assignment != NULL;
    const HarnessLibrary *harness = harness_load(assignment, error);
    if (!harness || !harness->reads_external_data)
        return harness != NULL;
    g_autofree char *secret = course_get_secret(observation->course, error);
    return secret && record_cases(assignment, harness, NULL, error) &&
           open_watch_collect(observation->watch, observation->public_paths, error) &&
           record_cases(assignment, harness, secret, error) &&
           open_watch_collect(observation->watch, observation->hidden_paths, error);
}

static char *compute_file_digest(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

// Returns the set of the digests of the contents that only hidden cases read.
static GHashTable *compute_secret_digests(const Observation *observation, GError **error)
{
    g_autoptr(GHashTable) digests = create_string_set();
    GHashTable *const sets[] = {observation->hidden_paths, observation->public_paths};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autoptr(GList) paths = g_hash_table_get_keys(sets[i]);
        for (const GList *path = paths; path; path = path->next) {
            // A harness may have removed a file of its own.
            if (!g_file_test(path->data, G_FILE_TEST_IS_REGULAR))
                continue;
            g_autofree char *digest = compute_file_digest(path->data, error);
            if (!digest)
                return NULL;
            if (sets[i] == observation->hidden_paths)
                g_hash_table_add(digests, g_steal_pointer(&digest));
            else
                g_hash_table_remove(digests, digest);
        }
    }
    return g_steal_pointer(&digests);
}

static gboolean has_prefix(void *path, void *, void *prefix)
{
    return g_str_has_prefix(path, prefix);
}

static gboolean is_prefix_of(void *prefix, void *, void *path)
{
    return g_str_has_prefix(path, prefix);
}

static const char *skip_root(const Observation *observation, const char *path)
{
    const char *rest = path + strlen(observation->course->root);
    return rest + strspn(rest, "/");
}

// Adds the directory of `path`, with a final slash, to `directories` if nothing public is in it.
static void add_secret_directory(const Observation *observation, const char *path,
                                 GHashTable *directories)
{
    g_autofree char *prefix = g_strndup(path, (size_t)(strrchr(path, '/') + 1 - path));
    const bool is_subdirectory =
        g_regex_match_simple("^[^/]+/[^/]+/.", skip_root(observation, prefix), G_REGEX_RAW, 0);
    if (is_subdirectory && !g_hash_table_find(observation->public_paths, has_prefix, prefix))
        g_hash_table_add(directories, g_steal_pointer(&prefix));
}

static GPtrArray *select_secret_paths(const Observation *observation, GError **error)
{
    g_autoptr(GHashTable) digests = compute_secret_digests(observation, error);
    if (!digests)
        return NULL;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) directories = create_string_set();
    const GPtrArray *paths = observation->kit_paths;
    for (guint i = 0; g_hash_table_size(digests) > 0 && i < paths->len; i++) {
        g_autofree char *digest = compute_file_digest(paths->pdata[i], error);
        if (!digest)
            return NULL;
        if (g_hash_table_contains(digests, digest)) {
            g_hash_table_add(files, paths->pdata[i]);
            add_secret_directory(observation, paths->pdata[i], directories);
        }
    }
    GPtrArray *selected = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_contains(files, paths->pdata[i]) ||
            g_hash_table_find(directories, is_prefix_of, paths->pdata[i]))
            g_ptr_array_add(selected, g_strdup(skip_root(observation, paths->pdata[i])));
    }
    return selected;
}

GPtrArray *hidden_data_find(const Course *course, const char *const *names, GError **error)
{
    g_autoptr(OpenWatch) watch = open_watch_new(error);
    g_autoptr(GPtrArray) kit_paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) public_paths = create_string_set();
    g_autoptr(GHashTable) hidden_paths = create_string_set();
    const Observation observation = {course, watch, kit_paths, public_paths, hidden_paths};
    if (!watch)
        return NULL;
    for (const char *const *name = names; *name; name++) {
        if (!watch_directory(&observation, "assignments", *name, error) ||
            !watch_directory(&observation, "skeletons", *name, error) ||
            !watch_directory(&observation, "reference", *name, error))
            return NULL;
    }
    for (const char *const *name = names; *name; name++) {
        if (!observe_assignment(&observation, *name, error)) {
            g_prefix_error(error, "%s: ", *name);
            return NULL;
        }
    }
    return select_secret_paths(&observation, error);
}
