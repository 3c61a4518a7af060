#include "executor/opencl/worker/platform.h"
#include "executor/opencl/info.h"
#include "executor/opencl/worker/identity.h"
#include "executor/opencl/worker/opencl.h"
#include "executor/runner.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"

#define MAX_PLATFORMS 16
#define MAX_DEVICES 64
#define MAX_NAME_BYTES 256

static GPtrArray *list_devices(void)
{
    GPtrArray *devices = g_ptr_array_new();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    for (cl_uint p = 0; p < MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id found[MAX_DEVICES];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &count);
        for (cl_uint d = 0; d < MIN(count, MAX_DEVICES); d++)
            g_ptr_array_add(devices, found[d]);
    }
    return devices;
}

static json_t *get_device_string(cl_device_id device, cl_device_info query)
{
    char text[MAX_NAME_BYTES] = "";
    clGetDeviceInfo(device, query, sizeof text - 1, text, NULL);
    return json_new_string(g_strstrip(text));
}

static json_int_t get_device_number(cl_device_id device, cl_device_info query)
{
    cl_ulong number = 0;
    clGetDeviceInfo(device, query, sizeof number, &number, NULL);
    return (json_int_t)number;
}

static json_t *describe_device(cl_device_id device)
{
    cl_platform_id platform = NULL;
    char name[MAX_NAME_BYTES] = "";
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    g_autofree char *hardware_id = opencl_get_hardware_id(device);
    return json_pack("{so so so so so sb sI sI sI}", "name",
                     get_device_string(device, CL_DEVICE_NAME), "hardware_id",
                     json_new_string(hardware_id), "library",
                     json_new_string(opencl_get_driver_library(device)), "platform",
                     json_new_string(name), "driver", get_device_string(device, CL_DRIVER_VERSION),
                     "is_cpu", !(get_device_number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU),
                     "compute_units", get_device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS),
                     "memory_bytes", get_device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                     "largest_buffer", get_device_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
}

json_t *opencl_list(void *, const json_t *, GError **)
{
    g_autoptr(GPtrArray) devices = list_devices();
    json_t *descriptions = json_array();
    for (guint i = 0; i < devices->len; i++)
        json_array_append_new(descriptions, describe_device(devices->pdata[i]));
    g_autofree char *library_path = opencl_get_library_path();
    return json_pack("{so so}", "devices", descriptions, "library_path",
                     json_new_string(library_path));
}

cl_device_id opencl_find_pocl(void)
{
    g_autoptr(GPtrArray) devices = list_devices();
    for (guint i = 0; i < devices->len; i++) {
        g_autoptr(json_t) found = describe_device(devices->pdata[i]);
        if (g_str_equal(json_get_string(found, "platform"), POCL_PLATFORM))
            return devices->pdata[i];
    }
    return NULL;
}

static bool is_requested_device(const json_t *description, const json_t *request)
{
    static const char *const keys[] = {"name", "platform", "hardware_id"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!g_str_equal(json_get_string(description, keys[i]), json_get_string(request, keys[i])))
            return false;
    }
    return json_get_bool(description, "is_cpu") == json_get_bool(request, "is_cpu");
}

// A driver that cannot start in the sandbox is missing from the list, so never substitute another.
static bool open_device(OpenclState *state, const json_t *request, GError **error)
{
    g_autoptr(GPtrArray) devices = list_devices();
    for (guint i = 0; i < devices->len && !state->id; i++) {
        g_autoptr(json_t) found = describe_device(devices->pdata[i]);
        if (is_requested_device(found, request)) {
            state->id = devices->pdata[i];
            state->runner.is_cpu = json_get_bool(found, "is_cpu");
        }
    }
    if (!state->id)
        return error_set(error, ERROR_DEVICE, "%s is not visible inside the sandbox",
                         json_get_string(request, "name"));
    const size_t cache = (size_t)get_device_number(state->id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    state->runner.flush_size =
        MIN(state->runner.is_cpu ? CLAMP(2 * cache, 32 * MIB, GPU_FLUSH_BYTES) : GPU_FLUSH_BYTES,
            (size_t)get_device_number(state->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    state->programs = g_ptr_array_new();
    cl_int status;
    state->context = clCreateContext(NULL, 1, &state->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        state->queue =
            clCreateCommandQueue(state->context, state->id, CL_QUEUE_PROFILING_ENABLE, &status);
    return runner_check_status(&state->runner, status, "open the device", error);
}

json_t *opencl_open(void *data, const json_t *request, GError **error)
{
    return open_device(data, request, error) ? json_object() : NULL;
}

static char *get_build_log(const OpenclState *state, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static char *get_build_options(const OpenclState *state, const json_t *request)
{
    size_t size = 0;
    clGetDeviceInfo(state->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    g_autofree char *extensions = g_malloc0(size + 1);
    clGetDeviceInfo(state->id, CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    return g_strconcat(BUILD_OPTIONS, json_get_string(request, "options"),
                       json_get_bool(request, "disable_optimization") ? " -cl-opt-disable" : "",
                       strstr(extensions, "cl_nv_compiler_options") ? " -cl-nv-verbose" : "", NULL);
}

json_t *opencl_build(void *data, const json_t *request, GError **error)
{
    OpenclState *state = data;
    if (!state->queue) {
        error_set(error, ERROR_DEVICE, "cannot build the kernel: the device is not open");
        return NULL;
    }
    size_t size;
    g_autofree guchar *source = g_base64_decode(json_get_string(request, "source"), &size);
    g_autofree char *options = get_build_options(state, request);
    cl_int status;
    cl_program program = clCreateProgramWithSource(state->context, 1,
                                                   &(const char *){(char *)source}, &size, &status);
    g_ptr_array_add(state->programs, program);
    if (status == CL_SUCCESS)
        status = clBuildProgram(program, 1, &state->id, options, NULL, NULL);
    if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE)
        return runner_make_failure_reply(&state->runner, status, "build the kernel", error);
    g_autofree char *log = get_build_log(state, program);
    return status == CL_SUCCESS ? json_pack("{so}", "log", json_new_string(log))
                                : runner_make_rejection_reply(log);
}
