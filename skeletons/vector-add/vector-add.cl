// One work-item starts for every ITEMS_X elements, rounded up to whole groups of 256.
#define ITEMS_X 1

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    // Find this work-item's element, and add it if it exists.
}
