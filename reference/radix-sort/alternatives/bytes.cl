// Eight bits per pass. Each part of the keys has one work-item, and a row of the table, to itself.
kernel void tally(global const uint *keys, global int *table, int shift, int share, int n)
{
    const int part = get_global_id(0);
    for (int digit = 0; digit < 256; digit++)
        table[part * 256 + digit] = 0;
    for (int i = part * share; i < min((part + 1) * share, n); i++)
        table[part * 256 + (keys[i] >> shift & 255)]++;
}

// One work-item for each digit scans that digit's column.
kernel void offsets(global int *table, int parts)
{
    local int totals[256];
    const int digit = get_local_id(0);

    totals[digit] = 0;
    for (int part = 0; part < parts; part++)
        totals[digit] += table[part * 256 + digit];
    barrier(CLK_LOCAL_MEM_FENCE);

    int place = 0;
    for (int lower = 0; lower < digit; lower++)
        place += totals[lower];
    for (int part = 0; part < parts; part++) {
        const int count = table[part * 256 + digit];
        table[part * 256 + digit] = place;
        place += count;
    }
}

kernel void deal(global const uint *keys, global int *table, global uint *sorted, int shift, int share, int n)
{
    const int part = get_global_id(0);
    for (int i = part * share; i < min((part + 1) * share, n); i++)
        sorted[table[part * 256 + (keys[i] >> shift & 255)]++] = keys[i];
}
