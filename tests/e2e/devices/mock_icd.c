// An OpenCL driver that presents PoCL's device as a GPU. -DFAILURE="NAME" makes one step fail, and
// -DCONDITION=EXPRESSION is what it needs to report its device. ROCR_VISIBLE_DEVICES selects the
// physical GPU, from 0 to 9. -DID_QUERY is the one query that identifies it, and
// -DUUID_TAG is a 16-bit part of every UUID.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#ifndef FAILURE
#define FAILURE ""
#endif
#ifndef CONDITION
#define CONDITION true
#endif
#ifndef UUID_TAG
#define UUID_TAG 0
#endif
#ifndef ID_QUERY
#define ID_QUERY CL_DEVICE_UUID_KHR
#endif

static cl_icd_dispatch pocl;
static cl_platform_id pocl_platform;

static bool is_failure(const char *name)
{
    return strcmp(FAILURE, name) == 0;
}

static bool is_sandboxed(void)
{
    return prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1 && kill(getpid(), 0) != 0;
}

static cl_int copy_result(const void *value, size_t size, void *result, size_t *result_size)
{
    if (result)
        memcpy(result, value, size);
    if (result_size)
        *result_size = size;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info query, size_t size, void *result,
                              size_t *result_size)
{
    const char *visible = getenv("ROCR_VISIBLE_DEVICES");
    const int index =
        (visible ? visible[0] - '0' : 0) + (is_failure("other-gpu") && is_sandboxed());
    const cl_uchar uuid[CL_UUID_SIZE_KHR] = {0xab, UUID_TAG / 256, UUID_TAG % 256,
                                             [15] = (cl_uchar)index};
    const cl_device_pci_bus_info_khr address = {.pci_bus = 0x40 + (cl_uint)index};
    if (query == CL_DEVICE_NAME)
        return copy_result("Mock GPU", sizeof "Mock GPU", result, result_size);
    if (query == CL_DEVICE_TYPE)
        return copy_result(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), result,
                           result_size);
    if (query == ID_QUERY)
        return query == CL_DEVICE_UUID_KHR ? copy_result(uuid, sizeof uuid, result, result_size)
               : query == CL_DEVICE_PCI_BUS_INFO_KHR
                   ? copy_result(&address, sizeof address, result, result_size)
                   : copy_result(&address.pci_bus, sizeof(cl_uint), result, result_size);
    return query == CL_DEVICE_UUID_KHR
               ? CL_INVALID_VALUE
               : pocl.clGetDeviceInfo(device, query, size, result, result_size);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint device_count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    if (is_failure("context-hang"))
        pause();
    if (!is_failure("context"))
        return pocl.clCreateContext(properties, device_count, devices, notify, data, status);
    *status = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

static cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    return is_failure("build")
               ? CL_BUILD_PROGRAM_FAILURE
               : pocl.clBuildProgram(program, device_count, devices, options, notify, data);
}

static void patch_pocl(void)
{
    void *(*get_address)(const char *) =
        dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress");
    cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *) =
        get_address("clIcdGetPlatformIDsKHR");
    get_platforms(1, &pocl_platform, NULL);
    cl_icd_dispatch *dispatch = *(cl_icd_dispatch **)pocl_platform;
    pocl = *dispatch;
    dispatch->clGetDeviceInfo = get_device_info;
    dispatch->clCreateContext = create_context;
    dispatch->clBuildProgram = build_program;
}

static cl_int get_platform_ids([[maybe_unused]] cl_uint capacity, cl_platform_id *platforms,
                               cl_uint *platform_count)
{
    if (is_failure("list-crash") || (is_failure("sandbox-crash") && is_sandboxed()))
        abort();
    if (is_failure("list-hang"))
        pause();
    if (!(CONDITION))
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (platforms)
        platforms[0] = pocl_platform;
    if (platform_count)
        *platform_count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (!pocl_platform)
        patch_pocl();
    if (strcmp(func_name, "clGetPlatformInfo") == 0)
        return (void *)pocl.clGetPlatformInfo;
    return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)get_platform_ids : NULL;
}
