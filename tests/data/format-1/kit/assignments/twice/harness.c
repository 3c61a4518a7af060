// Two launches: the first doubles the input into scratch space, and the second adds that up.
#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    int32_t *in = clg_input(test, "in", CLG_INT, (size_t)n);
    int32_t *total = clg_accumulator(test, "total", CLG_INT, 1);
    clg_scratch(test, "doubled", CLG_INT, (size_t)clg_param_or(test, "scratch", n));
    for (int i = 0; i < n; i++) {
        in[i] = clg_random_int(test, 1, 9);
        *total += 2 * in[i];
    }
    clg_launch(test, &(ClgLaunch){"twice", .size = {(size_t)n},
                                  .args = {CLG_BUFFER("in"), CLG_BUFFER("doubled"),
                                           CLG_VALUE("n", CLG_INT, n)}});
    clg_launch(test, &(ClgLaunch){"add", .size = {(size_t)n},
                                  .args = {CLG_BUFFER("doubled"), CLG_BUFFER("total"),
                                           CLG_VALUE("n", CLG_INT, n)}});
}
