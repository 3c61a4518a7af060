// Grades an assignment's own kernels, and checks that each gets the expected result.
#include "cli/commands.h"
#include "cli/context.h"
#include "cli/validate_program.h"
#include "cli/validation.h"
#include "course/assignment.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "evaluate/tolerance.h"
#include "executor/opencl/info.h"
#include "frontend/frontend.h"
#include "model/finding.h"
#include "model/language.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/result.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "report/terminal.h"
#include "util/arithmetic.h"
#include "util/fs.h"

static bool has_file(const Validation *validation, const char *part, const char *file)
{
    g_autofree char *path = assignment_get_path(validation->assignment, part, file);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// Without a solution and a skeleton, nothing shows that a listed language can be used.
static bool require_file(Validation *validation, const char *part, const char *file)
{
    if (has_file(validation, part, file))
        return true;
    g_autofree char *remedy =
        g_strdup_printf("add it to %s/%s, or remove %s from 'languages'", part,
                        validation->assignment->name, language_get_name(path_get_language(file)));
    validation_print_check(validation, EXIT_FINDINGS, file, "exists", remedy);
    return false;
}

// An empty `file` stands for the directory, from which the first language's skeleton is read.
static void check_skeleton(Validation *validation, const char *file, const char *subject)
{
    g_autoptr(Result) result =
        validation_grade(validation, "skeletons", file, (EvaluationOptions){.skip_speed = true});
    const bool runs = findings_have_error_of_kind(result->findings, FINDING_WRONG_OUTPUT);
    validation_print_result_check(validation, runs && result->score <= 0, subject,
                                  "runs and earns nothing", result);
}

// Checks the solutions, baselines and skeletons that the first checks have not covered.
static void check_languages(Validation *validation, const char *solution_file,
                            const char *baseline_file)
{
    const Manifest *first = &validation->assignment->manifest;
    for (const Manifest *manifest = first; manifest; manifest = manifest->alternative) {
        const Language language = path_get_language(manifest->file);
        g_autofree char *solution = frontend_make_file_name(language, "solution");
        g_autofree char *baseline = frontend_make_file_name(language, "baseline");
        g_autofree char *subject = g_strdup_printf("the %s skeleton", language_get_title(language));
        if (!g_str_equal(solution, solution_file) &&
            require_file(validation, "reference", solution))
            validation_check_solution(validation, solution, NULL);
        if (!g_str_equal(baseline, baseline_file) && has_file(validation, "reference", baseline))
            validation_check_correct(validation, baseline);
        if (manifest != first && require_file(validation, "skeletons", manifest->file))
            check_skeleton(validation, manifest->file, subject);
    }
}

static void check_faulty_kernel(Validation *validation, const char *file)
{
    g_autofree char *path = assignment_get_path(validation->assignment, "reference", file);
    g_autofree char *text = NULL;
    validation_check_fault(validation, file, file_read(path, MIB, &text, NULL, NULL) ? text : "");
}

// Returns how many kernels the directory has.
static unsigned check_directory(Validation *validation, const char *directory,
                                void (*check)(Validation *validation, const char *file))
{
    g_autofree char *path = assignment_get_path(validation->assignment, "reference", directory);
    g_auto(GStrv) names = directory_list(path, NULL);
    unsigned count = 0;
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *file = g_build_filename(directory, *name, NULL);
        if (path_is_kernel_source(file)) {
            check(validation, file);
            count++;
        }
    }
    return count;
}

static bool check_cases(Validation *validation, GError **error)
{
    const char *passed_by_zeros = NULL;
    bool is_strict = false;
    for (guint i = 0; i < validation->assignment->cases->len; i++) {
        const Case *test = validation->assignment->cases->pdata[i];
        const Plan *plan = evaluator_get_plan(validation->evaluator, test, error);
        if (!plan)
            return false;
        if (tolerance_accepts_zeros(plan))
            passed_by_zeros = test->name;
        is_strict = is_strict || (test->role == CASE_PUBLIC && tolerance_rejects_near_miss(plan));
    }
    validation_print_check(validation, passed_by_zeros ? EXIT_FINDINGS : EXIT_CLEAN, "every case",
                           "refuses an output of zeros", passed_by_zeros);
    validation_print_check(validation, is_strict ? EXIT_CLEAN : EXIT_FINDINGS, "a public case",
                           "refuses outputs that are slightly wrong",
                           "add a smaller case, or tighten the tolerance");
    return true;
}

static ExitStatus validate_assignment(const Assignment *assignment, Evaluator *evaluator,
                                      const DeviceInfo *device, GError **error)
{
    terminal_print(stdout, STYLE_BOLD, "%s on %s\n", assignment->name, device->name);
    Validation validation = {assignment, evaluator, EXIT_CLEAN};
    if (assignment->program)
        return validate_program(&validation, error);
    if (!check_cases(&validation, error))
        return EXIT_INTERNAL_ERROR;
    g_autofree char *solution_file = assignment_get_reference_file(assignment, "solution");
    g_autofree char *baseline_file = assignment_get_reference_file(assignment, "baseline");
    validation_check_solution(&validation, solution_file, baseline_file);
    validation_check_correct(&validation, baseline_file);
    check_directory(&validation, "alternatives", validation_check_correct);
    check_skeleton(&validation, "", "the skeleton");
    check_languages(&validation, solution_file, baseline_file);
    if (check_directory(&validation, "faults", check_faulty_kernel) == 0)
        validation_print_check(&validation, EXIT_FINDINGS, "faults/", "has a faulty kernel",
                               "without one, nothing shows that the cases catch mistakes");
    return validation.status;
}

ExitStatus command_validate(const CommandOptions *options, GError **error)
{
    return for_each_assignment(options, validate_assignment, error);
}
