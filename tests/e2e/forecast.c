// Marks from rules and from the forecast, and attempts to get them without earning them.
#include "course/assignment.h"
#include "course/course.h"
#include "course/harness.h"
#include "course/recording.h"
#include "model/plan.h"
#include "support.h"
#include "util/json.h"

static Run check_variant(const char *defines)
{
    copy_course();
    g_autofree char *solution = read_file("tests/data/course/reference/shift/solution.cl");
    g_autofree char *text = g_strconcat(defines, "\n", solution, NULL);
    return CLGRADE("check", write_file("shift.cl", text), "--json", "--device", "pocl", "--course",
                   make_test_path("course"));
}

static char *list_failed_rules(const json_t *result)
{
    GString *names = g_string_new(NULL);
    size_t index;
    const json_t *rule;
    json_array_foreach (json_object_get(result, "rules"), index, rule) {
        if (json_get_number(rule, "score") == 0)
            g_string_append_printf(names, "%s%s", names->len ? " " : "",
                                   json_get_string(rule, "name"));
    }
    return g_string_free(names, FALSE);
}

#define BODY "#define BODY "
#define BUSY "for (int j = 0; j < 200; j++) (void)tile[l];"

static const struct {
    const char *defines;
    const char *failed;
    double speed;       // the expected marks for speed, or negative to skip that check
    const char *reason; // a part of the reason for the rule "local"; may be NULL
} attempts[] = {
    {"", "", 40},
    {"#define WEIGHTS global\n" BODY "THROUGH(2 * l, 2 * (l ^ 1)) atomic_add(out + i, 0);",
     "constant banks atomics", -1},
    // Local memory that passes no input data between different work-items.
    {BODY "tile[l] = in[i]; SYNC (void)tile[l ^ 1]; DIRECT(i)", "local", -1,
     "; try storing the group's part of the input"},
    {BODY "tile[l] = 1; SYNC DIRECT(i) out[i] *= tile[l ^ 1];", "local", -1,
     "every group has the same values"},
    {BODY "tile[l] = in[i ^ 1]; SYNC out[i] = tile[l] * weights[0];", "local", -1,
     "no work-item reads what another stored there; try"},
    {BODY "tile[l] = in[i]; SYNC DIRECT(i) if (l < 64) out[i] = tile[l ^ 1] * weights[0];", "local",
     -1, "% of the output depends on local memory, and half must; try"},
    // Extra coalesced requests and active lanes, which would improve an average.
    {BODY "DIRECT(i - l + l % 32 * 8 + l / 32) for (int j = 0; j < 60; j++) (void)((volatile "
          "global const int *)in)[i];",
     "local sectors", 0},
    {BODY "tile[l] = 0; " BUSY BUSY "if (l % 32 == 0) for (int j = 0; j < 32; j++) DIRECT(i + j)",
     "local sectors lanes", 0},
    // All the work in one work-item, or in one group that is outside the sample.
    {BODY "if (i == 0) ALONE", "local sectors lanes", 0, "the kernel reads none; try"},
    {BODY
     "if (get_group_id(0) == get_num_groups(0) * 3 / 7) for (int j = l; j < n; j += 256) DIRECT(j)",
     "local", 0},
    // All the work in one work-item, but only at the gpu size, which is sampled.
    {BODY "if (n > 1000000) { if (i == 77777) ALONE return; } THROUGH(l, l ^ 1)", "", 0},
};

START_TEST(marks_depend_on_the_executed_work)
{
    g_auto(Run) run = check_variant(attempts[_i].defines);
    ck_assert_msg(run.status == 0, "%.2000s%s", run.out, run.err);
    g_autofree char *failed = list_failed_rules(run.json);
    ck_assert_str_eq(failed, attempts[_i].failed);
    if (attempts[_i].reason)
        ASSERT_CONTAINS(run.out, attempts[_i].reason);
    const json_t *performance = json_object_get(run.json, "performance");
    ck_assert_str_eq(json_get_string(performance, "basis"), "forecast");
    if (attempts[_i].speed >= 0)
        ck_assert_double_eq_tol(json_get_number(performance, "score"), attempts[_i].speed, 2);
}
END_TEST

START_TEST(an_error_outside_the_sample_earns_nothing)
{
    g_auto(Run) run = check_variant(
        BODY "DIRECT(i) if (i == 100000) (void)((volatile global const int *)in)[n];");
    ck_assert_str_eq(json_get_string(require_error(run.json, "out-of-bounds"), "case"), "timed");
    ck_assert_double_eq(json_get_number(run.json, "score"), 10);
    ck_assert_double_eq(json_get_number(run.json, "max_score"), 66);
}
END_TEST

// Over 2^32 operations at the gpu size, and few at the cpu size.
#define EXPENSIVE "if (n > 1000000) for (int j = 0; j < 1000; j++) (void)tile[l]; "
#define AT_GPU_SIZE(condition) "if (n > 1000000 && " condition ") "

static const struct {
    const char *defines;
    const char *error_kind; // NULL if the kernel passes
    const char *method;
} gpu_size_kernels[] = {
    {BODY AT_GPU_SIZE("i == 5000000") "out[i] = 0; else DIRECT(i)", "wrong-output"},
    {BODY AT_GPU_SIZE("l == 3") "out[i + 1] = 0; DIRECT(i)", "data-race"},
    {BODY "tile[l] = 0; " EXPENSIVE "DIRECT(i)", NULL, "sample"},
    {BODY "tile[l] = 0; " EXPENSIVE AT_GPU_SIZE("l == 3") "out[i] = 0; else DIRECT(i)",
     "wrong-output"},
    // The sample writes less than its fraction of the output, so all groups run.
    {BODY "tile[l] = 0; " EXPENSIVE AT_GPU_SIZE("i >= n - 256") "return; DIRECT(i)",
     "wrong-output"},
};

START_TEST(the_gpu_size_is_checked)
{
    g_auto(Run) run = check_variant(gpu_size_kernels[_i].defines);
    const char *kind = gpu_size_kernels[_i].error_kind;
    if (kind) {
        ck_assert_str_eq(json_get_string(require_error(run.json, kind), "case"), "timed");
        ck_assert_double_eq(json_get_number(run.json, "score"), 10);
    } else {
        ck_assert_msg(run.status == 0, "%.2000s%s", run.out, run.err);
        ck_assert_str_eq(json_get_string(json_object_get(run.json, "profile"), "gpu_size_check"),
                         gpu_size_kernels[_i].method);
    }
}
END_TEST

// The first input of the profile's public data.
static int get_public_first_input(void)
{
    g_autoptr(Course) course = course_open("tests/data/course", NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "shift", NULL);
    const HarnessInput input = harness_make_input(
        assignment, case_get_cpu_params(assignment_get_profiled_case(assignment)),
        assignment_make_seed(assignment, NULL, PROFILE_SEED_LABEL), false);
    g_autoptr(Plan) plan = plan_record(harness_load(assignment, NULL)->entry, &input, NULL);
    return *(const int *)((const Buffer *)plan->buffers->pdata[0])->initial;
}

START_TEST(recognizing_the_public_data_earns_nothing)
{
    g_autofree char *defines = g_strdup_printf(
        BODY "if (in[0] == %d) { THROUGH(l, l ^ 1) } else { DIRECT(i) atomic_add(out + i, 0); }",
        get_public_first_input());
    copy_course();
    write_file("course/reference/seed", "a fixed seed");
    g_auto(Run) run = check_variant(defines);
    g_autofree char *failed = list_failed_rules(run.json);
    ck_assert_str_eq(failed, "local atomics");
}
END_TEST

static double get_divergence_forecast(const char *path, const char *course)
{
    g_auto(Run) run =
        CLGRADE("check", "divergence", path, "--json", "--device", "pocl", "--course", course);
    ck_assert_msg(run.status == 0, "%.2000s%s", run.out, run.err);
    return json_get_number(json_object_get(json_object_get(run.json, "profile"), "forecast"),
                           "seconds");
}

// This kernel's cost depends on its data.
START_TEST(the_forecast_depends_on_neither_the_seed_nor_the_source_text)
{
    run_shell("mkdir -p kit/assignments; cp -r \"$ROOT/assignments/divergence\" kit/assignments");
    const char *path = "reference/divergence/alternatives/balanced.cl";
    g_autofree char *text = read_file(path);
    g_autofree char *edited = g_strconcat("typedef int unused;\n\n", text, NULL);
    ck_assert_double_eq(
        get_divergence_forecast(write_file("edited.cl", edited), make_test_path("kit")),
        get_divergence_forecast(path, "."));
}
END_TEST

START_TEST(a_student_gets_the_same_marks_from_the_stored_forecast)
{
    static const char variant[] =
        BODY "DIRECT(i - l + (i & 256 ? l % 32 * 8 + l / 32 : l % 64 * 4 + l / 64))";
    g_auto(Run) staff = check_variant(variant);
    g_auto(Run) stored =
        CLGRADE("calibrate", "shift", "--device", "pocl", "--course", make_test_path("course"));
    ck_assert_int_eq(stored.status, 0);
    run_shell("rm -r course/reference");
    g_auto(Run) student = check_variant(variant);
    const double speed = json_get_number(json_object_get(staff.json, "performance"), "score");
    ck_assert(speed > 0 && speed < 40);
    ck_assert_double_eq(json_get_number(student.json, "score"),
                        json_get_number(staff.json, "score"));

    run_shell("sed -i s/8388608/4194304/ course/assignments/shift/assignment.yaml");
    g_auto(Run) stale = check_variant(variant);
    ASSERT_CONTAINS(json_get_string(json_object_get(stale.json, "performance"), "reason"),
                    "no current forecast.json");
}
END_TEST

START_TEST(a_compare_and_swap_gets_no_error_bound)
{
    g_auto(Run) run = check_variant(BODY "DIRECT(i) atomic_cmpxchg(out + i, 0, 0);");
    const json_t *forecast = json_object_get(json_object_get(run.json, "profile"), "forecast");
    ck_assert(json_is_null(json_object_get(forecast, "error_factor")));
}
END_TEST

// A sample of few groups stays in the cache from launch to launch, unlike the full launch.
START_TEST(many_launches_forecast_near_their_measured_time)
{
    g_autoptr(json_t) timings =
        json_load_file("reference/radix-sort/timings/nvidia-h200.json", 0, NULL);
    g_auto(Run) run = CLGRADE("check", "radix-sort", "reference/radix-sort/baseline.cl", "--json",
                              "--device", "pocl");
    const json_t *forecast = json_object_get(json_object_get(run.json, "profile"), "forecast");
    const double ratio =
        json_get_number(forecast, "seconds") / json_get_number(timings, "baseline_seconds");
    ck_assert_msg(ratio > 0.5 && ratio < 2, "%g", ratio);
    ck_assert_double_eq(json_get_number(json_object_get(run.json, "performance"), "score"), 0);
}
END_TEST

START_TEST(many_launches_get_correct_hints)
{
    g_auto(Run) run = CLGRADE("check", "tests/data/doubling-sort", "--json", "--device", "pocl");
    const json_t *lines = json_object_get(json_object_get(run.json, "profile"), "lines");
    // The scan reads each value twice per launch, however many launches there are.
    ck_assert_uint_eq(json_get_unsigned(json_array_get(lines, 0), "line"), 13);
    ck_assert_ptr_null(json_object_get(json_array_get(lines, 0), "message"));
    // A warp's keys go to two contiguous ranges.
    ck_assert_uint_eq(json_get_unsigned(json_array_get(lines, 1), "line"), 20);
    const json_t *counts = json_object_get(json_array_get(lines, 1), "counts");
    ck_assert_double_lt(json_get_number(counts, "sectors"),
                        2 * json_get_number(counts, "ideal_sectors"));
}
END_TEST

void add_forecast_tests(TCase *tests)
{
    tcase_add_loop_test(tests, marks_depend_on_the_executed_work, 0, G_N_ELEMENTS(attempts));
    tcase_add_test(tests, an_error_outside_the_sample_earns_nothing);
    tcase_add_loop_test(tests, the_gpu_size_is_checked, 0, G_N_ELEMENTS(gpu_size_kernels));
    tcase_add_test(tests, recognizing_the_public_data_earns_nothing);
    tcase_add_test(tests, the_forecast_depends_on_neither_the_seed_nor_the_source_text);
    tcase_add_test(tests, a_student_gets_the_same_marks_from_the_stored_forecast);
    tcase_add_test(tests, a_compare_and_swap_gets_no_error_bound);
    tcase_add_test(tests, many_launches_forecast_near_their_measured_time);
    tcase_add_test(tests, many_launches_get_correct_hints);
}
