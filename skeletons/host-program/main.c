// Usage: filter N RADIUS
// Filters N random samples, and writes the results to filtered.bin.
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_SOURCE_BYTES 65536

static void exit_with_error(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void check_status(cl_int status, const char *action)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "cannot %s: OpenCL error %d\n", action, status);
        exit(EXIT_FAILURE);
    }
}

static cl_kernel build_kernel(cl_context context, cl_device_id id)
{
    static char source[MAX_SOURCE_BYTES];
    FILE *file = fopen("filter.cl", "r");
    if (!file || fread(source, 1, sizeof source - 1, file) == 0)
        exit_with_error("cannot read filter.cl");
    fclose(file);

    cl_int status;
    const char *text = source;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    check_status(status, "create the program");
    check_status(clBuildProgram(program, 1, &id, "", NULL, NULL), "build filter.cl");
    cl_kernel kernel = clCreateKernel(program, "filter", &status);
    check_status(status, "create the kernel");
    clReleaseProgram(program);
    return kernel;
}

static Device open_device(void)
{
    cl_platform_id platform;
    cl_device_id id;
    check_status(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check_status(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &id, NULL), "find a device");

    cl_int status;
    Device device;
    device.context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    check_status(status, "create a context");
    device.queue = clCreateCommandQueue(
        device.context, id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
        &status);
    check_status(status, "create a queue");
    device.kernel = build_kernel(device.context, id);
    return device;
}

static void close_device(const Device *device)
{
    clReleaseKernel(device->kernel);
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
}

static float *allocate_floats(int count)
{
    float *values = calloc(count, sizeof *values);
    if (!values)
        exit_with_error("out of memory");
    return values;
}

static float *make_random_floats(int count)
{
    float *values = allocate_floats(count);
    for (int i = 0; i < count; i++)
        values[i] = 1.0f + (float)rand() / (float)RAND_MAX;
    return values;
}

static void save_floats(const char *path, const float *values, int count)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(values, sizeof *values, count, file) != (size_t)count || fclose(file) != 0)
        exit_with_error("cannot write the output file");
}

int main(int argc, char **argv)
{
    const int n = argc == 3 ? atoi(argv[1]) : 0;
    const int radius = argc == 3 ? atoi(argv[2]) : 0;
    if (n < 1 || radius < 0)
        exit_with_error("usage: filter N RADIUS");
    srand(time(NULL));
    float *signal = make_random_floats(n);
    float *weights = make_random_floats(2 * radius + 1);
    float *filtered = allocate_floats(n);

    const Device device = open_device();
    const cl_ulong nanoseconds = run_filter(&device, signal, filtered, weights, n, radius);
    save_floats("filtered.bin", filtered, n);
    if (nanoseconds == 0)
        exit_with_error("run_filter() returned 0 instead of the kernel's time");
    printf("Kernel time: %.1f us\n", (double)nanoseconds / 1000);

    close_device(&device);
    free(filtered);
    free(weights);
    free(signal);
    return EXIT_SUCCESS;
}
