#include "profile/advice/instructions.h"

#include <math.h>

// Of a line's lanes. Regrouping by the data has a cost of its own, so it needs more.
#define MIN_PERIODIC_IDLE 0.45
#define MIN_IRREGULAR_IDLE 0.6
#define MIN_SERIAL_IDLE 0.5
#define REGROUPED_LANE_USE 0.8   // after work-items with equal work are put in the same warps
#define MIN_SERIAL_OPERATIONS 24 // for each group; fewer only store its result
#define INCLUDED_FILE_WEIGHT 1e-3
#define SERIAL_SPEEDUP 16
#define CHEAP_OPERATIONS 4 // that replace a division or a function
#define MIN_BARRIERS 4     // for each group

void advise_private_array(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        Counts *counts = what_if_get_counts(what_if, line);
        const double global_share = line_get_global_share(line);
        counts->l2_reads *= global_share;
        counts->l2_read_lines *= global_share;
        counts->l2_write_lines *= global_share;
        counts->stray_reads *= global_share;
        counts->stray_writes *= global_share;
        counts->private_passes = counts->private_write_sectors = 0;
        if (what_if_select(what_if, line, line->counts.private_passes))
            what_if_set_message(what_if,
                                "a {private} array (%s) is kept in memory instead of registers, "
                                "because its index is not known when the kernel is compiled",
                                what_if->launch->private_arrays);
    }
    what_if->changed.private_bytes = 0;
    what_if_set_hint(what_if, "index it only by the counters of loops with constant bounds, marked "
                              "#pragma unroll; if the index must depend on the data, use {local} "
                              "memory or another method");
}

void advise_spills(WhatIf *what_if)
{
    const LaunchProfile *launch = what_if->launch;
    const unsigned allocated = gpu_allocate_registers(what_if->gpu, (size_t)launch->group_size,
                                                      (unsigned)launch->registers);
    if (!what_if_select(what_if, NULL, floor(launch->registers) - allocated))
        return;
    what_if->changed.registers = allocated;
    EACH_LINE (line, what_if)
        what_if_get_counts(what_if, line)->spills = 0;
    what_if_set_message(what_if,
                        "each {item} needs about %.0f registers and gets %u, so the other values "
                        "spill to memory",
                        launch->registers, allocated);
    what_if_set_hint(what_if, "keep fewer values in each {item}%s",
                     allocated < what_if->gpu->size.item_registers
                         ? ", or use a smaller size for the group"
                         : "");
}

// The branch that leaves lanes idle is in the kernel's file, not in a helper that it includes.
static double get_branch_weight(const WhatIf *what_if, const LineProfile *line)
{
    const GArray *lines = what_if->launch->lines;
    const bool is_in_kernel_file =
        line->file == g_array_index(lines, LineProfile, lines->len - 1).file;
    return line->counts.operations * (is_in_kernel_file ? 1 : INCLUDED_FILE_WEIGHT);
}

void advise_serial_work(WhatIf *what_if)
{
    const LaunchProfile *launch = what_if->launch;
    double serial_operations = 0;
    EACH_LINE (line, what_if) {
        const double fraction = line->pattern.idle_fractions[LANES_FIRST_ONLY];
        const double operations = fraction * line->counts.operations;
        // A tree's last steps have one active lane too, but its other steps have more.
        if (fraction < MIN_SERIAL_IDLE)
            continue;
        serial_operations += operations;
        what_if_scale_instructions(what_if, line, 1 - fraction + fraction / SERIAL_SPEEDUP);
        what_if_select(what_if, line, get_branch_weight(what_if, line));
    }
    if (serial_operations < MIN_SERIAL_OPERATIONS * launch->groups)
        return;
    const double warp_operations =
        (what_if->totals.operations - serial_operations) / what_if_count_warps(what_if);
    const double serial_share =
        serial_operations / (serial_operations + warp_operations * launch->groups);
    what_if->path_factor = 1 - serial_share + serial_share / SERIAL_SPEEDUP;
    if (what_if->line->counts.global_requests > 0)
        what_if->round_trip_factor = what_if->path_factor;
    what_if_set_message(what_if,
                        "one {item} does this work alone, while the rest of its warp is idle");
    what_if_set_hint(what_if, "divide the loop's iterations among all {item}s; to combine their "
                              "results, use a tree that halves the number of values at each step");
}

void advise_divergence(WhatIf *what_if)
{
    const double warp = what_if->gpu->size.warp;
    EACH_LINE (line, what_if) {
        const double *idle = line->pattern.idle_fractions;
        const double scattered = idle[LANES_PERIODIC] + idle[LANES_IRREGULAR];
        const bool is_periodic = idle[LANES_PERIODIC] > idle[LANES_IRREGULAR];
        if (scattered < (is_periodic ? MIN_PERIODIC_IDLE : MIN_IRREGULAR_IDLE))
            continue;
        const double active = line->counts.lane_operations / line->counts.operations;
        const double factor = fmin(active / warp / REGROUPED_LANE_USE, 1);
        what_if_scale_instructions(what_if, line, factor);
        if (!what_if_select(what_if, line, (1 - factor) * get_branch_weight(what_if, line)))
            continue;
        what_if_set_message(what_if,
                            "divergence: on average only %.2g of a warp's %g {item}s run this "
                            "line, and the others wait for them",
                            active, warp);
        if (is_periodic)
            what_if_set_hint(what_if,
                             "give this work to consecutive {item}s: test {local_id} < count, not "
                             "a remainder, and compute the element's index from the id");
        else
            what_if_set_hint(what_if,
                             "give a warp's {item}s equal work: collect the elements that need it "
                             "in a list in {local} memory, and let consecutive {item}s process it");
    }
}

void advise_double_precision(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        Counts *counts = what_if_get_counts(what_if, line);
        counts->conversions = counts->doubles > 0 ? 0 : counts->conversions;
        counts->doubles = counts->double_steps = 0;
        if (what_if_select(what_if, line, line->counts.doubles))
            what_if_set_message(what_if,
                                "this line computes in double, which is slower than float");
    }
    what_if_set_hint(what_if, "if float is precise enough, use it for the variables, and write "
                              "constants as 0.5f, since 0.5 is a double");
}

void advise_integer_division(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        Counts *counts = what_if_get_counts(what_if, line);
        counts->operations += CHEAP_OPERATIONS * counts->divisions;
        counts->issue_slots += CHEAP_OPERATIONS * counts->divisions;
        counts->divisions = 0;
        if (what_if_select(what_if, line, line->counts.divisions))
            what_if_set_message(what_if,
                                "an integer / or %% by a variable takes dozens of instructions");
    }
    what_if_set_hint(what_if, "divide by a constant, use a shift or a mask for a power of two, or "
                              "keep a separate counter for each index");
}

void advise_math_functions(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        Counts *counts = what_if_get_counts(what_if, line);
        counts->operations += CHEAP_OPERATIONS * counts->functions;
        counts->issue_slots += CHEAP_OPERATIONS * counts->functions;
        counts->functions = counts->double_steps = 0;
        if (what_if_select(what_if, line, line->counts.functions))
            what_if_set_message(what_if, "a floating-point division or a function such as pow or "
                                         "sqrt takes many instructions");
    }
    what_if_set_hint(what_if,
                     "compute it once outside the loop, multiply instead, or use "
                     "{a native_ function|an intrinsic such as __expf} if that is precise enough");
}

void advise_barriers(WhatIf *what_if)
{
    const double warps = what_if_count_warps(what_if);
    EACH_LINE (line, what_if) {
        if (line->counts.barriers < MIN_BARRIERS * warps)
            continue;
        what_if_get_counts(what_if, line)->barriers /= 2;
        if (what_if_select(what_if, line, line->counts.barriers))
            what_if_set_message(what_if,
                                "each {group} waits here %.0f times, with little work in between",
                                line->counts.barriers / warps);
    }
    what_if_set_hint(what_if, "do more work between one {barrier} and the next, such as a larger "
                              "tile or more elements for each {item}");
}
