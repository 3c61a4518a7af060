// One work-item starts for every ITEMS_X columns and ITEMS_Y rows of c, rounded up to whole
// groups of 16 x 16.
#define ITEMS_X 1
#define ITEMS_Y 1

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    // get_global_id(0) counts columns of c, and get_global_id(1) its rows.
}
