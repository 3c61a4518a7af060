// The options and the results of one run of a plan, which all of its launches share.
#pragma once

#include "model/finding.h"
#include "model/gpu.h"
#include "model/parallelism.h"
#include "model/plan.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/compiled_unit.h"

#include <glib.h>
#include <stdint.h>

// Step limits.
typedef struct {
    int64_t item;  // between two barriers
    int64_t group; // for all of a group's work-items
    int64_t launch;
    bool is_soft_limit; // exhausting `group` or `launch` ends the launch, but is no error
} Budget;

// How much of its budget a run used.
typedef struct {
    int64_t peak_group_steps;
    int64_t exhausted_limit;       // the steps after which the run was stopped; 0 if it was not
    bool is_launch_limited;        // earlier groups left the current one less than a group's budget
    bool made_progress;            // work-items were still finishing when the run was stopped
    uint64_t parallel_group_count; // that ran in a committed transaction
} StepUsage;

typedef struct Trace Trace;

typedef struct RunState {
    CompiledUnit *compiled;
    AddressMap *address_map; // borrowed
    const Gpu *gpu;          // borrowed; may be NULL
    size_t max_printed_bytes;
    Budget budget;
    Parallelism parallelism;
    FindingKindSet tolerated_kinds; // errors that are reported, but do not end a launch
    bool reverse_schedule;
    bool tests_local_dependence;
    bool is_unchecked;       // the kernel is optimized, and has only the bounds checks
    unsigned lane_counts[2]; // that an unchecked kernel may be widened to along x or y; 0 for none
    Trace *trace; // borrowed; set while profiling, which disables all but the bounds checks

    const Range *range; // of the latest launch, which findings name; NULL before the first
    StepUsage step_usage;
    GPtrArray *findings;
    GHashTable *reported; // see report.c
    GString *printed;
    bool has_failed_assertion;
} RunState;

// Borrows `compiled`, which supports one run at a time. Most options start as zero. The caller
// frees the result with run_state_free().
RunState *run_state_new(CompiledUnit *compiled);
// Returns a new run with the options of `run`, on the memory of `address_map`.
RunState *run_state_derive(const RunState *run, AddressMap *address_map);
// Returns a new run that has taken the findings and the printed text of `run`.
RunState *run_state_take_output(RunState *run);
// Two lines with a real race need no note that they sometimes store the same value.
void run_state_drop_notes_after_error(RunState *run);
// Discards the results, for the next launch of a host program.
void run_state_clear(RunState *run);
void run_state_free(RunState *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunState, run_state_free)

static inline bool run_has_detectors(const RunState *run)
{
    return !run->trace && !run->is_unchecked;
}

static inline bool run_tolerates(const RunState *run, FindingKind kind)
{
    return finding_kind_set_has(run->tolerated_kinds, kind);
}

static inline Language run_get_language(const RunState *run)
{
    return run->compiled->unit->program->language;
}
