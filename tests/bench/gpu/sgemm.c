// Times a matmul kernel beside CLBlast's SGEMM, on the same buffers: sgemm FILE ITEMS SIDE
// CLBlast launches several kernels, so both sides are timed by the clock over many calls.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

constexpr int CALLS = 20;
constexpr int ROUNDS = 9;
constexpr int MAX_SOURCE = 1 << 16;

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem matrices[3];
    cl_mem scratch; // CLBlast's, so that it allocates nothing while it is timed
    size_t side;
    size_t items;
} Bench;

static void need(int holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "sgemm: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void open_device(Bench *bench)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count && i < 8 && !bench->device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &bench->device, NULL);
    need(bench->device != NULL, "find a GPU");
    bench->context = clCreateContext(NULL, 1, &bench->device, NULL, NULL, NULL);
    bench->queue = clCreateCommandQueue(bench->context, bench->device, 0, NULL);
}

static void build_kernel(Bench *bench, const char *path)
{
    static char text[MAX_SOURCE];
    FILE *file = fopen(path, "r");
    need(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0, "read the kernel");
    const char *source = text;
    cl_program program = clCreateProgramWithSource(bench->context, 1, &source, NULL, NULL);
    need(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "build the kernel");
    bench->kernel = clCreateKernel(program, "matmul", NULL);
}

static void make_buffers(Bench *bench, float *values)
{
    const size_t side = bench->side;
    const cl_int size = (cl_int)side;
    for (cl_uint i = 0; i < 3; i++) {
        for (size_t j = 0; j < side * side; j++)
            values[j] = (float)(j * (i + 3) % 17) - 8; // integers, so both sums are exact
        bench->matrices[i] = clCreateBuffer(bench->context, CL_MEM_COPY_HOST_PTR,
                                            side * side * sizeof *values, values, NULL);
        clSetKernelArg(bench->kernel, i, sizeof(cl_mem), &bench->matrices[i]);
        clSetKernelArg(bench->kernel, i + 3, sizeof size, &size);
    }
    size_t bytes = 0;
    CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side,
                               side, side, 0, side, 0, side, 0, side, &bench->queue, &bytes);
    bench->scratch = clCreateBuffer(bench->context, CL_MEM_READ_WRITE, bytes + 1, NULL, NULL);
}

static void run_kernel(Bench *bench)
{
    size_t group[3];
    clGetKernelWorkGroupInfo(bench->kernel, bench->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof group, group, NULL);
    const size_t size[2] = {bench->side / bench->items, bench->side / bench->items};
    need(clEnqueueNDRangeKernel(bench->queue, bench->kernel, 2, NULL, size, group, 0, NULL, NULL) ==
             CL_SUCCESS,
         "launch the kernel");
}

static void run_clblast(Bench *bench)
{
    const size_t side = bench->side;
    need(CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                    side, side, side, 1, bench->matrices[0], 0, side,
                                    bench->matrices[1], 0, side, 0, bench->matrices[2], 0, side,
                                    &bench->queue, NULL, bench->scratch) == CLBlastSuccess,
         "run CLBlast");
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_calls(Bench *bench, void (*run)(Bench *bench))
{
    const double start = seconds_now();
    for (int i = 0; i < CALLS; i++)
        run(bench);
    clFinish(bench->queue);
    return (seconds_now() - start) / CALLS;
}

static double checksum(const Bench *bench, float *values)
{
    const size_t count = bench->side * bench->side;
    need(clEnqueueReadBuffer(bench->queue, bench->matrices[2], CL_TRUE, 0, count * sizeof *values,
                             values, 0, NULL, NULL) == CL_SUCCESS,
         "read the product");
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * (double)(i % 101);
    return sum;
}

int main(int argc, char **argv)
{
    need(argc == 4, "run without FILE ITEMS SIDE");
    Bench bench = {.items = strtoul(argv[2], NULL, 10), .side = strtoul(argv[3], NULL, 10)};
    float *values = calloc(bench.side * bench.side, sizeof *values);
    need(values && bench.items, "use those sizes");
    open_device(&bench);
    build_kernel(&bench, argv[1]);
    make_buffers(&bench, values);

    run_kernel(&bench);
    const double ours = checksum(&bench, values);
    run_clblast(&bench);
    need(ours == checksum(&bench, values), "get the same product from both");
    free(values);

    double kernel = INFINITY;
    double clblast = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        kernel = fmin(kernel, time_calls(&bench, run_kernel));
        clblast = fmin(clblast, time_calls(&bench, run_clblast));
    }
    printf("matmul at %zu: the solution takes %.3f ms, and CLBlast's SGEMM %.3f ms (%.2fx)\n",
           bench.side, 1e3 * kernel, 1e3 * clblast, clblast / kernel);
    return EXIT_SUCCESS;
}
