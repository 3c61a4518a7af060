// A work-item's amounts lie a multiple of ten apart, so it adds them up and does one atomic.
#define GROUP 320
#define ITEMS_X 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void counters(global const int *amounts, global int *counts, int n)
{
    const int first = get_group_id(0) * GROUP * ITEMS_X + get_local_id(0);

    int own = 0;
#pragma unroll 16
    for (int step = 0; step < ITEMS_X; step++) {
        const int i = first + step * GROUP;
        own += i < n ? amounts[i] : 0;
    }
    atomic_add(&counts[first % 10], own);
}
