#include <clgrade/harness.h>

enum { BINS = 256 };

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const int values = clg_param_or(test, "values", BINS); // how many different bytes occur
    const int skew = clg_param_or(test, "skew", 0);        // percentage of equal bytes
    const size_t count = (size_t)n;

    uint8_t *data = clg_input(test, "data", CLG_UCHAR, count);
    uint32_t *bins = clg_accumulator(test, "bins", CLG_UINT, BINS);
    const int lowest = clg_random_int(test, 0, BINS - values);
    const int favourite = clg_random_int(test, 0, BINS - 1);
    for (size_t i = 0; i < count; i++) {
        const int is_favourite = skew > 0 && clg_random_int(test, 1, 100) <= skew;
        data[i] =
            (uint8_t)(is_favourite ? favourite : lowest + clg_random_int(test, 0, values - 1));
        bins[data[i]]++;
    }

    clg_launch(test,
               &(ClgLaunch){
                   .kernel = "histogram",
                   .size = {count},
                   .args = {CLG_BUFFER("data"), CLG_BUFFER("bins"), CLG_VALUE("n", CLG_INT, n)},
               });
}
