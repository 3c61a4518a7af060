// expect: uninitialized
#define DIGIT(key) ((key) >> shift & 15)

kernel void find_places(global const uint *keys, global int *places, int shift, int n)
{
    int counts[16];
    for (int i = 0; i < n; i++)
        counts[DIGIT(keys[i])]++;
    for (int digit = 0, place = 0; digit < 16; place += counts[digit++])
        places[digit] = place;
}

kernel void scatter(global const uint *keys, global int *places, global uint *sorted, int shift, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        sorted[atomic_inc(&places[DIGIT(keys[i])])] = keys[i];
}
