#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    // Keep n times the larger bound under 2^31, so that no order of addition overflows.
    const int low = clg_param_or(test, "low", -15);
    const int high = clg_param_or(test, "high", 30);
    const size_t count = (size_t)n;

    int32_t *in = clg_input(test, "in", CLG_INT, count);
    int32_t *sum = clg_accumulator(test, "sum", CLG_INT, 1);
    for (size_t i = 0; i < count; i++) {
        // No term is zero, so a dropped term is detected. A nonzero total fails an empty kernel.
        do
            in[i] = clg_random_int(test, low, high);
        while (in[i] == 0 || (i == count - 1 && *sum + in[i] == 0));
        *sum += in[i];
    }

    clg_launch(test, &(ClgLaunch){
                         .kernel = "reduce",
                         .size = {count},
                         .args = {CLG_BUFFER("in"), CLG_BUFFER("sum"), CLG_VALUE("n", CLG_INT, n)},
                     });
}
