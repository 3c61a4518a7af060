#include "report/profile.h"
#include "model/counts.h"
#include "model/forecast.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/terms.h"
#include "model/value.h"
#include "report/findings.h"
#include "report/glossary.h"
#include "report/terminal.h"
#include "util/string.h"

#define BRIEF_ADVICE_COUNT 3
#define MIN_LISTED_FRACTION 0.005 // of the time, for a bound or a line without requests
#define GIGA 1e9

static void print_line_location(FILE *stream, const char *file, unsigned line)
{
    g_autofree char *name = g_strdelimit(g_strdup(file), "\n", '?');
    terminal_print(stream, STYLE_BOLD, "%s:%u: ", name, line);
}

void report_advice(FILE *stream, const Advice *advice)
{
    if (advice->file)
        print_line_location(stream, advice->file, advice->line);
    else if (advice->kernel)
        terminal_print(stream, STYLE_BOLD, "kernel %s: ", advice->kernel);
    terminal_print(stream, STYLE_NOTE, "advice: ");
    terminal_print(stream, STYLE_PLAIN, "%s", advice->message);
    if (advice->kind != ADVICE_UNKNOWN)
        terminal_print(stream, STYLE_PLAIN, " [%s]", advice_kind_get_name(advice->kind));
    terminal_print(stream, STYLE_PLAIN, "\n");
    if (advice->source)
        terminal_print(stream, STYLE_PLAIN, "%5u | %s\n", advice->line, advice->source);
    report_hint(stream, advice->hint);
    g_autofree char *saving = advice_format_saving(advice);
    if (saving)
        terminal_print(stream, STYLE_PLAIN, "  %s\n", saving);
}

static void print_counts(FILE *stream, const Counts *counts, Language language)
{
    const struct {
        double total;
        const char *label;
        double part; // shown as a mean for each of the total
        const char *part_label;
    } rows[] = {
        {counts->operations, "instructions of warps", counts->lane_operations, "active {item}s"},
        {counts->global_requests, "requests to global memory", counts->sectors, "sectors"},
        {counts->local_requests, "requests to {local} memory", counts->local_passes, "passes"},
        {counts->constant_requests, "requests to constant memory", counts->constant_passes,
         "addresses"},
        {counts->ideal_sectors, "sectors that the same data would need at least"},
        {counts->bank_conflicts, "bank conflicts"},
        {counts->private_passes, "accesses to {private} arrays that are in memory"},
        {counts->global_atomics, "global atomics"},
        {counts->local_atomics, "{local} atomics"},
        {counts->atomic_collisions, "atomics on the same address as another of their warp"},
        {counts->barriers, "barriers of warps"},
        {counts->flops, "floating-point operations"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].total == 0)
            continue;
        g_autofree char *total =
            string_format_count((uint64_t)(number_or_zero(rows[i].total) + 0.5));
        terminal_print(stream, STYLE_PLAIN, "        %s: %s", terms_expand(language, rows[i].label),
                       total);
        if (rows[i].part_label)
            terminal_print(stream, STYLE_PLAIN, ", with %.3g %s each", rows[i].part / rows[i].total,
                           terms_expand(language, rows[i].part_label));
        terminal_print(stream, STYLE_PLAIN, "\n");
    }
}

static void print_kernel(FILE *stream, const KernelSummary *kernel, Language language)
{
    g_autofree char *groups = string_format_count((uint64_t)kernel->groups);
    g_autofree char *bytes = string_format_count((uint64_t)kernel->memory_bytes);
    terminal_print(stream, STYLE_BOLD, "Kernel %s: ", kernel->name);
    terminal_print(stream, STYLE_PLAIN, terms_expand(language, "%s {group}%s of %g {item}%s\n"),
                   groups, kernel->groups == 1 ? "" : "s", kernel->group_size,
                   kernel->group_size == 1 ? "" : "s");
    terminal_print(stream, STYLE_PLAIN,
                   "  It transfers %s bytes to and from global memory, with %.3g floating-point "
                   "operations per byte.\n",
                   bytes, number_or_zero(kernel->intensity));
    terminal_print(
        stream, STYLE_PLAIN,
        terms_expand(
            language,
            "  With %g bytes of {local} memory per {group} and about %g registers per {item}, "
            "occupancy is %.0f%%, limited by %s.\n"),
        kernel->local_bytes, kernel->registers, 100 * kernel->occupancy, kernel->occupancy_limit);
    if (kernel->private_bytes > 0)
        terminal_print(
            stream, STYLE_PLAIN,
            terms_expand(language,
                         "  %g bytes of {private} arrays cannot stay in registers: %s.\n"),
            kernel->private_bytes, string_or_empty(kernel->private_arrays));
    print_counts(stream, &kernel->counts, language);
}

static char *format_forecast(const ProfileSummary *profile)
{
    g_autofree char *time = string_format_duration(profile_summary_get_seconds(profile));
    g_autofree char *error =
        profile->error_factor > 0
            ? g_strdup_printf("usually within a factor of %g", profile->error_factor)
            : g_strdup("and far more if a compare-and-swap often retries");
    return g_strdup_printf("Forecast for the %s: %s, %s. The bottleneck is %s.", profile->gpu, time,
                           error,
                           bottleneck_get_name(profile->forecast.bottleneck, profile->language));
}

static void print_forecast(FILE *stream, const ProfileSummary *profile, bool in_full)
{
    const Forecast *forecast = &profile->forecast;
    g_autofree char *sentence = format_forecast(profile);
    terminal_print(stream, STYLE_BOLD, "%s\n", sentence);
    if (!in_full)
        return;
    terminal_print(stream, STYLE_PLAIN,
                   "The parts of the GPU work at the same time. On its own, each would take:\n");
    for (Bottleneck i = 0; i < BOTTLENECK_COUNT; i++) {
        const double bound = number_or_zero(forecast->bounds[i]);
        g_autofree char *duration = string_format_duration(bound);
        if (bound > MIN_LISTED_FRACTION * profile_summary_get_seconds(profile))
            terminal_print(stream, STYLE_PLAIN, "  %14s for %s\n", duration,
                           bottleneck_get_name(i, profile->language));
    }
    if (profile->method != PROFILE_METHOD_FULL)
        terminal_print(stream, STYLE_PLAIN, "The counts are scaled up from %s.\n",
                       profile->method == PROFILE_METHOD_SAMPLED
                           ? terms_expand(profile->language, "a sample of the {work-group}s")
                           : "a smaller launch");
}

static void print_transfers(FILE *stream, const char *direction, double count, double bytes)
{
    g_autofree char *size = string_format_count((uint64_t)bytes);
    g_autofree char *number = string_format_count((uint64_t)count);
    terminal_print(stream, STYLE_PLAIN, "  %s: %s bytes in %s transfer%s\n", direction, size,
                   number, count == 1 ? "" : "s");
}

// The counts are exact, since rules limit them.
static void print_program_totals(FILE *stream, const ProgramTotals *totals, bool in_full)
{
    g_autofree char *total_time = string_format_duration(totals->total_seconds);
    g_autofree char *launches = string_format_count((uint64_t)totals->launch_count);
    terminal_print(stream, STYLE_PLAIN,
                   "That is for %s launch%s. With the transfers, the forecast is %s.\n", launches,
                   totals->launch_count == 1 ? "" : "es", total_time);
    if (!in_full)
        return;
    print_transfers(stream, "To the device", totals->upload_count, totals->upload_bytes);
    print_transfers(stream, "To the host", totals->download_count, totals->download_bytes);
    g_autofree char *pageable = string_format_count((uint64_t)totals->pageable_bytes);
    g_autofree char *migrated = string_format_count((uint64_t)totals->migrated_bytes);
    terminal_print(stream, STYLE_PLAIN,
                   "  Of these bytes, %s are pageable memory, and %s are managed memory that "
                   "migrates on demand.\n  The overlap of kernels and pinned copies is %.1f%%.\n",
                   pageable, migrated, 100 * totals->overlap);
}

static void print_measured(FILE *stream, const ProfileSummary *profile)
{
    const Measurement *measured = profile->measurement;
    if (!measured || measured->seconds <= 0)
        return;
    g_autofree char *run_time = string_format_duration(measured->seconds);
    g_autofree char *transfer_time = string_format_duration(measured->transfer_seconds);
    const double rate = measured->bytes_per_second;
    terminal_print(stream, STYLE_BOLD, "Measured on the %s: %s", measured->device, run_time);
    terminal_print(stream, STYLE_PLAIN, ". Copying the buffers to and from it takes another %s.\n",
                   transfer_time);
    terminal_print(stream, STYLE_PLAIN,
                   "  That is %.0f GB/s, or %.0f%% of the rate at which it copies a buffer.\n",
                   rate / GIGA, 100 * rate / measured->copy_bytes_per_second);
    for (guint i = 0; i < measured->kernels->len; i++) {
        const KernelResources *kernel = measured->kernels->pdata[i];
        terminal_print(
            stream, STYLE_PLAIN,
            "  The driver gives %s %g registers; %g bytes spill, and %g are on the stack.\n",
            kernel->name, (double)kernel->registers, (double)kernel->spill_bytes,
            (double)kernel->stack_bytes);
    }
}

static void print_lines(FILE *stream, const ProfileSummary *profile)
{
    terminal_print(stream, STYLE_BOLD, "Counts for each line, the most expensive first:\n");
    for (guint i = 0; i < profile->lines->len; i++) {
        const LineSummary *line = profile->lines->pdata[i];
        const double fraction = number_or_zero(line->cost_fraction);
        if (fraction < MIN_LISTED_FRACTION &&
            line->counts.global_requests + line->counts.local_requests == 0)
            continue;
        print_line_location(stream, line->file, line->line);
        terminal_print(stream, STYLE_NOTE, "%.0f%% of the cost\n", 100 * fraction);
        terminal_print(stream, STYLE_PLAIN, "%5u | %s\n", line->line, line->source);
        print_counts(stream, &line->counts, profile->language);
    }
    terminal_print(stream, STYLE_PLAIN, "\n");
}

void report_profile(FILE *stream, const ProfileSummary *profile, bool in_full)
{
    if (!profile_summary_has_forecast(profile))
        return;
    for (guint i = 0; i < profile->advice->len && (in_full || i < BRIEF_ADVICE_COUNT); i++) {
        report_advice(stream, profile->advice->pdata[i]);
        terminal_print(stream, STYLE_PLAIN, "\n");
    }
    if (in_full && profile->advice->len == 0)
        terminal_print(
            stream, STYLE_PLAIN,
            "No advice: none of the changes that clgrade tries would save %.0f%% of the time.\n\n",
            100 * ADVICE_MIN_SAVING);
    if (in_full)
        print_lines(stream, profile);
    for (guint i = 0; in_full && i < profile->kernels->len; i++)
        print_kernel(stream, profile->kernels->pdata[i], profile->language);
    print_forecast(stream, profile, in_full);
    if (profile->totals && profile->totals->is_of_program)
        print_program_totals(stream, &profile->totals->program, in_full);
    print_measured(stream, profile);
}

void report_times(FILE *stream, const ProfileSummary *profile)
{
    print_forecast(stream, profile, false);
    if (profile->totals && profile->totals->is_of_program)
        print_program_totals(stream, &profile->totals->program, true);
    print_measured(stream, profile);
}

static void print_full_profile(FILE *stream, const void *profile)
{
    report_profile(stream, profile, true);
}

void report_profile_with_terms(FILE *stream, const ProfileSummary *profile)
{
    if (profile)
        glossary_print_with_terms(stream, profile->language, print_full_profile, profile);
}
