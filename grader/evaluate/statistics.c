#include "evaluate/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#define TAIL_PROBABILITY 0.025

static int compare_values(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

// How many values at each end lie outside the confidence interval. The number of values below the
// true median is binomial with p = 0.5, for any distribution of times.
static size_t count_tail_values(size_t count)
{
    double term = pow(0.5, (double)count);
    double tail = term;
    for (size_t dropped = 0;; dropped++) {
        term *= (double)(count - dropped) / (double)(dropped + 1);
        tail += term;
        if (tail > TAIL_PROBABILITY)
            return dropped;
    }
}

Estimate estimate_median(const double *values, size_t count)
{
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_values);
    const size_t dropped = count_tail_values(count);
    return (Estimate){
        .median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
        .low = sorted[dropped],
        .high = sorted[count - 1 - dropped],
    };
}
