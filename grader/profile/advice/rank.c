#include "profile/advice/rank.h"
#include "model/advice.h"
#include "model/value.h"
#include "profile/advice/coalescing.h"
#include "profile/advice/contention.h"
#include "profile/advice/instructions.h"
#include "profile/advice/launches.h"
#include "profile/advice/reuse.h"
#include "profile/advice/what_if.h"
#include "profile/forecast.h"

#include <math.h>

#define MAX_EXAMINED_LAUNCHES 12 // of one kernel
#define FILLED_WAVES 8           // of groups, in a launch that is enlarged to fill the GPU

static const Adviser advisers[ADVICE_KIND_COUNT] = {
    [ADVICE_SWAP_DIMENSIONS] = advise_swap_dimensions,
    [ADVICE_TRANSPOSE_TILE] = advise_transpose_tile,
    [ADVICE_INTERLEAVE] = advise_interleave,
    [ADVICE_ARRAY_OF_STRUCTS] = advise_array_of_structs,
    [ADVICE_STRIDED_ACCESS] = advise_strided_access,
    [ADVICE_SCATTERED_WRITES] = advise_scattered_writes,
    [ADVICE_MISALIGNED] = advise_misaligned,
    [ADVICE_NARROW_GROUP] = advise_narrow_group,
    [ADVICE_NARROW_READS] = advise_narrow_reads,
    [ADVICE_REPEATED_ACCESS] = advise_repeated_access,
    [ADVICE_REUSE_TILE] = advise_reuse_tile,
    [ADVICE_REUSE_REGISTERS] = advise_reuse_registers,
    [ADVICE_BROADCAST] = advise_broadcast,
    [ADVICE_CONSTANT_ADDRESSES] = advise_constant_addresses,
    [ADVICE_PADDING] = advise_padding,
    [ADVICE_BANK_CONFLICTS] = advise_bank_conflicts,
    [ADVICE_COMPARE_AND_SWAP] = advise_compare_and_swap,
    [ADVICE_GLOBAL_ATOMICS] = advise_global_atomics,
    [ADVICE_LOCAL_ATOMICS] = advise_local_atomics,
    [ADVICE_PRIVATE_ARRAY] = advise_private_array,
    [ADVICE_SPILLS] = advise_spills,
    [ADVICE_SERIAL_WORK] = advise_serial_work,
    [ADVICE_DIVERGENCE] = advise_divergence,
    [ADVICE_DOUBLE_PRECISION] = advise_double_precision,
    [ADVICE_INTEGER_DIVISION] = advise_integer_division,
    [ADVICE_MATH_FUNCTIONS] = advise_math_functions,
    [ADVICE_BARRIERS] = advise_barriers,
    [ADVICE_GROUP_SIZE] = advise_group_size,
    [ADVICE_LOW_PARALLELISM] = advise_low_parallelism,
    [ADVICE_UNEVEN_GROUPS] = advise_uneven_groups,
    [ADVICE_CHAINED_GROUPS] = advise_chained_groups,
    [ADVICE_MORE_ELEMENTS] = advise_more_elements,
    [ADVICE_MANY_LAUNCHES] = advise_many_launches,
};

typedef struct {
    WhatIf settings; // only the members before `launch` are set
    const Sources *sources;
    double seconds; // of all kernels
    GPtrArray *list;
} Ranking;

static Advice *create_advice(const Ranking *ranking, AdviceKind kind, const WhatIf *what_if)
{
    Advice *advice = g_new(Advice, 1);
    *advice = (Advice){.kind = kind,
                       .kernel = string_copy_valid(what_if->launch->kernel),
                       .message = string_copy_valid(what_if->message),
                       .hint = string_copy_valid(what_if->hint)};
    const LineProfile *line = what_if->line;
    g_autofree char *source =
        line ? sources_get_line(ranking->sources, line->file, line->line) : NULL;
    if (!source)
        return advice;
    advice->file = string_copy_valid(line->file);
    advice->line = line->line;
    advice->source = string_copy_valid(source);
    if (kind <= ADVICE_NARROW_GROUP)
        advice->request = line_get_request(what_if->gpu, line);
    return advice;
}

// Applies the change `kind` to `launches`, which are of one kernel. Returns new advice whose saving
// is a fraction of their time, or NULL if there is none.
static Advice *try_change(const Ranking *ranking, AdviceKind kind, const GPtrArray *launches)
{
    Advice *advice = NULL;
    double seconds = 0;
    double saved_seconds = 0;
    double largest_saving = 0;
    const guint count = MIN(launches->len, MAX_EXAMINED_LAUNCHES);
    for (guint i = 0; i < count; i++) {
        g_auto(WhatIf) what_if = ranking->settings;
        what_if.launch_count = launches->len;
        what_if_begin(&what_if, launches->pdata[(uint64_t)i * launches->len / count]);
        advisers[kind](&what_if);
        const double before = forecast_launch_seconds(what_if.gpu, what_if.launch);
        const double saving = what_if.message ? before - what_if_forecast(&what_if) : 0;
        seconds += before;
        saved_seconds += saving;
        if (saving > largest_saving) {
            largest_saving = saving;
            g_clear_pointer(&advice, advice_free);
            advice = create_advice(ranking, kind, &what_if);
        }
    }
    if (advice)
        advice->saved_fraction = saved_seconds / seconds;
    return advice;
}

// Takes `advice`. One change serves all kernels that share a line, or a loop of launches.
static void add_advice(GPtrArray *list, Advice *advice)
{
    for (guint i = 0; i < list->len; i++) {
        Advice *known = list->pdata[i];
        const bool is_same_line = advice->file && g_strcmp0(known->file, advice->file) == 0 &&
                                  known->line == advice->line;
        if (known->kind != advice->kind || (!is_same_line && advice->kind != ADVICE_MANY_LAUNCHES))
            continue;
        const double sum = known->saved_fraction + advice->saved_fraction;
        const bool keeps_known = known->saved_fraction >= advice->saved_fraction;
        list->pdata[i] = keeps_known ? known : advice;
        ((Advice *)list->pdata[i])->saved_fraction = sum;
        advice_free(keeps_known ? advice : known);
        return;
    }
    g_ptr_array_add(list, advice);
}

// Returns new advice for `launch` as if it had enough groups to fill the GPU, or NULL.
static Advice *try_change_at_full_size(const Ranking *ranking, AdviceKind kind,
                                       const LaunchProfile *launch)
{
    g_autoptr(GArray) lines = g_array_copy(launch->lines);
    LaunchProfile enlarged = *launch;
    enlarged.lines = lines;
    const double size_factor = ceil(GOOD_GROUP_SIZE / fmax(launch->group_size, 1));
    enlarged.group_size *= size_factor;
    enlarged.group_width *= launch->group_width == launch->group_size ? size_factor : 1;
    const double count_factor =
        FILLED_WAVES * launch_get_fill_factor(ranking->settings.gpu, &enlarged);
    const double factor = size_factor * count_factor;
    enlarged.groups *= count_factor;
    for (guint i = 0; i < lines->len; i++) {
        Counts *counts = &g_array_index(lines, LineProfile, i).counts;
        *counts = counts_multiply(counts, factor);
        // In a larger launch, other groups use the rest of each sector.
        const double used_fraction =
            counts->sectors > 0 ? counts->ideal_sectors / counts->sectors : 1;
        counts->memory_reads *= used_fraction;
        counts->memory_writes *= used_fraction;
    }
    g_autoptr(GPtrArray) launches = g_ptr_array_new();
    g_ptr_array_add(launches, &enlarged);
    Advice *advice = try_change(ranking, kind, launches);
    if (advice)
        advice->is_for_larger_launch = true;
    return advice;
}

static void add_kernel_advice(const Ranking *ranking, const GPtrArray *launches, bool is_too_small)
{
    double seconds = 0;
    for (guint i = 0; i < launches->len; i++)
        seconds += forecast_launch_seconds(ranking->settings.gpu, launches->pdata[i]);
    for (AdviceKind kind = ADVICE_UNKNOWN + 1; kind < ADVICE_KIND_COUNT; kind++) {
        Advice *advice = try_change(ranking, kind, launches);
        if (is_too_small && kind < ADVICE_GROUP_SIZE &&
            (!advice || advice->saved_fraction < ADVICE_MIN_SAVING)) {
            g_clear_pointer(&advice, advice_free);
            advice = try_change_at_full_size(ranking, kind, launches->pdata[0]);
        }
        if (!advice)
            continue;
        advice->saved_fraction *= seconds / ranking->seconds;
        add_advice(ranking->list, advice);
    }
}

// In launches this small, the start-up time hides every other cost.
static bool is_profile_too_small(const Gpu *gpu, const Profile *profile)
{
    for (guint i = 0; i < profile->launches->len; i++) {
        const LaunchProfile *launch = profile_get_launch(profile, i);
        if (forecast_launch_seconds(gpu, launch) > 2 * gpu->latency.launch)
            return false;
    }
    return true;
}

static int compare_savings(const void *left, const void *right)
{
    const Advice *a = *(Advice *const *)left;
    const Advice *b = *(Advice *const *)right;
    if (a->is_for_larger_launch != b->is_for_larger_launch)
        return a->is_for_larger_launch - b->is_for_larger_launch;
    return (a->saved_fraction < b->saved_fraction) - (a->saved_fraction > b->saved_fraction);
}

void advice_rank_changes(const Gpu *gpu, const Profile *profile, const Sources *sources,
                         Language language, bool has_fixed_launches, GPtrArray *list)
{
    const Ranking ranking = {
        {gpu, language, has_fixed_launches}, sources, forecast_profile(gpu, profile).seconds, list};
    const bool is_too_small = is_profile_too_small(gpu, profile);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < profile->launches->len; i++) {
        const char *kernel = profile_get_launch(profile, i)->kernel;
        if (!g_hash_table_add(seen, (void *)kernel))
            continue;
        g_autoptr(GPtrArray) launches = g_ptr_array_new();
        for (guint j = i; j < profile->launches->len; j++) {
            if (profile_get_launch(profile, j)->kernel == kernel)
                g_ptr_array_add(launches, profile_get_launch(profile, j));
        }
        add_kernel_advice(&ranking, launches, is_too_small);
    }
    for (guint i = list->len; i-- > 0;) {
        if (!(((const Advice *)list->pdata[i])->saved_fraction >= ADVICE_MIN_SAVING))
            g_ptr_array_remove_index(list, i);
    }
    g_ptr_array_sort(list, compare_savings);
}
