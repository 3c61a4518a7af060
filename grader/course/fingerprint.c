#include "course/fingerprint.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/harness.h"
#include "course/program_digest.h"
#include "course/program_files.h"
#include "course/recording.h"
#include "course/rules.h"
#include "frontend/frontend.h"
#include "model/gpu.h"
#include "model/output_tolerance.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "serialize/gpu.h"
#include "serialize/params.h"
#include "serialize/plan.h"
#include "submission/copy.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/checksum.h"
#include "util/file_tree.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/string.h"

static void add_texts(GChecksum *checksum, json_t *texts)
{
    const char *name;
    const json_t *text;
    json_object_foreach (texts, name, text) {
        checksum_add_tokens(checksum, name);
        checksum_add_tokens(checksum, json_string_value(text));
    }
}

static bool add_harness(GChecksum *checksum, const Assignment *assignment, const char *path,
                        GError **error)
{
    g_autofree char *text = NULL;
    if (!file_read(path, MAX_HARNESS_BYTES, &text, NULL, error))
        return false;
    checksum_add_tokens(checksum, text);
    add_texts(checksum, assignment->manifest.defines);
    add_texts(checksum, assignment->manifest.headers);
    return true;
}

// Also covers the files that the kernel includes, and its launch file.
static bool add_kernel(GChecksum *checksum, const Assignment *assignment, const char *path,
                       GError **error)
{
    g_autoptr(Submission) kernel =
        submission_read(path, &assignment->manifest, READ_WORKING_FILES, error);
    if (!kernel)
        return false;
    const Sources *sources = kernel->sources;
    g_autoptr(GList) paths =
        sources ? g_list_sort(g_hash_table_get_keys(sources->files), (GCompareFunc)g_strcmp0)
                : NULL;
    for (const GList *entry = paths; entry; entry = entry->next) {
        const char *text = g_hash_table_lookup(sources->files, entry->data);
        g_autofree char *uncommented = NULL;
        if (g_strcmp0(entry->data, sources->launch) == 0)
            text = uncommented = string_replace_matches(text, "(^|\\s)#.*", "");
        checksum_add_tokens(checksum, text);
    }
    return true;
}

// A program assignment's counterpart of the harness is its build and its profiled case.
static bool add_definition(GChecksum *checksum, const Assignment *assignment, GError **error)
{
    g_autofree char *path = assignment_get_path(assignment, "assignments", "harness.c");
    return assignment->program
               ? program_digest_add_build(checksum, assignment, DIGEST_CODE, error) &&
                     program_digest_add_case(checksum, assignment_get_profiled_case(assignment),
                                             DIGEST_CODE, error)
               : add_harness(checksum, assignment, path, error);
}

static bool add_reference(GChecksum *checksum, const Assignment *assignment, const char *stem,
                          GError **error)
{
    if (assignment->program)
        return program_digest_add_variant(checksum, assignment, stem, DIGEST_CODE, error);
    g_autofree char *path = assignment_get_reference_path(assignment, stem);
    return add_kernel(checksum, assignment, path, error);
}

static char *finish_fingerprint(GChecksum *checksum, const json_t *extra)
{
    g_autofree char *text = json_dumps(extra, JSON_COMPACT | JSON_SORT_KEYS);
    g_checksum_update(checksum, (const guchar *)text, -1);
    return g_strdup(g_checksum_get_string(checksum));
}

char *fingerprint_compute_definition(const Assignment *assignment, json_t *extra, GError **error)
{
    g_autoptr(json_t) owned = extra;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    return add_definition(checksum, assignment, error) ? finish_fingerprint(checksum, owned) : NULL;
}

char *fingerprint_compute_version(const Assignment *assignment, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *path = assignment_get_path(assignment, "assignments", "assignment.yaml");
    if (!add_harness(checksum, assignment, path, error) ||
        !add_definition(checksum, assignment, error))
        return NULL;
    for (guint i = 0; assignment->program && i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        if (test->role == CASE_PUBLIC &&
            !program_digest_add_case(checksum, test, DIGEST_EXACT, error))
            return NULL;
    }
    g_autoptr(json_t) extra = json_array();
    return finish_fingerprint(checksum, extra);
}

char *fingerprint_compute_references(const Assignment *assignment, bool covers_harness,
                                     json_t *extra, GError **error)
{
    g_autoptr(json_t) owned = extra;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    return add_reference(checksum, assignment, "solution", error) &&
                   add_reference(checksum, assignment, "baseline", error) &&
                   (!covers_harness || add_definition(checksum, assignment, error))
               ? finish_fingerprint(checksum, owned)
               : NULL;
}

static void add_bytes(GChecksum *checksum, const void *bytes, size_t size)
{
    if (bytes)
        g_checksum_update(checksum, bytes, (gssize)size);
}

// Runs the harness, which is the only way to cover the external data that it reads.
static bool add_case_contents(GChecksum *checksum, const HarnessLibrary *harness,
                              HarnessInput input, GError **error)
{
    if (!harness->reads_external_data)
        return true;
    g_autoptr(Plan) plan = plan_record(harness->entry, &input, error);
    if (!plan)
        return false;
    g_autoptr(json_t) description = plan_to_json(plan);
    g_autofree char *description_digest = json_compute_digest(description);
    add_bytes(checksum, description_digest, strlen(description_digest));
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        add_bytes(checksum, buffer->initial, buffer->size);
        add_bytes(checksum, buffer->expected, buffer->size);
        add_bytes(checksum, buffer->tolerance, buffer_get_tolerance_size(buffer));
        if (output_tolerance_is_set(&buffer->output_tolerance))
            add_bytes(checksum, &buffer->output_tolerance, sizeof buffer->output_tolerance);
    }
    return true;
}

// The assignment's `headers` are part of every fingerprint already.
static bool is_manifest_header(const Manifest *manifest, const char *path, const char *text)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strcmp0(json_string_value(json_object_get(manifest->headers, name)), text) == 0;
}

// Code is hashed by its tokens elsewhere, and no harness reads the handout or the settings.
static bool may_be_data_file(const char *path)
{
    return !g_regex_match_simple("\\.(md|c|h)$|^(assignment\\.yaml|forecast\\.json)$", path,
                                 G_REGEX_RAW, 0);
}

// Adds the files of `part` that have the path of a public data file. Only running the gpu size
// would tell which of them it reads, and that takes too long.
static bool add_data_files(GChecksum *checksum, const Assignment *assignment, const char *part,
                           GError **error)
{
    g_autofree char *directory = assignment_get_path(assignment, "assignments", "");
    g_auto(GStrv) names = file_tree_list(directory);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = assignment_get_path(assignment, part, *name);
        if (!may_be_data_file(*name) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
        if (!file)
            return false;
        g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
        checksum_add_file(checksum, *name, bytes);
    }
    return true;
}

bool fingerprint_compute_hidden_data(const Assignment *assignment, char **fingerprint,
                                     GError **error)
{
    *fingerprint = NULL;
    if (assignment->program)
        return true;
    const HarnessLibrary *harness = harness_load(assignment, error);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    if (!harness ||
        (harness->reads_data_files && !add_data_files(checksum, assignment, "reference", error)))
        return false;
    *fingerprint = harness->reads_data_files ? g_strdup(g_checksum_get_string(checksum)) : NULL;
    return true;
}

bool fingerprint_compute_dependencies(const Assignment *assignment, char **fingerprint,
                                      GError **error)
{
    *fingerprint = NULL;
    if (assignment->program)
        return true;
    const HarnessLibrary *harness = harness_load(assignment, error);
    if (!harness)
        return false;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    bool has_dependencies = harness->reads_external_data;
    for (guint i = 0; i < harness->included_paths->len; i++) {
        const char *path = harness->included_paths->pdata[i];
        g_autofree char *text = file_read_text(path, MAX_HARNESS_BYTES, error);
        if (!text)
            return false;
        if (!is_manifest_header(&assignment->manifest, path, text)) {
            checksum_add_tokens(checksum, text);
            has_dependencies = true;
        }
    }
    const HarnessInput input = harness_make_input(
        assignment, case_get_cpu_params(assignment_get_profiled_case(assignment)),
        assignment_make_seed(assignment, NULL, PROFILE_SEED_LABEL), false);
    if (!add_case_contents(checksum, harness, input, error) ||
        (harness->reads_data_files && !add_data_files(checksum, assignment, "assignments", error)))
        return false;
    *fingerprint = has_dependencies ? g_strdup(g_checksum_get_string(checksum)) : NULL;
    return true;
}

static char *compute_program_case(const Case *test, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    checksum_add_printf(checksum, "%d", (int)test->role);
    return program_digest_add_case(checksum, test, DIGEST_EXACT, error)
               ? g_strdup(g_checksum_get_string(checksum))
               : NULL;
}

static bool compute_program_setup(const Assignment *assignment, char **fingerprint, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    if (!program_digest_add_build(checksum, assignment, DIGEST_EXACT, error) ||
        !program_digest_add_reference(checksum, assignment, error))
        return false;
    *fingerprint = g_strdup(g_checksum_get_string(checksum));
    return true;
}

char *fingerprint_compute_case(const Assignment *assignment, const Case *test, GError **error)
{
    if (assignment->program)
        return compute_program_case(test, error);
    const HarnessLibrary *harness = harness_load(assignment, error);
    const char *secret = test->role == CASE_PUBLIC ? NULL : assignment->course->secret;
    const uint64_t seed = assignment_make_seed(assignment, secret, test->name);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const Params *const sizes[] = {test->params, test->cpu_params, NULL};
    for (size_t i = 0; sizes[i]; i++) {
        const HarnessInput input =
            harness_make_input(assignment, sizes[i], seed, test->role != CASE_PUBLIC);
        if (!harness || !add_case_contents(checksum, harness, input, error))
            return NULL;
    }
    g_autoptr(json_t) fields =
        json_pack("[ioo?s]", (int)test->role, params_to_json(test->params),
                  params_to_json(test->cpu_params), g_checksum_get_string(checksum));
    return json_compute_digest(fields);
}

char *fingerprint_compute_setup(const Assignment *assignment, GError **error)
{
    g_autofree char *dependencies = NULL;
    if (!(assignment->program ? compute_program_setup
                              : fingerprint_compute_dependencies)(assignment, &dependencies, error))
        return NULL;
    const Course *course = assignment->course;
    const Case *test = assignment_get_profiled_case(assignment);
    g_autofree char *limits =
        g_base64_encode((const guchar *)&course->limits, sizeof course->limits);
    // The basis decides whether a CPU checks the gpu size.
    return fingerprint_compute_definition(
        assignment,
        json_pack("[ss?oo?iosbbbbbIs*]", assignment->name, dependencies,
                  params_to_json(test->params), params_to_json(test->cpu_params), FORECAST_MODEL,
                  gpu_to_json(&course->gpu), limits, assignment->manifest.own_launch,
                  rules_have_condition(assignment->rules, CONDITION_LOCAL_MEMORY),
                  assignment_get_basis(assignment, false) == BASIS_TIMED,
                  assignment_find_manifest(assignment, LANGUAGE_OPENCL) != NULL,
                  assignment_find_manifest(assignment, LANGUAGE_CUDA) != NULL,
                  (json_int_t)assignment->deductions.kinds,
                  assignment->program && program_profile_is_marked(assignment) ? "marked" : NULL),
        error);
}
