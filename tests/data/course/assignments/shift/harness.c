// out[i] is the neighbour in[i ^ 1] times weights[0]. `n` is a multiple of 256.
#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    int32_t *in = clg_input(test, "in", CLG_INT, (size_t)n);
    int32_t *weights = clg_input(test, "weights", CLG_INT, 1);
    int32_t *out = clg_output(test, "out", CLG_INT, (size_t)n);
    weights[0] = clg_random_int(test, 2, 9);
    for (int i = 0; i < n; i++) {
        in[i] = clg_random_int(test, 1, 999);
        out[i ^ 1] = in[i] * weights[0];
    }
    clg_launch(test, &(ClgLaunch){"shift", .size = {(size_t)n},
                                  .args = {CLG_BUFFER("in"), CLG_BUFFER("weights"),
                                           CLG_BUFFER("out"), CLG_VALUE("n", CLG_INT, n)}});
}
