// The options of one `grade` run.
#pragma once

#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *name;
    const char *source;
    const char *out;
    const char *device;
    const char *url;
    // The results directory retains `policy`, `ref`, `deadline` and `layout`; "" clears a value.
    const char *policy;
    const char *ref;
    const char *deadline;
    const char *layout;
    unsigned jobs;
    unsigned shard;  // from 1
    unsigned shards; // 0 for a run without shards
    bool is_queued;  // the shard's work is in the store already
    bool is_fresh;
    bool never_lowers;
    bool skips_speed;
    bool uses_slurm;
    unsigned tasks;            // of the job array; 0 to derive it from the class's size
    const char *const *sbatch; // more options for sbatch; may be NULL
    json_t *results;           // if not NULL, it gets each student's result
    FILE *report;
} BatchOptions;
