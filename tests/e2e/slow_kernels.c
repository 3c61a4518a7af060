// Kernels that run past the sanitizer's step budget: those that terminate keep their marks.
#include "course/assignment.h"
#include "course/course.h"
#include "evaluate/evaluation.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "executor/opencl/info.h"
#include "model/evidence.h"
#include "model/result.h"
#include "score/score.h"
#include "serialize/result.h"
#include "submission/read_result.h"
#include "support.h"
#include "util/json.h"

static const char assignment_yaml[] = "cases:\n"
                                      "  - {name: small, marks: 1, params: {n: 512}}\n"
                                      "  - {name: large, marks: 2, params: {n: 65536}}\n";

// out[i] is the sum of in[0] to in[i].
static const char harness[] =
    "#include <clgrade/harness.h>\n"
    "void clg_harness(ClgCase *test) {\n"
    "    const int n = clg_param(test, \"n\");\n"
    "    const int32_t *in = clg_random_ints(test, \"in\", n, 1, 9);\n"
    "    int32_t *out = clg_output(test, \"out\", CLG_INT, n);\n"
    "    for (int i = 0, sum = 0; i < n; i++) out[i] = sum += in[i];\n"
    "    clg_launch(test, &(ClgLaunch){\"prefix\", .size = {n}, .args = {CLG_BUFFER(\"in\"),\n"
    "               CLG_BUFFER(\"out\"), CLG_VALUE(\"n\", CLG_INT, n)}}); }\n";

#define SUM(i) "int sum = 0; for (int j = 0; j <= " i "; j++) sum += in[j]; "
// The large case takes 2^31 dependent divisions, which is many times SHORT_TIMEOUT_SECONDS.
#define SLOW_SUM                                                                                   \
    "long sum = 0; for (int j = 0; j <= i; j++) sum = (sum << 32) / ((long)(in[0] > 0) * "         \
    "4294967295 + 1) + in[j]; "
#define SHORT_TIMEOUT_SECONDS 2 // of processor time

static const struct {
    const char *body;
    double device_timeout_seconds;
    const char *status;
    const char *finding_kind;
} kernels[] = {
    // Work-items finish, so the device decides.
    {SUM("i") "out[i] = sum;", 0, "passed", "too-slow"},
    {SUM("i") "out[i] = sum + (i == 60000);", 0, "failed", "wrong-output"},
    // One work-item does it all, as it did in the small case.
    {"for (int k = 0; i == 0 && k < n; k++) { " SUM("k") "out[k] = sum; }", 0, "passed",
     "too-slow"},
    // Nothing in the small case suggests that this loop would end.
    {"while (n > 512); " SUM("i") "out[i] = sum;", SHORT_TIMEOUT_SECONDS, "failed", "timeout"},
    // The device times out too, so a sample decides, if it can.
    {SLOW_SUM "out[i] = sum;", SHORT_TIMEOUT_SECONDS, "passed", "too-slow"},
    {SLOW_SUM "atomic_xchg(out + i, sum);", SHORT_TIMEOUT_SECONDS, "review", "too-slow"},
};

START_TEST(a_slow_kernel_gets_the_verdict_of_its_output)
{
    write_file("assignments/prefix/assignment.yaml", assignment_yaml);
    write_file("assignments/prefix/harness.c", harness);
    g_autofree char *source =
        g_strdup_printf("kernel void prefix(global const int *in, global int *out, int n)\n"
                        "{ const int i = get_global_id(0); %s }\n",
                        kernels[_i].body);
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "prefix", NULL);
    g_autoptr(GPtrArray) devices = device_list(NULL);
    g_autoptr(Evaluator) evaluator =
        evaluator_new(assignment, device_choose(devices, "cpu", NULL), &error);
    ASSERT_SUCCEEDS(evaluator);
    const EvaluationOptions options = {
        .skip_speed = true, .device_timeout_seconds = kernels[_i].device_timeout_seconds};
    g_autoptr(Evidence) evidence =
        evaluate_path(evaluator, write_file("prefix.cl", source), READ_WORKING_FILES, &options);
    g_autoptr(Result) scored = score_evidence(assignment, evidence);
    g_autoptr(json_t) result = result_to_json(scored);
    g_autofree char *text = json_to_string(result);
    const json_t *finding = json_array_get(json_object_get(result, "findings"), 0);
    ck_assert_msg(g_str_equal(json_get_string(result, "status"), kernels[_i].status) &&
                      g_str_equal(json_get_string(finding, "kind"), kernels[_i].finding_kind) &&
                      g_str_equal(json_get_string(finding, "case"), "large"),
                  "%.2000s", text);
}
END_TEST

void add_slow_kernel_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_slow_kernel_gets_the_verdict_of_its_output, 0,
                        G_N_ELEMENTS(kernels));
}
