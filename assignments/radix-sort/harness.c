#include <clgrade/harness.h>

enum { DIGITS = 256 };

static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t count, int shift)
{
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
}

// This harness lists no launch: each student's launch.yaml specifies them.
void clg_harness(ClgCase *test)
{
    const int n = clg_param(test, "n");
    const int different = clg_param_or(test, "different", n); // how many different keys occur
    const size_t count = (size_t)n;

    uint32_t *in = clg_random_bits(test, "in", count);
    if (different < n) {
        // Include the minimum and maximum keys, which kernels often use as padding.
        in[0] = UINT32_MAX;
        in[1] = 0;
    }
    for (int i = different; i < n; i++)
        in[i] = in[clg_random_int(test, 0, different - 1)];

    uint32_t *out = clg_output(test, "out", CLG_UINT, count);
    uint32_t *spare = clg_memory(test, count * sizeof *spare);
    sort_by_byte(in, spare, count, 0);
    sort_by_byte(spare, out, count, 8);
    sort_by_byte(out, spare, count, 16);
    sort_by_byte(spare, out, count, 24);
}
