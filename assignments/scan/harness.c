#include <clgrade/harness.h>

// This harness lists no launch: each student's launch.yaml specifies them.
void clg_harness(ClgCase *test)
{
    const size_t count = (size_t)clg_param(test, "n");

    const int32_t *in = clg_random_ints(test, "in", count, 1, 99);
    int32_t *out = clg_output(test, "out", CLG_INT, count);
    int32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += in[i];
        out[i] = sum;
    }
}
