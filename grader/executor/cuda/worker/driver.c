#include "executor/cuda/worker/driver.h"
#include "executor/command.h"
#include "executor/cuda/worker/api.h"
#include "executor/cuda/worker/module.h"
#include "executor/cuda/worker/state.h"
#include "executor/runner.h"
#include "model/plan.h"
#include "util/arithmetic.h"

#define SHARED_ARGUMENT_ALIGNMENT 16
#define REGISTERS_PER_BLOCK 65536
#define REGISTER_UNIT 8
// Registers are allocated to multiples of four warps.
#define THREAD_UNIT 128
#define MAX_HOLD_MICROSECONDS 50000

typedef struct {
    CUevent start;
    CUevent end;
} Timer;

// The arguments of one launch.
typedef struct {
    void **pointers; // to each value
    uint64_t *words; // the values that the Launch does not contain
    size_t shared_bytes;
} KernelArguments;

// Events measure the time between two points of a stream, including any wait for the host to
// submit the launch. So a timed run holds the stream until all its commands are submitted.
static struct {
    GMutex mutex; // protects `is_held`
    GCond released;
    bool is_held;
} stream_hold;

// The timeout prevents a deadlock if the driver must drain the stream to accept a command.
static void wait_for_release(void *)
{
    const gint64 deadline = g_get_monotonic_time() + MAX_HOLD_MICROSECONDS;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream_hold.mutex);
    while (stream_hold.is_held &&
           g_cond_wait_until(&stream_hold.released, &stream_hold.mutex, deadline))
        ;
}

static void set_stream_held(bool is_held)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream_hold.mutex);
    stream_hold.is_held = is_held;
    g_cond_signal(&stream_hold.released);
}

static DriverStatus create_buffer(Runner *, size_t size, void *, void **buffer)
{
    return cuda.cuMemAlloc((CUdeviceptr *)buffer, size);
}

static void release_buffer(void *buffer)
{
    cuda.cuMemFree(buffer);
}

static CudaProgram *get_program(const Runner *runner, unsigned index)
{
    return ((const CudaState *)runner)->programs->pdata[index];
}

// OpenCL's compiler limits a kernel's registers so that its group fits, and CUDA's does not.
static DriverStatus fit_registers(CudaProgram *program, const Launch *launch)
{
    CUfunction function;
    int max_threads = 0;
    CUresult status = cuda_find_function(program, launch->kernel, &function);
    if (!status)
        status = cuda.cuFuncGetAttribute(&max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                         function);
    const size_t threads = range_get_group_size(&launch->range);
    if (status || threads <= (size_t)max_threads)
        return status;
    const unsigned limit = (unsigned)(REGISTERS_PER_BLOCK / round_up(threads, THREAD_UNIT)) /
                           REGISTER_UNIT * REGISTER_UNIT;
    if (program->max_registers && program->max_registers <= limit)
        return 0;
    program->max_registers = limit;
    return cuda_reload_module(program, NULL);
}

static DriverStatus create_kernel(Runner *runner, const Launch *launch, void **kernel)
{
    KernelArguments *arguments = g_new(KernelArguments, 1);
    *arguments =
        (KernelArguments){g_new0(void *, launch->arguments->len),
                          g_new0(uint64_t, launch->arguments->len), launch->dynamic_local_bytes};
    *kernel = arguments;
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        uint64_t *word = &arguments->words[i];
        arguments->pointers[i] = argument->kind == ARGUMENT_VALUE ? argument->value : word;
        if (argument->kind == ARGUMENT_BUFFER)
            *word = (uintptr_t)runner->buffers->pdata[argument->buffer];
        // The kernel adds this offset to the start of its dynamic shared memory.
        if (argument->kind == ARGUMENT_LOCAL) {
            *word = round_up(arguments->shared_bytes, SHARED_ARGUMENT_ALIGNMENT);
            arguments->shared_bytes = *word + argument->size;
        }
    }
    return fit_registers(get_program(runner, launch->program_index), launch);
}

static void release_kernel(void *kernel)
{
    KernelArguments *arguments = kernel;
    g_free((void *)arguments->pointers);
    g_free(arguments->words);
    g_free(arguments);
}

static DriverStatus finish_commands(Runner *)
{
    set_stream_held(false);
    return cuda.cuCtxSynchronize();
}

static DriverStatus transfer_buffer(Runner *runner, CopyDirection direction, void *buffer,
                                    size_t offset, void *bytes, size_t size)
{
    CUdeviceptr address = (CUdeviceptr)((char *)buffer + offset);
    const CUresult status = direction == COPY_TO_DEVICE ? cuda.cuMemcpyHtoD(address, bytes, size)
                                                        : cuda.cuMemcpyDtoH(bytes, address, size);
    return status ? status : finish_commands(runner);
}

static DriverStatus fill_buffer(Runner *, void *buffer, size_t size)
{
    return cuda.cuMemsetD8(buffer, 1, size);
}

// Does nothing if `timer` is NULL.
static CUresult start_timer(void **timer)
{
    if (!timer)
        return 0;
    Timer *events = g_new0(Timer, 1);
    *timer = events;
    CUresult status = cuda.cuEventCreate(&events->start, 0);
    if (!status)
        status = cuda.cuEventCreate(&events->end, 0);
    return status ? status : cuda.cuEventRecord(events->start, NULL);
}

static CUresult stop_timer(void *const *timer)
{
    return timer ? cuda.cuEventRecord(((const Timer *)*timer)->end, NULL) : 0;
}

static DriverStatus read_timer(void *timer, double *seconds)
{
    const Timer *events = timer;
    float milliseconds = 0;
    const CUresult status = cuda.cuEventElapsedTime(&milliseconds, events->start, events->end);
    *seconds = milliseconds * 1e-3;
    return status;
}

static void release_timer(void *timer)
{
    Timer *events = timer;
    g_clear_pointer(&events->start, cuda.cuEventDestroy);
    g_clear_pointer(&events->end, cuda.cuEventDestroy);
    g_free(events);
}

static DriverStatus copy_buffer(Runner *, void *buffer, size_t size, void **timer)
{
    CUresult status = start_timer(timer);
    if (!status)
        status = cuda.cuMemcpyDtoDAsync((CUdeviceptr)((char *)buffer + size), buffer, size, NULL);
    return status ? status : stop_timer(timer);
}

static DriverStatus reset_variables(Runner *runner)
{
    const GPtrArray *programs = ((const CudaState *)runner)->programs;
    CUresult status = 0;
    for (guint i = 0; !status && i < programs->len; i++) {
        CudaProgram *program = programs->pdata[i];
        if (program->has_variables && program->has_run)
            status = cuda_reload_module(program, NULL);
    }
    return status;
}

// The optimizer can remove or shrink a variable that the host does not name.
static void *find_variable(Runner *runner, const Buffer *buffer)
{
    CUdeviceptr address = NULL;
    size_t size = 0;
    const CUresult status = cuda.cuModuleGetGlobal(
        &address, &size, get_program(runner, buffer->program_index)->module, buffer->name);
    return !status && size >= buffer->size ? address : NULL;
}

// No run may pass results to the next through a `__device__` variable.
static DriverStatus begin_run(Runner *runner, unsigned first_launch, bool is_timed)
{
    const CUresult status = first_launch == 0 ? reset_variables(runner) : 0;
    if (status || !is_timed)
        return status;
    set_stream_held(true);
    return cuda.cuLaunchHostFunc(NULL, wait_for_release, NULL);
}

static CUresult copy_constant(const Runner *runner, CUmodule module, const Argument *constant)
{
    CUdeviceptr address;
    size_t size;
    CUresult status = cuda.cuModuleGetGlobal(&address, &size, module, constant->name);
    g_autofree char *static_symbol =
        g_strdup_printf("_ZL%zu%s", strlen(constant->name), constant->name);
    if (status == CUDA_ERROR_NOT_FOUND)
        status = cuda.cuModuleGetGlobal(&address, &size, module, static_symbol);
    if (status)
        return status == CUDA_ERROR_NOT_FOUND ? 0 : status; // an unused variable can be removed
    const Buffer *buffer = runner->plan->buffers->pdata[constant->buffer];
    return cuda.cuMemcpyDtoDAsync(address, runner->buffers->pdata[constant->buffer],
                                  MIN(size, buffer->size), NULL);
}

static DriverStatus launch_kernel(Runner *runner, const Launch *launch, void *kernel, void **timer)
{
    CudaProgram *program = get_program(runner, launch->program_index);
    program->has_run = true;
    const KernelArguments *arguments = kernel;
    CUfunction function;
    CUresult status = cuda_find_function(program, launch->kernel, &function);
    if (!status && arguments->shared_bytes > 0)
        status = cuda.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                         (int)arguments->shared_bytes);
    for (guint i = 0; !status && i < launch->constants->len; i++)
        status =
            copy_constant(runner, program->module, &g_array_index(launch->constants, Argument, i));
    unsigned grid[3];
    unsigned block[3];
    for (unsigned i = 0; i < 3; i++) {
        block[i] = (unsigned)launch->range.local[i];
        grid[i] = (unsigned)(launch->range.global[i] / block[i]);
    }
    if (!status)
        status = start_timer(timer);
    if (!status)
        status =
            cuda.cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                (unsigned)arguments->shared_bytes, NULL, arguments->pointers, NULL);
    return status ? status : stop_timer(timer);
}

static char *describe_status(DriverStatus status)
{
    const char *text = NULL;
    cuda.cuGetErrorString(status, &text);
    return g_strdup_printf("%s (CUDA error %d)", text ? text : "the driver returned an error",
                           status);
}

static bool is_host_error(DriverStatus status)
{
    return status == CUDA_ERROR_OUT_OF_MEMORY || status == CUDA_ERROR_DEVICE_UNAVAILABLE ||
           status == CUDA_ERROR_ECC_UNCORRECTABLE || status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND ||
           status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
}

const DriverOps cuda_driver_ops = {
    .create_buffer = create_buffer,
    .release_buffer = release_buffer,
    .create_kernel = create_kernel,
    .release_kernel = release_kernel,
    .transfer = transfer_buffer,
    .reset_variables = reset_variables,
    .find_variable = find_variable,
    .fill = fill_buffer,
    .copy = copy_buffer,
    .begin_run = begin_run,
    .launch = launch_kernel,
    .finish = finish_commands,
    .read_timer = read_timer,
    .release_timer = release_timer,
    .describe_status = describe_status,
    .is_host_error = is_host_error,
};
