// The stock kernel assignments: their stored figures are current, and removing any barrier or
// atomic causes a data race. tests/system/programs/stock-kernels.sh validates them.
#include "course/assignment.h"
#include "course/course.h"
#include "course/reference_forecast.h"
#include "course/timings.h"
#include "model/rubric.h"
#include "support.h"
#include "util/fs.h"
#include "util/json.h"

#include <llvm/Config/llvm-config.h>

static const char *const assignment_names[] = {
    "vector-add",    "counters",  "running-average", "transpose",   "heat-stencil",
    "convolution",   "histogram", "reduce",          "scatter-add", "divergence",
    "median-filter", "scan",      "matmul",          "radix-sort"};

// Makes the call at `offset` a call to the macro NOT_name, and runs the largest public case.
static void check_mutant(const Assignment *assignment, const char *text, int offset)
{
    g_autofree char *mutant =
        g_strdup_printf("#define NOT_barrier(flags)\n#define NOT_atomic_inc(p) (*(p))++\n"
                        "#define NOT_atomic_add(p, x) (*(p) += (x))\n"
                        "#define NOT_atomic_cmpxchg(p, old, new) (*(p) = (new), (old))\n%.*sNOT_%s",
                        offset, text, text + offset);
    const char *largest = NULL;
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        largest = test->role == CASE_PUBLIC ? test->name : largest;
    }
    g_auto(Run) run = CLGRADE("check", assignment->name, write_file("mutant.cl", mutant), "--json",
                              "--device", "pocl", "--case", largest);
    require_error(run.json, "data-race");
}

START_TEST(mutants_have_data_races)
{
    g_autoptr(Course) course = course_open(".", NULL);
    g_autoptr(GRegex) pattern = g_regex_new("\\b(barrier|atomic_\\w+)\\(", 0, 0, NULL);
    unsigned mutant_count = 0;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(assignment_names); i++) {
        g_autoptr(Assignment) assignment = assignment_open(course, assignment_names[i / 2], NULL);
        g_autofree char *stem =
            assignment_get_path(assignment, "reference", i % 2 ? "baseline" : "solution");
        g_setenv("STEM", stem, TRUE);
        run_shell("rm -f launch.yaml; ! test -f \"$ROOT/$STEM.launch.yaml\" || "
                  "cp \"$ROOT/$STEM.launch.yaml\" launch.yaml");
        g_autofree char *path = g_strconcat(stem, ".cl", NULL);
        g_autofree char *text = read_file(path);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int offset;
            g_match_info_fetch_pos(match, 0, &offset, NULL);
            check_mutant(assignment, text, offset);
            mutant_count++;
        }
    }
    ck_assert_uint_gt(mutant_count, 0);
}
END_TEST

START_TEST(stored_timings_are_current)
{
    g_autoptr(Course) course = course_open(".", NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, assignment_names[_i], NULL);
    g_autofree char *directory = assignment_get_path(assignment, "reference", "timings");
    g_auto(GStrv) files = directory_list(directory, NULL);
    ck_assert(files && files[0]);
    for (GStrv file = files; *file; file++) {
        g_autofree char *device = g_strndup(*file, strcspn(*file, "."));
        ReferenceTimings timings;
        ck_assert(timings_load(assignment, device, &timings, NULL));
        ck_assert_msg(timings.baseline_ratio > 0, "%s/%s is for other sources; calibrate again",
                      directory, *file);
    }
}
END_TEST

// Fails if the model changes and `clgrade calibrate` is not run again.
START_TEST(stored_forecasts_are_current)
{
    run_shell("cp -r \"$ROOT/assignments\" \"$ROOT/devices\" .");
    g_autoptr(Course) course = course_open(".", NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, assignment_names[_i], NULL);
    g_autoptr(Course) kit = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) kit_assignment = assignment_open(kit, assignment_names[_i], NULL);
    g_autoptr(ReferenceForecast) reference_forecast = NULL;
    ck_assert(reference_forecast_load(kit_assignment, &reference_forecast, NULL) &&
              reference_forecast);
    // With the reference, the file is current only for the version of LLVM that made it.
    g_autoptr(ReferenceForecast) staff_forecast = NULL;
    ck_assert(reference_forecast_load(assignment, &staff_forecast, NULL));
    ck_assert_int_eq(staff_forecast != NULL,
                     reference_forecast->llvm_version == LLVM_VERSION_MAJOR);
    g_autofree char *path = assignment_get_path(assignment, "reference", "solution.cl");
    g_auto(Run) run = CLGRADE("check", assignment_names[_i], path, "--json", "--device", "pocl",
                              "--course", make_test_path(""));
    const json_t *forecast = json_object_get(json_object_get(run.json, "profile"), "forecast");
    ck_assert_double_eq_tol(
        json_get_number(forecast, "seconds") / reference_forecast->solution.seconds, 1, 0.02);
}
END_TEST

void add_reference_tests(TCase *tests)
{
    tcase_add_test(tests, mutants_have_data_races);
    tcase_add_loop_test(tests, stored_forecasts_are_current, 0, G_N_ELEMENTS(assignment_names));
    tcase_add_loop_test(tests, stored_timings_are_current, 0, G_N_ELEMENTS(assignment_names));
}
