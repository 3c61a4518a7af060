// A libcuda.so.1 with two GPUs, of which the second is the one of mock_icd.c. It checks the PTX and
// the order of calls, and computes the kernels of "twice" and "scale" in tests/data itself. On its
// clock a launch takes 0.25 ms, or 1 ms if the PTX contains "slow_marker". -DFAILURE="NAME" makes
// one step fail.
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FAILURE
#define FAILURE ""
#endif

#define EXPORT_STUB(name)                                                                          \
    int name(void);                                                                                \
    int name(void)                                                                                 \
    {                                                                                              \
        return 0;                                                                                  \
    }
// The driver's functions have no header here.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { INVALID_VALUE = 1, INVALID_DEVICE = 101, NOT_FOUND = 500 };

static char *ptx;
static float clock_milliseconds;
static bool is_timed;
static bool is_flushed;
static bool has_added; // since the module was loaded

// The variables and the parameter of "scale". Each load of a module moves the variables.
static struct {
    int factor;
    int launch_count;
} *variables;

typedef struct {
    const int *const *input;
    int *output;
    int first;
    int count;
} Chunk;

static bool is_failure(const char *name)
{
    return strcmp(FAILURE, name) == 0;
}

EXPORT_STUB(cuCtxSetCurrent)
EXPORT_STUB(cuModuleUnload)
EXPORT_STUB(cuFuncSetAttribute)
EXPORT_STUB(cuMemsetD8_v2)
EXPORT_STUB(cuDeviceGetName)

// The sandbox denies every signal.
int cuInit(unsigned)
{
    return kill(getpid(), 0) == 0 ? INVALID_VALUE : 0;
}

// NVRTC calls it after cuInit(), to find the driver's cache.
int cuGetExportTable(const void **, const void *)
{
    return INVALID_VALUE;
}

int cuGetErrorString(int, const char **text)
{
    *text = "a mock error";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = is_failure("other-gpu") ? 1 : 2;
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

int cuDeviceGetUuid_v2(uint8_t *uuid, int device)
{
    memcpy(uuid, (const uint8_t[16]){0xab, [15] = device != 1}, 16);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int)
{
    *value = attribute == 75 ? 7 : attribute == 76 ? 5 : 0; // compute capability 7.5
    return 0;
}

int cuDevicePrimaryCtxRetain(void **, int device)
{
    return device == 1 ? 0 : INVALID_DEVICE;
}

int cuCtxSynchronize(void)
{
    is_timed = is_flushed = false;
    return 0;
}

int cuModuleLoadDataEx(void **module, const char *image, unsigned, int *, void **values)
{
    free(ptx);
    *module = ptx = strdup(image);
    has_added = false;
    void *old_variables = variables;
    variables = calloc(1, sizeof *variables);
    free(old_variables);
    (void)sprintf(values[0], "Compiling entry function '_Z5twicePiS_i'\nUsed 17 registers");
    return strstr(ptx, ".target sm_75\n") && !strstr(ptx, ".extern .func") ? 0 : INVALID_VALUE;
}

int cuModuleGetFunction(const char **function, void *, const char *name)
{
    char entry[128];
    (void)snprintf(entry, sizeof entry, ".entry %s(", name);
    *function = name;
    return strstr(ptx, entry) ? 0 : NOT_FOUND;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, void *, const char *name)
{
    *size = sizeof(int);
    *address = strcmp(name, "factor") == 0         ? &variables->factor
               : strcmp(name, "launch_count") == 0 ? &variables->launch_count
                                                   : NULL;
    return *address && strstr(ptx, name) ? 0 : NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int, void *)
{
    *value = 1024;
    return 0;
}

int cuMemAlloc_v2(void **address, size_t size)
{
    *address = malloc(size);
    return 0;
}

int cuMemFree_v2(void *address)
{
    free(address);
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyDtoDAsync_v2(void *, const void *, size_t size, void *)
{
    is_flushed = size >= (size_t)128 << 20;
    clock_milliseconds += 1;
    return 0;
}

int cuLaunchHostFunc(void *, void *, void *)
{
    is_timed = true;
    return 0;
}

static void run_scale(const Chunk *chunk)
{
    for (int i = chunk->first; i < chunk->first + chunk->count; i++)
        chunk->output[i] = variables->factor * (*chunk->input)[i] + is_failure("wrong-result");
    variables->launch_count++;
}

int cuLaunchKernel(const char *function, unsigned grid_x, unsigned, unsigned, unsigned block_x,
                   unsigned, unsigned, unsigned, void *, void **parameters, void **)
{
    const bool is_add = strstr(function, "add") != NULL;
    // The `__device__` variables of one run must not reach the next.
    if (is_timed != is_flushed || (has_added && strstr(ptx, "\n.visible .global")))
        return INVALID_VALUE;
    has_added |= is_add;
    clock_milliseconds += strstr(ptx, "slow_marker") ? 1 : 0.25F;
    if (strstr(function, "scale")) {
        run_scale(parameters[0]);
        return 0;
    }
    const int *in = *(int **)parameters[0];
    int *out = *(int **)parameters[1];
    for (unsigned i = 0; i < grid_x * block_x && i < *(unsigned *)parameters[2]; i++) {
        if (is_add)
            *out += in[i];
        else
            out[i] = 2 * in[i];
    }
    return 0;
}

int cuEventCreate(void **event, unsigned)
{
    return cuMemAlloc_v2(event, sizeof(float));
}

int cuEventRecord(float *event, void *)
{
    *event = clock_milliseconds;
    return 0;
}

int cuEventElapsedTime(float *milliseconds, const float *start, const float *end)
{
    *milliseconds = *end - *start;
    return 0;
}

int cuEventDestroy_v2(void *event)
{
    return cuMemFree_v2(event);
}
