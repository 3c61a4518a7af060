// Which outputs count as correct, and the findings for wrong ones.
#include "evaluate/compare.h"
#include "course/recorder.h"
#include "course/recording.h"
#include "evaluate/tolerance.h"
#include "model/finding.h"
#include "model/params.h"
#include "model/plan.h"
#include "support.h"
#include "util/arithmetic.h"

#include <math.h>

static Plan *record(Harness harness, int terms)
{
    g_autoptr(Params) params = params_new();
    g_autofree char *text = g_strdup_printf("%d", terms);
    params_set(params, "terms", text);
    g_autoptr(GError) error = NULL;
    Plan *plan = plan_record(harness, &(HarnessInput){params, 1}, &error);
    ASSERT_SUCCEEDS(plan);
    return plan;
}

static float term(int index)
{
    uint64_t state = (uint64_t)index;
    const float value = (float)(random_next(&state) >> 40) * 0x1p-24F + 0.5F;
    return state & 4 ? -value : value;
}

static void sum_harness(ClgCase *test)
{
    const int terms = clg_param(test, "terms");
    double sum = 0;
    double magnitude = 0;
    for (int i = 0; i < terms; i++) {
        sum += term(i);
        magnitude += fabsf(term(i));
    }
    *(float *)clg_output(test, "sum", CLG_FLOAT, 1) = (float)sum;
    *clg_tolerance(test, "sum") = clg_sum_error((size_t)terms, magnitude);
    clg_launch(test, &(ClgLaunch){"k", .size = {1}});
}

static bool accepts(const Plan *plan, float value)
{
    g_autoptr(GPtrArray) findings = findings_new();
    return compare_outputs(plan, (const uint8_t *)&value, findings);
}

static float strided_sum(int terms, int lanes)
{
    float total = 0;
    for (int lane = lanes - 1; lane >= 0; lane--) {
        float part = 0;
        for (int i = lane; i < terms; i += lanes)
            part += term(i);
        total += part;
    }
    return total;
}

START_TEST(any_order_passes_but_never_zero_or_nan)
{
    static const int sizes[] = {3, 1000, 50000000};
    g_autoptr(Plan) plan = record(sum_harness, sizes[_i]);
    ck_assert(accepts(plan, strided_sum(sizes[_i], 1)));
    ck_assert(accepts(plan, strided_sum(sizes[_i], 256)));
    ck_assert(!accepts(plan, 0));
    ck_assert(!accepts(plan, NAN));
    ck_assert(!accepts(plan, INFINITY));
}
END_TEST

START_TEST(a_dropped_term_shows)
{
    g_autoptr(Plan) plan = record(sum_harness, 1000);
    ck_assert(!accepts(plan, strided_sum(999, 1)));
}
END_TEST

enum { ROWS = 3, COLUMNS = 5, CELLS = ROWS * COLUMNS };

static void matrix_harness(ClgCase *test)
{
    float *out = clg_output(test, "out", CLG_FLOAT, CELLS);
    clg_columns(test, "out", COLUMNS);
    for (int i = 0; i < clg_param(test, "terms"); i++)
        out[i] = 1e-7F * (float)(i + 1);
    clg_launch(test, &(ClgLaunch){"k", .size = {COLUMNS, ROWS}});
}

static const char *const descriptions[] = {
    "expected 1.00000001e-07, got 0", "The wrong elements were never written", "transposed",
    "Only the last partial group is wrong.", "it was never written"};

START_TEST(wrong_outputs_are_described)
{
    g_autoptr(Plan) plan = record(matrix_harness, CELLS);
    Launch *launch = plan->launches->pdata[0];
    launch->group_span[0] = launch->group_span[1] = 4;
    const float *expected = ((const Buffer *)plan->buffers->pdata[0])->expected;
    float out[CELLS];
    plan_fill(plan, (uint8_t *)out, false);
    for (int i = 0; i < CELLS; i++) {
        const bool at_edge = i % COLUMNS == 4;
        const float corrupted[] = {0, out[i], expected[i % ROWS * COLUMNS + i / ROWS],
                                   at_edge ? 1 : expected[i], at_edge ? out[i] : expected[i]};
        out[i] = corrupted[_i];
    }
    g_autoptr(GPtrArray) findings = findings_new();
    ck_assert(!compare_outputs(plan, (const uint8_t *)out, findings));
    ASSERT_CONTAINS(((const Finding *)findings->pdata[0])->detail, descriptions[_i]);
}
END_TEST

static void poison_harness(ClgCase *test)
{
    *(int32_t *)clg_input(test, "in", CLG_INT, 1) = clg_param(test, "terms");
    uint8_t *out = clg_output(test, "out", CLG_UCHAR, 256);
    for (int i = 0; i < 256; i++)
        out[i] = (uint8_t)i;
    clg_launch(test, &(ClgLaunch){"k", .size = {1}});
}

START_TEST(poison_is_never_the_answer_and_inputs_are_checked)
{
    g_autoptr(Plan) plan = record(poison_harness, 7);
    g_autofree uint8_t *shared_memory = g_malloc(plan->shared_memory_size);
    plan_fill(plan, shared_memory, false);
    g_autoptr(GPtrArray) findings = findings_new();
    ck_assert(compare_inputs(plan, shared_memory, findings));
    ck_assert(!compare_outputs(plan, shared_memory, findings));
    ASSERT_CONTAINS(((const Finding *)findings->pdata[0])->message, "256 of the 256");
    shared_memory[0] = 0;
    ck_assert(!compare_inputs(plan, shared_memory, findings));
}
END_TEST

#define WHOLE_COUNT 100

// Element i is expected to be i. `terms` selects the tolerances.
static void whole_harness(ClgCase *test)
{
    static const ClgOutputTolerance tolerances[] = {
        {.mean_error = 0.5}, {.wrong_fraction = 0.29}, {.wrong_fraction = 0.1, .max_error = 2},
        {.mean_error = 0.5}, {.mean_error = 30},       {.mean_error = 50}};
    const int index = clg_param(test, "terms");
    float *out = clg_output(test, "out", CLG_FLOAT, WHOLE_COUNT);
    for (int i = 0; i < WHOLE_COUNT; i++) {
        out[i] = (float)i;
        if (index == 3)
            clg_tolerance(test, "out")[i] = 1;
    }
    clg_output_tolerance(test, "out", tolerances[index]);
    clg_launch(test, &(ClgLaunch){"k", .size = {1}});
}

static const struct {
    int tolerance_index;
    int wrong_count;
    float error;           // infinity leaves the elements unwritten
    const char *violation; // NULL if the output is accepted
} whole_outputs[] = {
    {0, 100, 0.5F, NULL},
    {0, 1, 51, "the mean error is 0.51, and the limit is 0.5"},
    {0, 1, NAN, "the mean error is inf"},
    {1, 29, NAN, NULL},
    {1, 30, 1, "30 elements are wrong, and the limit is 29 (29%)"},
    {1, 1, INFINITY, "1 element was never written"},
    {2, 10, 2, NULL},
    {2, 1, 3, "the largest error is 3, and the limit is 2"},
    {3, 50, 1, NULL},
    {3, 100, 1, "the mean error is 1,"},
    {3, 1, 2, "1 element is wrong, and the limit is 0"},
};

START_TEST(whole_output_tolerances_apply_every_limit)
{
    for (size_t row = 0; row < G_N_ELEMENTS(whole_outputs); row++) {
        g_autoptr(Plan) plan = record(whole_harness, whole_outputs[row].tolerance_index);
        float actual[WHOLE_COUNT];
        plan_fill(plan, (uint8_t *)actual, false);
        for (int i = 0; i < WHOLE_COUNT; i++) {
            const float error = i < whole_outputs[row].wrong_count ? whole_outputs[row].error : 0;
            if (!isinf(error))
                actual[i] = (float)i + error;
        }
        g_autoptr(GPtrArray) findings = findings_new();
        ck_assert_int_eq(compare_outputs(plan, (const uint8_t *)actual, findings),
                         !whole_outputs[row].violation);
        if (whole_outputs[row].violation)
            ASSERT_CONTAINS(((const Finding *)findings->pdata[0])->message,
                            whole_outputs[row].violation);
    }
}
END_TEST

// A constant output has a mean error of 25, and zeros have one of 49.5.
START_TEST(validation_refuses_a_whole_tolerance_that_accepts_a_constant)
{
    g_autoptr(Plan) plan = record(whole_harness, _i);
    ck_assert_int_eq(tolerance_rejects_near_miss(plan), _i < 4);
    ck_assert_int_eq(tolerance_accepts_zeros(plan), _i == 5);
}
END_TEST

typedef struct {
    char tag;
    float position[2];
    int parent;
    double mass;
} Body;

static const Body expected_bodies[] = {{'a', {1, 2}, -1, 3}, {'b', {4, 5}, (int)0xa5a5a5a5, 6}};

static void struct_harness(ClgCase *test)
{
    const ClgType type =
        CLG_STRUCT(test, Body, CLG_FIELD(Body, tag, CLG_CHAR), CLG_FIELD(Body, position, CLG_FLOAT),
                   CLG_FIELD(Body, parent, CLG_INT), CLG_FIELD(Body, mass, CLG_DOUBLE));
    memcpy(clg_output(test, "bodies", type, 2), expected_bodies, sizeof expected_bodies);
    clg_tolerance(test, "bodies")[1] = (float)clg_param(test, "terms");
    clg_tolerance(test, "bodies.position")[0] = 0.5F;
    clg_launch(test, &(ClgLaunch){"k", .size = {1}});
}

// Returns the detail of the finding, or "" if `bodies` are accepted.
static char *compare_bodies(const Plan *plan, const Body *bodies)
{
    g_autoptr(GPtrArray) findings = findings_new();
    return g_strdup(compare_outputs(plan, (const uint8_t *)bodies, findings)
                        ? ""
                        : ((const Finding *)findings->pdata[0])->detail);
}

START_TEST(structs_are_compared_by_field)
{
    g_autoptr(Plan) plan = record(struct_harness, 2);
    Body bodies[2];
    plan_fill(plan, (uint8_t *)bodies, false); // the padding keeps its poison
    for (size_t i = 0; i < 2; i++) {
        bodies[i].tag = expected_bodies[i].tag;
        memcpy(bodies[i].position, expected_bodies[i].position, sizeof bodies[i].position);
        bodies[i].mass = expected_bodies[i].mass;
    }
    g_autofree char *unwritten = compare_bodies(plan, bodies);
    ck_assert_str_eq(
        unwritten,
        "bodies[0].parent: expected -1, never written\n"
        "bodies[1].parent: expected -1515870811, never written\nOnly the field 'parent' is wrong.");
    bodies[0].parent = -1;
    bodies[1].parent = expected_bodies[1].parent;
    bodies[0].position[1] += 0.5F;
    bodies[1].mass += 2;
    g_autofree char *within_tolerance = compare_bodies(plan, bodies);
    ck_assert_str_eq(within_tolerance, "");
    bodies[0].position[1] = 3;
    bodies[1].tag++;
    g_autofree char *wrong = compare_bodies(plan, bodies);
    ck_assert_str_eq(
        wrong,
        "bodies[0].position[1]: expected 2 +/- 0.5, got 3\nbodies[1].tag: expected 98, got 99");
    ck_assert(!tolerance_rejects_near_miss(plan)); // of the positions
}
END_TEST

void add_compare_tests(TCase *tests)
{
    tcase_add_test(tests, whole_output_tolerances_apply_every_limit);
    tcase_add_loop_test(tests, validation_refuses_a_whole_tolerance_that_accepts_a_constant, 0, 6);
    tcase_add_test(tests, structs_are_compared_by_field);
    tcase_add_loop_test(tests, any_order_passes_but_never_zero_or_nan, 0, 3);
    tcase_add_test(tests, a_dropped_term_shows);
    tcase_add_loop_test(tests, wrong_outputs_are_described, 0, G_N_ELEMENTS(descriptions));
    tcase_add_test(tests, poison_is_never_the_answer_and_inputs_are_checked);
}
