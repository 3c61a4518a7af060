#include "profile/advice/reuse.h"
#include "profile/advice/coalescing.h"
#include "util/arithmetic.h"

#include <math.h>

#define MIN_BROADCASTS 0.5 // of the requests
#define OVERLAPPED_READS 4
#define MIN_TILE_REUSE 2.5
#define MIN_REGISTER_REUSE 4
#define REGISTER_REUSE 2 // the outputs that one read serves after the change
#define MAX_OUTPUTS 8    // of a work-item that should compute more
#define MAX_TABLE_BYTES (32 * KIB)
#define MAX_BROADCAST_SECTORS 1.1 // for each request
#define MAX_CONSTANT_ADDRESSES 1.3

// Removes the waits for `request_count` of the launch's global reads.
static void remove_round_trips(WhatIf *what_if, double request_count)
{
    double read_count = 0;
    EACH_ACCESS (access, what_if)
        read_count +=
            access->pattern->role == ACCESS_ROLE_READ ? access->counts.global_requests : 0;
    if (read_count > 0)
        what_if->round_trip_factor =
            fmax(what_if->round_trip_factor - request_count / read_count, 0);
}

void advise_repeated_access(WhatIf *what_if)
{
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        if (!access_is_repeated(pattern) || access->counts.swaps > 0)
            continue;
        const double repeated = pattern->repeats / pattern->requests;
        Counts counts = counts_multiply(&access->counts, 1 - repeated);
        counts.memory_reads = access->counts.memory_reads;
        counts.memory_writes = access->counts.memory_writes;
        what_if_replace_access(what_if, access, &counts);
        // No read moves ahead of a write that it might overlap, so each iteration had to wait.
        if (pattern->space == SPACE_GLOBAL && pattern->role != ACCESS_ROLE_READ)
            what_if->round_trip_factor = fmax(1 - repeated, 1.0 / OVERLAPPED_READS);
        // A repeated read is often the other half of an accumulation.
        const double weight = pattern->role == ACCESS_ROLE_READ ? 0.5 : 1;
        if (!what_if_select(what_if, access->line, weight * pattern->repeats))
            continue;
        what_if_set_message(what_if, "each {item} %ss the same element of '%s' in every iteration",
                            access_get_verb(access), pattern->array);
        if (pattern->role == ACCESS_ROLE_READ)
            what_if_set_hint(what_if, "read it into a {private} variable before the loop");
        else
            what_if_set_hint(what_if,
                             "accumulate in a {private} variable, and %s '%s' once after the loop",
                             access_get_verb(access), pattern->array);
    }
}

static bool is_read_only_input(const WhatIf *what_if, const AccessPattern *pattern)
{
    return pattern->space == SPACE_GLOBAL && pattern->role == ACCESS_ROLE_READ &&
           what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_WRITE).requests == 0 &&
           what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_ATOMIC).requests == 0;
}

// Whether every lane reads one element of a small table, such as a filter.
static bool is_table_broadcast(const WhatIf *what_if, const AccessPattern *pattern)
{
    return is_read_only_input(what_if, pattern) && pattern->array_bytes <= MAX_TABLE_BYTES &&
           pattern->cost <= MAX_BROADCAST_SECTORS * pattern->requests &&
           pattern->bytes > pattern->distinct_bytes &&
           pattern->broadcasts >= MIN_BROADCASTS * pattern->requests;
}

// Returns how often a group reads each byte of the buffer, or 0 if a tile could not serve `access`.
static double get_tile_reuse(const WhatIf *what_if, const LineAccess *access)
{
    const AccessPattern *pattern = access->pattern;
    if (!is_read_only_input(what_if, pattern) || is_table_broadcast(what_if, pattern) ||
        access_is_repeated(pattern) ||
        (pattern->is_indirect && pattern->array_bytes > MAX_TABLE_BYTES))
        return 0;
    const AccessPattern sum = what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_READ);
    return sum.distinct_bytes > 0 ? sum.bytes / sum.distinct_bytes : 0;
}

// Returns the counts of `access` if the group loaded each element once, and read it from a tile.
static Counts move_to_tile(const WhatIf *what_if, const LineAccess *access, double reuse)
{
    const Gpu *gpu = what_if->gpu;
    const Counts *before = &access->counts;
    const double sectors = before->global_bytes / reuse / gpu->size.sector_bytes;
    Counts counts = access_scale_sectors(what_if, access, fmin(sectors / before->sectors, 1));
    counts.global_requests /= reuse;
    counts.global_passes = counts.global_requests;
    counts.local_passes = counts.global_requests + before->global_requests;
    return counts;
}

void advise_reuse_tile(WhatIf *what_if)
{
    // With the dimensions the wrong way round, the loads of a tile would be strided too.
    if (what_if_needs_swap(what_if))
        return;
    EACH_ACCESS (access, what_if) {
        const double reuse = get_tile_reuse(what_if, access);
        if (reuse < MIN_TILE_REUSE)
            continue;
        const Counts counts = move_to_tile(what_if, access, reuse);
        what_if_replace_access(what_if, access, &counts);
        remove_round_trips(what_if, access->counts.global_requests - counts.global_requests);
        if (what_if_select(what_if, access->line, access->counts.sectors))
            what_if_set_message(what_if,
                                "a {group} reads each element of '%s' about %.0f times from "
                                "global memory",
                                access->pattern->array, reuse);
    }
    what_if_set_hint(what_if, "reuse the data: let the {group} load a tile of it into {local} "
                              "memory once and, after a {barrier}, read the tile instead");
}

static bool does_tile_help(const WhatIf *what_if)
{
    g_auto(WhatIf) tiled = {what_if->gpu, what_if->language};
    what_if_begin(&tiled, what_if->launch);
    advise_reuse_tile(&tiled);
    return what_if_forecast(&tiled) <=
           (1 - ADVICE_MIN_SAVING) * forecast_launch_seconds(what_if->gpu, what_if->launch);
}

// Returns how often a group reads each byte that it stores in the local array of `access`.
static double get_local_reuse(const WhatIf *what_if, const LineAccess *access)
{
    const AccessPattern *pattern = access->pattern;
    const double written = what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_WRITE).bytes;
    return pattern->role == ACCESS_ROLE_READ && written > 0
               ? what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_READ).bytes / written
               : 0;
}

void advise_reuse_registers(WhatIf *what_if)
{
    const double output_count = what_if_count_item_elements(what_if, ACCESS_ROLE_WRITE);
    if (output_count < 0.5 || output_count >= MAX_OUTPUTS - 0.5)
        return;
    // Where a tile or a swap helps on its own, it is the first step.
    const bool includes_global = !does_tile_help(what_if) && !what_if_needs_swap(what_if);
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        const bool is_local = pattern->space == SPACE_LOCAL;
        const double reuse =
            is_local ? get_local_reuse(what_if, access) : get_tile_reuse(what_if, access);
        if (pattern->is_indirect || reuse < MIN_REGISTER_REUSE || (!is_local && !includes_global))
            continue;
        const Counts *before = &access->counts;
        const double request_count = before->local_requests + before->global_requests;
        Counts counts = *before;
        counts.local_passes /= REGISTER_REUSE;
        counts.global_passes /= REGISTER_REUSE;
        counts.issue_slots = counts.operations = request_count / REGISTER_REUSE - request_count;
        what_if_replace_access(what_if, access, &counts);
        if (what_if_select(what_if, access->line, before->local_passes + before->global_passes))
            what_if_set_message(what_if,
                                "a {group} reads each element of '%s' about %.0f times, since a "
                                "{item} computes only %.0f output%s",
                                pattern->array, reuse, output_count, output_count < 1.5 ? "" : "s");
    }
    what_if_set_hint(
        what_if,
        "%slet each {item} compute %s outputs that need the same values%s: read a value "
        "into a {private} variable once, and use it for all of them",
        what_if_uses_local_memory(what_if) ? "" : "reuse the data: load it in tiles, and ",
        output_count < 1.5 ? "several" : "more",
        what_if->has_fixed_launches ? " (see ITEMS_X and ITEMS_Y)" : "");
}

void advise_broadcast(WhatIf *what_if)
{
    EACH_ACCESS (access, what_if) {
        if (!is_table_broadcast(what_if, access->pattern) || access_is_repeated(access->pattern))
            continue;
        what_if_replace_access(what_if, access,
                               &(Counts){.constant_passes = access->counts.global_requests});
        if (!what_if_select(what_if, access->line, access->counts.global_requests))
            continue;
        what_if_set_message(what_if,
                            "all {item}s of a warp read the same element of the small array '%s' "
                            "from global memory",
                            access->pattern->array);
        what_if_set_hint(what_if,
                         "{declare|keep} '%s' {as a constant pointer|in a __constant__ array}; "
                         "constant memory has its own cache for such reads",
                         access->pattern->array);
    }
}

void advise_constant_addresses(WhatIf *what_if)
{
    EACH_LINE (line, what_if) {
        const Counts *counts = &line->counts;
        if (counts->constant_passes <= MAX_CONSTANT_ADDRESSES * counts->constant_requests)
            continue;
        Counts *changed = what_if_get_counts(what_if, line);
        changed->constant_passes = 0;
        changed->global_passes += counts->constant_requests;
        if (what_if_select(what_if, line, counts->constant_passes))
            what_if_set_message(what_if,
                                "a warp reads %.3g different addresses of constant memory, which "
                                "serves one at a time",
                                counts->constant_passes / counts->constant_requests);
    }
    what_if_set_hint(what_if, "keep this array in global or {local} memory; constant memory suits "
                              "only what all {item}s of a warp read at once");
}
