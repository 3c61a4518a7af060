// One work-item starts for every ITEMS_X elements, rounded up to whole groups of GROUP.
#define ITEMS_X 1
#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const int *in, global int *sum, int n)
{
    // Add up this group's elements, and then add that to *sum.
}
