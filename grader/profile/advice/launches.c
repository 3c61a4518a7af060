#include "profile/advice/launches.h"
#include "profile/forecast.h"
#include "util/string.h"

#include <math.h>

#define MIN_GROUP_SIZE 128
#define MIN_FILL_FACTOR 3
#define MIN_ITEM_OPERATIONS 64 // below which a work-item's work is not worth dividing
#define UNEVEN_FACTOR 4
#define MAX_MAP_ELEMENTS 2.5 // of a work-item that should get more
#define MAX_REDUCTION_ELEMENTS 12
#define MORE_ELEMENTS 4 // the factor that the advice leads to
#define MAX_LAUNCHES 8
#define MERGED_LAUNCHES 4

double launch_get_fill_factor(const Gpu *gpu, const LaunchProfile *launch)
{
    return (double)gpu->size.multiprocessors * launch_count_resident_groups(gpu, launch, NULL) /
           fmax(launch->groups, 1);
}

void advise_group_size(WhatIf *what_if)
{
    const LaunchProfile *launch = what_if->launch;
    const double warp = what_if->gpu->size.warp;
    const double lane_use = launch->group_size / (ceil(launch->group_size / warp) * warp);
    if ((launch->group_size >= MIN_GROUP_SIZE && lane_use == 1) ||
        launch->groups * launch->group_size < GOOD_GROUP_SIZE)
        return;
    const double growth = GOOD_GROUP_SIZE / launch->group_size;
    what_if->changed.group_size = GOOD_GROUP_SIZE;
    what_if->changed.groups = ceil(launch->groups / growth);
    what_if->changed.local_bytes *= growth;
    what_if->path_factor = 1;
    EACH_LINE (line, what_if)
        what_if_scale_instructions(what_if, line, lane_use);
    if (lane_use < 1)
        what_if_set_message(what_if,
                            "{work-group}s of size %g do not divide into warps of %g, which leaves "
                            "%.0f%% of the lanes idle",
                            launch->group_size, warp, 100 * (1 - lane_use));
    else
        what_if_set_message(what_if,
                            "{work-group}s of %g {item}s are too small to keep the GPU busy",
                            launch->group_size);
    what_if_set_hint(what_if, "use {work-group}s of about %d {item}s, a multiple of %g",
                     GOOD_GROUP_SIZE, warp);
}

void advise_low_parallelism(WhatIf *what_if)
{
    const LaunchProfile *launch = what_if->launch;
    const double item_operations = what_if->totals.operations / what_if_count_warps(what_if);
    const double factor = floor(
        fmin(launch_get_fill_factor(what_if->gpu, launch), item_operations / MIN_ITEM_OPERATIONS));
    if (factor < MIN_FILL_FACTOR)
        return;
    what_if->changed.groups *= factor;
    what_if->round_trip_factor = 1 / factor;
    // Each further group clears its own copy of the results, and adds it to the total.
    EACH_LINE (line, what_if) {
        Counts *counts = what_if_get_counts(what_if, line);
        if (counts->global_atomics > 0 && what_if_uses_local_memory(what_if))
            *counts = counts_multiply(counts, factor);
    }
    g_autofree char *groups = string_format_count((uint64_t)launch->groups);
    g_autofree char *capacity = string_format_count(
        (uint64_t)round(launch->groups * launch_get_fill_factor(what_if->gpu, launch)));
    what_if_set_message(what_if, "the launch has %s {work-group}%s, and the GPU can run %s at once",
                        groups, launch->groups == 1 ? "" : "s", capacity);
    what_if_set_hint(what_if, "divide the work among more {group}s, with less for each {item}%s",
                     what_if->has_fixed_launches ? " (see ITEMS_X)" : "");
}

void advise_uneven_groups(WhatIf *what_if)
{
    const LaunchProfile *launch = what_if->launch;
    const double ratio = forecast_critical_path(what_if->gpu, launch, launch->longest) /
                         forecast_critical_path(what_if->gpu, launch, launch->mean);
    if (!(ratio > UNEVEN_FACTOR))
        return;
    what_if->changed.longest = launch->mean;
    g_autofree char *ratio_text = string_format_count((uint64_t)round(ratio));
    what_if_set_message(what_if,
                        "the slowest {work-group} takes %s times as long as the average one, and "
                        "the launch waits for it",
                        ratio_text);
    what_if_set_hint(what_if, "divide that {group}'s work among all {group}s");
}

void advise_chained_groups(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        what_if_get_counts(what_if, line)->handoffs = 0;
        if (what_if_select(what_if, line, line->counts.handoffs))
            what_if_set_message(what_if, "each {group} waits here for another {group}'s result, "
                                         "so they finish one after another");
    }
    what_if_set_hint(what_if, "let each {group} store a partial result without waiting, and "
                              "combine those in a further launch");
}

static bool reads_global_memory(const LineProfile *line)
{
    return line->counts.l2_reads > 0;
}

// The work of combining a group's values is done once, however many elements the group reads.
static void amortize_reduction(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        const bool is_per_element = line->counts.local_atomics > 0 &&
                                    line->pattern.access_count > 0 &&
                                    line->pattern.accesses[0].is_indirect;
        Counts *counts = what_if_get_counts(what_if, line);
        if (!reads_global_memory(line) && !is_per_element)
            *counts = counts_multiply(counts, 1.0 / MORE_ELEMENTS);
    }
}

void advise_more_elements(WhatIf *what_if)
{
    const double read_count = what_if_count_item_elements(what_if, ACCESS_ROLE_READ);
    const double write_count = what_if_count_item_elements(what_if, ACCESS_ROLE_WRITE);
    const bool is_reduction =
        what_if->totals.barriers > 0 && write_count < read_count / MORE_ELEMENTS;
    // A halo adds to the elements that are read, but not to those that are written.
    const double element_count =
        is_reduction || write_count < 0.5 || read_count > 2 * MAX_MAP_ELEMENTS ? read_count
                                                                               : write_count;
    if (element_count < 0.5 ||
        element_count > (is_reduction ? MAX_REDUCTION_ELEMENTS : MAX_MAP_ELEMENTS) ||
        launch_get_fill_factor(what_if->gpu, what_if->launch) * MORE_ELEMENTS > 2)
        return;
    what_if->changed.groups /= MORE_ELEMENTS;
    const char *plural = element_count < 1.5 ? "" : "s";
    if (is_reduction) {
        amortize_reduction(what_if);
        what_if_set_message(what_if,
                            "each {item} reads only %.0f element%s before its {group} combines the "
                            "results, so combining takes much of the time",
                            element_count, plural);
    } else {
        // The reads for further elements are issued together only if there are few of them.
        const double requests = what_if->totals.global_requests / what_if_count_warps(what_if);
        what_if->round_trip_factor = CLAMP(requests / MORE_ELEMENTS, 1, MORE_ELEMENTS);
        what_if_set_message(what_if,
                            "each {item} handles only %.0f element%s, so the GPU spends much of "
                            "its time starting {group}s and waiting for single reads",
                            element_count, plural);
    }
    what_if_set_hint(what_if,
                     "give each {item} %.0f or more elements%s, one {group}'s width apart so that "
                     "the accesses stay coalesced",
                     MORE_ELEMENTS * round(element_count),
                     what_if->has_fixed_launches ? " (see ITEMS_X and ITEMS_Y)" : "");
}

void advise_many_launches(WhatIf *what_if)
{
    if (what_if->has_fixed_launches || what_if->launch_count <= MAX_LAUNCHES)
        return;
    // The instructions remain, and the data is transferred once for several steps.
    EACH_LINE (line, what_if) {
        what_if_scale_instructions(what_if, line, MERGED_LAUNCHES);
        Counts *counts = what_if_get_counts(what_if, line);
        *counts = counts_multiply(counts, 1.0 / MERGED_LAUNCHES);
    }
    what_if->changed.groups = ceil(what_if->launch->groups / MERGED_LAUNCHES);
    what_if->saved_launches = 1 - 1.0 / MERGED_LAUNCHES;
    g_autofree char *count = string_format_count(what_if->launch_count);
    what_if_set_message(what_if,
                        "it is launched %s times, and each launch has a start-up cost and passes "
                        "its data through global memory again",
                        count);
    what_if_set_hint(what_if, "use fewer launches: let each do several steps on its {group}'s part "
                              "of the data, in {local} memory");
}
