#include "evaluate/timing.h"
#include "evaluate/compare.h"
#include "evaluate/instance.h"
#include "evaluate/statistics.h"
#include "executor/command.h"
#include "executor/opencl/client.h"
#include "session/session.h"
#include "util/error.h"

#define MAX_PAIRS 41
#define MAX_ATTEMPTS 3
#define MIN_PRECISE_PAIRS 9
#define MIN_PAIRS 3
#define TARGET_WIDTH 0.015    // of the interval, relative to the median; timing stops here
#define STABLE_WIDTH 0.10     // a wider interval is never scored
#define TIME_BUDGET_SECONDS 3 // of kernel time, after which a stable ratio is sufficient

// Two programs that are loaded on a device.
typedef struct {
    // Runs one once from its initial data, and adds a finding if its output is wrong.
    ExecutorOutcome (*run)(void *instance, bool flushes_caches, double *seconds,
                           GPtrArray *findings, GError **error);
    void *instances[2]; // the second may be NULL
    bool is_on_cpu;
} TimedPair;

typedef struct {
    const TimedPair *pair;
    Timing *timing;
    GPtrArray *findings;
    double seconds[2][MAX_PAIRS];
    double ratios[MAX_PAIRS];
    double total_seconds;
    bool flushes_caches;
} PairedTiming;

static ExecutorOutcome run_program(PairedTiming *state, size_t program_index, GError **error)
{
    double *seconds = &state->seconds[program_index][state->timing->pairs];
    state->timing->failed_index = program_index;
    const ExecutorOutcome outcome =
        state->pair->run(state->pair->instances[program_index], state->flushes_caches, seconds,
                         state->findings, error);
    if (outcome == EXECUTOR_OK)
        state->total_seconds += *seconds;
    return outcome;
}

static ExecutorOutcome run_pair(PairedTiming *state, GError **error)
{
    Timing *timing = state->timing;
    const size_t program_count = state->pair->instances[1] ? 2 : 1;
    for (size_t step = 0; step < program_count; step++) {
        const ExecutorOutcome outcome =
            run_program(state, (timing->pairs + step) % program_count, error);
        if (outcome != EXECUTOR_OK || state->findings->len > 0)
            return outcome;
    }
    const size_t pair_index = timing->pairs++;
    state->ratios[pair_index] =
        state->seconds[0][pair_index] / (program_count == 2 ? state->seconds[1][pair_index] : 1);
    timing->ratio = estimate_median(state->ratios, timing->pairs);
    for (size_t program_index = 0; program_index < program_count; program_index++)
        timing->seconds[program_index] =
            estimate_median(state->seconds[program_index], timing->pairs);
    return EXECUTOR_OK;
}

static double get_relative_width(Estimate estimate)
{
    return (estimate.high - estimate.low) / estimate.median;
}

static bool has_enough_pairs(const PairedTiming *state, bool is_precise)
{
    const Timing *timing = state->timing;
    const bool is_slow = state->total_seconds > TIME_BUDGET_SECONDS;
    if (!is_precise)
        return timing->pairs >= MIN_PAIRS || is_slow;
    if (timing->pairs < (is_slow ? MIN_PAIRS : MIN_PRECISE_PAIRS))
        return false;
    return timing->pairs == MAX_PAIRS || state->total_seconds > DEVICE_TIMEOUT_SECONDS ||
           get_relative_width(timing->ratio) <= (is_slow ? STABLE_WIDTH : TARGET_WIDTH);
}

static ExecutorOutcome measure_pair(const TimedPair *pair, bool is_precise, Timing *timing,
                                    GPtrArray *findings, GError **error)
{
    for (unsigned attempt = 0; attempt < (is_precise ? MAX_ATTEMPTS : 1); attempt++) {
        *timing = (Timing){};
        // A CPU's cache flush needs hundreds of MiB, so an unscored timing skips it.
        PairedTiming state = {.pair = pair,
                              .timing = timing,
                              .findings = findings,
                              .flushes_caches = is_precise || !pair->is_on_cpu};
        while (!has_enough_pairs(&state, is_precise)) {
            const ExecutorOutcome outcome = run_pair(&state, error);
            if (outcome != EXECUTOR_OK || findings->len > 0)
                return outcome;
        }
        timing->is_stable =
            timing->pairs >= MIN_PAIRS && get_relative_width(timing->ratio) <= STABLE_WIDTH;
        if (timing->is_stable)
            break;
    }
    return EXECUTOR_OK;
}

// The writable buffers are reset, so that no run can reuse the previous output.
static ExecutorOutcome run_plan(void *data, bool flushes_caches, double *seconds,
                                GPtrArray *findings, GError **error)
{
    ProgramInstance *instance = data;
    session_copy_buffers(instance->session, instance->plan, true);
    const ExecutorOutcome outcome = instance_run_plan(
        instance, (DeviceRun){.inputs_are_loaded = true, .is_timed = flushes_caches}, seconds,
        error);
    if (outcome == EXECUTOR_OK)
        compare_outputs(instance->plan, instance_get_memory(instance), findings);
    return outcome;
}

ExecutorOutcome timing_measure(ProgramInstance *const programs[2], bool is_precise, Timing *timing,
                               GPtrArray *findings, GError **error)
{
    const TimedPair pair = {
        run_plan, {programs[0], programs[1]}, device_is_cpu(instance_get_device(programs[0]))};
    return measure_pair(&pair, is_precise, timing, findings, error);
}

static ExecutorOutcome run_replay(void *instance, bool flushes_caches, double *seconds, GPtrArray *,
                                  GError **error)
{
    return replay_instance_run(instance, flushes_caches, seconds, error);
}

ExecutorOutcome timing_measure_replays(ReplayInstance *const replays[2], bool is_precise,
                                       Timing *timing, GError **error)
{
    const TimedPair pair = {run_replay,
                            {replays[0], replays[1]},
                            device_is_cpu(replay_instance_get_device(replays[0]))};
    g_autoptr(GPtrArray) no_findings = g_ptr_array_new();
    return measure_pair(&pair, is_precise, timing, no_findings, error);
}

CaseTiming timing_summarize(const Timing *timing, bool has_solution)
{
    CaseTiming summary = {.is_measured = true,
                          .seconds = timing->seconds[0].median,
                          .pair_count = (unsigned)timing->pairs};
    if (!has_solution)
        return summary;
    summary.has_solution = true;
    summary.solution_seconds = timing->seconds[1].median;
    summary.ratio = timing->ratio.median;
    summary.ratio_low = timing->ratio.low;
    summary.ratio_high = timing->ratio.high;
    summary.is_stable = timing->is_stable;
    return summary;
}

bool timing_to_reference(const Timing *timing, const DeviceInfo *device, ReferenceTimings *timings,
                         GError **error)
{
    if (!timing->is_stable)
        return error_set(
            error, ERROR_COURSE,
            "the baseline's time is unstable (%.3g to %.3g times the solution's); is the machine "
            "busy?",
            timing->ratio.low, timing->ratio.high);
    *timings = (ReferenceTimings){
        .device = device_get_identity(device),
        .solution_seconds = timing->seconds[1].median,
        .baseline_seconds = timing->seconds[0].median,
        .baseline_ratio = timing->ratio.median,
        .ratio_low = timing->ratio.low,
        .ratio_high = timing->ratio.high,
        .pair_count = (unsigned)timing->pairs,
    };
    return true;
}
