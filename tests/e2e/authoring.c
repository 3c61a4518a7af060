// Authoring an assignment: `new`, the tutorial, and assignment.yaml's options for students' files.
#include "support.h"
#include "util/json.h"

#define IN_COURSE(...)                                                                             \
    CLGRADE(__VA_ARGS__, "--device", "pocl", "--course", make_test_path("course"))

START_TEST(the_tutorial_runs_as_written)
{
    g_autofree char *program = g_canonicalize_filename(get_clgrade_path(), NULL);
    g_setenv("PROGRAM", program, TRUE);
    run_shell("sed -n '/^```sh/,/^```$/{/^```/!p}' \"$ROOT/docs/tutorial.md\" > steps\n"
              "clgrade() { \"$PROGRAM\" \"$@\"; }; . ./steps > output.txt");
    g_autofree char *output = read_file(make_test_path("output.txt"));
    ASSERT_CONTAINS(output, "faults/no-atomic.cl gets data-race");
    ASSERT_CONTAINS(output, "passed, 70 / 100");
}
END_TEST

static void make_course(const char *name)
{
    g_auto(Run) run = CLGRADE("new", name, "--course", make_test_path("course"));
    ck_assert_msg(run.status == 0, "%s", run.err);
}

START_TEST(new_does_not_overwrite_an_assignment)
{
    make_course("dot");
    write_file("course/reference/dot/solution.cl", "mine");
    g_auto(Run) again = CLGRADE("new", "dot", "--course", make_test_path("course"));
    ASSERT_CONTAINS(again.err, "exists already");
    g_autofree char *solution = read_file(make_test_path("course/reference/dot/solution.cl"));
    ck_assert_str_eq(solution, "mine");
    g_auto(Run) escape = CLGRADE("new", "../dot", "--course", make_test_path("course"));
    ck_assert_int_eq(escape.status, 2);
}
END_TEST

START_TEST(validate_rejects_a_loose_tolerance)
{
    make_course("dot");
    run_shell("sed -i 's/out\\[i\\] = .*/out[i] = in[i] * in[i], clg_tolerance(test, \"out\")[i] = "
              "0.5F;/' "
              "course/assignments/dot/harness.c");
    g_auto(Run) run = IN_COURSE("validate", "dot");
    ASSERT_CONTAINS(run.out, "FAIL a public case refuses outputs that are slightly wrong");
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(an_assignment_sets_the_path_defines_and_headers)
{
    make_course("dot");
    run_shell("printf 'file: src/cl/square.cl\\ndefines: {POWER: 2}\\nheaders: [given.h]\\n' "
              ">> course/assignments/dot/assignment.yaml\n"
              "echo '#define TIMES *' > course/assignments/dot/given.h\n"
              "mkdir -p class/ann/src/cl; cd class/ann/src\n"
              "echo '#define TIMES +' > cl/given.h; echo '#define ID get_global_id(POWER - 2)' > "
              "defines.h\n"
              "printf '#include \"../defines.h\"\\n#include \"given.h\"\\n' > cl/square.cl\n"
              "echo 'kernel void run_dot(global const float *in, global float *out, int n)"
              "{ if (ID < n) out[ID] = in[ID] TIMES in[ID]; }' >> cl/square.cl; cd ..; commit .");
    g_auto(Run) graded =
        IN_COURSE("grade", "dot", make_test_path("class"), "--out", make_test_path("out"));
    ASSERT_CONTAINS(graded.out, "100 / 100");
    g_auto(Run) checked = IN_COURSE("check", make_test_path("class/ann/src/cl/square.cl"));
    ASSERT_CONTAINS(checked.out, "passed, 100 / 100");
}
END_TEST

START_TEST(a_standalone_file_cannot_include_another_submission)
{
    make_course("dot");
    run_shell("mkdir class; cp course/reference/dot/solution.cl class/ann.cl\n"
              "echo '#include \"ann.cl\"' > class/bob.cl");
    g_auto(Run) run = IN_COURSE("grade", "dot", make_test_path("class"), "--out",
                                make_test_path("out"), "--json");
    require_error(json_object_get(json_object_get(run.json, "results"), "bob"), "compile-error");
}
END_TEST

START_TEST(a_launch_file_is_used_only_with_own_launch)
{
    make_course("dot");
    run_shell(
        "mkdir work; cp course/reference/dot/solution.cl work/dot.cl\n"
        "printf '\\357\\273\\277launches:\\r\\n- run: run_dot(in, out, n)\\r\\n  size: 1\\r\\n' "
        "> work/launch.yml");
    g_auto(Run) ignored = IN_COURSE("check", make_test_path("work"));
    ck_assert_int_eq(ignored.status, 0);
    run_shell("echo 'own_launch: true' >> course/assignments/dot/assignment.yaml");
    g_auto(Run) used = IN_COURSE("check", make_test_path("work"), "--json");
    ck_assert_str_eq(json_get_string(require_error(used.json, "wrong-output"), "case"),
                     "group-plus-one");
}
END_TEST

START_TEST(a_missing_launch_file_is_reported)
{
    run_shell("cp \"$ROOT/reference/scan/solution.cl\" scan.cl");
    g_auto(Run) run =
        CLGRADE("check", make_test_path("scan.cl"), "--device", "pocl", "--case", "one");
    ASSERT_CONTAINS(run.out, "launch.yaml");
    ck_assert_int_eq(run.status, 1);
}
END_TEST

static const char *const cuda_kernels[][2] = {
    {"kernel void k(global int *a) { a[threadIdx.x] = 0; }", "get_local_id(0)"},
    {"kernel void k(global int *a) { __syncthreads(); }", "barrier(CLK_LOCAL_MEM_FENCE)"},
    {"kernel void k(global int *a) { __shared__ int b[4]; }", "in OpenCL it is local"},
    {"kernel void k(global int *a) { atomicAdd(a, 1); }", "in OpenCL it is atomic_add"},
    {"__global__ void k(int *a) {}", "in OpenCL it is kernel"},
};

START_TEST(cuda_names_get_an_opencl_hint)
{
    g_auto(Run) run =
        CLGRADE("check", "reduce", write_file("k.cl", cuda_kernels[_i][0]), "--device", "pocl");
    ASSERT_CONTAINS(run.out, cuda_kernels[_i][1]);
}
END_TEST

void add_authoring_tests(TCase *tests)
{
    tcase_add_test(tests, the_tutorial_runs_as_written);
    tcase_add_test(tests, new_does_not_overwrite_an_assignment);
    tcase_add_test(tests, validate_rejects_a_loose_tolerance);
    tcase_add_test(tests, an_assignment_sets_the_path_defines_and_headers);
    tcase_add_test(tests, a_standalone_file_cannot_include_another_submission);
    tcase_add_test(tests, a_launch_file_is_used_only_with_own_launch);
    tcase_add_test(tests, a_missing_launch_file_is_reported);
    tcase_add_loop_test(tests, cuda_names_get_an_opencl_hint, 0, G_N_ELEMENTS(cuda_kernels));
}
