#include <clgrade/harness.h>

#include <math.h>

enum { SIDE = 2 * RADIUS + 1, TAPS = SIDE * SIDE };

void clg_harness(ClgCase *test)
{
    const int rows = clg_param(test, "rows");
    const int cols = clg_param(test, "cols");
    const size_t count = (size_t)rows * (size_t)cols;

    const float *in = clg_random_floats(test, "in", count, 1, 2);
    // No weight is near zero, so a dropped term is detected, and the filter is asymmetric.
    float *filter = clg_random_floats(test, "filter", TAPS, 0.5F, 1.5F);
    for (int tap = 1; tap < TAPS; tap += 3)
        filter[tap] = -filter[tap];
    float *out = clg_output(test, "out", CLG_FLOAT, count);
    float *tolerance = clg_tolerance(test, "out");
    clg_columns(test, "in", (size_t)cols);
    clg_columns(test, "out", (size_t)cols);

    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            double sum = 0;
            double magnitude = 0;
            for (int r = clg_clamp(row - RADIUS, rows); r <= row + RADIUS && r < rows; r++) {
                for (int c = clg_clamp(col - RADIUS, cols); c <= col + RADIUS && c < cols; c++) {
                    const double term = (double)in[r * cols + c] *
                                        filter[(r - row + RADIUS) * SIDE + c - col + RADIUS];
                    sum += term;
                    magnitude += fabs(term);
                }
            }
            out[row * cols + col] = (float)sum;
            tolerance[row * cols + col] = clg_sum_error(TAPS, magnitude);
        }
    }

    clg_launch(test,
               &(ClgLaunch){
                   .kernel = "convolve",
                   .size = {(size_t)cols, (size_t)rows},
                   .args = {CLG_BUFFER("in"), CLG_BUFFER("filter"), CLG_BUFFER("out"),
                            CLG_VALUE("rows", CLG_INT, rows), CLG_VALUE("cols", CLG_INT, cols)},
               });
}
