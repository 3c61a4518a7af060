#include "sanitizer/worker/sample.h"
#include "model/plan.h"
#include "util/arithmetic.h"

#include <float.h>

#define SEEDED_RUNS 3

static void add_group(GArray *groups, uint64_t index, uint64_t count)
{
    for (guint i = 0; i < groups->len; i++) {
        if (g_array_index(groups, uint64_t, i) == index)
            return;
    }
    if (index < count)
        g_array_append_val(groups, index);
}

GArray *sample_select_groups(const Range *range, uint64_t seed)
{
    const uint64_t count = range_get_group_count(range);
    const uint64_t row = range->global[0] / range->local[0];
    const uint64_t plane = row * (range->global[1] / range->local[1]);
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    add_group(groups, 0, count);
    add_group(groups, count - 1, count);
    for (unsigned run = 0; run < SEEDED_RUNS; run++) {
        // Races between groups are nearly always between neighbors, in any dimension.
        const uint64_t first = random_next(&seed) % count;
        const uint64_t neighbors[] = {first, first + 1, first + row, first + plane};
        for (size_t i = 0; i < G_N_ELEMENTS(neighbors); i++)
            add_group(groups, neighbors[i], count);
    }
    return groups;
}

// Steps of the golden ratio leave no large gap, and do not align with a row.
uint64_t sample_get_spread_group(uint64_t group_count, uint64_t sample_size, uint64_t position)
{
    const double golden = 0.6180339887498949;
    double fraction = 0;
    for (uint64_t i = 0; i <= position; i++)
        fraction += golden - (fraction + golden >= 1);
    return group_count <= sample_size ? position : (uint64_t)(fraction * (double)group_count);
}

static bool get_next_in_list(GroupSource *source, int64_t, uint64_t *index)
{
    GroupList *list = (GroupList *)source;
    if (list->first >= list->end)
        return false;
    const uint64_t position = list->is_reversed ? --list->end : list->first++;
    *index = list->indices ? list->indices[position] : position;
    return true;
}

static bool peek_rest_of_range(const GroupSource *source, GroupRange *rest)
{
    const GroupList *list = (const GroupList *)source;
    *rest = (GroupRange){list->first, list->end - list->first, list->is_reversed, DBL_MAX};
    return list->first < list->end;
}

GroupList group_list_from_range(uint64_t first, uint64_t end)
{
    return (GroupList){
        {get_next_in_list, .peek_rest = peek_rest_of_range}, .first = first, .end = end};
}

GroupList group_list_from_indices(const uint64_t *indices, uint64_t count)
{
    return (GroupList){{get_next_in_list, .is_sparse = true}, indices, .end = count};
}
