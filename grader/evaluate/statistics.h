// Distribution-free estimates for measured times.
#pragma once

#include <stddef.h>

typedef struct {
    double median;
    // The bounds of a 95% confidence interval; with under six values, their minimum and maximum.
    double low;
    double high;
} Estimate;

// `count` must be at least 1.
Estimate estimate_median(const double *values, size_t count);
