#include "executor/opencl/worker/warm.h"
#include "executor/opencl/worker/opencl.h"
#include "executor/opencl/worker/platform.h"

static const char source[] = "kernel void warm(global float *x)\n"
                             "{\n"
                             "    local float shared;\n"
                             "    shared = get_global_id(0);\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    if (x)\n"
                             "        x[0] = shared;\n"
                             "}\n";

void opencl_warm_up(void)
{
    cl_device_id device = opencl_find_pocl();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    // If any step fails, the later ones fail too, and the workers only start more slowly.
    clBuildProgram(program, 1, &device, BUILD_OPTIONS, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "warm", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL);
    const size_t one = 1;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    clFinish(queue);
    // Nothing is released, since PoCL unloads its compiler with the last context.
}
