#include "course/assignment.h"
#include "course/course.h"
#include "course/deductions.h"
#include "course/manifest.h"
#include "course/program_cases.h"
#include "course/program_reader.h"
#include "course/program_spec.h"
#include "course/rules.h"
#include "course/run_settings.h"
#include "frontend/frontend.h"
#include "model/params.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "util/error.h"
#include "util/string.h"
#include "util/yaml.h"

#include <errno.h>
#include <unistd.h>

#define DEFAULT_FULL_MARKS_AT 1.2
#define TIMED_CASE_NAME "timed"
#define COMMON_KEYS                                                                                \
    "title", "version", "program", "cases", "timed", "rules", "performance", "deductions"

static void case_free(void *data)
{
    Case *test = data;
    g_clear_pointer(&test->params, params_free);
    g_clear_pointer(&test->cpu_params, params_free);
    g_clear_pointer(&test->run, program_run_free);
    g_clear_pointer(&test->gpu_run, program_run_free);
    g_free(test->name);
    g_free(test);
}

static Params *read_params(YamlReader *reader, YamlNode mapping)
{
    Params *params = params_new();
    yaml_check_keys(reader, mapping, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, mapping, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        params_set(params, name,
                   yaml_get_string(reader, yaml_get_value(reader, mapping, name), ""));
    }
    return params;
}

static Case *add_case(YamlReader *reader, YamlNode entry, Assignment *assignment, const char *name,
                      CaseRole role)
{
    if (assignment_find_case(assignment, name))
        yaml_reader_set_error(reader, entry, "there are two cases named '%s'", name);
    Case *test = g_new0(Case, 1);
    test->name = g_strdup(name);
    test->role = role;
    test->marks = yaml_get_number(reader, yaml_require_value(reader, entry, "marks"), 0, 0);
    // The timed case stays last.
    const guint index = assignment->cases->len - (assignment_get_timed_case(assignment) != NULL);
    g_ptr_array_insert(assignment->cases, (gint)index, test);
    return test;
}

static void read_program_cases(const CaseReader *cases, YamlNode entry, Assignment *assignment,
                               CaseRole role)
{
    g_autoptr(GPtrArray) runs = program_cases_read_entry(cases, entry);
    for (guint i = 0; i < runs->len; i++) {
        ProgramRun *run = runs->pdata[i];
        Case *test = add_case(cases->reader, entry, assignment, run->name, role);
        test->params = params_new();
        test->run = run;
        if (role == CASE_PUBLIC)
            program_spec_remove_run_files(assignment->program, run);
    }
}

static void read_kernel_case(YamlReader *reader, YamlNode entry, Assignment *assignment,
                             CaseRole role)
{
    yaml_check_keys(reader, entry, KEYS("name", "marks", "params"));
    const char *name = yaml_get_string(reader, yaml_require_value(reader, entry, "name"), "");
    add_case(reader, entry, assignment, name, role)->params =
        read_params(reader, yaml_get_value(reader, entry, "params"));
}

static void read_cases(const CaseReader *cases, YamlNode root, Assignment *assignment)
{
    YamlReader *reader = cases->reader;
    const CaseRole role = cases->is_hidden ? CASE_HIDDEN : CASE_PUBLIC;
    YamlNode list = yaml_require_value(reader, root, "cases");
    if (role == CASE_PUBLIC && !yaml_get_item(reader, list, 0))
        yaml_reader_set_error(reader, list, "an assignment needs at least one case");
    YamlNode entry;
    for (size_t i = 0; (entry = yaml_get_item(reader, list, i)); i++) {
        if (assignment->program)
            read_program_cases(cases, entry, assignment, role);
        else
            read_kernel_case(reader, entry, assignment, role);
    }
}

static void read_timed_case(const CaseReader *cases, YamlNode timed, Assignment *assignment)
{
    YamlReader *reader = cases->reader;
    if (!assignment->program)
        yaml_check_keys(reader, timed, KEYS("marks", "gpu", "cpu"));
    Case *test = add_case(reader, timed, assignment, TIMED_CASE_NAME, CASE_TIMED);
    if (!assignment->program) {
        test->params = read_params(reader, yaml_require_value(reader, timed, "gpu"));
        test->cpu_params = read_params(reader, yaml_require_value(reader, timed, "cpu"));
        return;
    }
    test->params = params_new();
    program_cases_read_timed(cases, timed, TIMED_CASE_NAME, &test->run, &test->gpu_run);
    program_spec_remove_run_files(assignment->program, test->run);
    if (test->gpu_run)
        program_spec_remove_run_files(assignment->program, test->gpu_run);
}

static void read_performance(YamlReader *reader, YamlNode performance, Assignment *assignment)
{
    yaml_check_keys(reader, performance, KEYS("marks", "full_marks_at", "basis"));
    assignment->performance_marks =
        yaml_get_number(reader, yaml_get_value(reader, performance, "marks"), 0, 0);
    assignment->full_marks_at = yaml_get_number(
        reader, yaml_get_value(reader, performance, "full_marks_at"), 1, DEFAULT_FULL_MARKS_AT);
    if (assignment->performance_marks > 0 && !assignment_get_timed_case(assignment))
        yaml_reader_set_error(reader, performance, "performance marks need a 'timed' case");
    YamlNode basis = yaml_get_value(reader, performance, "basis");
    for (assignment->basis = 0; assignment->basis < BASIS_COUNT; assignment->basis++) {
        if (g_str_equal(yaml_get_string(reader, basis, basis_get_name(BASIS_AUTO)),
                        basis_get_name(assignment->basis)))
            return;
    }
    yaml_reader_set_error(reader, basis, "the basis is one of auto, timed, forecast and none");
}

static void read_submission_settings(YamlReader *reader, YamlNode root, Assignment *assignment)
{
    Manifest *manifest = &assignment->manifest;
    manifest->name = assignment->name;
    manifest->assignment_names = (const char *const *)assignment->course->names;
    if (yaml_get_value(reader, root, "program")) {
        yaml_check_keys(reader, root, KEYS(COMMON_KEYS, "defaults"));
        assignment->program = program_spec_read(reader, root, assignment->course->root, manifest);
        return;
    }
    yaml_check_keys(reader, root,
                    KEYS(COMMON_KEYS, "languages", "file", "own_launch", "defines", "headers"));
    g_autofree char *directory = assignment_get_path(assignment, "assignments", "");
    g_autofree char *skeleton_directory = assignment_get_path(assignment, "skeletons", "");
    manifest_read(reader, root, directory, skeleton_directory, manifest);
}

// `cases` is that of assignment.yaml, whose defaults apply to hidden cases too.
static bool read_hidden_cases(CaseReader cases, Assignment *assignment, GError **error)
{
    g_autofree char *path = assignment_get_path(assignment, "reference", "hidden.yaml");
    if (access(path, F_OK) != 0)
        return errno == ENOENT || error_set_errno(error, "cannot read %s", path);
    YamlReader reader;
    YamlNode root = yaml_reader_open(&reader, path);
    yaml_check_keys(&reader, root, assignment->program ? KEYS("cases", "defaults") : KEYS("cases"));
    cases.reader = &reader;
    cases.hidden_defaults = program_cases_read_defaults(&reader, root);
    cases.is_hidden = true;
    read_cases(&cases, root, assignment);
    return yaml_reader_close(&reader, error);
}

static bool read_settings(Assignment *assignment, GError **error)
{
    g_autofree char *path = assignment_get_path(assignment, "assignments", "assignment.yaml");
    YamlReader reader;
    YamlNode root = yaml_reader_open(&reader, path);
    read_submission_settings(&reader, root, assignment);
    assignment->title = g_strdup(
        yaml_get_string(&reader, yaml_get_value(&reader, root, "title"), assignment->name));
    assignment->version =
        g_strdup(yaml_get_string(&reader, yaml_get_value(&reader, root, "version"), "1"));
    const CaseReader cases = {assignment->program, assignment->manifest.program, &reader,
                              .defaults = program_cases_read_defaults(&reader, root)};
    read_cases(&cases, root, assignment);
    YamlNode timed = yaml_get_value(&reader, root, "timed");
    if (timed)
        read_timed_case(&cases, timed, assignment);
    rules_read(&reader, yaml_get_value(&reader, root, "rules"), assignment->program != NULL,
               assignment->rules);
    assignment->deductions = deductions_read(&reader, yaml_get_value(&reader, root, "deductions"));
    read_performance(&reader, yaml_get_value(&reader, root, "performance"), assignment);
    const bool has_hidden_error = !reader.error && !read_hidden_cases(cases, assignment, error);
    return yaml_reader_close(&reader, has_hidden_error ? NULL : error) && !has_hidden_error;
}

Assignment *assignment_open(const Course *course, const char *name, GError **error)
{
    const char *const *names = (const char *const *)course->names;
    if (!g_strv_contains(names, name)) {
        g_autofree char *name_list = g_strjoinv(", ", course->names);
        if (string_find_nearest(name, names))
            error_set(error, ERROR_COURSE, "there is no assignment '%s'; did you mean '%s'?", name,
                      string_find_nearest(name, names));
        else
            error_set(error, ERROR_COURSE, "there is no assignment '%s'; the course has: %s", name,
                      name_list);
        return NULL;
    }
    g_autoptr(Assignment) assignment = g_new0(Assignment, 1);
    assignment->course = course;
    assignment->name = g_strdup(name);
    assignment->cases = g_ptr_array_new_with_free_func(case_free);
    assignment->rules = g_ptr_array_new_with_free_func(rule_free);
    return read_settings(assignment, error) ? g_steal_pointer(&assignment) : NULL;
}

void assignment_free(Assignment *assignment)
{
    g_ptr_array_unref(assignment->cases);
    g_ptr_array_unref(assignment->rules);
    manifest_clear(&assignment->manifest);
    g_clear_pointer(&assignment->program, program_spec_free);
    g_free(assignment->version);
    g_free(assignment->title);
    g_free(assignment->name);
    g_free(assignment);
}

char *assignment_get_path(const Assignment *assignment, const char *part, const char *file)
{
    return g_build_filename(assignment->course->root, part, assignment->name, file, NULL);
}

const Manifest *assignment_find_manifest(const Assignment *assignment, Language language)
{
    const Manifest *manifest = &assignment->manifest;
    if (assignment->program)
        return assignment->program->language == language ? manifest : NULL;
    while (manifest && path_get_language(manifest->file) != language)
        manifest = manifest->alternative;
    return manifest;
}

// The choice does not depend on `languages`, so editing that list keeps stored timings valid.
char *assignment_get_reference_file(const Assignment *assignment, const char *stem)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        g_autofree char *file = frontend_make_file_name(language, stem);
        g_autofree char *path = assignment_get_path(assignment, "reference", file);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&file);
    }
    return frontend_make_file_name(path_get_language(assignment->manifest.file), stem);
}

char *assignment_get_reference_path(const Assignment *assignment, const char *stem)
{
    g_autofree char *file = assignment_get_reference_file(assignment, stem);
    return assignment_get_path(assignment, "reference", file);
}

bool assignment_has_reference(const Assignment *assignment)
{
    g_autofree char *directory = assignment_get_path(assignment, "reference", "");
    return g_file_test(directory, G_FILE_TEST_IS_DIR);
}

const Case *assignment_find_case(const Assignment *assignment, const char *name)
{
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        if (g_str_equal(test->name, name))
            return test;
    }
    return NULL;
}

const Case *assignment_get_timed_case(const Assignment *assignment)
{
    const Case *test = assignment_find_case(assignment, TIMED_CASE_NAME);
    return test && test->role == CASE_TIMED ? test : NULL;
}

// A CPU can rank kernels in the opposite order to a GPU, so CPU times count only on request.
Basis assignment_get_basis(const Assignment *assignment, bool can_time)
{
    if (assignment->performance_marks <= 0)
        return BASIS_NONE;
    if (assignment->basis != BASIS_AUTO)
        return assignment->basis;
    return can_time ? BASIS_TIMED : BASIS_FORECAST;
}

const Case *assignment_get_profiled_case(const Assignment *assignment)
{
    const Case *last = NULL;
    for (guint i = 0; i < assignment->cases->len; i++) {
        if (((const Case *)assignment->cases->pdata[i])->role != CASE_HIDDEN)
            last = assignment->cases->pdata[i];
    }
    return last;
}

const Params *case_get_cpu_params(const Case *test)
{
    return test->cpu_params ? test->cpu_params : test->params;
}

uint64_t assignment_make_seed(const Assignment *assignment, const char *secret, const char *label)
{
    g_autofree char *text =
        g_strjoin("\n", secret ? secret : "public", assignment->name, label, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[2 * sizeof(uint64_t)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}
