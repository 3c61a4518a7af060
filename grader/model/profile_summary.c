#include "model/profile_summary.h"
#include "model/value.h"

#include <math.h>

static void free_line(void *data)
{
    LineSummary *line = data;
    g_free(line->file);
    g_free(line->source);
    g_free(line);
}

static void free_kernel(void *data)
{
    KernelSummary *kernel = data;
    g_free(kernel->name);
    g_free(kernel->private_arrays);
    g_free(kernel->occupancy_limit);
    g_free(kernel);
}

static void free_kernel_resources(void *data)
{
    KernelResources *resources = data;
    g_free(resources->name);
    g_free(resources);
}

ProfileTotals *profile_totals_new(void)
{
    ProfileTotals *totals = g_new0(ProfileTotals, 1);
    totals->local_dependent_fraction = NAN;
    totals->buffer_reads = buffer_reads_new();
    return totals;
}

Measurement *measurement_new(void)
{
    Measurement *measurement = g_new0(Measurement, 1);
    measurement->kernels = g_ptr_array_new_with_free_func(free_kernel_resources);
    return measurement;
}

void measurement_free(Measurement *measurement)
{
    if (!measurement)
        return;
    g_free(measurement->device);
    g_ptr_array_unref(measurement->kernels);
    g_free(measurement);
}

ProfileSummary *profile_summary_new(void)
{
    ProfileSummary *summary = g_rc_box_new0(ProfileSummary);
    summary->advice = g_ptr_array_new_with_free_func(advice_free);
    summary->kernels = g_ptr_array_new_with_free_func(free_kernel);
    summary->lines = g_ptr_array_new_with_free_func(free_line);
    return summary;
}

ProfileSummary *profile_summary_ref(ProfileSummary *summary)
{
    return summary ? g_rc_box_acquire(summary) : NULL;
}

static void clear_summary(void *data)
{
    ProfileSummary *summary = data;
    g_free(summary->gpu);
    g_ptr_array_unref(summary->advice);
    g_ptr_array_unref(summary->kernels);
    g_ptr_array_unref(summary->lines);
    if (summary->totals)
        g_ptr_array_unref(summary->totals->buffer_reads);
    g_free(summary->totals);
    measurement_free(summary->measurement);
}

void profile_summary_unref(ProfileSummary *summary)
{
    if (summary)
        g_rc_box_release_full(summary, clear_summary);
}

bool profile_summary_has_forecast(const ProfileSummary *summary)
{
    return summary && !summary->is_too_slow;
}

double profile_summary_get_seconds(const ProfileSummary *summary)
{
    return summary ? number_or_zero(summary->forecast.seconds) : 0;
}
