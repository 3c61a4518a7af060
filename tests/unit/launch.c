// Launch files: the launches that they produce, and their error messages.
#include "course/recording.h"
#include "launch/launch_file.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/params.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/value.h"
#include "support.h"

#include <inttypes.h>

typedef struct {
    char tag;
    float weights[2];
    int width;
} Filter;

// Beside `n`, the harness passes one value of each kind.
static void declare_values(ClgCase *test)
{
    const ClgType type =
        CLG_STRUCT(test, Filter, CLG_FIELD(Filter, tag, CLG_CHAR),
                   CLG_FIELD(Filter, weights, CLG_FLOAT), CLG_FIELD(Filter, width, CLG_INT));
    const Filter filter = {'a', {0.25F, 1.5F}, 7};
    clg_launch_value(test,
                     (ClgArg)CLG_VALUE("percent", CLG_FLOAT, clg_param(test, "percent") / 100.0));
    clg_param_float(test, "gain");
    clg_launch(test, &(ClgLaunch){"k", .size = {1},
                                  .args = {CLG_VALUE("rate", CLG_FLOAT, 0.5),
                                           CLG_VALUE("seed", CLG_ULONG, 0xfedcba9876543211),
                                           CLG_VALUE("mask", CLG_UINT, UINT32_MAX),
                                           CLG_VALUE("rows", CLG_INT, 12),
                                           CLG_STRUCT_VALUE("filter", type, &filter),
                                           CLG_LOCAL("tile", CLG_FLOAT, 8)}});
}

static void declare_case(ClgCase *test)
{
    const int n = clg_param(test, "n");
    clg_random_ints(test, "in", (size_t)n, 1, 9);
    clg_output(test, "out", CLG_INT, (size_t)n);
    declare_values(test);
}

static const char source[] =
    "kernel void k(global const int *a, global int *b, int x) {}\n"
    "kernel void f(local float *a, float x, uchar y) {}\n"
    "kernel __attribute__((reqd_work_group_size(8, 4, 1))) void fixed(global int *a) {}\n"
    "kernel void wide(ulong x) {}\n"
    "typedef struct { uchar tag; float weights[2]; uint width; } Filter;\n"
    "typedef struct { char tag; float weights[2], width; } Floats;\n"
    "typedef struct { char tag; float2 weights; int width; } Aligned;\n"
    "kernel void filters(Filter a, global Filter *b, local Filter *c) { *b = *c = a; }\n"
    "kernel void floats(Floats a) {}\n"
    "kernel void aligned(Aligned a) {}\n";

static void describe_launch(GString *text, const Plan *plan, const Launch *launch)
{
    g_string_append_printf(text, "%s%s(", text->len ? " " : "", launch->kernel);
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        g_string_append(text, i ? "," : "");
        if (argument->kind == ARGUMENT_BUFFER)
            g_string_append(text, ((const Buffer *)plan->buffers->pdata[argument->buffer])->name);
        else if (argument->kind == ARGUMENT_LOCAL)
            g_string_append_printf(text, "%zu bytes", argument->size);
        else if (argument->struct_type)
            g_string_append(text, argument->struct_type->name);
        else if (argument->type == CLG_ULONG)
            g_string_append_printf(text, "%#" PRIx64,
                                   scalar_load_bits(CLG_ULONG, argument->value, 0));
        else
            g_string_append_printf(text, "%g", scalar_load(argument->type, argument->value, 0));
    }
    const Range *range = &launch->range;
    g_string_append_printf(text, ")%zux%zu/%zux%zu", range->global[0], range->global[1],
                           range->local[0], range->local[1]);
}

// The launches for n = 1000, or else the first finding as "kind:line: message".
static char *execute_launch_file(const Program *program, const char *file)
{
    static const GpuLimits limits = {1024, {1024, 1024, 64}, 49152, 65536, 16384};
    g_autoptr(Params) params = params_new();
    params_set(params, "n", "1000");
    params_set(params, "percent", "25");
    params_set(params, "gain", "2");
    g_autoptr(Plan) base = plan_record(declare_case, &(HarnessInput){params, 1}, NULL);
    params_set(base->numbers, "SIDE", "(2 * rows + 1u)");
    params_set(base->numbers, "REAL", "double");
    params_set(base->numbers, "LOOP", "LOOP + 1");
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Plan) plan =
        launch_file_make_plan(base, "launch.yaml", file, program, &limits, findings);
    ck_assert_int_eq(plan == NULL, findings->len > 0);
    if (!plan) {
        const Finding *first = findings->pdata[0];
        return g_strdup_printf("%s:%u: %s; %s", finding_kind_get_name(first->kind),
                               first->other.line ? first->other.line : first->at.line,
                               first->message, string_or_empty(first->detail));
    }
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < plan->launches->len; i++)
        describe_launch(text, plan, plan->launches->pdata[i]);
    return g_string_free(text, FALSE);
}

#define STEPS "launches:\n"
#define RUN(call, range) "- run: " call "\n  " range "\n"
#define PASS(number) RUN("k(in, out, " number ")", "groups: 1")

static const char *const valid_files[][2] = {
    {STEPS RUN("k(in, out, n)", "size: n"), "k(in,out,1000)1024x1/256x1"},
    {STEPS RUN("k(in, out, 0)", "groups: [ceil_div(n, 12), 2]\n  group: 16, 16"),
     "k(in,out,0)1344x32/16x16"},
    {STEPS RUN("fixed(out)", "size: 9, 1"), "fixed(out)16x4/8x4"},
    {STEPS RUN("f(local float4[n / 10], rate, 255)", "size: 1")
         RUN("f(local float[0], 3, 0)", "size: 1"),
     "f(1600 bytes,0.5,255)256x1/256x1 f(4 bytes,3,0)256x1/256x1"},
    {STEPS RUN("fixed(out)", "size: n / 2000") PASS("1"), "k(in,out,1)256x1/256x1"},
    {STEPS RUN("f(tile, percent, percent + 1)", "size: rows * SIDE"),
     "f(32 bytes,0.25,26)512x1/256x1"},
    {STEPS RUN("f(local float[filter.width], -rate / gain + 1 / gain + 1e-1f, rows)", "size: 1"),
     "f(28 bytes,0.35,12)256x1/256x1"},
    {STEPS RUN("wide(seed)", "size: 1") RUN("wide((seed ^ mask) + 1)", "size: 1"),
     "wide(0xfedcba9876543211)256x1/256x1 wide(0xfedcba9889abcdef)256x1/256x1"},
    {"let: same = filter\nscratch:\n  s: Filter[n]\n" STEPS RUN("filters(same, s, local Filter[2])",
                                                                "size: length(s)"),
     "filters(Filter,s,32 bytes)1024x1/256x1"},
    {STEPS PASS("mask"), "k(in,out,4.29497e+09)256x1/256x1"},
    {"let: a = in, b = out\nscratch:\n  s: int[n]\n" STEPS
     "- for: int i = 1; i < 9; i <<= 2\n  do:\n"
     "  - {run: \"k(a, b, i)\", groups: 1}\n  - let: a = b\n  - swap: b, s\n"
     "- if: i != 16\n  run: fixed(a)\n  size: 1\n",
     "k(in,out,1)256x1/256x1 k(out,s,4)256x1/256x1"},
};

START_TEST(valid_files_produce_their_launches)
{
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    for (size_t i = 0; i < G_N_ELEMENTS(valid_files); i++) {
        g_autofree char *launches = execute_launch_file(compiled.program, valid_files[i][0]);
        ck_assert_str_eq(launches, valid_files[i][1]);
    }
}
END_TEST

START_TEST(expressions_evaluate_as_in_c)
{
    static const struct {
        const char *text;
        int value;
    } numbers[] = {
        {"2 + 3 * 4 - 10 / 3 % 2", 13},
        {"100 - 10 - 1", 89},
        {"1 << 2 + 1", 8},
        {"-7 / 2 + -7 % 2", -4},
        {"6 & 3 | 8", 10},
        {"1 < 2 == 2 >= 2", 1},
        {"0 && 1 / 0 || 5", 1},
        {"0x10 >> (1)", 8},
        {"min(n, max(3, 4))", 4},
        {"ceil_div(n, 10)", 100},
        {"ceil_div(-7, 2)", -3},
        {"ceil_div(n + 1, 10)", 101},
        {"floor(-2.5) + ceil(.5)", -2},
        {"floor(filter.weights[1] * 4)", 6},
        {"seed >> 60", 15},
        {"rate < 1 && !0", 1},
        {"ceil_div(5, 2.0)", 3},
        {"0x1e + 010", 38},
        {"length(in)", 1000},
    };
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *file = g_strdup_printf(STEPS PASS("%s"), numbers[i].text);
        g_autofree char *launches = execute_launch_file(compiled.program, file);
        g_autofree char *expected = g_strdup_printf("k(in,out,%d)256x1/256x1", numbers[i].value);
        ck_assert_str_eq(launches, expected);
    }
}
END_TEST

static const char *const invalid_files[][3] = {
    {"", "launch-error", ""},
    {"launches: [", "launch-error", ""},
    {"lanches: []", "launch-error:1", "'launches'"},
    {"launches: []", "launch-error:1", "no kernel is launched"},
    {STEPS RUN("k(in, out, n)", "sise: n"), "launch-error:3", "'size'"},
    {STEPS RUN("k(in, out, n)", "group: 4"), "launch-error:2", "either 'size'"},
    {STEPS RUN("g(in)", "size: n"), "launch-error:2", "k, f, fixed"},
    {STEPS PASS("m"), "launch-error:2",
     "the defined names are: n, percent, gain, SIDE, REAL, LOOP, rate, seed, mask, rows, filter, "
     "tile, in, out"},
    {STEPS PASS("n / 0"), "launch-error:2", "divides by zero"},
    {STEPS PASS("n << 55"), "launch-error:2", "too large"},
    {STEPS PASS("1 << 31"), "launch-error:2", "does not fit int x"},
    {STEPS PASS("rate"), "launch-error:2", "the float 0.5 does not fit int x"},
    {STEPS PASS("rate << 1"), "launch-error:2", "integer operator"},
    {STEPS PASS("seed * 2"), "launch-error:2", "too large"},
    {STEPS PASS("filter + 1"), "launch-error:2", "a number such as filter.tag"},
    {STEPS PASS("LOOP"), "launch-error:2", "nested"},
    {STEPS RUN("k(in, out, n)", "size: n * rate"), "launch-error:3", "floor() or ceil()"},
    {STEPS RUN("f(local REAL[1], 1, 1)", "size: 1"), "signature:2", "local double *"},
    {STEPS RUN("floats(filter)", "size: 1"), "signature:2",
     "has no int at byte 12, where Filter has 'width'"},
    {STEPS RUN("aligned(filter)", "size: 1"), "signature:2", "has 24 bytes, and Filter has 16"},
    {STEPS PASS("1.5"), "launch-error:2", "an integer"},
    {STEPS RUN("k(in, out)", "size: n"), ":2", "k"},
    {STEPS RUN("k(in, n, n)", "size: n"), ":2", "k"},
    {STEPS RUN("k(in, out, n)", "size: -1"), "launch-error:3", "not from 0"},
    {STEPS RUN("k(in, out, n)", "size: n\n  group: 2048"), "limit:2", "1,024"},
    {STEPS RUN("fixed(out)", "size: n\n  group: 32"), "launch-error:4", "reqd_work_group_size"},
    {STEPS RUN("f(local float[20000], 1, 1)", "size: n"), "limit:2", "49,152"},
    {STEPS RUN("k(in, out, n)", "size: 1 << 30, 1 << 30"), "launch-error:2", "work-items in all"},
    {STEPS "- for: i = 0; 1; i++\n  do: []\n", "launch-error:2", "never end"},
    {STEPS "- for: i = 0; 1; i++\n  do:\n  - {run: fixed(out), size: 1}\n", "launch-error:4",
     "over 4096 launches"},
    {"launches: &all\n- {if: 1, do: *all}\n", "launch-error", "nested"},
    {"scratch:\n  s: int[1 << 40]\n" STEPS PASS("1"), "launch-error:2", "scratch may take 64 MiB"},
    {"scratch:\n  in: int[1]\n" STEPS PASS("1"), "launch-error:2", "is taken"},
    {STEPS "- swap: in, n\n", "launch-error:2", "'n' is not a buffer"},
};

START_TEST(invalid_files_report_their_line)
{
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_files); i++) {
        g_autofree char *actual = execute_launch_file(compiled.program, invalid_files[i][0]);
        ASSERT_CONTAINS(actual, invalid_files[i][1]);
        ASSERT_CONTAINS(actual, invalid_files[i][2]);
    }
}
END_TEST

// execute_launch_file() asserts that each file gives a plan or a finding, and never both.
START_TEST(mutated_files_give_a_plan_or_a_finding)
{
    static const char characters[] = "()[]{},:;=<>+-*/%&|#\"'\n 09nix\xff";
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 3000; i++) {
        g_autofree char *file = g_strdup(valid_files[i % G_N_ELEMENTS(valid_files)][0]);
        for (unsigned edits = 1 + i % 5 / 3; edits > 0; edits--)
            file[g_rand_int_range(random, 0, (gint32)strlen(file))] =
                characters[g_rand_int_range(random, 0, sizeof characters - 1)];
        g_free(execute_launch_file(compiled.program, file));
    }
}
END_TEST

void add_launch_tests(TCase *tests)
{
    tcase_add_test(tests, valid_files_produce_their_launches);
    tcase_add_test(tests, expressions_evaluate_as_in_c);
    tcase_add_test(tests, invalid_files_report_their_line);
    tcase_add_test(tests, mutated_files_give_a_plan_or_a_finding);
}
