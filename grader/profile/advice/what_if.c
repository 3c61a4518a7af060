#include "profile/advice/what_if.h"
#include "model/terms.h"
#include "profile/forecast.h"

#include <math.h>

#define MIN_REPEATED 0.7 // of the requests

static double divide_or_zero(double part, double total)
{
    return total > 0 ? part / total : 0;
}

// The totals of the line's accesses in `space` whose role is in the bit set `roles`.
static AccessPattern sum_line_accesses(const LineProfile *line, Space space, unsigned roles)
{
    AccessPattern sum = {};
    for (unsigned i = 0; i < line->pattern.access_count; i++) {
        const AccessPattern *pattern = &line->pattern.accesses[i];
        if (pattern->space == space && roles & 1U << pattern->role)
            access_pattern_add(&sum, pattern, 1);
    }
    return sum;
}

static Counts get_atomic_counts(const LineProfile *line, const AccessPattern *pattern)
{
    const AccessPattern all = sum_line_accesses(line, pattern->space, 1U << ACCESS_ROLE_ATOMIC);
    const Counts part = counts_multiply(&line->counts, divide_or_zero(pattern->bytes, all.bytes));
    if (pattern->space == SPACE_LOCAL)
        return (Counts){.local_atomics = part.local_atomics,
                        .local_atomic_passes = part.local_atomic_passes,
                        .retry_passes = part.retry_passes,
                        .swaps = part.swaps};
    return (Counts){.global_atomics = part.global_atomics,
                    .atomic_sectors = part.atomic_sectors,
                    .updates = part.updates,
                    .update_requests = part.update_requests,
                    .update_sectors = part.update_sectors,
                    .swaps = part.swaps};
}

double line_get_global_share(const LineProfile *line)
{
    const Counts *counts = &line->counts;
    return counts->private_passes > 0
               ? counts->global_passes / (counts->global_passes + counts->private_passes)
               : 1;
}

// Divides the line's counts among its accesses in proportion to what the trace observed.
static Counts get_access_counts(const LineProfile *line, const AccessPattern *pattern)
{
    if (pattern->role == ACCESS_ROLE_ATOMIC)
        return get_atomic_counts(line, pattern);
    const Counts *total = &line->counts;
    const AccessPattern all =
        sum_line_accesses(line, pattern->space, 1U << ACCESS_ROLE_READ | 1U << ACCESS_ROLE_WRITE);
    const double request_share = divide_or_zero(pattern->requests, all.requests);
    const double cost_share = divide_or_zero(pattern->cost, all.cost);
    if (pattern->space == SPACE_LOCAL)
        return (Counts){.local_requests = request_share * total->local_requests,
                        .local_passes = cost_share * total->local_passes};
    Counts counts = {
        .global_requests = request_share * total->global_requests,
        .global_bytes = divide_or_zero(pattern->bytes, all.bytes) * total->global_bytes,
        .sectors = cost_share * total->sectors,
        .global_passes = cost_share * total->global_passes,
    };
    const AccessPattern similar = sum_line_accesses(line, SPACE_GLOBAL, 1U << pattern->role);
    const double share = line_get_global_share(line) * divide_or_zero(pattern->cost, similar.cost);
    if (pattern->role == ACCESS_ROLE_READ) {
        counts.l2_reads = share * total->l2_reads;
        counts.l2_read_lines = share * total->l2_read_lines;
        counts.stray_reads = share * total->stray_reads;
        counts.memory_reads =
            divide_or_zero(pattern->distinct_bytes, similar.distinct_bytes) * total->memory_reads;
    } else {
        counts.l2_writes = share * total->l2_writes;
        counts.l2_write_lines = share * total->l2_write_lines;
        counts.stray_writes = share * total->stray_writes;
        counts.memory_writes = share * total->memory_writes;
    }
    return counts;
}

void what_if_begin(WhatIf *what_if, const LaunchProfile *launch)
{
    what_if->launch = launch;
    what_if->totals = launch_sum_counts(launch);
    what_if->accesses = g_array_new(FALSE, FALSE, sizeof(LineAccess));
    what_if->changed = *launch;
    what_if->changed.lines = g_array_copy(launch->lines);
    what_if->round_trip_factor = 1;
    EACH_LINE (line, what_if) {
        for (unsigned i = 0; i < line->pattern.access_count; i++) {
            const AccessPattern *pattern = &line->pattern.accesses[i];
            const LineAccess access = {line, pattern, get_access_counts(line, pattern)};
            if (pattern->requests > 0 && pattern->cost > 0 && pattern->width > 0)
                g_array_append_val(what_if->accesses, access);
        }
    }
}

void what_if_clear(WhatIf *what_if)
{
    g_clear_pointer(&what_if->accesses, g_array_unref);
    g_clear_pointer(&what_if->changed.lines, g_array_unref);
    g_clear_pointer(&what_if->message, g_free);
    g_clear_pointer(&what_if->hint, g_free);
}

double forecast_launch_seconds(const Gpu *gpu, const LaunchProfile *launch)
{
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof *launch);
    g_array_append_vals(launches, launch, 1);
    return forecast_profile(gpu, &(Profile){.finished = true, .launches = launches}).seconds;
}

static double count_warps(const Gpu *gpu, const LaunchProfile *launch)
{
    return fmax(launch->groups * ceil(launch->group_size / gpu->size.warp), 1);
}

// A measure of how long one warp takes to issue its instructions and requests.
static double estimate_warp_work(const Gpu *gpu, const LaunchProfile *launch)
{
    const Counts totals = launch_sum_counts(launch);
    const double passes = totals.global_passes + totals.local_passes + totals.private_passes +
                          totals.constant_passes + totals.local_atomic_passes;
    return (forecast_arithmetic(gpu, &totals) + passes / gpu->rate.passes) /
           count_warps(gpu, launch);
}

double what_if_forecast(const WhatIf *what_if)
{
    const Gpu *gpu = what_if->gpu;
    LaunchProfile changed = what_if->changed;
    const double path_factor = what_if->path_factor > 0
                                   ? what_if->path_factor
                                   : divide_or_zero(estimate_warp_work(gpu, &changed),
                                                    estimate_warp_work(gpu, what_if->launch));
    CriticalPath *const paths[] = {&changed.mean, &changed.longest};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        paths[i]->seconds *= path_factor;
        paths[i]->memory_round_trips *= what_if->round_trip_factor;
    }
    return forecast_launch_seconds(gpu, &changed) - what_if->saved_launches * gpu->latency.launch;
}

bool what_if_select(WhatIf *what_if, const LineProfile *line, double weight)
{
    if (!(weight > what_if->weight))
        return false;
    what_if->weight = weight;
    what_if->line = line;
    return true;
}

G_GNUC_PRINTF(3, 0)
static void set_text(const WhatIf *what_if, char **text, const char *format, va_list arguments)
{
    g_autofree const char *previous = *text; // it may be one of `arguments`
    *text = g_strdup_vprintf(terms_expand(what_if->language, format), arguments);
}

void what_if_set_message(WhatIf *what_if, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(what_if, &what_if->message, format, arguments);
    va_end(arguments);
}

void what_if_set_hint(WhatIf *what_if, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(what_if, &what_if->hint, format, arguments);
    va_end(arguments);
}

Counts *what_if_get_counts(WhatIf *what_if, const LineProfile *line)
{
    const ptrdiff_t index = line - (const LineProfile *)what_if->launch->lines->data;
    return &g_array_index(what_if->changed.lines, LineProfile, index).counts;
}

void what_if_replace_access(WhatIf *what_if, const LineAccess *access, const Counts *counts)
{
    Counts *changed = what_if_get_counts(what_if, access->line);
    counts_add(changed, &access->counts, -1);
    counts_add(changed, counts, 1);
}

void what_if_scale_instructions(WhatIf *what_if, const LineProfile *line, double factor)
{
    Counts *counts = what_if_get_counts(what_if, line);
    const Counts before = *counts;
    *counts = counts_multiply(&before, factor);
#define KEEP_COUNT(name) counts->name = before.name;
    KEEP_COUNT(l2_reads)
    KEEP_COUNT(l2_read_lines)
    KEEP_COUNT(l2_writes)
    KEEP_COUNT(l2_write_lines)
    KEEP_COUNT(memory_reads)
    KEEP_COUNT(memory_writes)
    KEEP_COUNT(stray_reads)
    KEEP_COUNT(stray_writes)
    KEEP_COUNT(atomic_sectors)
    KEEP_COUNT(updates)
    KEEP_COUNT(update_requests)
    KEEP_COUNT(update_sectors)
}

AccessPattern what_if_sum_accesses(const WhatIf *what_if, const AccessPattern *pattern,
                                   AccessRole role)
{
    AccessPattern sum = {};
    EACH_ACCESS (other, what_if) {
        if (other->pattern->array == pattern->array && other->pattern->space == pattern->space &&
            other->pattern->role == role)
            access_pattern_add(&sum, other->pattern, 1);
    }
    return sum;
}

double what_if_count_warps(const WhatIf *what_if)
{
    return count_warps(what_if->gpu, what_if->launch);
}

double what_if_count_item_elements(const WhatIf *what_if, AccessRole role)
{
    double max_count = 0;
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        if (pattern->space != SPACE_GLOBAL || pattern->role != role)
            continue;
        double bytes = 0;
        EACH_ACCESS (other, what_if) {
            if (other->pattern->array == pattern->array && other->pattern->role == role)
                bytes += other->counts.global_bytes;
        }
        const AccessPattern sum = what_if_sum_accesses(what_if, pattern, role);
        // A write may follow a read of the same sector, so only reads have distinct bytes.
        const double distinct = role == ACCESS_ROLE_READ
                                    ? fmin(divide_or_zero(sum.distinct_bytes, sum.bytes), 1)
                                    : 1 - sum.repeats / sum.requests;
        const double element_bytes = CLAMP(pattern->element_bytes, 1, sizeof(double));
        max_count = fmax(max_count, bytes * distinct / element_bytes);
    }
    return divide_or_zero(max_count, what_if->launch->groups * what_if->launch->group_size);
}

bool what_if_uses_local_memory(const WhatIf *what_if)
{
    return what_if->totals.local_requests + what_if->totals.local_atomics > 0;
}

bool access_is_repeated(const AccessPattern *pattern)
{
    return !pattern->is_indirect && pattern->repeats >= MIN_REPEATED * pattern->requests;
}

const char *access_get_verb(const LineAccess *access)
{
    static const char *const verbs[] = {[ACCESS_ROLE_READ] = "read",
                                        [ACCESS_ROLE_WRITE] = "write",
                                        [ACCESS_ROLE_ATOMIC] = "update"};
    return verbs[access->pattern->role];
}
