// launch.yaml specifies the launches and their arguments. You may change both files.
#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles(global const int *in, global int *out, global int *totals, int n)
{
    // Scan this group's elements into `out`, and store their sum in totals[get_group_id(0)].
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_totals(global int *totals, int tiles)
{
    // One group scans all the totals in place, GROUP at a time.
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void add_totals(global int *out, global const int *totals, int n)
{
    // Add the sum of all earlier tiles to this one.
}
