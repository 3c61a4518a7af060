#define G get_global_id(0)
#define L get_local_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE

// clean | 4 1 1 2 1 1 <size=40 dump> 0 0 0 0 0 0 15 0 0 0 => 6 -6 4 -4 -3 3 0 15 0 7
kernel void every_operation(global int *g)
{
    const int i = G;
    atomic_add(g, i);
    atomic_sub(g + 1, i);
    atomic_inc(g + 2);
    atomic_dec(g + 3);
    atomic_min(g + 4, -i);
    atomic_max(g + 5, i);
    atomic_and(g + 6, ~(1 << i));
    atomic_or(g + 7, 1 << i);
    atomic_xor(g + 8, 5);
    atomic_cmpxchg(g + 9, 0, 7);
}

// clean | 2 1 1 2 1 1 <size=24 fill=1 dump> => 8589934593 18446744073709551615 18446744073709551611
kernel void wide_and_unsigned(global ulong *g)
{
    atom_add(g, 1UL << 32);
    atom_max(g + 1, ULONG_MAX);
    atom_min((global long *)g + 2, -5L);
}

// data-race | 4 1 1 4 1 1 <size=4 fill=0>
kernel void swap_with_no_retry(global int *g)
{
    const int seen = atomic_add(g, 0);
    atomic_cmpxchg(g, seen, seen + 1); // <-
}

// data-race | 4 1 1 4 1 1 <size=4 fill=0>
kernel void plain_read_and_no_retry(global int *g)
{
    const int seen = *g;
    atomic_cmpxchg(g, seen, seen + 1); // <-
}

// data-race | 4 1 1 1 1 1 <size=4 fill=0>
kernel void exchange_after_read(global int *p)
{
    atomic_xchg(p, atomic_add(p, 0) + 1); // <-
}

// data-race | 4 1 1 1 1 1 <size=16 fill=0> <size=4 fill=0>
kernel void highest_group_is_last(global int *parts, global int *total)
{
    parts[G] = 1; // <-
    mem_fence(GLOBAL);
    if (get_group_id(0) == get_num_groups(0) - 1)
        *total = parts[0] + parts[1] + parts[2] + parts[3];
}

// order-dependent | 4 1 1 1 1 1 <size=4 fill=0> <size=4 fill=0>
kernel void highest_group_reads_total(global int *running, global int *total)
{
    atomic_inc(running);
    if (get_group_id(0) == get_num_groups(0) - 1)
        *total = atomic_add(running, 0);
}

// clean | 512 1 1 256 1 1 <size=4 fill=0 dump> => 256
kernel void float_add_by_union(volatile global float *sum)
{
    union { uint bits; float value; } seen, next;
    do {
        seen.value = *sum;
        next.value = seen.value + 0.5f;
    } while (atomic_cmpxchg((volatile global uint *)sum, seen.bits, next.bits) != seen.bits);
}

// clean | 8 1 1 4 1 1 <size=4 fill=0 dump> => 4
kernel void float_add_by_exchange(global float *sum)
{
    float owed = 0.5f;
    while ((owed = atomic_xchg(sum, atomic_xchg(sum, 0.0f) + owed)) != 0.0f)
        ;
}

// clean | 128 1 1 64 1 1 <size=4 fill=0> <size=4 fill=0 dump> => 128
kernel void fenced_lock(global int *lock, global int *count)
{
    for (bool done = false; !done;) {
        if (atomic_cmpxchg(lock, 0, 1) == 0) {
            *count += 1;
            mem_fence(GLOBAL);
            atomic_xchg(lock, 0);
            done = true;
        }
    }
}

// data-race | 8 1 1 4 1 1 <size=4 fill=0> <size=4 fill=0>
kernel void lock_fences_other_memory(global int *lock, global int *count)
{
    while (atomic_cmpxchg(lock, 0, 1) != 0)
        ;
    *count += 1; // <-
    mem_fence(LOCAL);
    atomic_xchg(lock, 0);
}

// clean | 4096 1 1 4 1 1 <size=16384 noinit> <size=4 fill=0> <size=4 fill=0 dump> => 4096
kernel void last_group_all_items_read(global int *parts, global int *finished, global int *total)
{
    local bool is_last;
    parts[G] = 1;
    barrier(GLOBAL);
    if (L == 0)
        is_last = atomic_inc(finished) == get_num_groups(0) - 1;
    barrier(LOCAL);
    for (int i = L; is_last && i < get_global_size(0); i += get_local_size(0))
        atomic_add(total, parts[i]);
}

// data-race | 8 1 1 2 1 1 <size=32 fill=0> <size=4 fill=0> <size=4 fill=0>
kernel void leader_signals_for_unfenced_group(global int *parts, global int *finished, global int *total)
{
    parts[G] = 1; // <-
    mem_fence(GLOBAL);
    if (L == 0 && atomic_inc(finished) == get_num_groups(0) - 1)
        *total = parts[3];
}

// data-race | 2 1 1 1 1 1 <size=8 fill=0> <size=4 fill=0>
kernel void write_after_the_fence(global int *parts, global int *finished)
{
    mem_fence(GLOBAL);
    parts[G] = 1; // <-
    if (atomic_inc(finished) == 1)
        parts[G] += parts[1 - G];
}

// clean | 4 1 1 1 1 1 <size=4 fill=0> <size=16 fill=0> <size=20 fill=0 dump> => 0 1 2 3 4
kernel void chain_by_tickets(global int *tickets, global int *ready, global int *sums)
{
    const int ticket = atomic_inc(tickets);
    while (ticket > 0 && !atomic_or(&ready[ticket - 1], 0))
        ;
    sums[ticket + 1] = sums[ticket] + 1;
    mem_fence(GLOBAL);
    atomic_xchg(&ready[ticket], 1);
}

// timeout | 2 1 1 1 1 1 <size=8 fill=0>
kernel void waits_for_lower_group(global int *ready)
{
    while (G > 0 && !atomic_or(&ready[G - 1], 0)) // <-
        ;
    atomic_xchg(&ready[G], 1);
}

// timeout | 64 1 1 32 1 1 <size=4 fill=0>
kernel void spins_with_a_fence(global int *flag)
{
    while (!atomic_add(flag, 0)) // <-
        mem_fence(GLOBAL);
}

// clean | 8 1 1 4 1 1 <size=8 fill=0 dump> => 7 7
kernel void winner_reads_after_swap(global int *g)
{
    if (atomic_cmpxchg(g, 0, 7) == 0)
        g[1] = g[0];
}

// clean | 4 1 1 4 1 1 <size=4 fill=3> <size=16 noinit dump> => 6 6 6 6
kernel void every_swap_fails(global int *key, global int *out)
{
    out[G] = *key + atomic_cmpxchg(key, -1, G);
}

// clean | 4 1 1 4 1 1 <size=16 noinit dump> => 5 5 5 5
kernel void local_key_is_already_present(global int *out)
{
    local long key;
    if (L == 0)
        key = 5;
    barrier(LOCAL);
    atom_cmpxchg(&key, 0, 9);
    out[G] = key;
}

// data-race | 4 1 1 4 1 1 <size=4 fill=0> <size=16 fill=0>
kernel void loser_reads_after_swap(global int *owner, global int *out)
{
    if (atomic_cmpxchg(owner, 0, 1) != 0)
        out[G] = *owner; // <-
}

// data-race | 4 1 1 4 1 1 <size=4 fill=3>
kernel void failed_swap_against_store(global int *g)
{
    if (G == 3)
        *g = 4; // <-
    else
        atomic_cmpxchg(g, 0, 1);
}

// clean | 1 1 1 1 1 1 <size=4 fill=3 dump> => 3
kernel void failed_swap_discards_its_operand(global int *g)
{
    int replacement;
    atomic_cmpxchg(g, 0, replacement);
}

// uninitialized | 1 1 1 1 1 1 <size=4 fill=3>
kernel void swap_compares_with_uninitialized(global int *g)
{
    int expected; // <-
    atomic_cmpxchg(g, expected, 1);
}
