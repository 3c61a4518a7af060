#define G get_global_id(0)
#define L get_local_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE

// barrier-divergence | 4 1 1 4 1 1
kernel void one_in_each_branch(void)
{
    if (L < 2)
        barrier(LOCAL); // <-
    else
        barrier(LOCAL);
}

void wait_for_all(void) { barrier(LOCAL); }

// barrier-divergence | 4 1 1 4 1 1
kernel void one_helper_two_calls(void)
{
    if (L < 2)
        wait_for_all(); // <-
    else
        wait_for_all();
}

// barrier-divergence | 2 1 1 2 1 1
kernel void other_iterations(void)
{
    for (int i = 0; i < 2; i++) {
        if (i == L)
            barrier(LOCAL); // <-
    }
}

// barrier-divergence | 2 1 1 2 1 1
kernel void other_flags(void)
{
    barrier(L ? LOCAL : CLK_GLOBAL_MEM_FENCE); // <-
}

// clean | 8 1 1 4 1 1 <size=32 fill=0 dump> => 0 2 4 6 0 3 6 9
kernel void uneven_loop_between(global int *out)
{
    for (int round = 0; round < 2 + get_group_id(0); round++) {
        for (int i = 0; i < L; i++)
            out[G]++;
        wait_for_all();
    }
}

// clean | 4 1 1 2 1 1 <size=16 fill=0 dump> => 1 1 0 0
kernel void entire_group_returns(global int *out)
{
    if (get_group_id(0) == 1)
        return;
    barrier(LOCAL);
    out[G] = 1;
}

// clean | 2 1 1 2 1 1 <size=8 fill=0 dump> <size=4> 1 => 3 3
kernel void jump_into_loop(global int *out, int skip)
{
    int i = 0;
    if (skip)
        goto middle;
    while (i < 3) {
        barrier(LOCAL);
    middle:
        i++;
    }
    out[G] = i;
}

// timeout | 64 1 1 64 1 1
kernel void endless_with_barrier(void)
{
    for (int stride = 32; stride >= 0; stride /= 2) // <-
        barrier(LOCAL);
}

// timeout | 4 1 1 4 1 1 <size=16 fill=0>
kernel void endless_outer_loop(global int *out)
{
    for (uint i = 3; i >= 0; i--) { // <-
        for (int j = 0; j < 100; j++)
            out[G] += j;
    }
}

void never_returns(void)
{
    for (;;) // <-
        ;
}

// timeout | 1 1 1 1 1 1 <size=4 fill=0>
kernel void endless_helper(global int *out)
{
    never_returns();
    barrier(LOCAL);
    out[G] = 1;
}

// clean | 8 1 1 4 1 1 <size=32 range=1:1:8> <size=32 noinit dump> <size=16> => 2 4 6 8 10 12 14 16
kernel void copy_in_and_out(global const int *in, global int *out, local int *tile)
{
    event_t event = async_work_group_copy(tile, in + 4 * get_group_id(0), 4, 0);
    wait_group_events(1, &event);
    tile[L] *= 2;
    barrier(LOCAL);
    event = async_work_group_copy(out + 4 * get_group_id(0), tile, 4, 0);
    wait_group_events(1, &event);
}

// clean | 2 1 1 2 1 1 <size=64 range=0:1:15> <size=8 noinit dump> => 4 20
kernel void strided_copies_share_an_event(global const float2 *in, global float *out)
{
    local float2 first[2], second[2];
    event_t event = async_work_group_strided_copy(first, in, 2, 4, 0);
    async_work_group_strided_copy(second, in + 1, 2, 4, event);
    wait_group_events(1, &event);
    out[G] = first[L].y + second[L].y;
}

// data-race | 4 1 1 4 1 1 <size=16 fill=1> <size=16 fill=0>
kernel void barrier_is_no_wait(global const int *in, global int *out)
{
    local int tile[4];
    event_t event = async_work_group_copy(tile, in, 4, 0);
    barrier(LOCAL);
    out[G] = tile[L]; // <-
    wait_group_events(1, &event);
}

// data-race | 4 1 1 4 1 1 <size=16 fill=0>
kernel void copy_out_with_no_barrier(global int *out)
{
    local int tile[4];
    tile[L] = L; // <-
    event_t event = async_work_group_copy(out, tile, 4, 0);
    wait_group_events(1, &event);
}

// data-race | 4 1 1 4 1 1 <size=16 fill=0>
kernel void copy_never_awaited(global int *in)
{
    local int tile[4];
    async_work_group_copy(tile, in, 4, 0); // <-
}

// barrier-divergence | 4 1 1 4 1 1 <size=16 fill=0>
kernel void copy_with_own_arguments(global int *in)
{
    local int tile[4];
    event_t event = async_work_group_copy(tile + L, in + L, 1, 0); // <-
    wait_group_events(1, &event);
}

// out-of-bounds | 4 1 1 4 1 1 <size=32 fill=0>
kernel void copy_too_long(global int *in)
{
    local int tile[4];
    event_t event = async_work_group_copy(tile, in, ULONG_MAX, 0); // <-
    wait_group_events(1, &event);
}
