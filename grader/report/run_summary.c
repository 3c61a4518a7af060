#include "report/run_summary.h"
#include "model/finding.h"
#include "model/forecast.h"
#include "model/profile_summary.h"
#include "model/run_summary.h"
#include "report/findings.h"
#include "report/glossary.h"
#include "report/profile.h"
#include "report/terminal.h"
#include "util/string.h"

#define MAX_KERNELS 8
#define MAX_KERNELS_WITH_ADVICE 3
#define MAX_ADVICE_COUNT 2 // for each kernel
#define MIN_SMALL_LAUNCHES 100
#define MAX_REDUNDANT_UPLOADS 3

// Returns text such as "1 launch" or "1,000 launches".
static char *format_quantity(int64_t count, const char *singular, const char *plural)
{
    g_autofree char *number = string_format_count((uint64_t)count);
    return g_strdup_printf("%s %s", number, count == 1 ? singular : plural);
}

static char *format_time(double seconds)
{
    return seconds < 0.9995e-3 ? g_strdup_printf("%.3g µs", seconds * 1e6)
                               : string_format_duration(seconds);
}

static char *format_transfers(const TransferTotals *totals)
{
    g_autofree char *size = g_format_size((guint64)totals->bytes);
    g_autofree char *count = format_quantity(totals->count, "transfer", "transfers");
    return g_strdup_printf("%s in %s", string_normalize_spaces(size), count);
}

static void print_row(FILE *stream, double seconds, const char *subject, const char *text)
{
    g_autofree char *duration = format_time(seconds);
    const int padding = 10 - (int)g_utf8_strlen(duration, -1);
    terminal_print(stream, STYLE_PLAIN, "%*s%s  ", MAX(padding, 0), "", duration);
    terminal_print(stream, STYLE_BOLD, "%s", subject);
    terminal_print(stream, STYLE_PLAIN, ": %s\n", text);
}

static void print_kernel_rows(FILE *stream, const GPtrArray *kernels)
{
    double other_seconds = 0;
    int64_t other_launch_count = 0;
    for (guint i = 0; i < kernels->len; i++) {
        const KernelRuns *kernel = kernels->pdata[i];
        if (i >= MAX_KERNELS) {
            other_seconds += kernel->seconds;
            other_launch_count += kernel->launch_count;
            continue;
        }
        g_autofree char *subject = g_strconcat("kernel ", kernel->name, NULL);
        g_autofree char *launches = format_quantity(kernel->launch_count, "launch", "launches");
        g_autofree char *text =
            kernel->profile
                ? g_strdup_printf("%s, limited by %s", launches,
                                  bottleneck_get_name(kernel->profile->forecast.bottleneck,
                                                      kernel->profile->language))
                : g_strdup(launches);
        print_row(stream, kernel->seconds, subject, text);
    }
    g_autofree char *launches = format_quantity(other_launch_count, "launch", "launches");
    if (other_launch_count > 0)
        print_row(stream, other_seconds, "other kernels", launches);
}

static void print_transfer_row(FILE *stream, const TransferTotals *totals, const char *direction)
{
    g_autofree char *text = format_transfers(totals);
    if (totals->count > 0)
        print_row(stream, totals->seconds, direction, text);
}

static void print_small_launches(FILE *stream, const KernelRuns *kernel)
{
    g_autofree char *count = string_format_count((uint64_t)kernel->launch_count);
    g_autofree char *message = g_strdup_printf(
        "each of its %s launches has so little work that starting it takes most of the time",
        count);
    terminal_print(stream, STYLE_PLAIN, "\n");
    report_advice(stream, &(Advice){.kind = ADVICE_MANY_LAUNCHES,
                                    .kernel = kernel->name,
                                    .message = message,
                                    .hint = (char *)"move the host's loop into the kernel, or give "
                                                    "one launch the data of many"});
}

static void print_kernel_advice(FILE *stream, const KernelRuns *kernel)
{
    const ProfileSummary *profile = kernel->profile;
    if (!profile || kernel->has_error)
        return;
    // No change to its code would help a kernel that takes no longer than its launch.
    if (profile->forecast.bottleneck == BOTTLENECK_LAUNCH) {
        if (kernel->launch_count >= MIN_SMALL_LAUNCHES)
            print_small_launches(stream, kernel);
        return;
    }
    for (guint i = 0; i < MIN(profile->advice->len, MAX_ADVICE_COUNT); i++) {
        terminal_print(stream, STYLE_PLAIN, "\n");
        report_advice(stream, profile->advice->pdata[i]);
    }
}

static void print_redundant_upload(FILE *stream, const RedundantUpload *upload)
{
    g_autofree char *transfers = format_transfers(&upload->totals);
    g_autofree char *duration = format_time(upload->totals.seconds);
    g_autofree char *other =
        upload->other.file ? g_strdup_printf("at %s:%u", upload->other.file, upload->other.line)
                           : g_strdup("earlier");
    terminal_print(stream, STYLE_PLAIN, "\n");
    if (upload->at.file)
        terminal_print(stream, STYLE_BOLD, "%s:%u: ", upload->at.file, upload->at.line);
    terminal_print(stream, STYLE_NOTE,
                   "needless %s: ", upload->is_round_trip ? "round trip" : "transfer");
    terminal_print(stream, STYLE_PLAIN, "data that was %s %s is sent again unchanged (%s, %s)\n",
                   upload->is_round_trip ? "read back from the device" : "sent to the device",
                   other, transfers, duration);
    if (upload->at.source)
        terminal_print(stream, STYLE_PLAIN, "%5u | %s\n", upload->at.line, upload->at.source);
    report_hint(stream, upload->is_round_trip
                            ? "leave the data on the device, where the next kernel can use it"
                            : "send it once; device memory keeps its contents between launches");
}

static void print_sampling(FILE *stream, const RunSummary *summary)
{
    const char *groups = summary->is_cuda ? "block" : "work-group";
    unsigned sampled_kernel_count = 0;
    for (guint i = 0; i < summary->kernels->len; i++) {
        const KernelRuns *kernel = summary->kernels->pdata[i];
        if (kernel->sampled_launch_count == 0)
            continue;
        if (sampled_kernel_count++ == 0)
            terminal_print(stream, STYLE_NOTE,
                           "\nThese launches ran in full, but only a sample was checked for "
                           "errors. --check-all checks every %s.\n",
                           groups);
        g_autofree char *launches =
            kernel->sampled_launch_count == 1
                ? g_strdup_printf("launch %" G_GINT64_FORMAT, kernel->first_sampled_launch)
                : g_strdup_printf("%" G_GINT64_FORMAT " of launches %" G_GINT64_FORMAT
                                  " to %" G_GINT64_FORMAT,
                                  kernel->sampled_launch_count, kernel->first_sampled_launch,
                                  kernel->last_sampled_launch);
        g_autofree char *checked = string_format_count((uint64_t)kernel->sampled_checked_groups);
        g_autofree char *total = string_format_count((uint64_t)kernel->sampled_total_groups);
        terminal_print(stream, STYLE_PLAIN, "  %s, %s: %s of %s %ss checked\n", kernel->name,
                       launches, checked, total, groups);
    }
}

static void print_summary(FILE *stream, const void *data)
{
    const RunSummary *summary = data;
    terminal_print(stream, STYLE_BOLD, "Forecast for the %s:\n", summary->gpu);
    print_kernel_rows(stream, summary->kernels);
    print_transfer_row(stream, &summary->uploads, "host to device");
    print_transfer_row(stream, &summary->downloads, "device to host");
    if (summary->has_read_event_times)
        terminal_print(stream, STYLE_PLAIN,
                       "The event times that the program read are these forecasts, not "
                       "measurements.\n");
    for (guint i = 0; i < MIN(summary->kernels->len, MAX_KERNELS_WITH_ADVICE); i++)
        print_kernel_advice(stream, summary->kernels->pdata[i]);
    for (guint i = 0; i < MIN(summary->redundant_uploads->len, MAX_REDUNDANT_UPLOADS); i++)
        print_redundant_upload(stream, summary->redundant_uploads->pdata[i]);
    print_sampling(stream, summary);
}

void report_run_summary(FILE *stream, const RunSummary *summary)
{
    if (summary->kernels->len > 0 || summary->uploads.count + summary->downloads.count > 0)
        glossary_print_with_terms(stream, summary->is_cuda ? LANGUAGE_CUDA : LANGUAGE_OPENCL,
                                  print_summary, summary);
}
