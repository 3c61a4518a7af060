#include "profile/advice/coalescing.h"
#include "util/string.h"

#include <math.h>

#define MIN_EXCESS 0.2      // of the ideal cost, for an access to count as uncoalesced
#define SWAP_FACTOR 0.6     // of the sectors, below which exchanging the dimensions helps
#define MIN_CONTINUED 0.4   // of the requests, for a work-item to count as iterating over a range
#define MAX_SINGLE_READ 1.5 // reads of each byte, above which offsets are a stencil's
#define VECTOR_LENGTH 4
#define MAX_FIELD_STRIDE 64 // bytes

static bool is_global_transfer(const LineAccess *access)
{
    return access->pattern->space == SPACE_GLOBAL && access->pattern->role != ACCESS_ROLE_ATOMIC;
}

static double get_largest_excess(const AccessPattern *pattern)
{
    return fmax(pattern->contiguous_excess,
                fmax(pattern->strided_excess, pattern->irregular_excess));
}

static bool is_uncoalesced(const LineAccess *access)
{
    return is_global_transfer(access) &&
           get_largest_excess(access->pattern) >= MIN_EXCESS * access->pattern->ideal_cost;
}

static bool is_strided(const LineAccess *access)
{
    return is_uncoalesced(access) &&
           access->pattern->strided_excess == get_largest_excess(access->pattern);
}

bool what_if_needs_swap(const WhatIf *what_if)
{
    AccessPattern sum = {};
    EACH_ACCESS (access, what_if)
        access_pattern_add(&sum, access->pattern, is_global_transfer(access));
    return sum.swapped_cost < SWAP_FACTOR * sum.cost;
}

// Whether an access that is as frequent as `access` reads or writes consecutive elements.
static bool has_coalesced_counterpart(const WhatIf *what_if, const LineAccess *access)
{
    EACH_ACCESS (other, what_if) {
        if (is_global_transfer(other) && !is_uncoalesced(other) &&
            other->pattern->ideal_cost * 2 > access->pattern->ideal_cost)
            return true;
    }
    return false;
}

// Whether a row of the group covers less than two sectors.
static bool has_narrow_rows(const WhatIf *what_if, const AccessPattern *pattern)
{
    const LaunchProfile *launch = what_if->launch;
    return launch->group_width < fmin(launch->group_size, what_if->gpu->size.warp) &&
           launch->group_width * pattern->width < 2 * what_if->gpu->size.sector_bytes;
}

static bool iterates_over_range(const AccessPattern *sum)
{
    return sum->continuations >= MIN_CONTINUED * sum->requests;
}

static AdviceKind classify_stride(const WhatIf *what_if, const LineAccess *access,
                                  const AccessPattern *sum)
{
    const AccessPattern *pattern = access->pattern;
    const LaunchProfile *launch = what_if->launch;
    if (pattern->stride == pattern->element_bytes &&
        pattern->width < what_if->gpu->size.widest_access)
        return ADVICE_ARRAY_OF_STRUCTS;
    if (pattern->swapped_cost < SWAP_FACTOR * pattern->cost && what_if_needs_swap(what_if))
        return ADVICE_SWAP_DIMENSIONS;
    if (launch->group_width == 1 && launch->group_size > 1)
        return has_coalesced_counterpart(what_if, access) ? ADVICE_TRANSPOSE_TILE
                                                          : ADVICE_NARROW_GROUP;
    const bool moves_along_column =
        launch->group_width < launch->group_size && pattern->stride > what_if->gpu->size.line_bytes;
    if (pattern->swapped_cost < SWAP_FACTOR * pattern->cost ||
        (moves_along_column && iterates_over_range(sum)))
        return ADVICE_TRANSPOSE_TILE;
    return iterates_over_range(sum) ? ADVICE_INTERLEAVE : ADVICE_STRIDED_ACCESS;
}

// Returns ADVICE_UNKNOWN if `access` is coalesced, or if no change of its indices would help.
static AdviceKind classify_access(const WhatIf *what_if, const LineAccess *access)
{
    if (!is_uncoalesced(access))
        return ADVICE_UNKNOWN;
    const AccessPattern *pattern = access->pattern;
    const AccessPattern sum = what_if_sum_accesses(what_if, pattern, pattern->role);
    if (is_strided(access))
        return classify_stride(what_if, access, &sum);
    if (pattern->irregular_excess > pattern->contiguous_excess)
        return pattern->role == ACCESS_ROLE_WRITE && !what_if_uses_local_memory(what_if)
                   ? ADVICE_SCATTERED_WRITES
                   : ADVICE_UNKNOWN;
    if (has_narrow_rows(what_if, pattern))
        return ADVICE_NARROW_GROUP;
    // The offsets of a stencil, of a tile's halo or of the data itself cannot all be aligned.
    const bool is_inherent =
        pattern->is_indirect || what_if_uses_local_memory(what_if) ||
        (pattern->role == ACCESS_ROLE_READ && sum.bytes > MAX_SINGLE_READ * sum.distinct_bytes);
    return is_inherent ? ADVICE_UNKNOWN : ADVICE_MISALIGNED;
}

Counts access_scale_sectors(const WhatIf *what_if, const LineAccess *access, double factor)
{
    const Gpu *gpu = what_if->gpu;
    const double line_sectors = (double)gpu->size.line_bytes / gpu->size.sector_bytes;
    Counts counts = access->counts;
    const double min_passes =
        counts.global_requests * fmax(access->pattern->width / gpu->size.bank_bytes, 1);
    counts.sectors *= factor;
    counts.l2_writes *= factor;
    if (factor > 1) {
        counts.global_passes *= factor;
        counts.l2_write_lines *= factor;
        return counts;
    }
    counts.global_passes =
        fmin(counts.global_passes, fmax(min_passes, counts.sectors / line_sectors));
    counts.l2_reads = fmin(counts.l2_reads, counts.sectors);
    counts.l2_read_lines = fmin(counts.l2_read_lines, counts.l2_reads / line_sectors);
    counts.l2_write_lines = fmin(counts.l2_write_lines, counts.l2_writes / line_sectors);
    counts.stray_reads = counts.stray_writes = 0;
    return counts;
}

// Returns the counts of `access` if it were coalesced by the change `kind`.
static Counts coalesce_access(const WhatIf *what_if, const LineAccess *access, AdviceKind kind)
{
    const AccessPattern *pattern = access->pattern;
    Counts counts = access_scale_sectors(what_if, access, pattern->ideal_cost / pattern->cost);
    const AccessPattern sum = what_if_sum_accesses(what_if, pattern, pattern->role);
    const bool skips_fields =
        kind == ADVICE_ARRAY_OF_STRUCTS ||
        (kind == ADVICE_STRIDED_ACCESS && pattern->stride <= MAX_FIELD_STRIDE);
    if (skips_fields && sum.bytes < sum.distinct_bytes) {
        counts.memory_reads *= sum.bytes / sum.distinct_bytes;
        counts.memory_writes *= sum.bytes / sum.distinct_bytes;
    }
    if (kind == ADVICE_TRANSPOSE_TILE || kind == ADVICE_SCATTERED_WRITES)
        counts.issue_slots = counts.operations = counts.local_passes = 2 * counts.global_requests;
    return counts;
}

// Coalesces each access whose cause is `kind`, and returns the most wasteful one, or NULL.
static const LineAccess *coalesce_accesses(WhatIf *what_if, AdviceKind kind)
{
    const LineAccess *worst = NULL;
    EACH_ACCESS (access, what_if) {
        if (classify_access(what_if, access) != kind)
            continue;
        const Counts counts = coalesce_access(what_if, access, kind);
        what_if_replace_access(what_if, access, &counts);
        if (what_if_select(what_if, access->line, access->counts.sectors - counts.sectors))
            worst = access;
    }
    return worst;
}

static void describe_sectors(WhatIf *what_if, const LineAccess *access, const char *cause)
{
    const AccessPattern *pattern = access->pattern;
    what_if_set_message(what_if, "%s, so a warp's %s takes %.3g sectors instead of %.3g", cause,
                        access_get_verb(access), pattern->cost / pattern->requests,
                        pattern->ideal_cost / pattern->requests);
}

static void describe_stride(WhatIf *what_if, const LineAccess *access)
{
    g_autofree char *stride = string_format_count((uint64_t)access->pattern->stride);
    what_if_set_message(what_if, "neighbouring {item}s %s '%s' %s bytes apart",
                        access_get_verb(access), access->pattern->array, stride);
    describe_sectors(what_if, access, what_if->message);
}

void advise_swap_dimensions(WhatIf *what_if)
{
    if (!what_if_needs_swap(what_if))
        return;
    EACH_ACCESS (access, what_if) {
        if (!is_global_transfer(access))
            continue;
        const Counts counts = access_scale_sectors(
            what_if, access, access->pattern->swapped_cost / access->pattern->cost);
        what_if_replace_access(what_if, access, &counts);
        if (classify_access(what_if, access) == ADVICE_SWAP_DIMENSIONS &&
            what_if_select(what_if, access->line, access->counts.sectors - counts.sectors))
            describe_stride(what_if, access);
    }
    what_if_set_hint(what_if, "swap the two dimensions: take the column from {dimension 0|x} and "
                              "the row from {dimension 1|y}, so that a warp moves along a row");
}

void advise_transpose_tile(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_TRANSPOSE_TILE);
    if (!access)
        return;
    describe_stride(what_if, access);
    if (what_if_uses_local_memory(what_if))
        what_if_set_hint(what_if,
                         "let {local_id} move along a row of '%s' here too, and swap the two "
                         "indices of the {local} array instead",
                         access->pattern->array);
    else
        what_if_set_hint(what_if,
                         "copy rows into a tile in {local} memory and, after a {barrier}, read the "
                         "tile by columns, so that all global accesses move along rows");
}

void advise_interleave(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_INTERLEAVE);
    if (!access)
        return;
    what_if_set_message(what_if, "each {item} %ss its own range of consecutive elements of '%s'",
                        access_get_verb(access), access->pattern->array);
    describe_sectors(what_if, access, what_if->message);
    what_if_set_hint(
        what_if,
        "interleave the {item}s: in step k, use element first + k * "
        "{get_local_size(0)|blockDim.x} + {local_id}; %s",
        access->pattern->stride <= what_if->gpu->size.widest_access
            ? "or access the whole range at once, through a pointer to a vector type"
        : what_if->language == LANGUAGE_CUDA
            ? "if a thread needs its range in order, pass the data through shared memory"
            : "if a work-item needs its range in order, pass the data through local memory");
}

void advise_array_of_structs(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_ARRAY_OF_STRUCTS);
    if (!access)
        return;
    what_if_set_message(what_if, "each {item} %ss %g bytes at a time of a %g-byte element of '%s'",
                        access_get_verb(access), access->pattern->width,
                        access->pattern->element_bytes, access->pattern->array);
    describe_sectors(what_if, access, what_if->message);
    what_if_set_hint(what_if,
                     "keep each field in an array of its own (a struct of arrays); if the layout "
                     "is fixed, copy consecutive words through {local} memory");
}

void advise_strided_access(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_STRIDED_ACCESS);
    if (!access)
        return;
    describe_stride(what_if, access);
    if (access->pattern->stride <= MAX_FIELD_STRIDE)
        what_if_set_hint(what_if,
                         "let neighbouring {item}s %s neighbouring elements; if the elements "
                         "between are never needed, keep these in an array of their own",
                         access_get_verb(access));
    else
        what_if_set_hint(what_if,
                         "let {local_id} move along a row of '%s'; if another array needs the "
                         "present order, transpose a tile in {local} memory",
                         access->pattern->array);
}

void advise_scattered_writes(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_SCATTERED_WRITES);
    if (!access)
        return;
    what_if_set_message(what_if, "neighbouring {item}s write to unrelated parts of '%s'",
                        access->pattern->array);
    describe_sectors(what_if, access, what_if->message);
    what_if_set_hint(what_if, "put a {group}'s results in order in {local} memory first, and then "
                              "let neighbouring {item}s write neighbouring elements");
}

void advise_misaligned(WhatIf *what_if)
{
    const LineAccess *access = coalesce_accesses(what_if, ADVICE_MISALIGNED);
    if (!access)
        return;
    what_if_set_message(what_if, "the elements of '%s' are consecutive but start inside a sector",
                        access->pattern->array);
    describe_sectors(what_if, access, what_if->message);
    what_if_set_hint(what_if,
                     "start each warp at a multiple of %u bytes: shift the index, or pad the rows "
                     "of '%s' to such a length",
                     what_if->gpu->size.sector_bytes, access->pattern->array);
}

void advise_narrow_group(WhatIf *what_if)
{
    const Gpu *gpu = what_if->gpu;
    EACH_ACCESS (access, what_if) {
        // A narrow group is a compromise if another access moves along a column.
        if (is_strided(access) && classify_access(what_if, access) != ADVICE_NARROW_GROUP)
            return;
    }
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        if (!is_global_transfer(access) || !has_narrow_rows(what_if, pattern) ||
            pattern->is_indirect || pattern->bytes > 2 * pattern->cost * gpu->size.sector_bytes)
            continue;
        const Counts counts = coalesce_access(what_if, access, ADVICE_NARROW_GROUP);
        what_if_replace_access(what_if, access, &counts);
        if (what_if_select(what_if, access->line, access->counts.sectors))
            what_if_set_message(what_if,
                                "a {group} is only %g wide, so a warp %ss short pieces of %.0f "
                                "rows of '%s' instead of one long piece",
                                what_if->launch->group_width, access_get_verb(access),
                                ceil(gpu->size.warp / what_if->launch->group_width),
                                pattern->array);
    }
    what_if_set_hint(what_if, "make the {work-group} %u wide in {dimension 0|x}", gpu->size.warp);
}

void advise_narrow_reads(WhatIf *what_if)
{
    const double warps = what_if_count_warps(what_if);
    const double round_trips = what_if->launch->mean.memory_round_trips;
    if (what_if_count_item_elements(what_if, ACCESS_ROLE_READ) < 2 * VECTOR_LENGTH ||
        what_if->totals.barriers / warps > round_trips / 2)
        return;
    EACH_ACCESS (access, what_if) {
        // The reads cannot overlap while the loop also stores; that advice comes first.
        if (is_global_transfer(access) && access_is_repeated(access->pattern))
            return;
    }
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        const double warp_requests = access->counts.global_requests / warps;
        if (!is_global_transfer(access) || pattern->role != ACCESS_ROLE_READ ||
            pattern->is_indirect || is_uncoalesced(access) ||
            pattern->width * VECTOR_LENGTH > what_if->gpu->size.widest_access ||
            pattern->bytes > MAX_SINGLE_READ * pattern->distinct_bytes ||
            round_trips < warp_requests / 2 || warp_requests < round_trips / 2)
            continue;
        what_if->round_trip_factor = 1.0 / VECTOR_LENGTH;
        if (what_if_select(what_if, access->line, warp_requests))
            what_if_set_message(what_if,
                                "each iteration reads only %g byte%s of '%s', and waits for memory "
                                "before the next one starts",
                                pattern->width, pattern->width == 1 ? "" : "s", pattern->array);
    }
    what_if_set_hint(what_if,
                     "read %d elements in each iteration, with a vector type or into "
                     "separate variables, before using any of them",
                     VECTOR_LENGTH);
}
