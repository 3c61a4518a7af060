// The group stages its values. Only the work-item that owns a slot adds to it.
kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    local int staged_slots[WG];
    local float staged_values[WG], own[MAX_SLOTS];
    size_t l = get_local_id(0);
    for (size_t s = l; s < count; s += WG) own[s] = 0.0;
    for (size_t base = get_group_id(0) * WG; base < n; base += get_global_size(0)) {
        staged_slots[l] = base + l < n ? slots[base + l] : 0;
        staged_values[l] = base + l < n ? values[base + l] : 0.0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < WG; k++)
            if (staged_slots[k] % WG == l) own[staged_slots[k]] += staged_values[k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (size_t s = l; s < count; s += WG) {
        int old, updated;
        do {
            old = atomic_add((global int *)sums + s, 0);
            updated = as_int(as_float(old) + own[s]);
        } while (atomic_cmpxchg((global int *)sums + s, old, updated) != old);
    }
}
