#include "profile/summary.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/sources.h"
#include "model/terms.h"
#include "model/value.h"
#include "profile/advice/rank.h"
#include "profile/forecast.h"
#include "util/arithmetic.h"

typedef struct {
    LineProfile line;
    double seconds;
} LineCost;

static int compare_by_cost_descending(const void *left, const void *right)
{
    const LineCost *a = left;
    const LineCost *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

// A line of a helper, or of a kernel that is launched again, is listed once.
static void add_line(GArray *lines, const Gpu *gpu, const LaunchProfile *launch,
                     const LineProfile *line)
{
    const LineCost cost = {*line, forecast_line(gpu, launch, line).seconds};
    for (guint i = 0; i < lines->len; i++) {
        LineCost *known = &g_array_index(lines, LineCost, i);
        if (known->line.file == line->file && known->line.line == line->line) {
            counts_add(&known->line.counts, &line->counts, 1);
            known->seconds += cost.seconds;
            return;
        }
    }
    g_array_append_val(lines, cost);
}

static void summarize_lines(const Gpu *gpu, const Profile *profile, const Sources *sources,
                            GPtrArray *summaries)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(LineCost));
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        for (guint j = 0; j < launch->lines->len; j++)
            add_line(lines, gpu, launch, &g_array_index(launch->lines, LineProfile, j));
    }
    g_array_sort(lines, compare_by_cost_descending);
    double total = 0;
    for (guint i = 0; i < lines->len; i++)
        total += g_array_index(lines, LineCost, i).seconds;

    for (guint i = 0; i < lines->len; i++) {
        const LineCost *cost = &g_array_index(lines, LineCost, i);
        g_autofree char *source = sources_get_line(sources, cost->line.file, cost->line.line);
        if (!source)
            continue;
        LineSummary *summary = g_new(LineSummary, 1);
        *summary = (LineSummary){
            .file = string_copy_valid(cost->line.file),
            .line = cost->line.line,
            .source = string_copy_valid(source),
            .cost_fraction = cost->seconds / total,
            .counts = cost->line.counts,
            .request = line_get_request(gpu, &cost->line),
        };
        g_ptr_array_add(summaries, summary);
    }
}

// Sizes are those of the kernel's first launch, and counts are the sum over all launches.
static KernelSummary *summarize_kernel(const Gpu *gpu, const Profile *profile,
                                       const LaunchProfile *first, Language language)
{
    Counts counts = {};
    unsigned launches = 0;
    for (guint i = 0; i < profile->launches->len; i++) {
        const Counts totals = launch_sum_counts(profile_get_launch(profile, i));
        const bool is_same = profile_get_launch(profile, i)->kernel == first->kernel;
        counts_add(&counts, &totals, is_same);
        launches += is_same;
    }
    const char *limit;
    const double resident = launch_count_resident_groups(gpu, first, &limit);
    const double items = (double)round_up((uint64_t)first->group_size, gpu->size.warp);
    const double bytes = (counts.memory_reads + counts.memory_writes) * gpu->size.sector_bytes;
    KernelSummary *summary = g_new(KernelSummary, 1);
    *summary = (KernelSummary){
        .name = string_copy_valid(first->kernel),
        .launch_count = launches,
        .groups = first->groups,
        .group_size = first->group_size,
        .local_bytes = first->local_bytes,
        .private_bytes = first->private_bytes,
        .private_arrays = string_copy_valid(first->private_arrays),
        .registers = first->registers,
        .occupancy = resident * items / gpu->size.resident_items,
        .occupancy_limit = g_strdup(terms_expand(language, limit)),
        .memory_bytes = bytes,
        .intensity = counts.flops / bytes,
        .counts = counts,
    };
    return summary;
}

static ProfileSummary *summarize(const Gpu *gpu, const Profile *profile, ProfileMethod method,
                                 const Sources *sources, Language language, bool has_fixed_launches)
{
    ProfileSummary *summary = profile_summary_new();
    summary->gpu = string_copy_valid(gpu->name);
    summary->language = language;
    summary->warp = gpu->size.warp;
    summary->method = method;
    summary->forecast = forecast_profile(gpu, profile);
    summary->error_factor = forecast_estimate_error(gpu, profile, &summary->forecast);
    advice_rank_changes(gpu, profile, sources, language, has_fixed_launches, summary->advice);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        if (g_hash_table_add(seen, (void *)launch->kernel))
            g_ptr_array_add(summary->kernels, summarize_kernel(gpu, profile, launch, language));
    }
    summarize_lines(gpu, profile, sources, summary->lines);
    return summary;
}

ProfileSummary *profile_summarize(const Gpu *gpu, const Profile *profile, ProfileMethod method,
                                  const Sources *sources, Language language)
{
    return summarize(gpu, profile, method, sources, language, false);
}

ProfileSummary *profile_summarize_plan(const Gpu *gpu, const Profile *profile, ProfileMethod method,
                                       const Sources *sources, const Plan *plan)
{
    const bool has_fixed_launches =
        plan->launches->len > 0 && !((const Launch *)plan->launches->pdata[0])->is_from_launch_file;
    return summarize(gpu, profile, method, sources, plan->language, has_fixed_launches);
}

ProfileTotals *profile_compute_totals(const Gpu *gpu, const Profile *profile, size_t data_bytes)
{
    ProfileTotals *totals = profile_totals_new();
    totals->spread_bin_count = gpu->size.warp + 1;
    Counts counts = {};
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        const Counts launch_counts = launch_sum_counts(launch);
        counts_add(&counts, &launch_counts, 1);
        for (unsigned bin = 0; bin < totals->spread_bin_count; bin++)
            totals->sectors_by_spread[bin] += launch->spread[bin];
    }
    totals->global_sectors = counts.sectors;
    totals->private_passes = counts.private_passes;
    totals->global_atomics = counts.global_atomics;
    totals->bank_conflicts = counts.bank_conflicts;
    totals->local_requests = counts.local_requests;
    totals->active_lanes = counts.lane_operations;
    totals->idle_lanes = counts.operations * gpu->size.warp - counts.lane_operations;
    totals->data_sectors = (double)data_bytes / gpu->size.sector_bytes;
    g_ptr_array_unref(totals->buffer_reads);
    totals->buffer_reads = g_ptr_array_ref(profile->buffer_reads);
    return totals;
}
