#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    // Values are multiplied by 2^-shrink, so that an absolute error cannot hide in small outputs.
    const float scale = 1.0F / (float)(1 << clg_param_or(test, "shrink", 0));
    const size_t count = (size_t)n;

    float *a = clg_input(test, "a", CLG_FLOAT, count);
    float *b = clg_input(test, "b", CLG_FLOAT, count);
    float *c = clg_output(test, "c", CLG_FLOAT, count);
    // OpenCL rounds a float addition exactly as C does, so there is no tolerance.
    for (size_t i = 0; i < count; i++) {
        a[i] = scale * clg_random_float(test, -10, 10);
        b[i] = scale * clg_random_float(test, -10, 10);
        c[i] = a[i] + b[i];
    }

    clg_launch(test, &(ClgLaunch){
                         .kernel = "vector_add",
                         .size = {count},
                         .args = {CLG_BUFFER("a"), CLG_BUFFER("b"), CLG_BUFFER("c"),
                                  CLG_VALUE("n", CLG_INT, n)},
                     });
}
