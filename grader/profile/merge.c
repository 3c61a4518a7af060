#include "profile/merge.h"
#include "model/counts.h"
#include "model/forecast.h"

#include <math.h>

#define DATA_SLACK 256 // events, besides DATA_TOLERANCE

void profile_add_launch_copy(Profile *profile, const LaunchProfile *original)
{
    LaunchProfile *launch = profile_add_launch(profile, original->kernel);
    GArray *lines = g_array_append_vals(launch->lines, original->lines->data, original->lines->len);
    *launch = *original;
    launch->lines = lines;
}

static LineProfile *find_line(const LaunchProfile *launch, const LineProfile *other)
{
    for (guint i = 0; i < launch->lines->len; i++) {
        LineProfile *line = &g_array_index(launch->lines, LineProfile, i);
        if (line->file == other->file && line->line == other->line)
            return line;
    }
    return NULL;
}

void launch_add_counts(LaunchProfile *sum, const LaunchProfile *addend)
{
    const double atomics = launch_sum_counts(sum).atomic_sectors;
    const double added_atomics = launch_sum_counts(addend).atomic_sectors;
    sum->hot_fraction = (sum->hot_fraction * atomics + addend->hot_fraction * added_atomics) /
                        fmax(atomics + added_atomics, 1);
    for (guint i = 0; i < addend->lines->len; i++) {
        const LineProfile *added = &g_array_index(addend->lines, LineProfile, i);
        LineProfile *line = find_line(sum, added);
        if (line)
            counts_add(&line->counts, &added->counts, 1);
        else
            g_array_append_vals(sum->lines, added, 1);
    }
    for (unsigned bin = 0; bin < SPREAD_BINS; bin++)
        sum->spread[bin] += addend->spread[bin];
}

void launch_multiply_counts(LaunchProfile *launch, double line_factor, double histogram_factor)
{
    for (guint i = 0; i < launch->lines->len; i++) {
        Counts *counts = &g_array_index(launch->lines, LineProfile, i).counts;
        *counts = counts_multiply(counts, line_factor);
    }
    for (unsigned bin = 0; bin < SPREAD_BINS; bin++)
        launch->spread[bin] *= histogram_factor;
}

void forecast_add(Forecast *sum, const Forecast *addend)
{
    sum->seconds += addend->seconds;
    for (Bottleneck i = 0; i < BOTTLENECK_COUNT; i++)
        sum->bounds[i] += addend->bounds[i];
}

CriticalPath critical_path_multiply(CriticalPath critical_path, double factor)
{
    return (CriticalPath){critical_path.seconds * factor,
                          critical_path.memory_round_trips * factor};
}

Counts profile_sum_counts(const Profile *profile)
{
    Counts sum = {};
    for (guint i = 0; i < profile->launches->len; i++) {
        const Counts totals = launch_sum_counts(profile_get_launch(profile, i));
        counts_add(&sum, &totals, 1);
    }
    return sum;
}

bool counts_exceed(const Counts *counts, const Counts *limit)
{
    const double pairs[][2] = {
        {counts->operations, limit->operations},
        {counts->sectors, limit->sectors},
        {counts->local_passes, limit->local_passes},
        {counts->constant_passes, limit->constant_passes},
        {counts->private_passes, limit->private_passes},
        {counts->global_atomics, limit->global_atomics},
        {counts->local_atomics, limit->local_atomics},
    };
    bool is_more = false;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        is_more |= pairs[i][0] > DATA_TOLERANCE * pairs[i][1] + DATA_SLACK;
    return is_more;
}
