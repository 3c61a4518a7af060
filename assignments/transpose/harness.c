#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    const int rows = clg_param(test, "rows");
    const int cols = clg_param(test, "cols");
    const size_t height = (size_t)rows;
    const size_t width = (size_t)cols;

    float *in = clg_input(test, "in", CLG_FLOAT, height * width);
    float *out = clg_output(test, "out", CLG_FLOAT, height * width);
    clg_columns(test, "in", width);
    clg_columns(test, "out", height);
    for (size_t row = 0; row < height; row++) {
        for (size_t col = 0; col < width; col++)
            in[row * width + col] = out[col * height + row] = clg_random_float(test, 1, 100);
    }

    clg_launch(test,
               &(ClgLaunch){
                   .kernel = "transpose",
                   .size = {width, height},
                   .args = {CLG_BUFFER("in"), CLG_BUFFER("out"), CLG_VALUE("rows", CLG_INT, rows),
                            CLG_VALUE("cols", CLG_INT, cols)},
               });
}
