#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const size_t count = (size_t)n;

    const float *in = clg_random_floats(test, "in", count, 1, 10);
    float *out = clg_output(test, "out", CLG_FLOAT, count);
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] * in[i];

    clg_launch(test, &(ClgLaunch){
                         .kernel = "KERNEL",
                         .size = {count},
                         .args = {CLG_BUFFER("in"), CLG_BUFFER("out"), CLG_VALUE("n", CLG_INT, n)},
                     });
}
