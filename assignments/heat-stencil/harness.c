#include <clgrade/harness.h>

enum { HOTTEST = 100, ROUNDINGS = 12 };

typedef struct {
    int nx;
    int ny;
    int nz;
} Block;

static double cell(const float *heat, Block block, int x, int y, int z)
{
    return heat[(clg_clamp(z, block.nz) * block.ny + clg_clamp(y, block.ny)) * block.nx +
                clg_clamp(x, block.nx)];
}

static void take_step(const float *now, float *next, Block block)
{
    for (int z = 0; z < block.nz; z++) {
        for (int y = 0; y < block.ny; y++) {
            for (int x = 0; x < block.nx; x++) {
                const double own = cell(now, block, x, y, z);
                const double around =
                    cell(now, block, x - 1, y, z) + cell(now, block, x + 1, y, z) +
                    cell(now, block, x, y - 1, z) + cell(now, block, x, y + 1, z) +
                    cell(now, block, x, y, z - 1) + cell(now, block, x, y, z + 1);
                *next++ = (float)(own + RATE * (around - 6 * own));
            }
        }
    }
}

void clg_harness(ClgCase *test)
{
    const Block block = {clg_param(test, "nx"), clg_param(test, "ny"), clg_param(test, "nz")};
    const int steps = clg_param(test, "steps");
    const size_t count = (size_t)block.nx * (size_t)block.ny * (size_t)block.nz;

    const float *now = clg_random_floats(test, "start", count, 1, HOTTEST);
    float *result = clg_output(test, "result", CLG_FLOAT, count);
    float *spare = clg_memory(test, count * sizeof *spare);
    clg_scratch(test, "spare", CLG_FLOAT, count);
    clg_columns(test, "result", (size_t)block.nx);

    // The two buffers alternate, in the order that leaves the last step in `result`.
    const char *source = "start";
    for (int left = steps; left > 0; left--) {
        const char *target = left % 2 ? "result" : "spare";
        float *next = left % 2 ? result : spare;
        take_step(now, next, block);
        clg_launch(
            test,
            &(ClgLaunch){
                .kernel = "heat_step",
                .size = {(size_t)block.nx, (size_t)block.ny, (size_t)block.nz},
                .args = {CLG_BUFFER(source), CLG_BUFFER(target), CLG_VALUE("nx", CLG_INT, block.nx),
                         CLG_VALUE("ny", CLG_INT, block.ny), CLG_VALUE("nz", CLG_INT, block.nz)},
            });
        source = target;
        now = next;
    }

    // A step is an average, so it propagates earlier errors without amplifying them.
    float *tolerance = clg_tolerance(test, "result");
    const float error = (float)steps * clg_sum_error(ROUNDINGS, (1 + 12 * RATE) * HOTTEST);
    for (size_t i = 0; i < count; i++)
        tolerance[i] = error;
}
