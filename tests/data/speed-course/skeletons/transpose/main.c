// Transposes a random N x N matrix, adds an offset to its first row, and prints a checksum.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TILE 16

static cl_kernel build_kernel(cl_context context, const char *path, const char *name)
{
    static char source[8192];
    FILE *file = fopen(path, "r");
    if (!file)
        abort();
    const size_t size = fread(source, 1, sizeof source, file);
    (void)fclose(file);
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){source}, &size, NULL);
    clBuildProgram(program, 0, NULL, "-DTILE=16 -cl-fast-relaxed-math", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    return kernel;
}

int main(int argc, char **argv)
{
    const size_t n = strtoul(argv[argc - 1], NULL, 10);
    const size_t size = sizeof(float) * n * n;
    float *matrix = malloc(size);
    const size_t seed = (size_t)time(NULL);
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = (float)((seed + i * i) % 101);
    float offset = 3;

    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    cl_device_id device;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void *)&device, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel transpose = build_kernel(context, "transpose.cl", "transpose");
    cl_kernel add_offset = build_kernel(context, "offset.cl", "add_offset");
    cl_mem buffers[] = {
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, matrix, NULL),
        clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL),
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof offset, &offset, NULL),
    };
    clSetKernelArg(transpose, 0, sizeof(cl_mem), (const void *)&buffers[0]);
    clSetKernelArg(transpose, 1, sizeof(cl_mem), (const void *)&buffers[1]);
    clSetKernelArg(transpose, 2, sizeof(int), &(int){(int)n});
    clEnqueueNDRangeKernel(queue, transpose, 2, NULL, (size_t[]){n, n}, (size_t[]){TILE, TILE}, 0,
                           NULL, NULL);
    clSetKernelArg(add_offset, 0, sizeof(cl_mem), (const void *)&buffers[1]);
    clSetKernelArg(add_offset, 1, sizeof(cl_mem), (const void *)&buffers[2]);
    clEnqueueNDRangeKernel(queue, add_offset, 1, NULL, (size_t[]){n}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, size, matrix, 0, NULL, NULL);

    unsigned checksum = 0;
    for (size_t i = 0; i < n * n; i++)
        checksum = 31 * checksum + (unsigned)matrix[i];
    printf("%u\n", checksum);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(transpose);
    clReleaseKernel(add_offset);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    free(matrix);
    return 0;
}
