#include <clgrade/harness.h>

#include <math.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const int count = clg_param(test, "count");
    const int octaves = clg_param_or(test, "octaves", 0); // how many powers of two the values span

    const int32_t *slots = clg_random_ints(test, "slots", (size_t)n, 0, count - 1);
    float *values = clg_random_floats(test, "values", (size_t)n, 1, 2);
    double totals[MAX_SLOTS] = {0};
    double magnitudes[MAX_SLOTS] = {0};
    size_t terms[MAX_SLOTS] = {0};
    for (int i = 0; i < n; i++) {
        // Negative values fail a kernel that uses an integer atomic on the float's bits.
        values[i] = ldexpf(i % 4 == 3 ? -values[i] : values[i], clg_random_int(test, 0, octaves));
        totals[slots[i]] += values[i];
        magnitudes[slots[i]] += fabsf(values[i]);
        terms[slots[i]]++;
    }

    float *sums = clg_accumulator(test, "sums", CLG_FLOAT, (size_t)count);
    float *tolerance = clg_tolerance(test, "sums");
    for (int slot = 0; slot < count; slot++) {
        sums[slot] = (float)totals[slot];
        tolerance[slot] = clg_sum_error(terms[slot], magnitudes[slot]);
    }

    clg_launch(test, &(ClgLaunch){
                         .kernel = "scatter_add",
                         .size = {(size_t)n},
                         .args = {CLG_BUFFER("slots"), CLG_BUFFER("values"), CLG_BUFFER("sums"),
                                  CLG_VALUE("n", CLG_INT, n), CLG_VALUE("count", CLG_INT, count)},
                     });
}
