// The buffers start as copies of the host's arrays, and the results are mapped instead of read.
#include "host.h"

#include <string.h>

static cl_mem create_buffer(const Device *device, cl_mem_flags flags, size_t count,
                            const float *data)
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(device->context, flags, count * sizeof(float), (void *)data, &status);
    check_status(status, "create a buffer");
    return buffer;
}

cl_ulong run_filter(const Device *device, const float *signal, float *filtered,
                    const float *weights, int n, int radius)
{
    const cl_mem_flags input_flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    const cl_mem buffers[] = {create_buffer(device, input_flags, n, signal),
                              create_buffer(device, CL_MEM_WRITE_ONLY, n, NULL),
                              create_buffer(device, input_flags, 2 * radius + 1, weights)};
    const size_t local_size = 512;
    const size_t global_size = (n + local_size - 1) / local_size * local_size;
    const size_t tile_bytes = (local_size + 2 * radius) * sizeof(float);
    for (cl_uint i = 0; i < 3; i++)
        check_status(clSetKernelArg(device->kernel, i, sizeof(cl_mem), &buffers[i]),
                     "pass a buffer");
    check_status(clSetKernelArg(device->kernel, 3, tile_bytes, NULL), "pass the tile's size");
    check_status(clSetKernelArg(device->kernel, 4, sizeof n, &n), "pass n");
    check_status(clSetKernelArg(device->kernel, 5, sizeof radius, &radius), "pass the radius");

    cl_event launch;
    check_status(clEnqueueNDRangeKernel(device->queue, device->kernel, 1, NULL, &global_size,
                                        &local_size, 0, NULL, &launch),
                 "launch the kernel");
    check_status(clWaitForEvents(1, &launch), "wait for the kernel");
    cl_int status;
    void *results = clEnqueueMapBuffer(device->queue, buffers[1], CL_TRUE, CL_MAP_READ, 0,
                                       n * sizeof(float), 0, NULL, NULL, &status);
    check_status(status, "map the results");
    memcpy(filtered, results, n * sizeof(float));
    check_status(clEnqueueUnmapMemObject(device->queue, buffers[1], results, 0, NULL, NULL),
                 "unmap the results");
    check_status(clFinish(device->queue), "finish the queue");

    cl_ulong start;
    cl_ulong end;
    check_status(
        clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL),
        "read the start time");
    check_status(clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
                 "read the end time");
    clReleaseEvent(launch);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    return end - start;
}
