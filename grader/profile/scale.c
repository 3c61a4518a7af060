#include "profile/scale.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "profile/forecast.h"
#include "profile/merge.h"

#include <math.h>

#define UNEVEN_FACTOR 4   // a group that takes this many times the mean is an outlier
#define MISSING_FACTOR 16 // a sample that transfers this many times too little has missed work
#define SIMILAR_FACTOR 2  // two groups within this factor do the same work

bool profile_is_uneven(const Gpu *gpu, const Profile *profile)
{
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        if (forecast_critical_path(gpu, launch, launch->longest) >
            UNEVEN_FACTOR * forecast_critical_path(gpu, launch, launch->mean))
            return true;
    }
    return false;
}

static void scale_memory(LaunchProfile *launch, double reads, double writes)
{
    for (guint i = 0; i < launch->lines->len; i++) {
        Counts *counts = &g_array_index(launch->lines, LineProfile, i).counts;
        counts->memory_reads *= reads;
        counts->memory_writes *= writes;
    }
}

void launch_limit_memory(LaunchProfile *launch, double read_sectors, double written_sectors)
{
    const Counts totals = launch_sum_counts(launch);
    scale_memory(launch, fmin(read_sectors / fmax(totals.memory_reads, 1), 1),
                 fmin(written_sectors / fmax(totals.memory_writes, 1), 1));
}

void launch_copy_indirect_lines(LaunchProfile *sample, const LaunchProfile *full)
{
    for (guint i = 0; i < sample->lines->len; i++) {
        LineProfile *line = &g_array_index(sample->lines, LineProfile, i);
        for (guint j = 0; line->counts.indirect_requests > 0 && j < full->lines->len; j++) {
            const LineProfile *full_line = &g_array_index(full->lines, LineProfile, j);
            if (full_line->file != line->file || full_line->line != line->line ||
                full_line->counts.global_requests == 0)
                continue;
            const double factor = line->counts.global_requests / full_line->counts.global_requests;
            *line = *full_line;
            line->counts = counts_multiply(&full_line->counts, factor);
        }
    }
}

void launch_correct_sample(LaunchProfile *sample, const LaunchProfile *full, Growth growth)
{
    const Counts totals = launch_sum_counts(full);
    launch_limit_memory(sample, growth.data * totals.memory_reads,
                        growth.data * totals.memory_writes);
    const Counts sample_totals = launch_sum_counts(sample);
    const double stray_factor =
        fmin(growth.work * (totals.stray_reads + totals.stray_writes) /
                 fmax(sample_totals.stray_reads + sample_totals.stray_writes, 1),
             1);
    for (guint i = 0; i < sample->lines->len; i++) {
        g_array_index(sample->lines, LineProfile, i).counts.stray_reads *= stray_factor;
        g_array_index(sample->lines, LineProfile, i).counts.stray_writes *= stray_factor;
    }
    sample->hot_fraction = full->hot_fraction;
}

// An outlier group may do a constant amount of work, or all of the work. It is assumed to grow with
// the work unless `sample` has a group of similar duration.
static double estimate_longest_group_growth(const Gpu *gpu, const LaunchProfile *full,
                                            const LaunchProfile *sample, Growth growth)
{
    const double longest = forecast_critical_path(gpu, full, full->longest);
    if (longest <= UNEVEN_FACTOR * forecast_critical_path(gpu, full, full->mean))
        return growth.work / growth.groups;
    const double observed =
        sample ? forecast_critical_path(gpu, full, sample->longest) / longest : 0;
    return observed * SIMILAR_FACTOR >= 1 && observed <= SIMILAR_FACTOR
               ? fmax(observed, 1)
               : fmax(observed, growth.work);
}

static double count_memory_sectors(const Profile *profile)
{
    double sectors = 0;
    for (guint i = 0; i < profile->launches->len; i++) {
        const Counts totals = launch_sum_counts(profile_get_launch(profile, i));
        sectors += totals.memory_reads + totals.memory_writes;
    }
    return sectors;
}

void profile_assign_missing_work(Profile *grown, const Profile *sample)
{
    if (count_memory_sectors(sample) * MISSING_FACTOR >= count_memory_sectors(grown))
        return;
    for (guint i = 0; i < grown->launches->len; i++) {
        LaunchProfile *launch = profile_get_launch(grown, i);
        launch->longest = critical_path_multiply(launch->mean, launch->groups);
    }
}

void profile_add_extrapolated(Profile *large, const Gpu *gpu, const LaunchProfile *full,
                              const LaunchProfile *sample, Growth growth)
{
    LaunchProfile *launch = profile_add_launch(large, full->kernel);
    GArray *lines = launch->lines;
    *launch = *full;
    launch->lines = lines;
    launch->groups *= growth.groups;
    launch->mean = critical_path_multiply(full->mean, growth.work / growth.groups);
    launch->longest = critical_path_multiply(
        full->longest, estimate_longest_group_growth(gpu, full, sample, growth));
    for (guint i = 0; i < full->lines->len; i++) {
        LineProfile line = g_array_index(full->lines, LineProfile, i);
        line.counts = counts_multiply(&line.counts, growth.work);
        g_array_append_val(lines, line);
    }
    scale_memory(launch, growth.data / growth.work, growth.data / growth.work);
}
