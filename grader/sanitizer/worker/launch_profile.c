#include "sanitizer/worker/launch_profile.h"
#include "model/counts.h"
#include "profile/scale.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/launch.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/trace.h"
#include "sanitizer/trace/trace_state.h"
#include "sanitizer/worker/sample.h"

#include <math.h>

#define SAMPLE_GROUPS 24
#define GROUP_STEPS_PER_LOG_WORD 8
#define MIN_GROUP_STEPS ((int64_t)1 << 20)

typedef struct {
    GroupSource source;
    const Trace *trace;
    uint64_t group_count;
    uint64_t log_words;
    uint64_t started_count;
} ProfileSample;

void launch_sample_clear(LaunchSample *sample)
{
    g_clear_pointer(&sample->profile, profile_free);
}

static bool get_next_group(GroupSource *source, int64_t, uint64_t *index)
{
    ProfileSample *sample = (ProfileSample *)source;
    if (sample->started_count == MIN(sample->group_count, SAMPLE_GROUPS) ||
        sample->trace->words_replayed >= sample->log_words)
        return false;
    *index = sample_get_spread_group(sample->group_count, SAMPLE_GROUPS, sample->started_count++);
    return true;
}

void launch_profile_limit_memory(LaunchProfile *launch, const RunState *run)
{
    double read_sectors = 0;
    double written_sectors = 0;
    for (guint i = 0; i < run->address_map->mappings->len; i++) {
        const Region *region = ((const Mapping *)run->address_map->mappings->pdata[i])->region;
        const double sectors = ceil((double)region->size / run->gpu->size.sector_bytes);
        read_sectors += region->traffic && region->traffic->read_as[SPACE_GLOBAL] ? sectors : 0;
        written_sectors += region->traffic ? sectors : 0;
    }
    launch_limit_memory(launch, read_sectors, written_sectors);
}

// Replays what the first group logged before its steps ran out.
static void end_partial_group(RunState *run, const LaunchRequest *request, LaunchSample *sample)
{
    Trace *trace = run->trace;
    const double item_count = (double)range_get_group_size(request->range);
    const bool has_passed_barrier = trace->group.seconds > 0;
    const bool is_first_warp = !has_passed_barrier && trace->interval.seconds == 0;
    sample->partial_steps = run->budget.group;
    sample->warp_fraction =
        is_first_warp ? (trace->lane + 1) / fmin(item_count, run->gpu->size.warp) : 1;
    sample->concurrent_item_count = has_passed_barrier                  ? 1
                                    : is_first_warp && trace->lane == 0 ? item_count
                                                                        : 0;
    g_autoptr(GPtrArray) no_regions = g_ptr_array_new();
    address_map_begin_launch(run->address_map, run, no_regions, false);
    trace_begin_group(trace, run->address_map);
    trace_end_turn(trace, true);
    trace_end_group(trace);
    address_map_end_launch(run->address_map, false);
}

static void trace_groups(RunState *run, const KernelCode *code, const LaunchRequest *request,
                         uint64_t log_words, LaunchSample *sample)
{
    Trace *trace = run->trace;
    sample->profile = profile_new();
    sample->profile->finished = true;
    LaunchProfile *launch = profile_add_launch(sample->profile, request->kernel->name);
    trace_begin_launch(trace, code, request, launch);
    ProfileSample groups = {{get_next_group, .is_sparse = true},
                            trace,
                            range_get_group_count(request->range),
                            log_words};
    if (!launch_run(run, code, request, &groups.source) && trace->groups_run == 0)
        end_partial_group(run, request, sample);
    trace_end_launch(trace, code);
    launch_profile_limit_memory(launch, run);
}

void launch_profile_sample(LoadedProgram *program, const RunState *run,
                           const LaunchRequest *request, uint64_t log_words, LaunchSample *sample)
{
    g_autoptr(AddressMap) address_map =
        address_map_new(run->address_map->heap, ADDRESS_MAP_ISOLATED, run->address_map->file);
    g_autoptr(RunState) traced = run_state_derive(run, address_map);
    const int64_t steps = MAX((int64_t)log_words * GROUP_STEPS_PER_LOG_WORD, MIN_GROUP_STEPS);
    traced->budget = (Budget){steps, steps, INT64_MAX, .is_soft_limit = true};
    traced->trace = trace_new(program->unit, run->gpu, 1);
    // A launch is still checked if its optimized form cannot be compiled.
    const KernelCode *code = loaded_program_get_code(program, traced, request->kernel, NULL);
    if (code)
        trace_groups(traced, code, request, log_words, sample);
    g_clear_pointer(&traced->trace, trace_free);
}

bool launch_profile_complete(LaunchSample *sample, int64_t group_steps)
{
    if (!sample->profile || sample->partial_steps == 0 || group_steps <= sample->partial_steps)
        return sample->profile != NULL;
    const double factor = (double)group_steps / (double)sample->partial_steps;
    LaunchProfile *launch = profile_get_launch(sample->profile, 0);
    for (guint i = 0; i < launch->lines->len; i++) {
        Counts *counts = &g_array_index(launch->lines, LineProfile, i).counts;
        *counts = counts_multiply(counts, fmax(factor * sample->warp_fraction, 1));
    }
    const double time_factor =
        sample->concurrent_item_count > 0 ? fmax(factor / sample->concurrent_item_count, 1) : 1;
    launch->longest = launch->mean = (CriticalPath){launch->mean.seconds * time_factor,
                                                    launch->mean.memory_round_trips * time_factor};
    return true;
}
