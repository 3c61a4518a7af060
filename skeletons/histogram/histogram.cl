// One work-item starts for every ITEMS_X bytes, rounded up to whole groups of 256.
#define ITEMS_X 1

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    // Count this work-item's bytes. Other work-items may be counting the same value.
}
