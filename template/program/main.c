#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define GROUP_SIZE 256

static void check_status(cl_int status, const char *call)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", call, status);
        exit(EXIT_FAILURE);
    }
}

static cl_program build_program(cl_context context, cl_device_id device, const char *path)
{
    static char source[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    const char *text = source;
    const size_t length = fread(source, 1, sizeof source, file);
    fclose(file);
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &text, &length, &status);
    check_status(status, "clCreateProgramWithSource");
    check_status(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    return program;
}

static void run_kernel(cl_context context, cl_command_queue queue, cl_kernel kernel,
                       const float *in, float *out, int n)
{
    // TODO: Create a buffer for `in` and one for `out`, and copy `in` to the device.
    const size_t size = n * sizeof(float);
    cl_int status;
    cl_mem device_in = clCreateBuffer(context, CL_MEM_READ_ONLY, size, NULL, &status);
    check_status(status, "clCreateBuffer");
    cl_mem device_out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, size, NULL, &status);
    check_status(status, "clCreateBuffer");
    status = clEnqueueWriteBuffer(queue, device_in, CL_TRUE, 0, size, in, 0, NULL, NULL);
    check_status(status, "clEnqueueWriteBuffer");
    // END

    // TODO: Launch one work-item for each element, rounded up to whole work-groups.
    check_status(clSetKernelArg(kernel, 0, sizeof device_in, &device_in), "clSetKernelArg");
    check_status(clSetKernelArg(kernel, 1, sizeof device_out, &device_out), "clSetKernelArg");
    check_status(clSetKernelArg(kernel, 2, sizeof n, &n), "clSetKernelArg");
    const size_t local_size = GROUP_SIZE;
    const size_t global_size = (n + local_size - 1) / local_size * local_size;
    status =
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL);
    check_status(status, "clEnqueueNDRangeKernel");
    // END

    // TODO: Copy the result to `out`, and release the buffers.
    status = clEnqueueReadBuffer(queue, device_out, CL_TRUE, 0, size, out, 0, NULL, NULL);
    check_status(status, "clEnqueueReadBuffer");
    clReleaseMemObject(device_out);
    clReleaseMemObject(device_in);
    // END
}

static void compute_squares(const float *in, float *out, int n)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check_status(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check_status(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL),
                 "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check_status(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check_status(status, "clCreateCommandQueueWithProperties");
    cl_program program = build_program(context, device, "kernel.cl");
    cl_kernel kernel = clCreateKernel(program, "KERNEL", &status);
    check_status(status, "clCreateKernel");

    run_kernel(context, queue, kernel, in, out, n);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv)
{
    const int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n <= 0) {
        fprintf(stderr, "usage: %s SIZE\n", argv[0]);
        return EXIT_FAILURE;
    }
    float *in = malloc(n * sizeof *in);
    float *out = calloc(n, sizeof *out);
    srand(time(NULL)); // the grader fixes the clock of each case
    for (int i = 0; i < n; i++)
        in[i] = 2 + rand() % 1000 / 100.0f;

    compute_squares(in, out, n);

    FILE *file = fopen("out.bin", "wb");
    if (!file || fwrite(out, sizeof *out, n, file) != (size_t)n || fclose(file) != 0) {
        perror("out.bin");
        return EXIT_FAILURE;
    }
    free(out);
    free(in);
    return EXIT_SUCCESS;
}
