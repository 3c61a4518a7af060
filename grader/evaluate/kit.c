#include "evaluate/kit.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/handout.h"
#include "course/hidden_data.h"
#include "course/program_copy.h"
#include "course/program_layout.h"
#include "course/reference_forecast.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "evaluate/program_expected.h"
#include "evaluate/reference_profile.h"
#include "evaluate/state.h"
#include "executor/opencl/info.h"
#include "frontend/frontend.h"
#include "model/calibration.h"
#include "model/program.h"
#include "submission/copy.h"
#include "submission/directory_tree.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/file_copy.h"
#include "util/file_tree.h"
#include "util/fs.h"

#include <errno.h>
#include <unistd.h>

static bool copy_entry(const Course *course, const char *entry, const char *name,
                       const char *destination, GError **error)
{
    g_autofree char *from = g_build_filename(course->root, entry, name, NULL);
    g_autofree char *copy = g_build_filename(destination, entry, name, NULL);
    if (!g_file_test(from, G_FILE_TEST_EXISTS))
        return true;
    return g_file_test(from, G_FILE_TEST_IS_DIR) ? directory_copy(from, copy, NULL, error)
                                                 : file_copy(from, copy, error);
}

// A student has no solution to forecast, so the copy always gets a current reference forecast.
static bool add_reference_forecast(const Assignment *original, const Assignment *copy,
                                   GError **error)
{
    if (original->program && original->performance_marks <= 0)
        return true; // it needs no baseline
    g_autoptr(ReferenceForecast) reference_forecast = NULL;
    if (!reference_forecast_load(original, &reference_forecast, error))
        return false;
    if (!reference_forecast && assignment_has_reference(original)) {
        g_autoptr(Evaluator) evaluator =
            evaluator_new(original, &(DeviceInfo){.is_cpu = true}, error);
        if (!evaluator ||
            !(reference_forecast = evaluator_compute_reference_forecast(evaluator, error)))
            return false;
    }
    return !reference_forecast || reference_forecast_save(copy, reference_forecast, error);
}

// A solution left among the public files would reach every student.
static bool require_no_solution(const Assignment *original, Language language, const char *part,
                                GError **error)
{
    g_autofree char *solution_file = frontend_make_file_name(language, "solution");
    g_autofree char *path = assignment_get_path(original, "reference", solution_file);
    g_autofree char *solution = NULL;
    if (!file_read(path, MIB, &solution, NULL, NULL))
        return true;
    g_autofree char *directory = assignment_get_path(original, part, "");
    g_autoptr(Tree) tree = directory_tree_open(directory, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (tree && !tree->list(tree, paths, error))
        return false;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *file = g_build_filename(directory, paths->pdata[i], NULL);
        g_autofree char *text = NULL;
        if (g_regex_match_simple("(^|/)((solution|baseline)\\.|hidden\\.yaml$|faults/)",
                                 paths->pdata[i], G_REGEX_RAW, 0) ||
            (file_read(file, MIB, &text, NULL, NULL) && solution[0] && strstr(text, solution)))
            return error_set(error, ERROR_COURSE, "%s looks secret; move it to reference/%s", file,
                             original->name);
    }
    return true;
}

static bool copy_kernel_files(const Assignment *original, const char *destination,
                              bool with_secrets, GError **error)
{
    for (Language language = 0; !with_secrets && language < LANGUAGE_COUNT; language++) {
        if (!require_no_solution(original, language, "assignments", error) ||
            !require_no_solution(original, language, "skeletons", error))
            return false;
    }
    return copy_entry(original->course, "assignments", original->name, destination, error) &&
           copy_entry(original->course, with_secrets ? "reference" : "skeletons", original->name,
                      destination, error);
}

// The skeleton has the staff's files, so a copy for grading needs it too.
static bool copy_program_files(const Assignment *original, const char *destination,
                               bool with_secrets, GError **error)
{
    if (!with_secrets && !program_require_no_secrets(original, error))
        return false;
    const char *const parts[] = {"assignments", "skeletons", with_secrets ? "reference" : NULL,
                                 NULL};
    for (const char *const *part = parts; *part; part++) {
        g_autofree char *from = assignment_get_path(original, *part, "");
        g_autofree char *copy = g_build_filename(destination, *part, original->name, NULL);
        if (!file_tree_copy(from, copy, error))
            return false;
    }
    g_autofree char *run_directory = g_build_filename(destination, "assignments", original->name,
                                                      EXPECTED_OUTPUT_DIRECTORY, NULL);
    return with_secrets || program_expected_export(original, run_directory, error);
}

static bool remove_files(const char *directory, const GPtrArray *paths, GError **error)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(directory, paths->pdata[i], NULL);
        if (unlink(path) != 0 && errno != ENOENT)
            return error_set_errno(error, "cannot remove %s", path);
    }
    return true;
}

// `hidden_paths` is NULL for a copy that has the secrets.
static bool copy_assignment(const Course *course, const char *name, const char *destination,
                            const GPtrArray *hidden_paths, GError **error)
{
    const bool with_secrets = !hidden_paths;
    g_autoptr(Assignment) original = assignment_open(course, name, error);
    if (!original ||
        !(original->program ? copy_program_files : copy_kernel_files)(original, destination,
                                                                      with_secrets, error) ||
        !handout_copy_pages(original, destination, error) ||
        (hidden_paths && !remove_files(destination, hidden_paths, error)))
        return false;
    // Opening the copy shows that nothing it needs was left behind.
    g_autoptr(Course) copied = course_open(destination, error);
    g_autoptr(Assignment) copy = copied ? assignment_open(copied, name, error) : NULL;
    if (copy && with_secrets && copy->cases->len != original->cases->len)
        return error_set(error, ERROR_COURSE,
                         "hidden.yaml was not copied; it must be a file, and not a link");
    return copy && (copy->program || hidden_data_check_copy(copy, error)) &&
           add_reference_forecast(original, copy, error);
}

static bool copy_course(const Course *course, const char *const *names, const char *destination,
                        const GPtrArray *hidden_paths, GError **error)
{
    if (!copy_entry(course, "course.yaml", NULL, destination, error) ||
        !copy_entry(course, "devices", NULL, destination, error))
        return false;
    for (; *names; names++) {
        if (!copy_assignment(course, *names, destination, hidden_paths, error)) {
            g_prefix_error(error, "%s: ", *names);
            return false;
        }
    }
    return true;
}

bool course_copy_for_grading(const Course *course, const char *const *names,
                             const char *destination, GError **error)
{
    return copy_course(course, names, destination, NULL, error);
}

GPtrArray *course_copy_for_students(const Course *course, const char *const *names,
                                    const char *destination, GError **error)
{
    g_autoptr(GPtrArray) hidden_paths = hidden_data_find(course, names, error);
    return hidden_paths && copy_course(course, names, destination, hidden_paths, error)
               ? g_steal_pointer(&hidden_paths)
               : NULL;
}
