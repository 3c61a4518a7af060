// A progress counter. On a terminal it rewrites one line; otherwise it prints a line periodically.
#pragma once

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *label;
    size_t count;
    size_t done;
    double started;
    double shown;
} Progress;

Progress progress_start(FILE *stream, const char *label, size_t count);
void progress_advance(Progress *progress);
void progress_finish(Progress *progress);
