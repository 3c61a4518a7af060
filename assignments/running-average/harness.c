#include <clgrade/harness.h>

enum { WINDOW = 2 * RADIUS + 1, LARGEST_GROUP = 1024 };

static void plan_average(ClgCase *test, int n)
{
    const size_t count = (size_t)n;
    float *in = clg_input(test, "in", CLG_FLOAT, count);
    float *out = clg_output(test, "out", CLG_FLOAT, count);
    float *tolerance = clg_tolerance(test, "out");
    // Integer values add exactly, so a sliding sum equals a recomputed one.
    for (size_t i = 0; i < count; i++)
        in[i] = (float)clg_random_int(test, 1, 999);
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = i - RADIUS; j <= i + RADIUS; j++)
            sum += in[clg_clamp(j, n)];
        out[i] = (float)(sum / WINDOW);
        tolerance[i] = clg_sum_error((size_t)2 * WINDOW, sum / WINDOW);
    }

    clg_launch(test, &(ClgLaunch){
                         .kernel = "running_average",
                         .size = {count},
                         .args = {CLG_BUFFER("in"), CLG_BUFFER("out"),
                                  CLG_LOCAL("tile", CLG_FLOAT, LARGEST_GROUP + 2 * RADIUS),
                                  CLG_VALUE("n", CLG_INT, n)},
                     });
}

static void plan_shift(ClgCase *test, int rows)
{
    const size_t count = (size_t)rows * ROW;
    const float *before = clg_random_floats(test, "history", count, 1, 999);
    float *after = clg_in_place(test, "history");
    clg_columns(test, "history", ROW);
    for (size_t i = 0; i < count; i++)
        after[i] = before[i % ROW == ROW - 1 ? i : i + 1];

    clg_launch(test, &(ClgLaunch){
                         .kernel = "shift",
                         .size = {count},
                         .group = {ROW},
                         .args = {CLG_BUFFER("history")},
                     });
}

void clg_harness(ClgCase *test)
{
    plan_average(test, clg_param(test, "n"));
    plan_shift(test, clg_param(test, "rows"));
}
