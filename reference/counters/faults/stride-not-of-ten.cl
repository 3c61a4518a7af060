// expect: wrong-output
#define ITEMS_X 16

kernel void counters(global const int *amounts, global int *counts, int n)
{
    int own = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own += amounts[i];
    atomic_add(&counts[get_global_id(0) % 10], own);
}
