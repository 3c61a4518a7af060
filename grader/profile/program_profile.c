#include "profile/program_profile.h"
#include "model/counts.h"
#include "model/forecast.h"
#include "model/profile_summary.h"
#include "profile/forecast.h"
#include "profile/merge.h"
#include "profile/summary.h"
#include "util/arithmetic.h"

#include <math.h>

#define PROGRAM_STEPS ((int64_t)1 << 34)
#define OPTIONAL_PROGRAM_STEPS ((int64_t)1 << 30)
#define LAUNCH_OVERHEAD_STEPS ((int64_t)1 << 18)
// Each launch may replay this fraction of the sample steps that remain.
#define PROGRAM_SAMPLE_STEPS ((int64_t)1 << 26)
#define SAMPLE_DIVISOR 8
// The counts of later launches are added to the last stored launch of their kernel.
#define MAX_STORED_LAUNCHES 1024
#define MAX_LOCAL_DEPENDENCE_TESTS 4 // for each kernel
// Of the kernels' time, for the kernels that need local memory.
#define MIN_LOCAL_DEPENDENT_FRACTION 0.1
#define MIN_INTENDED_OVERLAP 0.25

typedef struct {
    double start;
    double end;
} Interval;

typedef struct {
    unsigned launch_count;
    double seconds;
    guint stored_index;    // of its last launch in `ProgramProfile.launches`
    unsigned merged_count; // of the launches that were added to that one
    bool needs_local_memory;
} KernelTotals;

struct ProgramProfile {
    const Gpu *gpu;
    uint64_t random_state;
    bool tests_local_dependence;
    int64_t steps_left; // 0 or less if a launch was not profiled
    int64_t sample_steps_left;
    bool is_sampled;
    Profile *launches;
    GHashTable *kernels; // maps an interned name to its KernelTotals
    Forecast forecast;
    double memory_sectors;
    double max_launch_sectors;
    ProgramTotals totals;
    double overlap_seconds;
    GArray *intervals[2]; // of the transfers, and of the kernels
    Sources *sources;
    Language language;
};

ProgramProfile *program_profile_new(const Gpu *gpu, ProgramProfileOptions options)
{
    ProgramProfile *profile = g_new(ProgramProfile, 1);
    *profile = (ProgramProfile){
        gpu,
        options.seed,
        options.tests_local_dependence,
        options.is_optional ? OPTIONAL_PROGRAM_STEPS : PROGRAM_STEPS,
        PROGRAM_SAMPLE_STEPS,
        .launches = profile_new(),
        .kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .intervals = {g_array_new(FALSE, FALSE, sizeof(Interval)),
                      g_array_new(FALSE, FALSE, sizeof(Interval))},
        .sources = sources_new(""),
    };
    return profile;
}

void program_profile_free(ProgramProfile *profile)
{
    profile_free(profile->launches);
    g_hash_table_unref(profile->kernels);
    for (size_t i = 0; i < G_N_ELEMENTS(profile->intervals); i++)
        g_array_unref(profile->intervals[i]);
    sources_free(profile->sources);
    g_free(profile);
}

bool program_profile_begin_launch(ProgramProfile *profile, const char *kernel,
                                  CompleteProfileOptions *options)
{
    const KernelTotals *totals = g_hash_table_lookup(profile->kernels, kernel);
    *options = (CompleteProfileOptions){
        .max_steps = profile->steps_left,
        .sample_steps = MAX(profile->sample_steps_left, 0) / SAMPLE_DIVISOR,
        .seed = random_next(&profile->random_state),
        .tests_local_dependence = profile->tests_local_dependence &&
                                  (!totals || (!totals->needs_local_memory &&
                                               totals->launch_count < MAX_LOCAL_DEPENDENCE_TESTS)),
    };
    return profile->steps_left > 0;
}

// A name is constant only if every read under that name was.
static void merge_buffer_reads(GPtrArray *merged, const GPtrArray *added)
{
    for (guint i = 0; i < added->len; i++) {
        const BufferReads *reads = added->pdata[i];
        guint index = 0;
        while (index < merged->len &&
               !g_str_equal(((const BufferReads *)merged->pdata[index])->buffer, reads->buffer))
            index++;
        if (index == merged->len)
            buffer_reads_add(merged, reads->buffer, true);
        ((BufferReads *)merged->pdata[index])->is_constant_only &= reads->is_constant_only;
    }
}

static KernelTotals *store_launch(ProgramProfile *profile, const LaunchProfile *launch)
{
    KernelTotals *totals = g_hash_table_lookup(profile->kernels, launch->kernel);
    if (!totals) {
        totals = g_new0(KernelTotals, 1);
        g_hash_table_insert(profile->kernels, (void *)launch->kernel, totals);
    }
    if (totals->launch_count == 0 || profile->launches->launches->len < MAX_STORED_LAUNCHES) {
        totals->stored_index = profile->launches->launches->len;
        profile_add_launch_copy(profile->launches, launch);
    } else {
        launch_add_counts(profile_get_launch(profile->launches, totals->stored_index), launch);
        totals->merged_count++;
    }
    return totals;
}

double program_profile_add_launch(ProgramProfile *profile, const Profile *launch,
                                  const CompleteProfileUsage *usage)
{
    if (!launch) {
        profile->steps_left = 0;
        return 0;
    }
    profile->steps_left -=
        LAUNCH_OVERHEAD_STEPS + usage->counted_steps + REPLAYED_STEP_COST * usage->replayed_steps;
    profile->sample_steps_left -= usage->replayed_steps;
    profile->is_sampled |= usage->is_sampled;
    merge_buffer_reads(profile->launches->buffer_reads, launch->buffer_reads);

    const Forecast forecast = forecast_profile(profile->gpu, launch);
    forecast_add(&profile->forecast, &forecast);
    KernelTotals *totals = store_launch(profile, profile_get_launch(launch, 0));
    totals->launch_count++;
    totals->seconds += forecast.seconds;
    totals->needs_local_memory |= usage->needs_local_memory;

    const Counts counts = launch_sum_counts(profile_get_launch(launch, 0));
    const double sectors = counts.memory_reads + counts.memory_writes;
    profile->memory_sectors += sectors;
    profile->max_launch_sectors = fmax(profile->max_launch_sectors, sectors);
    profile->totals.launch_count++;
    profile->totals.flops += counts.flops;
    return forecast.seconds;
}

void program_profile_add_transfer(ProgramProfile *profile, const Transfer *transfer)
{
    ProgramTotals *totals = &profile->totals;
    const double size = (double)transfer->size;
    *(transfer->is_upload ? &totals->upload_count : &totals->download_count) += transfer->count;
    *(transfer->is_upload ? &totals->upload_bytes : &totals->download_bytes) += size;
    totals->pageable_bytes += transfer->kind == TRANSFER_PAGEABLE ? size : 0;
    totals->migrated_bytes += transfer->kind == TRANSFER_ON_DEMAND ? size : 0;
    totals->transfer_seconds += transfer->seconds;
}

void program_profile_add_interval(ProgramProfile *profile, bool is_kernel, double start,
                                  double seconds)
{
    if (seconds > 0)
        g_array_append_val(profile->intervals[is_kernel], ((Interval){start, start + seconds}));
}

void program_profile_add_sources(ProgramProfile *profile, const Sources *sources, Language language)
{
    sources_merge_files(profile->sources, sources);
    profile->language = language;
}

static int compare_intervals(const void *left, const void *right)
{
    const double a = ((const Interval *)left)->start;
    const double b = ((const Interval *)right)->start;
    return (a > b) - (a < b);
}

// Returns the time that at least one of `intervals` covers, and sorts them.
static double measure_union(GArray *intervals)
{
    g_array_sort(intervals, compare_intervals);
    double seconds = 0;
    double end = 0;
    for (guint i = 0; i < intervals->len; i++) {
        const Interval *interval = &g_array_index(intervals, Interval, i);
        seconds += fmax(interval->end - fmax(interval->start, end), 0);
        end = fmax(end, interval->end);
    }
    return seconds;
}

void program_profile_end_process(ProgramProfile *profile, double seconds)
{
    GArray *transfers = profile->intervals[false];
    GArray *kernels = profile->intervals[true];
    const double separate_seconds = measure_union(transfers) + measure_union(kernels);
    g_array_append_vals(transfers, kernels->data, kernels->len);
    profile->overlap_seconds += separate_seconds - measure_union(transfers);
    g_array_set_size(transfers, 0);
    g_array_set_size(kernels, 0);
    profile->totals.total_seconds += seconds;
}

void program_profile_rename_files(ProgramProfile *profile,
                                  const char *(*find_path)(const void *data, const char *file),
                                  const void *data)
{
    const char *file = NULL;
    const char *path = NULL;
    for (guint i = 0; i < profile->launches->launches->len; i++) {
        const GArray *lines = profile_get_launch(profile->launches, i)->lines;
        for (guint j = 0; j < lines->len; j++) {
            LineProfile *line = &g_array_index(lines, LineProfile, j);
            if (line->file != file) {
                file = line->file;
                path = g_intern_string(find_path(data, file));
            }
            line->file = path ? path : file;
        }
    }
}

bool program_profile_is_sampled(const ProgramProfile *profile)
{
    return profile->is_sampled;
}

bool program_profile_exceeds(const ProgramProfile *profile, const ProgramProfile *other)
{
    const ProgramTotals *totals = &profile->totals;
    const ProgramTotals *limits = &other->totals;
    const double pairs[][2] = {
        {profile->forecast.seconds, other->forecast.seconds},
        {totals->total_seconds, limits->total_seconds},
        {totals->launch_count, limits->launch_count},
        {totals->upload_count, limits->upload_count},
        {totals->upload_bytes, limits->upload_bytes},
        {totals->download_count, limits->download_count},
        {totals->download_bytes, limits->download_bytes},
        {totals->pageable_bytes, limits->pageable_bytes},
        {totals->migrated_bytes, limits->migrated_bytes},
    };
    const Counts count_limits = profile_sum_counts(other->launches);
    const Counts counts = profile_sum_counts(profile->launches);
    bool is_more = profile->steps_left <= 0 || counts_exceed(&counts, &count_limits);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        is_more |= pairs[i][0] > DATA_TOLERANCE * pairs[i][1];
    return is_more;
}

// The size of the data that kernels access. Repeated launches and buffers that stay on the device
// increase the memory traffic, and data that the kernels generate is not transferred.
static size_t estimate_data_size(const ProgramProfile *profile)
{
    const double sector_bytes = profile->gpu->size.sector_bytes;
    const double transferred = profile->totals.upload_bytes + profile->totals.download_bytes;
    return (size_t)fmax(profile->max_launch_sectors * sector_bytes,
                        fmin(profile->memory_sectors * sector_bytes, transferred));
}

static ProfileTotals *compute_totals(const ProgramProfile *profile)
{
    ProfileTotals *totals =
        profile_compute_totals(profile->gpu, profile->launches, estimate_data_size(profile));
    totals->is_of_program = true;
    totals->program = profile->totals;
    const double shorter_seconds =
        fmin(profile->forecast.seconds, profile->totals.transfer_seconds);
    // Rounded, so that a rounding error cannot decide a rule.
    totals->program.overlap =
        shorter_seconds > 0 ? fabs(round(1e3 * profile->overlap_seconds / shorter_seconds)) / 1e3
                            : 0;
    double dependent_seconds = 0;
    g_autoptr(GList) kernels = g_hash_table_get_values(profile->kernels);
    for (const GList *link = kernels; link; link = link->next) {
        const KernelTotals *kernel = link->data;
        dependent_seconds += kernel->needs_local_memory ? kernel->seconds : 0;
    }
    totals->has_local_memory_test = profile->tests_local_dependence;
    totals->local_dependent_fraction = NAN;
    totals->has_local_exchange = dependent_seconds > 0;
    totals->needs_local_memory =
        dependent_seconds > MIN_LOCAL_DEPENDENT_FRACTION * profile->forecast.seconds;
    return totals;
}

// Returns the stored launches, with each sum replaced by as many copies of its mean.
static Profile *expand_launches(const ProgramProfile *profile)
{
    Profile *expanded = profile_new();
    for (guint i = 0; i < profile->launches->launches->len; i++) {
        const LaunchProfile *stored = profile_get_launch(profile->launches, i);
        const KernelTotals *totals = g_hash_table_lookup(profile->kernels, stored->kernel);
        const unsigned count = i == totals->stored_index ? totals->merged_count + 1 : 1;
        profile_add_launch_copy(expanded, stored);
        LaunchProfile *last = profile_get_launch(expanded, expanded->launches->len - 1);
        launch_multiply_counts(last, 1.0 / count, 1.0 / count);
        const LaunchProfile mean = *last;
        for (unsigned copy = 1; copy < count; copy++) {
            g_array_ref(mean.lines);
            g_array_append_val(expanded->launches, mean);
        }
    }
    return expanded;
}

// Many launches are the means of overlapping kernels with copies, and faster kernels save nothing
// once the copies hide them.
static void remove_hidden_advice(const ProgramProfile *profile, ProfileSummary *summary)
{
    if (summary->totals->program.overlap < MIN_INTENDED_OVERLAP)
        return;
    const double exposed_seconds = profile->forecast.seconds - profile->overlap_seconds;
    for (guint i = summary->advice->len; i-- > 0;) {
        const Advice *advice = summary->advice->pdata[i];
        if (advice->kind == ADVICE_MANY_LAUNCHES ||
            exposed_seconds < ADVICE_MIN_SAVING * profile->totals.total_seconds)
            g_ptr_array_remove_index(summary->advice, i);
    }
}

ProfileSummary *program_profile_summarize(const ProgramProfile *profile, const Sources *sources)
{
    if (profile->steps_left <= 0) {
        ProfileSummary *empty = profile_summary_new();
        empty->is_too_slow = true;
        return empty;
    }
    g_autoptr(Profile) launches = expand_launches(profile);
    ProfileSummary *summary = profile_summarize(
        profile->gpu, launches, profile->is_sampled ? PROFILE_METHOD_SAMPLED : PROFILE_METHOD_FULL,
        sources ? sources : profile->sources, profile->language);
    // These differ from the stored launches' if some of those are means.
    summary->forecast.seconds = profile->forecast.seconds;
    memcpy(summary->forecast.bounds, profile->forecast.bounds, sizeof summary->forecast.bounds);
    summary->totals = compute_totals(profile);
    remove_hidden_advice(profile, summary);
    return summary;
}
