#include <clgrade/harness.h>

enum { SIDE = 2 * RADIUS + 1, WINDOW = SIDE * SIDE };

// The largest value that has at most half the window below it, found bit by bit.
static uint8_t median(const uint8_t *window)
{
    unsigned found = 0;
    for (unsigned bit = 128; bit > 0; bit /= 2) {
        int below = 0;
        for (int i = 0; i < WINDOW; i++)
            below += window[i] < (found | bit);
        found |= below <= WINDOW / 2 ? bit : 0;
    }
    return (uint8_t)found;
}

void clg_harness(ClgCase *test)
{
    const int rows = clg_param(test, "rows");
    const int cols = clg_param(test, "cols");
    const int shades = clg_param_or(test, "shades", UINT8_MAX); // how many different values occur
    const size_t count = (size_t)rows * (size_t)cols;

    uint8_t *in = clg_input(test, "in", CLG_UCHAR, count);
    uint8_t *out = clg_output(test, "out", CLG_UCHAR, count);
    clg_columns(test, "in", (size_t)cols);
    clg_columns(test, "out", (size_t)cols);
    for (size_t i = 0; i < count; i++)
        in[i] = (uint8_t)(clg_random_int(test, 1, shades) * (UINT8_MAX / shades));

    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            uint8_t window[WINDOW];
            for (int i = 0; i < WINDOW; i++)
                window[i] = in[clg_clamp(row + i / SIDE - RADIUS, rows) * cols +
                               clg_clamp(col + i % SIDE - RADIUS, cols)];
            out[row * cols + col] = median(window);
        }
    }

    clg_work(test, (double)count * WINDOW);
    clg_launch(test,
               &(ClgLaunch){
                   .kernel = "median_filter",
                   .size = {(size_t)cols, (size_t)rows},
                   .args = {CLG_BUFFER("in"), CLG_BUFFER("out"), CLG_VALUE("rows", CLG_INT, rows),
                            CLG_VALUE("cols", CLG_INT, cols)},
               });
}
