#include "cli/validate_program.h"
#include "course/program_files.h"
#include "evaluate/dependence.h"
#include "evaluate/evaluator.h"
#include "evaluate/program_expected.h"
#include "evaluate/state.h"
#include "util/error.h"

// Returns whether the solution has passed every case, which all other checks need.
static bool check_solution_runs(Validation *validation, GError **error)
{
    const Evaluator *evaluator = validation->evaluator;
    if (!program_has_variant(validation->assignment, "solution")) {
        g_autofree char *remedy = g_strdup_printf(
            "put its submitted files in reference/%s/solution/", validation->assignment->name);
        validation_print_check(validation, EXIT_FINDINGS, "the solution", "exists", remedy);
        return false;
    }
    g_autoptr(GError) failure = NULL;
    if (program_expected_preload(evaluator_get_program_expected(evaluator), evaluator->secret,
                                 &failure))
        return true;
    if (error_has_code(failure, ERROR_COURSE)) {
        validation_print_check(validation, EXIT_FINDINGS, "every case", "runs", failure->message);
        return false;
    }
    validation->status = EXIT_INTERNAL_ERROR;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static void check_cases(Validation *validation)
{
    const Evaluator *evaluator = validation->evaluator;
    g_autofree char *lenient_remedy = NULL;
    bool has_strict_case = false;
    for (guint i = validation->assignment->cases->len; i-- > 0;) {
        const Case *test = validation->assignment->cases->pdata[i];
        const ReferenceRun *run = NULL;
        program_expected_get_case(evaluator_get_program_expected(evaluator), test,
                                  evaluator->secret, &run, NULL);
        has_strict_case |=
            test->role == CASE_PUBLIC && dependence_get_strength(run) != STRENGTH_NONE;
        if (run->depends_on_kernels || run->activity->computed_bytes == 0)
            continue;
        g_free(lenient_remedy);
        lenient_remedy = g_strdup_printf(
            "'%s' passes even if the solution's kernels are skipped; check its stdout or an output "
            "file, or tighten the tolerance",
            test->name);
    }
    validation_print_check(validation, lenient_remedy ? EXIT_FINDINGS : EXIT_CLEAN, "every case",
                           "refuses wrong results of the kernels", lenient_remedy);
    validation_print_check(
        validation, has_strict_case ? EXIT_CLEAN : EXIT_FINDINGS, "a public case",
        "needs the kernels",
        "add a case whose checked output comes from a kernel, and is not all zeros");
}

// Returns the texts of the variant's files, or NULL after printing why it cannot be loaded.
static char *load_variant_text(Validation *validation, const char *variant)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sources) sources = program_load_variant(validation->assignment, variant, &error);
    if (!sources) {
        validation_print_check(validation, EXIT_FINDINGS, variant, "can be read", error->message);
        return NULL;
    }
    GString *text = g_string_new(NULL);
    g_autoptr(GList) paths = sources_list_paths(sources);
    for (const GList *path = paths; path; path = path->next)
        g_string_append_printf(text, "%s\n",
                               (char *)g_hash_table_lookup(sources->files, path->data));
    return g_string_free(text, FALSE);
}

static void check_variant(Validation *validation, const char *variant, bool is_faulty)
{
    g_autofree char *text = load_variant_text(validation, variant);
    if (text && is_faulty)
        validation_check_fault(validation, variant, text);
    else if (text)
        validation_check_correct(validation, variant);
}

static void check_variants(Validation *validation, const char *group, bool are_faulty)
{
    g_auto(GStrv) variants = program_list_variants(validation->assignment, group);
    for (GStrv variant = variants; *variant; variant++)
        check_variant(validation, *variant, are_faulty);
}

// A course's starter code need not compile.
static void check_skeleton(Validation *validation)
{
    g_autoptr(Result) result =
        validation_grade(validation, "skeletons", "", (EvaluationOptions){.skip_speed = true});
    validation_print_result_check(validation, result->status != RESULT_REVIEW && result->score <= 0,
                                  "the skeleton", "earns nothing", result);
}

ExitStatus validate_program(Validation *validation, GError **error)
{
    if (!check_solution_runs(validation, error))
        return validation->status;
    check_cases(validation);
    validation_check_solution(validation, "solution", "baseline");
    if (program_has_variant(validation->assignment, "baseline"))
        check_variant(validation, "baseline", false);
    check_variants(validation, "alternatives", false);
    check_skeleton(validation);
    check_variants(validation, "faults", true);
    return validation->status;
}
