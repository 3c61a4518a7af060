#include <clgrade/harness.h>

#include <math.h>

typedef struct {
    size_t rows;
    size_t cols;
    float *values;
} Matrix;

// No value is near zero, so a dropped product is detected.
static Matrix random_input(ClgCase *test, const char *name, int rows, int cols, float scale)
{
    Matrix matrix = {(size_t)rows, (size_t)cols, NULL};
    matrix.values = clg_input(test, name, CLG_FLOAT, matrix.rows * matrix.cols);
    clg_columns(test, name, matrix.cols);
    for (size_t i = 0; i < matrix.rows * matrix.cols; i++) {
        const float value = clg_random_float(test, -1, 1);
        matrix.values[i] = scale * (value + copysignf(0.5F, value));
    }
    return matrix;
}

// The largest absolute value in the matrix.
static double peak(Matrix matrix)
{
    float largest = 0;
    for (size_t i = 0; i < matrix.rows * matrix.cols; i++)
        largest = fmaxf(largest, fabsf(matrix.values[i]));
    return largest;
}

static void multiply(ClgCase *test, Matrix a, Matrix b, float *c, float *tolerance)
{
    const double largest_b = peak(b);
    double *sums = clg_memory(test, b.cols * sizeof *sums);
    for (size_t row = 0; row < a.rows; row++) {
        double magnitude = 0; // at least the sum of the products' absolute values
        for (size_t col = 0; col < b.cols; col++)
            sums[col] = 0;
        for (size_t i = 0; i < a.cols; i++) {
            const double left = a.values[row * a.cols + i];
            magnitude += fabs(left) * largest_b;
            for (size_t col = 0; col < b.cols; col++)
                sums[col] += left * b.values[i * b.cols + col];
        }
        const float error = clg_sum_error(a.cols, magnitude);
        for (size_t col = 0; col < b.cols; col++) {
            c[row * b.cols + col] = (float)sums[col];
            tolerance[row * b.cols + col] = error;
        }
    }
}

void clg_harness(ClgCase *test)
{
    const int m = clg_param(test, "m");
    const int n = clg_param(test, "n");
    const int k = clg_param(test, "k");
    // Values are multiplied by 2^-shrink, so that an absolute error cannot hide in small outputs.
    const float scale = ldexpf(1, -clg_param_or(test, "shrink", 0));

    const Matrix a = random_input(test, "a", m, k, scale);
    const Matrix b = random_input(test, "b", k, n, scale);
    float *c = clg_output(test, "c", CLG_FLOAT, a.rows * b.cols);
    clg_columns(test, "c", b.cols);
    multiply(test, a, b, c, clg_tolerance(test, "c"));

    clg_work(test, (double)m * n * k);
    clg_launch(test, &(ClgLaunch){
                         .kernel = "matmul",
                         .size = {b.cols, a.rows},
                         .args = {CLG_BUFFER("a"), CLG_BUFFER("b"), CLG_BUFFER("c"),
                                  CLG_VALUE("m", CLG_INT, m), CLG_VALUE("n", CLG_INT, n),
                                  CLG_VALUE("k", CLG_INT, k)},
                     });
}
