// Conditionals on uninitialized values. Work-item 3 has no element, so tile[3] is padding.
#define G get_global_id(0)
#define L get_local_id(0)
#define COUNT 3
#define LOAD_TILE local int tile[4]; if (L < COUNT) tile[L] = (int)L - 1; barrier(CLK_LOCAL_MEM_FENCE)

typedef struct { int key, index; } Entry;
constant int weights[3] = {2, 3, 4};

int get_sign(int value)
{
    if (value < 0) {
        const int negative = -1;
        return negative;
    }
    return value > 0;
}

void sort_pair(int *low, int *high)
{
    if (*low > *high) {
        const int saved = *low;
        *low = *high;
        *high = saved;
    }
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 1 0 1 9
kernel void ternary_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int result = value > 0 ? value : -value;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void ternary_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int result = value > 0 ? value : -value;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 1 0 1 9
kernel void logical_operators_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int result = (value > 0 && value < 5) || value == -1;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void logical_operators_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int result = (value > 0 && value < 5) || value == -1;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 2 7 8 9
kernel void else_if_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 7;
    if (value < 0)
        result = weights[0];
    else if (value > 0)
        result = 6 / value + G;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void else_if_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 7;
    if (value < 0)
        result = weights[0];
    else if (value > 0)
        result = 6 / value + G;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 4 0 5 9
kernel void switch_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 0;
    switch (value) {
    case -1:
    case 5: result = 4; break;
    case 6:
    case 7: break;
    case 1: result = 5;
    }
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void switch_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 0;
    switch (value) {
    case -1:
    case 5: result = 4; break;
    case 6:
    case 7: break;
    case 1: result = 5;
    }
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => -1 0 1 9
kernel void early_return_in_helper_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int result = get_sign(value);
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void early_return_in_helper_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int result = get_sign(value);
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => -1 0 0 9
kernel void swap_in_helper_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 0, other = value;
    sort_pair(&result, &other);
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void swap_in_helper_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 0, other = value;
    sort_pair(&result, &other);
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 1 9
kernel void skipped_array_write_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int counts[2] = {0, 0};
    if (value > 0)
        counts[L % 2] = 1;
    const int result = counts[0] + counts[1];
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void skipped_array_write_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int counts[2] = {0, 0};
    if (value > 0)
        counts[L % 2] = 1;
    const int result = counts[0] + counts[1];
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 1 1 0 9
kernel void executed_array_write_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int counts[2] = {0, 0};
    if (value <= 0)
        counts[L % 2] = 1;
    const int result = counts[0] + counts[1];
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void executed_array_write_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int counts[2] = {0, 0};
    if (value <= 0)
        counts[L % 2] = 1;
    const int result = counts[0] + counts[1];
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 5 5 6 9
kernel void struct_assignment_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    Entry best = {0, 5}, candidate = {1, 6};
    if (value > best.key)
        best = candidate;
    const int result = best.index;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void struct_assignment_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    Entry best = {0, 5}, candidate = {1, 6};
    if (value > best.key)
        best = candidate;
    const int result = best.index;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 11 9
kernel void inner_loop_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 0;
    if (value > 0)
        for (int k = 0; k < 3; k++)
            result += k * weights[k];
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void inner_loop_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 0;
    if (value > 0)
        for (int k = 0; k < 3; k++)
            result += k * weights[k];
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 4 9
kernel void array_write_in_inner_loop_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int sums[3] = {0, 0, 0};
    if (value > 0)
        for (int k = 0; k < 3; k++)
            sums[k] = weights[k];
    const int result = sums[2];
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void array_write_in_inner_loop_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int sums[3] = {0, 0, 0};
    if (value > 0)
        for (int k = 0; k < 3; k++)
            sums[k] = weights[k];
    const int result = sums[2];
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 2 9
kernel void continue_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 0, k = 0;
    while (k++ < 2) {
        const int product = value * k;
        if (product <= 0)
            continue;
        result++;
    }
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void continue_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 0, k = 0;
    while (k++ < 2) {
        const int product = value * k;
        if (product <= 0)
            continue;
        result++;
    }
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 1 9
kernel void chained_conditions_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int flag = value > 0 ? weights[0] : 0;
    int result = 0;
    if (flag)
        result = 1;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void chained_conditions_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int flag = value > 0 ? weights[0] : 0;
    int result = 0;
    if (flag)
        result = 1;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 1 1 2 9
kernel void untaken_return_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    int result = 1;
    if (value > 0) {
        if (G > 100)
            return;
        result = 2;
    }
    if (G > 200)
        result = 3;
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void untaken_return_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int result = 1;
    if (value > 0) {
        if (G > 100)
            return;
        result = 2;
    }
    if (G > 200)
        result = 3;
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 3 9
kernel void built_in_functions_discarded(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int result = select(min(value, 0), clamp(value, 2, 3), value > 0) + abs(value);
    if (L < COUNT)
        out[G] = result;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void built_in_functions_stored(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int result = select(min(value, 0), clamp(value, 2, 3), value > 0) + abs(value);
    out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => -1 0 1 9
kernel void condition_rereads_padding(global int *out)
{
    LOAD_TILE;
    const int result = tile[L] > tile[0] ? tile[L] : tile[0];
    if (L < COUNT)
        out[G] = result;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 9 9 1 9
kernel void range_check_comes_second(global int *out)
{
    LOAD_TILE;
    if (tile[L] > 0 && L < COUNT)
        out[G] = 1;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 1 0
kernel void range_check_comes_second_with_else(global int *out)
{
    LOAD_TILE;
    if (tile[L] > 0 && L < COUNT)
        out[G] = 1;
    else
        out[G] = 0;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 10 10 9 9
kernel void range_check_is_nested(global int *out)
{
    LOAD_TILE;
    if (tile[L] <= 0) {
        if (L < COUNT)
            atomic_inc(out + G);
    }
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 9 9 1 9
kernel void range_check_is_in_memory(global int *out)
{
    LOAD_TILE;
    const int is_valid[4] = {1, 1, 1, 0};
    if (tile[L] > 0 && is_valid[L])
        out[G] = 1;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 3 2
kernel void initialized_operand_decides(global int *out)
{
    LOAD_TILE;
    out[G] = (tile[L] > 0 && L < COUNT) + 2 * (tile[L] > 0 || L >= COUNT);
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 5 5 5 5
kernel void other_lanes_stay_initialized(global int *out)
{
    LOAD_TILE;
    int2 pair = (int2)(5, tile[L]);
    if (pair.y > 0)
        pair.y = 0;
    out[G] = pair.x;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 0 0 1 0
kernel void other_elements_stay_initialized(global int *out)
{
    LOAD_TILE;
    int best[4] = {0, 0, 0, 0};
    for (int k = 3; k >= 0; k--)
        if (tile[k] > best[k])
            best[k] = tile[k];
    out[G] = best[L % COUNT];
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 3 3 2 9
kernel void next_iteration_starts_clean(global int *out)
{
    LOAD_TILE;
    for (int k = 3; k >= 0; k--) {
        const int result = tile[k] > 0 ? weights[0] : weights[1];
        if (k == L && k < COUNT)
            out[G] = result;
    }
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => -1 0 1 0
kernel void absorbing_operands(global int *out)
{
    LOAD_TILE;
    const int value = tile[L];
    const int mask = L < COUNT;
    out[G] = value * mask + (value & 0) + (value ^ value) + (value - value) + value % 1 +
             (0 << value) + mul24(value, 0) + ((value | 1) != 0) + (value | -1);
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 1 1 1 1
kernel void initialized_lane_decides(global int *out)
{
    char4 flags;
    flags.y = -1;
    long3 others;
    others.z = 1;
    if (any(flags) && !all(others))
        out[G] = 1;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void any_is_undecided(global int *out)
{
    int2 flags; // <-
    flags.x = 1;
    if (any(flags))
        out[G] = 1;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void all_is_undecided(global int *out)
{
    int2 flags; // <-
    flags.x = -1;
    out[G] = all(flags);
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void float_times_zero(global int *out)
{
    float value; // <-
    out[G] = value * 0.0f;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void range_check_is_too_wide(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    if (value > 0 && L <= COUNT)
        out[G] = 1;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_local_store(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    if (value < 0)
        tile[L] = 0;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_return(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    if (value > 0)
        return;
    out[G] = 1;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_barrier(global int *out)
{
    int flag; // <-
    if (flag)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_printf(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    if (value > 5)
        printf("large\n");
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void result_is_printed(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    printf("%d\n", value > 0 ? weights[0] : 0);
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void result_is_an_index(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int index = value > 0 ? L : 0;
    const int unused = out[index];
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void skipped_load_has_uninitialized_index(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int unused = value > 0 ? weights[value] : 0;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void skipped_load_is_out_of_bounds(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    const int unused = value > 0 ? weights[L] : 0;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_loop_bound(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int sum = 0;
    for (int k = 0; k < value; k++)
        sum += k;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_skipped_loop_bound(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    int sum = 0;
    if (value > 0)
        for (int k = 0; k < value; k++)
            sum += k;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_break(global int *out)
{
    LOAD_TILE;
    const int value = tile[L]; // <-
    for (int k = 0; k < 3; k++) {
        const int weight = weights[k];
        if (value > weight)
            break;
    }
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void decides_endless_loop(global int *out)
{
    int flag; // <-
    if (flag)
        for (;;)
            ;
}

// clean | 4 1 1 4 1 1 <size=16 fill=9 dump> => 5 5 1 5
kernel void array_write_is_unavoidable(global int *out)
{
    LOAD_TILE;
    int results[2];
    if (tile[L] > 0 && L < COUNT)
        results[1] = tile[L];
    else
        results[1] = 5;
    out[G] = results[1];
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=9>
kernel void origin_is_the_condition(global int *out)
{
    int limit; // <-
    int counts[2] = {1, 2};
    if (limit > 3)
        counts[0] = 0;
    out[G] = counts[0];
}
