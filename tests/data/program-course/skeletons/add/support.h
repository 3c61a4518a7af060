// The staff's part of the program.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_COUNT 4096

static int count, a[MAX_COUNT], b[MAX_COUNT], c[MAX_COUNT], expected[MAX_COUNT];
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void read_data(char **argv)
{
    FILE *input = fopen(argv[1], "r");
    FILE *answer = fopen(argv[2], "r");
    while (fscanf(input, "%d %d", &a[count], &b[count]) == 2 &&
           fscanf(answer, "%d", &expected[count]) == 1)
        count++;
}

static void build_source(const char *source)
{
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

static void open_device(void)
{
    static char source[8192];
    cl_device_id device;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    fread(source, 1, sizeof source - 1, fopen("add.cl", "r"));
    build_source(source);
}

static cl_mem upload(int *values)
{
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values, NULL);
}

// Runs `name(left, right, result)`, where `result` has the initial contents of its array.
static void run_kernel(const char *name, size_t size, int *left, int *right, int *result)
{
    cl_mem buffers[] = {upload(left), upload(right), upload(result)};
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    for (cl_uint i = 0; i < 3; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, size * sizeof(int), result, 0, NULL, NULL);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
}

static void add_on_host(int *result)
{
    for (int i = 0; i < count; i++)
        result[i] = a[i] + b[i];
}

static void write_result(char **argv)
{
    FILE *output = fopen(argv[3], "w");
    for (int i = 0; i < count; i++)
        fprintf(output, "%d\n", c[i]);
    puts(memcmp(c, expected, sizeof c) == 0 ? "The result is correct" : "The result is wrong");
    if (!context)
        return;
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
