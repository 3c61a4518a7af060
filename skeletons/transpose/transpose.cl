// One work-item starts for every ITEMS_X columns and ITEMS_Y rows of the input, rounded up to
// whole groups of 16 x 16.
#define ITEMS_X 1
#define ITEMS_Y 1

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    // get_global_id(0) counts columns of the input, and get_global_id(1) its rows.
}
