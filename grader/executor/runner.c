#include "executor/runner.h"
#include "executor/command.h"
#include "model/plan.h"
#include "sandbox/serve.h"
#include "serialize/plan.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"

#include <sys/mman.h>

#define COPY_REPETITION_COUNT 5
#define MAX_LOG_BYTES 600

bool runner_check_status(const Runner *runner, DriverStatus status, const char *action,
                         GError **error)
{
    g_autofree char *description = status ? runner->ops->describe_status(status) : NULL;
    return !status || error_set(error, ERROR_DEVICE, "cannot %s: %s", action, description);
}

json_t *runner_make_failure_reply(const Runner *runner, DriverStatus status, const char *action,
                                  GError **error)
{
    g_autoptr(GError) cause = NULL;
    runner_check_status(runner, status, action,
                        runner->ops->is_host_error(status) ? error : &cause);
    return cause ? json_pack("{ss}", "failure", cause->message) : NULL;
}

json_t *runner_make_rejection_reply(const char *log)
{
    g_autofree char *stripped = g_strstrip(g_strdup(log));
    g_autofree char *message =
        g_strdup_printf("its compiler rejected the kernel: %.*s", MAX_LOG_BYTES, stripped);
    return json_pack("{so}", "failure", json_new_string(message));
}

static json_t *make_reply(const Runner *runner, DriverStatus status, const char *action,
                          double number, GError **error)
{
    return status ? runner_make_failure_reply(runner, status, action, error)
                  : json_pack("{so}", "number", json_new_finite(number));
}

static void unload_plan(Runner *runner)
{
    g_clear_pointer(&runner->kernels, g_ptr_array_unref);
    g_clear_pointer(&runner->buffers, g_ptr_array_unref);
    if (runner->shared_memory)
        munmap(g_steal_pointer(&runner->shared_memory), runner->plan->shared_memory_size);
    g_clear_pointer(&runner->plan, plan_free);
}

static bool make_buffers(Runner *runner, GError **error)
{
    void *shared_memory = mmap(NULL, runner->plan->shared_memory_size, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_POPULATE, WORKER_SHARED_MEMORY_FD, 0);
    runner->buffers = g_ptr_array_new_with_free_func(runner->ops->release_buffer);
    if (shared_memory == MAP_FAILED)
        return error_set_errno(error, "the device's worker cannot map the buffers");
    runner->shared_memory = shared_memory;
    for (guint i = 0; i < runner->plan->buffers->len; i++) {
        const Buffer *buffer = runner->plan->buffers->pdata[i];
        // A CPU works in the shared memory itself, which saves two copies of everything.
        void *host_memory = runner->is_cpu ? runner->shared_memory + buffer->offset : NULL;
        void *handle;
        if (!runner_check_status(
                runner, runner->ops->create_buffer(runner, buffer->size, host_memory, &handle),
                "create a buffer", error))
            return false;
        g_ptr_array_add(runner->buffers, handle);
    }
    return true;
}

static json_t *make_kernels(Runner *runner, GError **error)
{
    g_clear_pointer(&runner->kernels, g_ptr_array_unref);
    runner->kernels = g_ptr_array_new_with_free_func(runner->ops->release_kernel);
    DriverStatus status = 0;
    for (guint i = 0; !status && i < runner->plan->launches->len; i++) {
        void *kernel = NULL;
        status = runner->ops->create_kernel(runner, runner->plan->launches->pdata[i], &kernel);
        if (kernel)
            g_ptr_array_add(runner->kernels, kernel);
    }
    return make_reply(runner, status, "set up the kernel", 0, error);
}

json_t *runner_load(void *data, const json_t *request, GError **error)
{
    Runner *runner = data;
    unload_plan(runner);
    runner->plan = plan_from_json(json_object_get(request, "plan"), error);
    return runner->plan && make_buffers(runner, error) ? make_kernels(runner, error) : NULL;
}

json_t *runner_replace_launches(void *data, const json_t *request, GError **error)
{
    Runner *runner = data;
    g_autoptr(Plan) plan = plan_from_json(json_object_get(request, "plan"), error);
    if (!plan)
        return NULL;
    g_ptr_array_unref(runner->plan->launches);
    runner->plan->launches = g_ptr_array_ref(plan->launches);
    return make_kernels(runner, error);
}

// A variable that the compiler has removed uses its ordinary buffer.
static void *get_buffer_handle(Runner *runner, guint index)
{
    const Buffer *buffer = runner->plan->buffers->pdata[index];
    void *variable = buffer->is_variable ? runner->ops->find_variable(runner, buffer) : NULL;
    return variable ? variable : runner->buffers->pdata[index];
}

json_t *runner_locate_buffers(void *data, const json_t *, GError **error)
{
    Runner *runner = data;
    const DriverStatus status =
        runner->ops->reset_variables ? runner->ops->reset_variables(runner) : 0;
    if (status)
        return runner_make_failure_reply(runner, status, "reset the variables", error);
    json_t *addresses = json_array();
    json_t *removed = json_array();
    for (guint i = 0; i < runner->buffers->len; i++) {
        const Buffer *buffer = runner->plan->buffers->pdata[i];
        const void *handle = get_buffer_handle(runner, i);
        json_array_append_new(addresses, json_integer((json_int_t)(uintptr_t)handle));
        json_array_append_new(
            removed, json_boolean(buffer->is_variable && handle == runner->buffers->pdata[i]));
    }
    return json_pack("{so so}", "addresses", addresses, "removed", removed);
}

json_t *runner_transfer_ranges(void *data, const json_t *request, GError **error)
{
    Runner *runner = data;
    const CopyDirection direction = (CopyDirection)json_get_unsigned(request, "direction");
    const json_t *ranges = json_object_get(request, "ranges");
    const gint64 started = g_get_monotonic_time();
    DriverStatus status = 0;
    for (size_t i = 0; !status && i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        const guint index = (guint)json_get_unsigned(range, "buffer");
        const size_t offset = json_get_unsigned(range, "offset");
        const Buffer *buffer = runner->plan->buffers->pdata[index];
        status = runner->ops->transfer(runner, direction, get_buffer_handle(runner, index), offset,
                                       runner->shared_memory + buffer->offset + offset,
                                       json_get_unsigned(range, "size"));
    }
    return make_reply(runner, status, "transfer the buffers",
                      (double)(g_get_monotonic_time() - started) * 1e-6, error);
}

// `*seconds` counts only what a host program would transfer: neither poison values nor inputs that
// are read back to be checked.
static DriverStatus transfer_buffers(Runner *runner, const json_t *request, CopyDirection direction,
                                     double *seconds)
{
    DriverStatus status = 0;
    for (guint i = 0; !status && i < runner->buffers->len; i++) {
        const Buffer *buffer = runner->plan->buffers->pdata[i];
        if (buffer->access == ACCESS_READ_ONLY && json_get_bool(request, "writable_only"))
            continue;
        const gint64 started = g_get_monotonic_time();
        status = runner->ops->transfer(runner, direction, runner->buffers->pdata[i], 0,
                                       runner->shared_memory + buffer->offset, buffer->size);
        if (direction == COPY_TO_DEVICE ? !buffer->starts_undefined : buffer->is_output)
            *seconds += (double)(g_get_monotonic_time() - started) * 1e-6;
    }
    return status;
}

static DriverStatus prepare_flush_buffer(Runner *runner)
{
    if (runner->flush_buffer)
        return 0;
    const DriverStatus status =
        runner->ops->create_buffer(runner, runner->flush_size, NULL, &runner->flush_buffer);
    return status ? status
                  : runner->ops->fill(runner, runner->flush_buffer, runner->flush_size / MIB * MIB);
}

// Copies one half of a large buffer onto the other, which evicts all other data from the caches.
static DriverStatus flush_caches(Runner *runner, void **timer)
{
    const DriverStatus status = prepare_flush_buffer(runner);
    return status ? status
                  : runner->ops->copy(runner, runner->flush_buffer, runner->flush_size / 2, timer);
}

json_t *runner_send(void *data, const json_t *request, GError **error)
{
    Runner *runner = data;
    double seconds = 0;
    DriverStatus status = transfer_buffers(runner, request, COPY_TO_DEVICE, &seconds);
    // A CPU is timed from outside, so its flush cannot be part of the launch.
    if (!status && json_get_bool(request, "flush"))
        status = runner->is_cpu ? flush_caches(runner, NULL) : prepare_flush_buffer(runner);
    if (!status)
        status = runner->ops->finish(runner);
    return runner_check_status(runner, status, "send the buffers", error)
               ? make_reply(runner, status, "", seconds, error)
               : NULL;
}

json_t *runner_fetch(void *data, const json_t *request, GError **error)
{
    double seconds = 0;
    const DriverStatus status = transfer_buffers(data, request, COPY_FROM_DEVICE, &seconds);
    return make_reply(data, status, "fetch the results", seconds, error);
}

// Waits for the commands of `timers`, and sets `*seconds` to the sum of their durations.
static DriverStatus sum_timers(Runner *runner, const GPtrArray *timers, double *seconds)
{
    DriverStatus status = runner->ops->finish(runner);
    *seconds = 0;
    for (guint i = 0; !status && i < timers->len; i++) {
        double duration = 0;
        status = runner->ops->read_timer(timers->pdata[i], &duration);
        *seconds += duration;
    }
    return status;
}

json_t *runner_launch(void *data, const json_t *request, GError **error)
{
    Runner *runner = data;
    const DriverOps *ops = runner->ops;
    const bool is_timed = json_get_bool(request, "flush");
    const unsigned first = (unsigned)json_get_unsigned(request, "first");
    const uint64_t end = json_get_unsigned(request, "end") ? json_get_unsigned(request, "end")
                                                           : runner->kernels->len;
    DriverStatus status = ops->begin_run ? ops->begin_run(runner, first, is_timed) : 0;
    // Flushing immediately before the launch also raises a GPU's clocks from idle.
    if (!status && is_timed && !runner->is_cpu)
        status = flush_caches(runner, NULL);
    g_autoptr(GPtrArray) timers = g_ptr_array_new_with_free_func(ops->release_timer);
    for (uint64_t i = first; !status && i < end; i++) {
        void *timer = NULL;
        status = ops->launch(runner, runner->plan->launches->pdata[i], runner->kernels->pdata[i],
                             &timer);
        if (timer)
            g_ptr_array_add(timers, timer);
    }
    double seconds = 0;
    if (!status)
        status = sum_timers(runner, timers, &seconds);
    return make_reply(runner, status, "run the kernel", seconds, error);
}

json_t *runner_measure_copy_rate(void *data, const json_t *, GError **error)
{
    Runner *runner = data;
    double max_rate = 0;
    for (unsigned repetition = 0; repetition < COPY_REPETITION_COUNT; repetition++) {
        g_autoptr(GPtrArray) timers = g_ptr_array_new_with_free_func(runner->ops->release_timer);
        void *timer = NULL;
        DriverStatus status = flush_caches(runner, &timer);
        if (timer)
            g_ptr_array_add(timers, timer);
        double seconds = 0;
        if (!status)
            status = sum_timers(runner, timers, &seconds);
        if (!runner_check_status(runner, status, "copy a buffer", error))
            return NULL;
        max_rate = MAX(max_rate, (double)runner->flush_size / seconds);
    }
    return make_reply(runner, 0, "", max_rate, error);
}
