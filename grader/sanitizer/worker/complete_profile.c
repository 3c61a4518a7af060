#include "sanitizer/worker/complete_profile.h"
#include "executor/device_protocol.h"
#include "model/counts.h"
#include "profile/forecast.h"
#include "profile/merge.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/launch.h"
#include "sanitizer/trace/trace.h"
#include "sanitizer/trace/trace_state.h"
#include "sanitizer/worker/accessed_ranges.h"
#include "sanitizer/worker/launch_profile.h"
#include "sanitizer/worker/sample.h"
#include "util/arithmetic.h"

#include <math.h>

#define STRATUM_COUNT 64 // one for each bit length of a group's steps
#define MAX_SAMPLE_GROUPS 256
#define MIN_SAMPLE_GROUPS 2
#define MAX_GROUP_STEPS ((int64_t)1 << 31)
#define DEPENDENT_FRACTION 0.5 // of the written words, for local memory to count as used
#define COMPARED_BLOCK_BYTES (4 * KIB)

// The groups whose step counts have the same bit length.
typedef struct {
    uint64_t group_count;
    double step_count;
    double max_steps;
    uint64_t sample[MAX_SAMPLE_GROUPS]; // a reservoir in random order
} Stratum;

// Chooses every group in order, and adds each one to its stratum.
typedef struct {
    GroupSource source;
    uint64_t group_count;
    uint64_t next_group;
    int64_t step_count;
    uint64_t random_state;
    Stratum *strata[STRATUM_COUNT]; // NULL where empty
} GroupCounter;

// Chooses groups of one stratum until they have taken `step_limit` steps.
typedef struct {
    GroupSource source;
    const Stratum *stratum;
    double step_limit;
    uint64_t group_count;
    int64_t step_count;
    double max_steps;
} StratumSample;

typedef struct {
    const LaunchRequest *request;
    const KernelCode *code;
    RunState *run; // with its own trace, and a private copy of memory
} TracedRun;

static TracedRun start_traced_run(LoadedProgram *program, const RunState *run,
                                  const LaunchRequest *request, int64_t max_steps)
{
    AddressMap *map =
        address_map_new(run->address_map->heap, ADDRESS_MAP_ISOLATED, run->address_map->file);
    RunState *traced = run_state_derive(run, map);
    const int64_t group_steps = MIN(max_steps, MAX_GROUP_STEPS);
    traced->budget = (Budget){group_steps, group_steps, max_steps, .is_soft_limit = true};
    traced->trace = trace_new(program->unit, run->gpu, 1);
    return (TracedRun){request, loaded_program_get_code(program, traced, request->kernel, NULL),
                       traced};
}

static void clear_traced_run(TracedRun *traced)
{
    trace_free(traced->run->trace);
    address_map_free(traced->run->address_map);
    run_state_free(traced->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TracedRun, clear_traced_run)

// Appends the launch of `groups` to `profile`. Returns whether they finished.
static bool trace_groups(const TracedRun *traced, GroupSource *groups, Profile *profile)
{
    Trace *trace = traced->run->trace;
    trace_begin_launch(trace, traced->code, traced->request,
                       profile_add_launch(profile, traced->request->kernel->name));
    const bool finished = launch_run(traced->run, traced->code, traced->request, groups);
    trace_end_launch(trace, traced->code);
    return finished;
}

static bool run_without_replay(const TracedRun *traced, GroupSource *groups)
{
    g_autoptr(Profile) ignored = profile_new();
    traced->run->trace->discards_logs = true;
    return trace_groups(traced, groups, ignored);
}

static void add_to_stratum(GroupCounter *counter, uint64_t group, int64_t steps)
{
    Stratum **slot = &counter->strata[g_bit_storage((gulong)steps)];
    Stratum *stratum = *slot ? *slot : (*slot = g_new0(Stratum, 1));
    const uint64_t position = random_next(&counter->random_state) % (stratum->group_count + 1);
    if (position < MAX_SAMPLE_GROUPS) {
        if (stratum->group_count < MAX_SAMPLE_GROUPS)
            stratum->sample[stratum->group_count] = stratum->sample[position];
        stratum->sample[position] = group;
    }
    stratum->group_count++;
    stratum->step_count += (double)steps;
    stratum->max_steps = fmax(stratum->max_steps, (double)steps);
}

static bool count_next_group(GroupSource *source, int64_t step_count, uint64_t *index)
{
    GroupCounter *counter = (GroupCounter *)source;
    if (counter->next_group > 0 && counter->next_group <= counter->group_count)
        add_to_stratum(counter, counter->next_group - 1, MAX(step_count - counter->step_count, 0));
    counter->step_count = step_count;
    *index = counter->next_group++;
    return *index < counter->group_count;
}

static void clear_counter(GroupCounter *counter)
{
    for (unsigned i = 0; i < STRATUM_COUNT; i++)
        g_free(counter->strata[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GroupCounter, clear_counter)

static bool sample_next_group(GroupSource *source, int64_t step_count, uint64_t *index)
{
    StratumSample *sample = (StratumSample *)source;
    sample->max_steps = fmax(sample->max_steps, (double)(step_count - sample->step_count));
    sample->step_count = step_count;
    if (sample->group_count == MIN(sample->stratum->group_count, MAX_SAMPLE_GROUPS) ||
        (sample->group_count >= MIN_SAMPLE_GROUPS && (double)step_count >= sample->step_limit))
        return false;
    *index = sample->stratum->sample[sample->group_count++];
    return true;
}

// The trace has scaled `launch` as if every group were like those of `sample`. Makes it the
// stratum's share of the launch instead.
static void scale_to_stratum(LaunchProfile *launch, const StratumSample *sample)
{
    const Stratum *stratum = sample->stratum;
    const double growth = sample->step_count > 0
                              ? stratum->step_count / (double)sample->step_count
                              : (double)stratum->group_count / (double)sample->group_count;
    const double factor = growth * (double)sample->group_count / launch->groups;
    launch_multiply_counts(launch, factor, growth);
    launch->mean = critical_path_multiply(launch->mean, factor);
    launch->longest = critical_path_multiply(
        launch->longest, fmax(stratum->max_steps / fmax(sample->max_steps, 1), 1));
}

static void add_stratum(const Gpu *gpu, LaunchProfile *sum, const LaunchProfile *stratum)
{
    launch_add_counts(sum, stratum);
    sum->mean.seconds += stratum->mean.seconds;
    sum->mean.memory_round_trips += stratum->mean.memory_round_trips;
    if (forecast_critical_path(gpu, sum, stratum->longest) >
        forecast_critical_path(gpu, sum, sum->longest))
        sum->longest = stratum->longest;
}

static bool trace_strata(const TracedRun *traced, const GroupCounter *counter, int64_t sample_steps,
                         Profile *profile, CompleteProfileUsage *usage)
{
    for (unsigned i = STRATUM_COUNT; i-- > 0;) {
        const Stratum *stratum = counter->strata[i];
        if (!stratum)
            continue;
        StratumSample sample = {{sample_next_group, .is_sparse = true},
                                stratum,
                                (double)sample_steps * stratum->step_count /
                                    (double)counter->step_count};
        if (!trace_groups(traced, &sample.source, profile))
            return false;
        usage->replayed_steps += sample.step_count;
        scale_to_stratum(profile_get_launch(profile, profile->launches->len - 1), &sample);
        if (profile->launches->len > 1) {
            add_stratum(traced->run->gpu, profile_get_launch(profile, 0),
                        profile_get_launch(profile, 1));
            g_array_remove_index(profile->launches, 1);
        }
    }
    launch_profile_limit_memory(profile_get_launch(profile, 0), traced->run);
    return true;
}

static void append_accesses(const TracedRun *traced, GArray *accesses)
{
    const GPtrArray *mappings = traced->run->address_map->mappings;
    for (guint i = 0; i < mappings->len; i++)
        accessed_ranges_append_coarse(accesses, mappings->pdata[i]);
    for (guint i = 0; i < traced->request->kernel->parameters->len; i++) {
        const Binding *binding = &traced->request->bindings[i];
        const Allocation *allocation =
            heap_get(traced->run->address_map->heap, binding->allocation);
        if (allocation && !allocation->is_host_mapped && traced->code->may_write[i] &&
            binding->access != ACCESS_READ_ONLY)
            g_array_append_val(accesses, ((AccessedRange){binding->allocation, binding->offset,
                                                          binding->offset + binding->size, true}));
    }
}

// A buffer has the name of its parameter or variable.
static void record_buffer_reads(const AddressMap *map, Profile *profile)
{
    for (guint i = 0; i < map->mappings->len; i++) {
        const Region *region = ((const Mapping *)map->mappings->pdata[i])->region;
        const Traffic *traffic = region->traffic;
        if (traffic && region->name &&
            (traffic->read_as[SPACE_GLOBAL] || traffic->read_as[SPACE_CONSTANT]))
            buffer_reads_add(profile->buffer_reads, region->name, !traffic->read_as[SPACE_GLOBAL]);
    }
}

typedef struct {
    uint64_t written_count;
    uint64_t different_count;
} WordComparison;

static void compare_words(const Region *initial, const uint8_t *normal, const uint8_t *frozen,
                          WordComparison *comparison)
{
    for (uint64_t block = 0; block < initial->size; block += COMPARED_BLOCK_BYTES) {
        const uint64_t end = MIN(block + COMPARED_BLOCK_BYTES, initial->size);
        if (memcmp(normal + block, initial->bytes + block, end - block) == 0 &&
            memcmp(normal + block, frozen + block, end - block) == 0)
            continue;
        for (uint64_t offset = block; offset < end; offset += sizeof(uint32_t)) {
            const size_t size = MIN(sizeof(uint32_t), end - offset);
            const bool is_different = memcmp(normal + offset, frozen + offset, size) != 0;
            comparison->different_count += is_different;
            comparison->written_count +=
                is_different || memcmp(normal + offset, initial->bytes + offset, size) != 0;
        }
    }
}

// Repeats the launch of `normal`, which has finished, with the exchanged values frozen.
static bool depends_on_local_memory(LoadedProgram *program, const RunState *run,
                                    const TracedRun *normal, int64_t step_count)
{
    g_auto(TracedRun) frozen = start_traced_run(program, run, normal->request, 2 * step_count + 1);
    frozen.run->tests_local_dependence = true;
    GroupList groups = group_list_from_range(0, range_get_group_count(normal->request->range));
    run_without_replay(&frozen, &groups.source);
    WordComparison comparison = {};
    const GPtrArray *mappings = normal->run->address_map->mappings;
    for (guint i = 0; i < mappings->len; i++) {
        const Mapping *mapping = mappings->pdata[i];
        const Region *initial = mapping->allocation->region;
        const Mapping *other = g_hash_table_lookup(frozen.run->address_map->mappings_by_allocation,
                                                   mapping->allocation);
        compare_words(initial, mapping->region->bytes, (other ? other->region : initial)->bytes,
                      &comparison);
    }
    return comparison.different_count > 0 &&
           (double)comparison.different_count >=
               DEPENDENT_FRACTION * (double)comparison.written_count;
}

// A group whose work depends on an atomic's result, or on another group, would do different work
// in a sample.
static Profile *replay_groups(LoadedProgram *program, const RunState *run,
                              const LaunchRequest *request, const GroupCounter *counter,
                              const CompleteProfileOptions *options, CompleteProfileUsage *usage)
{
    g_auto(TracedRun) traced =
        start_traced_run(program, run, request, options->max_steps / REPLAYED_STEP_COST);
    g_autoptr(Profile) profile = profile_new();
    usage->is_sampled = counter->step_count > options->sample_steps &&
                        !traced.code->reads_atomics && !traced.code->may_wait_for_groups;
    if (usage->is_sampled) {
        profile->finished = trace_strata(&traced, counter, options->sample_steps, profile, usage);
    } else {
        GroupList groups = group_list_from_range(0, counter->group_count);
        profile->finished = trace_groups(&traced, &groups.source, profile);
        usage->replayed_steps = counter->step_count;
    }
    record_buffer_reads(traced.run->address_map, profile);
    return profile->finished ? g_steal_pointer(&profile) : NULL;
}

Profile *complete_profile_run(LoadedProgram *program, const RunState *run,
                              const LaunchRequest *request, const CompleteProfileOptions *options,
                              CompleteProfileUsage *usage, GArray *accesses)
{
    *usage = (CompleteProfileUsage){};
    g_auto(TracedRun) counted = start_traced_run(program, run, request, options->max_steps);
    g_auto(GroupCounter) counter = {
        {count_next_group}, range_get_group_count(request->range), .random_state = options->seed};
    counted.run->address_map->records_host_mapped_accesses = true;
    if (!counted.code || !run_without_replay(&counted, &counter.source))
        return NULL;
    usage->counted_steps = counter.step_count;
    append_accesses(&counted, accesses);
    Profile *profile = replay_groups(program, run, request, &counter, options, usage);
    usage->needs_local_memory = profile && options->tests_local_dependence &&
                                profile_get_launch(profile, 0)->local_bytes > 0 &&
                                depends_on_local_memory(program, run, &counted, counter.step_count);
    return profile;
}
