// What one run of a host program produced.
#pragma once

#include <glib.h>

typedef struct {
    int exit_status;      // -1 unless the program exited by itself
    GPtrArray *findings;  // of every process
    GPtrArray *summaries; // a RunSummary for each process that called an API
    GBytes *output;       // the stdout of a confined program; otherwise NULL
    GBytes *diagnostics;  // its stderr
} ProgramOutcome;
