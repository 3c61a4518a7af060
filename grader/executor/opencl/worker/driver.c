#include "executor/opencl/worker/driver.h"
#include "executor/command.h"
#include "executor/opencl/worker/opencl.h"
#include "executor/runner.h"
#include "model/plan.h"

static cl_command_queue get_queue(const Runner *runner)
{
    return ((const OpenclState *)runner)->queue;
}

static DriverStatus create_buffer(Runner *runner, size_t size, void *host_memory, void **buffer)
{
    cl_int status;
    *buffer = clCreateBuffer(((OpenclState *)runner)->context,
                             host_memory ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, size,
                             host_memory, &status);
    return status;
}

static void release_buffer(void *buffer)
{
    clReleaseMemObject(buffer);
}

static DriverStatus create_kernel(Runner *runner, const Launch *launch, void **kernel)
{
    cl_int status;
    *kernel = clCreateKernel(((OpenclState *)runner)->programs->pdata[launch->program_index],
                             launch->kernel, &status);
    for (cl_uint i = 0; status == CL_SUCCESS && i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        if (argument->kind == ARGUMENT_BUFFER)
            status = clSetKernelArg(*kernel, i, sizeof(cl_mem),
                                    (const void *)&runner->buffers->pdata[argument->buffer]);
        else
            status = clSetKernelArg(
                *kernel, i, argument->kind == ARGUMENT_NULL ? sizeof(cl_mem) : argument->size,
                argument->value);
    }
    return status;
}

static void release_kernel(void *kernel)
{
    clReleaseKernel(kernel);
}

static DriverStatus transfer_buffer(Runner *runner, CopyDirection direction, void *buffer,
                                    size_t offset, void *bytes, size_t size)
{
    cl_command_queue queue = get_queue(runner);
    return direction == COPY_TO_DEVICE
               ? clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL)
               : clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL);
}

static DriverStatus fill_buffer(Runner *runner, void *buffer, size_t size)
{
    const cl_uint16 pattern = {{1}};
    return clEnqueueFillBuffer(get_queue(runner), buffer, &pattern, sizeof pattern, 0, size, 0,
                               NULL, NULL);
}

static DriverStatus copy_buffer(Runner *runner, void *buffer, size_t size, void **timer)
{
    return clEnqueueCopyBuffer(get_queue(runner), buffer, buffer, 0, size, size, 0, NULL,
                               (cl_event *)timer);
}

static DriverStatus launch_kernel(Runner *runner, const Launch *launch, void *kernel, void **timer)
{
    const Range *range = &launch->range;
    return clEnqueueNDRangeKernel(get_queue(runner), kernel, range->dimensions, range->offset,
                                  range->global, range->local, 0, NULL, (cl_event *)timer);
}

static DriverStatus finish_commands(Runner *runner)
{
    return clFinish(get_queue(runner));
}

static DriverStatus read_timer(void *timer, double *seconds)
{
    cl_event event = timer;
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_int status = clWaitForEvents(1, &event);
    if (status == CL_SUCCESS)
        status =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (status == CL_SUCCESS)
        status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *seconds = (double)(end - start) * 1e-9;
    return status;
}

static void release_timer(void *timer)
{
    clReleaseEvent(timer);
}

static char *describe_status(DriverStatus status)
{
    static const struct {
        cl_int status;
        const char *name;
    } names[] = {
        {CL_DEVICE_NOT_AVAILABLE, "the device is not available"},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"},
        {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"},
        {CL_OUT_OF_RESOURCES, "out of resources, or a bad access"},
        {CL_INVALID_COMMAND_QUEUE, "the kernel was aborted"},
        {CL_INVALID_WORK_GROUP_SIZE, "the device does not support this work-group size"},
        {CL_INVALID_BUFFER_SIZE, "a buffer is too large"},
    };
    const char *name = "the driver returned an error";
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i].status == status)
            name = names[i].name;
    }
    return g_strdup_printf("%s (OpenCL error %d)", name, status);
}

static bool is_host_error(DriverStatus status)
{
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_DEVICE_NOT_AVAILABLE;
}

const DriverOps opencl_driver_ops = {
    .create_buffer = create_buffer,
    .release_buffer = release_buffer,
    .create_kernel = create_kernel,
    .release_kernel = release_kernel,
    .transfer = transfer_buffer,
    .fill = fill_buffer,
    .copy = copy_buffer,
    .launch = launch_kernel,
    .finish = finish_commands,
    .read_timer = read_timer,
    .release_timer = release_timer,
    .describe_status = describe_status,
    .is_host_error = is_host_error,
};
