// See thread_counts.c. "parallel" means that a transaction commits.
#define ID get_global_id(0)
#define GROUP get_group_id(0)
#define LANE get_local_id(0)
#define IS_LAST (GROUP + 1 == get_num_groups(0))

// parallel | 0 | 16384 1 1 64 1 1 <size=65536 int range=0:1:16383>
kernel void in_place(global int *x) { x[ID] += 3; }

// parallel | 0 | 4096 1 1 64 1 1 <size=65532 int noinit>
kernel void narrower_tail(global int *x)
{
    if (4 * ID + 3 < 16383)
        ((global int4 *)x)[ID] = (int4)ID;
    else
        for (int i = 4 * ID; i < 16383; i++) x[i] = i;
}

// parallel | 0 | 512 1 1 8 1 1 <size=2048 int range=0:1:511> <size=256 int noinit>
kernel void first_write_in_a_later_group(global const int *in, global int *out)
{
    if (GROUP > 40 && LANE == 0)
        out[GROUP] = in[ID];
}

// parallel | 0 | 512 1 1 8 1 1 <size=4096 int range=0:1:1023>
kernel void shared_reads_of_a_written_buffer(global int *x)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    x[512 + ID] = x[0] + x[ID / 24] + x[511 - ID];
}

// parallel | 0 | 512 1 1 8 1 1 <size=2048 int range=0:1:511>
kernel void exchange_within_a_group(global int *x)
{
    const int neighbor = x[ID ^ 1] + x[ID];
    barrier(CLK_GLOBAL_MEM_FENCE);
    x[ID] = neighbor;
}

// parallel | 0 | 4096 1 1 16 1 1 <size=65536 int fill=0> <size=4 int fill=0> <size=4 uint fill=0>
kernel void commuting_atomics(global int *bins, global int *lowest, global uint *bits)
{
    atomic_add(&bins[ID * 4096 % 12288 + ID % 7], ID);
    atomic_dec(&bins[ID / 40]);
    atomic_min(lowest, 100 - (int)(ID * 37 % 1001));
    atomic_xor(bits, ID * 2654435761U);
}

// parallel | 0 | 512 1 1 8 1 1 <size=256 int fill=1> <size=2048 int noinit>
kernel void read_of_a_groups_own_counter(global int *counts, global int *out)
{
    atomic_add(&counts[GROUP], ID);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = counts[GROUP];
}

// serial | 0 | 512 1 1 8 1 1 <size=4 int fill=1>
kernel void atomics_that_do_not_commute(global int *x)
{
    atomic_add(x, ID);
    atomic_xor(x, ID * 77);
}

// serial | 0 | 512 1 1 8 1 1 <size=4 int fill=0> <size=2048 int noinit>
kernel void append(global int *count, global int *list) { list[atomic_inc(count)] = ID; }

// parallel | 0 | 512 1 1 8 1 1 <size=4 int fill=0>
kernel void prints(global int *x)
{
    if (ID % 5 == 0)
        printf("%d %s\n", (int)ID, "text");
}

// either | 0 | 512 1 1 8 1 1 <size=4 int fill=0>
kernel void prints_past_the_limit(global int *x) { printf("%900d\n", (int)ID); }

// parallel | 2 | 512 1 1 8 1 1 <size=2048 int noinit>
kernel void notes_in_later_groups(global int *out)
{
    int rows[2][2] = {};
    if (GROUP > 30)
        rows[0][2 + ID % 2] = 1;
    if (GROUP % 9 == 8)
        rows[1][ID % 2 - 2] = 2;
    out[ID] = rows[1][0];
}

// parallel | 1 | 512 1 1 8 1 1 <size=4 int fill=0>
kernel void flag(global int *found)
{
    if (ID % 3 == 0)
        *found = 1;
}

// serial | 1 | 512 1 1 8 1 1 <size=2048 int range=0:1:511>
kernel void race_between_distant_groups(global int *x) { x[ID] += ID == 511 ? x[200] : 1; }

// serial | 1 | 512 1 1 8 1 1 <size=2048 int range=0:1:511>
kernel void race_with_the_first_group(global int *x) { x[ID] += ID == 511 ? x[0] : 1; }

// serial | 1 | 512 1 1 8 1 1 <size=8 int fill=0>
kernel void write_after_shared_reads(global int *x)
{
    if (GROUP > 0 && x[0] == 0 && ID == 511)
        x[0] = 1;
}

// serial | 1 | 512 1 1 8 1 1 <size=8 int fill=0>
kernel void read_after_shared_atomics(global int *x)
{
    atomic_inc(x);
    if (ID == 511) x[1] = x[0];
}

// serial | 1 | 16384 1 1 64 1 1 <size=65532 int range=0:1:16382> <size=65536 int noinit>
kernel void overrun_in_the_last_group(global int *x, global int *out) { out[ID] = x[ID]++; }

// serial | 1 | 512 1 1 8 1 1 <size=2048 int noinit>
kernel void uninitialized_local_memory(global int *out)
{
    local int tile[8];
    if (!IS_LAST)
        tile[LANE] = ID;
    out[ID] = tile[LANE];
}

// serial | 1 | 512 1 1 8 1 1 <size=2048 int fill=0>
kernel void endless_loop_in_a_later_group(global int *x)
{
    while (ID == 300 || x[ID] < 3)
        x[ID]++;
}

// serial | 1 | 512 1 1 8 1 1 <size=2048 int fill=0>
kernel void divergence_in_a_later_group(global int *x)
{
    x[ID]++;
    if (ID != 300)
        barrier(CLK_LOCAL_MEM_FENCE);
}
