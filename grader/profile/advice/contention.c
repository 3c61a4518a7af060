#include "profile/advice/contention.h"
#include "util/arithmetic.h"

#include <math.h>

#define MIN_CONFLICT_FACTOR 1.3 // of the ideal passes
#define MAX_PADDED_EXCESS 0.5   // of the conflicts, for padding to count as the fix
#define MIN_GROUP_UPDATES 1.25  // of one address, for a group to count as not combining them
#define MIN_ADDRESS_UPDATES 8   // in the launch
#define MIN_COLLIDING_FRACTION 0.3
#define MAX_MERGED_GROUPS 8
#define MAX_COPY_BYTES (48 * KIB)

static bool is_local_transfer(const LineAccess *access)
{
    return access->pattern->space == SPACE_LOCAL && access->pattern->role != ACCESS_ROLE_ATOMIC;
}

static bool has_conflicts(const LineAccess *access)
{
    return access->pattern->cost > MIN_CONFLICT_FACTOR * access->pattern->ideal_cost;
}

static bool is_odd_word_count(const WhatIf *what_if, const AccessPattern *pattern, double bytes)
{
    return fmod(bytes / fmax(pattern->width, what_if->gpu->size.bank_bytes), 2) == 1;
}

// Whether padding removes most conflicts of all reads and writes of the array.
static bool does_padding_help(const WhatIf *what_if, const AccessPattern *pattern)
{
    AccessPattern sum = what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_READ);
    const AccessPattern writes = what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_WRITE);
    access_pattern_add(&sum, &writes, 1);
    return !is_odd_word_count(what_if, pattern, pattern->row_bytes) &&
           sum.padded_cost - sum.ideal_cost < MAX_PADDED_EXCESS * (sum.cost - sum.ideal_cost);
}

// Within one row of a group, consecutive elements and odd strides have no conflicts.
static bool has_conflicts_between_rows(const WhatIf *what_if, const AccessPattern *pattern)
{
    return what_if->launch->group_width < what_if->gpu->size.warp &&
           (pattern->contiguous_excess > pattern->strided_excess ||
            is_odd_word_count(what_if, pattern, pattern->stride));
}

static void scale_access(WhatIf *what_if, const LineAccess *access, double factor)
{
    const Counts counts = counts_multiply(&access->counts, factor);
    what_if_replace_access(what_if, access, &counts);
}

static void describe_conflicts(WhatIf *what_if, const LineAccess *access)
{
    const AccessPattern *pattern = access->pattern;
    what_if_set_message(what_if,
                        "bank conflicts: a warp's %s of '%s' takes %.3g passes instead of %.3g",
                        access_get_verb(access), pattern->array, pattern->cost / pattern->requests,
                        pattern->ideal_cost / pattern->requests);
}

static void describe_padding(WhatIf *what_if, const AccessPattern *pattern)
{
    const Gpu *gpu = what_if->gpu;
    const double element_bytes = fmax(pattern->element_bytes, 1);
    const double padding = ceil(fmax(pattern->width, gpu->size.bank_bytes) / element_bytes);
    const bool has_rows = pattern->row_bytes > 0;
    const double row_length = (has_rows ? pattern->row_bytes : pattern->stride) / element_bytes;
    if (has_rows || (what_if->launch->group_width < what_if->launch->group_size && row_length > 0))
        what_if_set_hint(what_if,
                         "pad each row of '%s' from %g to %g elements, so that the elements of a "
                         "column are in different banks",
                         pattern->array, row_length, row_length + padding);
    else
        what_if_set_hint(what_if,
                         "let neighbouring {item}s use neighbouring elements of '%s'; if they "
                         "cannot, pad it by keeping element i at index i + i / %g",
                         pattern->array, gpu->size.banks * gpu->size.bank_bytes / element_bytes);
}

void advise_padding(WhatIf *what_if)
{
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        if (!is_local_transfer(access) || !does_padding_help(what_if, pattern))
            continue;
        scale_access(what_if, access, pattern->padded_cost / pattern->cost);
        if (!has_conflicts(access) || has_conflicts_between_rows(what_if, pattern) ||
            !what_if_select(what_if, access->line, pattern->cost - pattern->padded_cost))
            continue;
        describe_conflicts(what_if, access);
        describe_padding(what_if, pattern);
    }
}

void advise_bank_conflicts(WhatIf *what_if)
{
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        // Indices that come from the data conflict at random, whatever the layout.
        if (!is_local_transfer(access) || !has_conflicts(access) || pattern->is_indirect ||
            pattern->irregular_excess > pattern->contiguous_excess + pattern->strided_excess ||
            does_padding_help(what_if, pattern))
            continue;
        scale_access(what_if, access, pattern->ideal_cost / pattern->cost);
        if (!what_if_select(what_if, access->line, pattern->cost - pattern->ideal_cost))
            continue;
        describe_conflicts(what_if, access);
        if (has_conflicts_between_rows(what_if, pattern))
            what_if_set_hint(what_if,
                             "make the {work-group} and the tile %u wide, so that a warp stays "
                             "within one row of the {group}",
                             what_if->gpu->size.warp);
        else if (pattern->element_bytes > pattern->width)
            what_if_set_hint(what_if, "keep each field of '%s' in a {local} array of its own",
                             pattern->array);
        else
            what_if_set_hint(what_if,
                             "let neighbouring {item}s %s neighbouring elements of '%s', which "
                             "are in different banks",
                             access_get_verb(access), pattern->array);
    }
}

// Returns how many atomics a group makes on each address that it updates.
static double count_group_updates(const WhatIf *what_if, const AccessPattern *pattern)
{
    const AccessPattern sum = what_if_sum_accesses(what_if, pattern, ACCESS_ROLE_ATOMIC);
    return sum.bytes / fmax(sum.distinct_bytes, 1);
}

static bool is_combined_in_group(const WhatIf *what_if, const AccessPattern *pattern)
{
    return count_group_updates(what_if, pattern) < MIN_GROUP_UPDATES &&
           (what_if_uses_local_memory(what_if) ||
            pattern->bytes <= pattern->requests * pattern->width);
}

static void describe_atomic_fix(WhatIf *what_if, const AccessPattern *pattern)
{
    const char *macro = what_if->has_fixed_launches ? " (see ITEMS_X)" : "";
    if (is_combined_in_group(what_if, pattern))
        what_if_set_hint(what_if,
                         "use fewer {group}s, by giving each {item} more elements%s, since every "
                         "{group} adds its own result to '%s'",
                         macro, pattern->array);
    else if (what_if_count_item_elements(what_if, ACCESS_ROLE_READ) < 2)
        what_if_set_hint(what_if,
                         "give each {item} many elements%s, combine the {group}'s updates in "
                         "{local} memory, and then make one global atomic for each address",
                         macro);
    else
        what_if_set_hint(what_if, "combine the {group}'s updates in {local} memory, and then make "
                                  "one global atomic for each address");
}

// Returns how many groups one could replace, without leaving a multiprocessor idle.
static double get_merge_factor(const WhatIf *what_if)
{
    return CLAMP(what_if->launch->groups / what_if->gpu->size.multiprocessors, 1,
                 MAX_MERGED_GROUPS);
}

// Combines each group's global atomics. `selects_swaps` chooses between compare-and-swaps and all
// others. Returns the access with the most atomics, or NULL.
static const LineAccess *combine_atomics(WhatIf *what_if, bool selects_swaps)
{
    const LineAccess *worst = NULL;
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        const double count = access->counts.global_atomics;
        const double group_updates = count_group_updates(what_if, pattern);
        const bool fits_in_group =
            pattern->array_bytes <= MAX_COPY_BYTES &&
            count * pattern->width >= MIN_ADDRESS_UPDATES * pattern->array_bytes;
        if (count == 0 || (access->counts.swaps > 0) != selects_swaps ||
            (!fits_in_group && group_updates < MIN_GROUP_UPDATES))
            continue;
        const bool is_combined = is_combined_in_group(what_if, pattern);
        const double merge_factor = fits_in_group ? get_merge_factor(what_if) : 1;
        if (is_combined && merge_factor < 2)
            continue;
        Counts counts = counts_multiply(&access->counts, 1 / (group_updates * merge_factor));
        counts.local_atomic_passes = is_combined ? 0 : 2 * count / what_if->gpu->size.warp;
        what_if_replace_access(what_if, access, &counts);
        if (what_if_select(what_if, access->line, count))
            worst = access;
    }
    if (worst)
        describe_atomic_fix(what_if, worst->pattern);
    return worst;
}

void advise_compare_and_swap(WhatIf *what_if)
{
    const LineAccess *access = combine_atomics(what_if, true);
    if (!access)
        return;
    what_if_set_message(what_if,
                        "many {item}s update the same elements of '%s' by compare-and-swap; only "
                        "one succeeds at a time, and the others retry",
                        access->pattern->array);
    if (what_if->language == LANGUAGE_CUDA)
        what_if_set_hint(what_if, "%s; for a sum, atomicAdd needs no retries", what_if->hint);
}

void advise_global_atomics(WhatIf *what_if)
{
    const LineAccess *access = combine_atomics(what_if, false);
    if (!access)
        return;
    what_if_set_message(
        what_if,
        "many global atomics update the same elements of '%s', so they run one after another",
        access->pattern->array);
}

// Copies remove collisions on one address, but other conflicts only with a copy in each bank.
static bool do_copies_help(const WhatIf *what_if, const LineAccess *access)
{
    const Counts *counts = &access->line->counts;
    return access->pattern->array_bytes * what_if->gpu->size.banks <= MAX_COPY_BYTES ||
           counts->atomic_collisions > MIN_COLLIDING_FRACTION * counts->local_atomics;
}

void advise_local_atomics(WhatIf *what_if)
{
    EACH_ACCESS (access, what_if) {
        const AccessPattern *pattern = access->pattern;
        if (pattern->space != SPACE_LOCAL || pattern->role != ACCESS_ROLE_ATOMIC ||
            !has_conflicts(access) || !do_copies_help(what_if, access))
            continue;
        scale_access(what_if, access, pattern->ideal_cost / pattern->cost);
        if (!what_if_select(what_if, access->line, pattern->cost - pattern->ideal_cost))
            continue;
        what_if_set_message(
            what_if,
            "a warp's atomics on '%s' take %.3g passes instead of %.3g, since those "
            "in the same bank run one after another",
            pattern->array, pattern->cost / pattern->requests,
            pattern->ideal_cost / pattern->requests);
        if (pattern->array_bytes <= pattern->width)
            what_if_set_hint(what_if, "give each {item} its own element of a {local} array, and "
                                      "combine those in a tree, halving their number at each step");
        else
            what_if_set_hint(what_if,
                             "give the {item}s of a warp separate copies in separate banks, as in "
                             "%s[index * %u + {local_id} %% %u], and add the copies at the end",
                             pattern->array, what_if->gpu->size.banks, what_if->gpu->size.banks);
    }
}
