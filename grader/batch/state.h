// The state that the stages of a batch have in common.
#pragma once

#include "batch/options.h"
#include "course/course.h"
#include "course/policy.h"
#include "executor/opencl/info.h"
#include "model/device_identity.h"
#include "model/roster.h"

#include <glib.h>

#define STORE_DIRECTORY ".staff"
#define STORE_FORMAT 1

typedef struct {
    Course *course;
    const BatchOptions *options;
    Policy *policy;
    RunSettings
        settings;   // as given now or in an earlier run; moved into `roster` when it is stored
    Roster *roster; // NULL until the class is ingested
    GHashTable *manual_scores; // as manual_marks_import() returns them; NULL in a shard
    DeviceIdentity pinned;     // the device that the results come from; zero before the first run
    GPtrArray *devices;
    const DeviceInfo *device; // NULL until there is work
    GPtrArray *caches;        // one for each part; NULL until a device is pinned
} Batch;

// Whether the student or the sources with `key` belong to the shard of `options`. Always true in a
// run without shards.
static inline bool shard_contains_key(const BatchOptions *options, const char *key)
{
    return options->shards == 0 || g_str_hash(key) % options->shards == options->shard - 1;
}
