// expect: changed-input
// The kernel writes a buffer that was created as read-only.
#include "host.h"

#define GROUP_SIZE 256

static cl_mem create_buffer(const Device *device, cl_mem_flags flags, size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, flags, bytes, NULL, &status);
    check_status(status, "create a buffer");
    return buffer;
}

static cl_event enqueue_write(const Device *device, cl_mem buffer, const void *data, size_t bytes)
{
    cl_event event;
    check_status(
        clEnqueueWriteBuffer(device->queue, buffer, CL_FALSE, 0, bytes, data, 0, NULL, &event),
        "write a buffer");
    return event;
}

static void set_argument(const Device *device, cl_uint index, size_t bytes, const void *value)
{
    check_status(clSetKernelArg(device->kernel, index, bytes, value), "set an argument");
}

static cl_ulong get_timestamp(cl_event event, cl_profiling_info name)
{
    cl_ulong timestamp;
    check_status(clGetEventProfilingInfo(event, name, sizeof timestamp, &timestamp, NULL),
                 "read an event's time");
    return timestamp;
}

cl_ulong run_filter(const Device *device, const float *signal, float *filtered,
                    const float *weights, int n, int radius)
{
    const size_t signal_bytes = n * sizeof(float);
    const size_t weight_bytes = (2 * radius + 1) * sizeof(float);
    cl_mem signal_buffer = create_buffer(device, CL_MEM_READ_ONLY, signal_bytes);
    cl_mem filtered_buffer = create_buffer(device, CL_MEM_READ_ONLY, signal_bytes);
    cl_mem weight_buffer = create_buffer(device, CL_MEM_READ_ONLY, weight_bytes);
    const cl_event writes[] = {enqueue_write(device, signal_buffer, signal, signal_bytes),
                               enqueue_write(device, weight_buffer, weights, weight_bytes)};

    const size_t local_size = GROUP_SIZE;
    const size_t global_size = (n + local_size - 1) / local_size * local_size;
    set_argument(device, 0, sizeof(cl_mem), &signal_buffer);
    set_argument(device, 1, sizeof(cl_mem), &filtered_buffer);
    set_argument(device, 2, sizeof(cl_mem), &weight_buffer);
    set_argument(device, 3, (local_size + 2 * radius) * sizeof(float), NULL);
    set_argument(device, 4, sizeof n, &n);
    set_argument(device, 5, sizeof radius, &radius);

    cl_event launch;
    check_status(clEnqueueNDRangeKernel(device->queue, device->kernel, 1, NULL, &global_size,
                                        &local_size, 2, writes, &launch),
                 "launch the kernel");
    check_status(clEnqueueReadBuffer(device->queue, filtered_buffer, CL_TRUE, 0, signal_bytes,
                                     filtered, 1, &launch, NULL),
                 "read the results");
    const cl_ulong nanoseconds = get_timestamp(launch, CL_PROFILING_COMMAND_END) -
                                 get_timestamp(launch, CL_PROFILING_COMMAND_START);

    clReleaseEvent(launch);
    clReleaseEvent(writes[1]);
    clReleaseEvent(writes[0]);
    clReleaseMemObject(weight_buffer);
    clReleaseMemObject(filtered_buffer);
    clReleaseMemObject(signal_buffer);
    return nanoseconds;
}
