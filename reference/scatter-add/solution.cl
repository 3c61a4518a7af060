// Each group adds its values into sums of its own, and adds those to the total once.
#define GROUP 1024
#define ITEMS_X 32

// OpenCL C 1.2 has no pointer to any address space, so each space needs its own function.
#define DEFINE_ADD(name, space)                                                                    \
    void name(volatile space float *sum, float value)                                              \
    {                                                                                              \
        volatile space int *bits = (volatile space int *)sum;                                      \
        int seen = *bits;                                                                          \
        int expected;                                                                              \
        do {                                                                                       \
            expected = seen;                                                                       \
            seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));             \
        } while (seen != expected);                                                                \
    }
DEFINE_ADD(add_local, local)
DEFINE_ADD(add_global, global)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    local float own[MAX_SLOTS];
    const int lid = get_local_id(0);

    for (int slot = lid; slot < count; slot += GROUP)
        own[slot] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        add_local(&own[slots[i]], values[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int slot = lid; slot < count; slot += GROUP)
        add_global(&sums[slot], own[slot]);
}
