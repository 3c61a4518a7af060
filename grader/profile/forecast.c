#include "model/forecast.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "profile/forecast.h"

#include <math.h>

#define SPILL_WRITE_FRACTION 0.5 // of the reads: an operation has two operands and one result
#define HANDOFF_ROUND_TRIPS 5 // the flag's write and read, a fence beside each, and the data's read
// As factors; docs/benchmarks.md has the fraction of kernels that they hold for.
#define USUAL_ERROR 1.3
#define WIDE_ERROR 2.0
#define UNCERTAIN_FRACTION 0.25 // of the time, in costs that the model knows only roughly

// What the updates of one address do to each other.
typedef struct {
    double rivals;  // other updates that are under way while one is
    double retries; // of one update, on average
} UpdateContention;

// Units that are nearly as busy as the bottleneck also delay it, so their times add as a 4-norm.
static double combine_times(const double *seconds, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += seconds[i] * seconds[i] * seconds[i] * seconds[i];
    return sqrt(sqrt(sum));
}

double forecast_arithmetic(const Gpu *gpu, const Counts *counts)
{
    const double sequences =
        counts->divisions / gpu->rate.divisions + counts->functions / gpu->rate.functions;
    const double barriers = counts->barriers / gpu->rate.barriers;
    if (gpu_has_first_model(gpu))
        return counts->operations / gpu->rate.operations + counts->doubles / gpu->rate.doubles +
               sequences + barriers;
    const double units[] = {
        (counts->issue_slots + counts->spills) / gpu->rate.operations + sequences,
        counts->integers / gpu->rate.integers,
        (counts->doubles + counts->double_steps) / gpu->rate.doubles,
        counts->conversions / gpu->rate.conversions,
        barriers,
    };
    return combine_times(units, G_N_ELEMENTS(units));
}

double forecast_critical_path(const Gpu *gpu, const LaunchProfile *launch,
                              CriticalPath critical_path)
{
    const Counts totals = launch_sum_counts(launch);
    const double from_memory = fmin(totals.memory_reads / fmax(totals.l2_reads, 1), 1);
    const double last_write = totals.l2_writes > 0 ? gpu->latency.l2 : 0;
    // Warps start one after another, and the latency is that of half a multiprocessor's.
    const double size_factor =
        gpu_has_first_model(gpu) ? 1 : 2 * launch->group_size / gpu->size.resident_items;
    return size_factor * gpu->latency.group + last_write + critical_path.seconds +
           critical_path.memory_round_trips *
               (gpu->latency.l2 + from_memory * (gpu->latency.memory - gpu->latency.l2));
}

static double count_spill_passes(const Gpu *gpu, const LaunchProfile *launch, const Counts *counts)
{
    if (!gpu_has_first_model(gpu))
        return counts->spills * (1 + SPILL_WRITE_FRACTION);
    const double allocated =
        gpu_allocate_registers(gpu, (size_t)launch->group_size, (unsigned)launch->registers);
    return counts->operations * (1 - allocated / fmax(launch->registers, 1));
}

static double compute_private_write_seconds(const Gpu *gpu, const Counts *counts)
{
    const double sectors_per_spill =
        (double)gpu->size.warp * sizeof(uint32_t) / gpu->size.sector_bytes;
    return (counts->private_write_sectors +
            counts->spills * SPILL_WRITE_FRACTION * sectors_per_spill) /
           gpu->rate.private_writes;
}

static double compute_stray_seconds(const Gpu *gpu, const Counts *counts)
{
    return counts->stray_reads / gpu->rate.stray_reads +
           counts->stray_writes / gpu->rate.stray_writes;
}

static double compute_atomic_seconds(const Gpu *gpu, const LaunchProfile *launch,
                                     const Counts *counts, double retries)
{
    // `atomic_sectors` includes each update once, as an ordinary atomic.
    const double update_weight = (1 + retries) * gpu->rate.hot_atomics / gpu->rate.hot_swaps;
    return (counts->atomic_sectors + counts->update_sectors * (update_weight - 1)) *
           fmax(1 / gpu->rate.atomic_sectors, launch->hot_fraction / gpu->rate.hot_atomics);
}

static void compute_throughput_bounds(const Gpu *gpu, const LaunchProfile *launch,
                                      const Counts *counts, double retries, double *bounds)
{
    // A multiprocessor runs entire groups, so a launch with few groups leaves some idle.
    const double groups = fmax(launch->groups, 1);
    const double imbalance =
        ceil(groups / gpu->size.multiprocessors) * gpu->size.multiprocessors / groups;
    const double passes = counts->global_passes + counts->local_passes + counts->private_passes +
                          count_spill_passes(gpu, launch, counts);
    bounds[BOTTLENECK_MEMORY] = (counts->memory_reads + counts->memory_writes) *
                                    gpu->size.sector_bytes / gpu->rate.memory_bytes +
                                compute_stray_seconds(gpu, counts);
    // Reads and writes travel in opposite directions.
    bounds[BOTTLENECK_L2] = fmax(
        fmax(counts->l2_reads / gpu->rate.l2_reads,
             counts->l2_read_lines / gpu->rate.l2_read_lines),
        fmax(counts->l2_writes / gpu->rate.l2_writes + compute_private_write_seconds(gpu, counts),
             counts->l2_write_lines / gpu->rate.l2_write_lines));
    bounds[BOTTLENECK_L1] =
        imbalance *
        (passes / gpu->rate.passes + counts->local_atomic_passes / gpu->rate.local_atomic_passes);
    bounds[BOTTLENECK_CONSTANT] = imbalance * counts->constant_passes / gpu->rate.constant_passes;
    bounds[BOTTLENECK_ATOMICS] = compute_atomic_seconds(gpu, launch, counts, retries);
    bounds[BOTTLENECK_ARITHMETIC] = imbalance * forecast_arithmetic(gpu, counts);
}

static double combine_bounds(const Gpu *gpu, const double *bounds)
{
    double seconds[BOTTLENECK_LONGEST_GROUP];
    memcpy(seconds, bounds, sizeof seconds);
    // Reads queue behind atomics on their way to the L2 cache, so these two do not overlap.
    if (!gpu_has_first_model(gpu)) {
        seconds[BOTTLENECK_MEMORY] += seconds[BOTTLENECK_ATOMICS];
        seconds[BOTTLENECK_ATOMICS] = 0;
    }
    return combine_times(seconds, G_N_ELEMENTS(seconds));
}

static double count_waves(const Gpu *gpu, const LaunchProfile *launch)
{
    const double resident = launch_count_resident_groups(gpu, launch, NULL);
    return fmax(launch->groups / gpu->size.multiprocessors / resident, 1);
}

// Returns how many of a group's work-items are in an update at the same time.
static double count_updating_items(const LaunchProfile *launch, const Counts *totals)
{
    return fmin(totals->updates / fmax(launch->groups, 1), launch->group_size);
}

// An address takes one update for each round trip to the L2 cache, and the others under way fail.
// If updates arrive faster than that, every resident work-item ends up retrying. Otherwise they
// form a short queue, except in the first wave, whose groups start together.
static UpdateContention estimate_contention(const Gpu *gpu, const LaunchProfile *launch)
{
    const Counts totals = launch_sum_counts(launch);
    if (totals.updates == 0 || totals.update_requests == 0)
        return (UpdateContention){};
    double bounds[BOTTLENECK_COUNT] = {};
    compute_throughput_bounds(gpu, launch, &totals, 0, bounds);
    const double waves = count_waves(gpu, launch);
    bounds[BOTTLENECK_LATENCY] = waves * forecast_critical_path(gpu, launch, launch->mean);
    const double utilization =
        launch->update_overlap * totals.updates * gpu->latency.l2 / combine_bounds(gpu, bounds);
    const double items = count_updating_items(launch, &totals);
    const double concurrent_fraction = items * launch->groups / totals.updates;
    const double resident_rivals = launch->update_overlap * items * launch->groups / waves;
    const double queued_rivals =
        utilization < 1
            ? fmax(utilization / (1 - utilization), resident_rivals * concurrent_fraction / waves)
            : resident_rivals;
    const double rivals =
        launch->group_update_repeats * concurrent_fraction + fmin(queued_rivals, resident_rivals);
    // A warp retries until its last sector succeeds. The longest of n such waits is the n-th
    // harmonic number times the average.
    double harmonic = 1;
    for (int n = 2;
         n <= fmin(round(totals.update_sectors / totals.update_requests), gpu->size.warp); n++)
        harmonic += 1.0 / n;
    return (UpdateContention){rivals, rivals / harmonic};
}

static void find_bottleneck(Forecast *forecast)
{
    for (Bottleneck i = 0; i < BOTTLENECK_COUNT; i++) {
        if (forecast->bounds[i] > forecast->bounds[forecast->bottleneck])
            forecast->bottleneck = i;
    }
}

Forecast forecast_line(const Gpu *gpu, const LaunchProfile *launch, const LineProfile *line)
{
    Forecast forecast = {};
    const double retries = line->counts.updates > 0 ? estimate_contention(gpu, launch).retries : 0;
    compute_throughput_bounds(gpu, launch, &line->counts, retries, forecast.bounds);
    forecast.bounds[BOTTLENECK_LATENCY] =
        line->counts.handoffs * HANDOFF_ROUND_TRIPS * gpu->latency.l2;
    forecast.seconds = combine_bounds(gpu, forecast.bounds);
    find_bottleneck(&forecast);
    return forecast;
}

double forecast_update_retries(const Gpu *gpu, const LaunchProfile *launch)
{
    return estimate_contention(gpu, launch).retries;
}

// Fills `bounds`, and returns the launch's time.
static double forecast_launch(const Gpu *gpu, const LaunchProfile *launch, double *bounds)
{
    const Counts totals = launch_sum_counts(launch);
    const UpdateContention contention = estimate_contention(gpu, launch);
    compute_throughput_bounds(gpu, launch, &totals, contention.retries, bounds);
    // A warp's update takes a round trip for each rival.
    const double retry_seconds = contention.rivals > 0
                                     ? contention.rivals * gpu->latency.l2 * totals.updates /
                                           launch->groups / count_updating_items(launch, &totals)
                                     : 0;
    const double group_seconds = forecast_critical_path(gpu, launch, launch->mean) + retry_seconds;
    const double execution_seconds =
        gpu_has_first_model(gpu)
            ? combine_bounds(gpu, bounds) / launch_count_resident_groups(gpu, launch, NULL) / 2
            : 0;
    // Only so many groups are resident, and each holds its resources while it waits.
    bounds[BOTTLENECK_LATENCY] = fmax(count_waves(gpu, launch) * group_seconds + execution_seconds,
                                      totals.handoffs * HANDOFF_ROUND_TRIPS * gpu->latency.l2);
    bounds[BOTTLENECK_GROUPS] = launch->groups / gpu->rate.groups;
    bounds[BOTTLENECK_LONGEST_GROUP] = forecast_critical_path(gpu, launch, launch->longest);
    bounds[BOTTLENECK_LAUNCH] = gpu->latency.launch;
    const double steady_seconds = combine_bounds(gpu, bounds);
    // The units are not saturated while the first wave fills them and the last one drains.
    const double ramp_seconds =
        gpu_has_first_model(gpu)
            ? 0
            : fmin(group_seconds, steady_seconds - bounds[BOTTLENECK_LATENCY]) / 2;
    return gpu->latency.launch +
           fmax(steady_seconds + ramp_seconds, bounds[BOTTLENECK_LONGEST_GROUP]);
}

Forecast forecast_profile(const Gpu *gpu, const Profile *profile)
{
    Forecast forecast = {};
    for (guint i = 0; i < profile->launches->len; i++) {
        double bounds[BOTTLENECK_COUNT] = {};
        forecast.seconds += forecast_launch(gpu, profile_get_launch(profile, i), bounds);
        for (Bottleneck j = 0; j < BOTTLENECK_COUNT; j++)
            forecast.bounds[j] += bounds[j];
    }
    find_bottleneck(&forecast);
    return forecast;
}

double forecast_estimate_error(const Gpu *gpu, const Profile *profile, const Forecast *forecast)
{
    double uncertain_seconds = 0;
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        const Counts totals = launch_sum_counts(launch);
        // Such a swap may take a lock, for which work-items that run one by one never wait.
        if (totals.swaps > 0 && totals.updates == 0 && totals.retry_passes == 0)
            return 0;
        double bounds[BOTTLENECK_COUNT] = {};
        uncertain_seconds += totals.updates > 0 || totals.handoffs > 0
                                 ? forecast_launch(gpu, launch, bounds)
                                 : compute_stray_seconds(gpu, &totals) +
                                       compute_private_write_seconds(gpu, &totals) +
                                       totals.retry_passes / gpu->rate.local_atomic_passes;
    }
    return forecast->bottleneck == BOTTLENECK_L2 ||
                   uncertain_seconds > UNCERTAIN_FRACTION * forecast->seconds
               ? WIDE_ERROR
               : USUAL_ERROR;
}
