#include <clgrade/harness.h>

enum { COUNTERS = 10 };

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const size_t count = (size_t)n;

    const int32_t *amounts = clg_random_ints(test, "amounts", count, 1, 9);
    int32_t *counts = clg_accumulator(test, "counts", CLG_INT, COUNTERS);
    for (size_t i = 0; i < count; i++)
        counts[i % COUNTERS] += amounts[i];

    clg_launch(
        test, &(ClgLaunch){
                  .kernel = "counters",
                  .size = {count},
                  .args = {CLG_BUFFER("amounts"), CLG_BUFFER("counts"), CLG_VALUE("n", CLG_INT, n)},
              });
}
