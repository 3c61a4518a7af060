#include <clgrade/harness.h>

#include "scramble.h"

enum { SHORTEST = 1, SHORT = 8, LONG = 448, LONGEST = 512 };

void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const int long_percent = clg_param_or(test, "long_percent", 6);
    const size_t count = (size_t)n;

    uint32_t *seeds = clg_random_bits(test, "seeds", count);
    int32_t *rounds = clg_input(test, "rounds", CLG_INT, count);
    uint32_t *results = clg_output(test, "results", CLG_UINT, count);
    for (size_t i = 0; i < count; i++) {
        rounds[i] = clg_random_int(test, 1, 100) <= long_percent
                        ? clg_random_int(test, LONG, LONGEST)
                        : clg_random_int(test, SHORTEST, SHORT);
        uint32_t state = seeds[i];
        for (int round = 0; round < rounds[i]; round++)
            state = scramble(state);
        results[i] = state;
    }

    clg_work(test, (double)n * LONGEST);
    clg_launch(test, &(ClgLaunch){
                         .kernel = "run_jobs",
                         .size = {count},
                         .args = {CLG_BUFFER("seeds"), CLG_BUFFER("rounds"), CLG_BUFFER("results"),
                                  CLG_VALUE("n", CLG_INT, n)},
                     });
}
