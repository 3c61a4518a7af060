// launch.yaml specifies the launches and their arguments. You may change both files.
#define GROUP 256
#define DIGITS 16

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_digits(global const uint *keys, global int *counts, int shift, int n)
{
    // Set counts[digit * tiles + tile] to how many of this tile's keys have that digit.
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_counts(global int *counts, int size)
{
    // Replace each count with the sum of those before it.
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scatter(global const uint *keys, global const int *counts, global uint *sorted, int shift, int n)
{
    // Move each key to its output index. Keys with the same digit must keep their order.
}
