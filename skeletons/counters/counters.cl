// One work-item starts for every ITEMS_X amounts, rounded up to whole groups of 256.
#define ITEMS_X 1

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void counters(global const int *amounts, global int *counts, int n)
{
    // Add amounts[i] to counts[i % 10]. A tenth of all work-items update the same counter.
}
