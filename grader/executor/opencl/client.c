#include "executor/opencl/client.h"
#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/build_log.h"
#include "executor/opencl/info.h"
#include "model/plan.h"
#include "sandbox/landlock.h"
#include "sandbox/process.h"
#include "sandbox/shared_memory.h"
#include "serialize/plan.h"
#include "util/error.h"
#include "util/json.h"

#define BUILD_TIMEOUT_SECONDS 120

struct Device {
    Executor executor;
    const DeviceInfo *info;
    Worker *worker;
    bool is_open;     // the reply to "open" has been read
    bool is_building; // the reply to "build" has not
    json_t *kernels;  // resource usage, from the build log
    double transfer_seconds;
};

static Worker *fork_server;

Device *device_from_executor(Executor *executor)
{
    g_assert(!executor || executor->ops->free == device_free_executor);
    return (Device *)executor;
}

static Worker *start_worker(const DeviceInfo *info, const char *mode,
                            const SharedMemory *shared_memory, GError **error)
{
    const char *const arguments[] = {mode, device_is_pocl(info) ? info->library : "",
                                     info->library_path, NULL};
    return worker_start("device", arguments, shared_memory, error);
}

// Only PoCL's single-threaded device survives a fork. Forks share a user, so they need Landlock.
void device_set_fork_server(const DeviceInfo *info)
{
    g_clear_pointer(&fork_server, worker_free);
    if (info && device_is_pocl(info) && landlock_get_version() > 0)
        fork_server = start_worker(info, "fork-server", NULL, NULL);
}

Executor *device_open(const ExecutorOps *ops, const DeviceInfo *info, Worker *worker)
{
    g_autoptr(json_t) request =
        json_pack("{ss ss ss ss sb}", "do", "open", "name", info->name, "platform", info->platform,
                  "hardware_id", info->hardware_id, "is_cpu", info->is_cpu);
    worker_send(worker, request);
    Device *device = g_new(Device, 1);
    *device = (Device){{ops}, info, worker, .kernels = json_object()};
    return &device->executor;
}

static Executor *start_executor(const DeviceInfo *info, const SharedMemory *shared_memory,
                                GError **error)
{
    Worker *worker =
        fork_server && device_is_pocl(info) ? worker_fork(fork_server, shared_memory) : NULL;
    if (!worker && !(worker = start_worker(info, "worker", shared_memory, error)))
        return NULL;
    return device_open(&opencl_executor_ops, info, worker);
}

void device_send_build(Executor *executor, const BuildCommand *command, json_t *options)
{
    Device *device = device_from_executor(executor);
    g_autofree char *encoded =
        g_base64_encode((const guchar *)command->device_source, strlen(command->device_source));
    g_autoptr(json_t) request = json_pack("{ss ss sb}", "do", "build", "source", encoded,
                                          "disable_optimization", command->disable_optimization);
    json_object_update_new(request, options);
    worker_send(device->worker, request);
    device->is_building = true;
}

static bool start_build(Executor *executor, const BuildCommand *command, GError **)
{
    // The source is preprocessed, so only the options for arithmetic still have an effect.
    g_autoptr(GString) options = g_string_new(NULL);
    for (const char *const *option = command->options; option && *option; option++) {
        if (g_str_has_prefix(*option, "-cl-") && !g_str_has_prefix(*option, "-cl-std"))
            g_string_append_printf(options, " %s", *option);
    }
    device_send_build(executor, command,
                      json_pack("{so}", "options", json_new_string(options->str)));
    return true;
}

static ExecutorOutcome receive_reply(const Device *device, double timeout_seconds, json_t **reply,
                                     GError **error)
{
    const WorkerLimit limit = {timeout_seconds, .uses_wall_clock = !device->info->is_cpu};
    switch (worker_receive(device->worker, limit, reply, error)) {
    case WORKER_REPLIED:
        if (!json_object_get(*reply, "failure"))
            return EXECUTOR_OK;
        error_set(error, ERROR_DEVICE, "%.1000s", json_get_string(*reply, "failure"));
        return EXECUTOR_FAILED;
    case WORKER_DIED:
        error_set(error, ERROR_DEVICE, "it crashed (%s)",
                  worker_get_exit_description(device->worker));
        return EXECUTOR_FAILED;
    case WORKER_TIMED_OUT:
        error_set(error, ERROR_DEVICE, "it did not finish within %.0f s", timeout_seconds);
        return EXECUTOR_TIMED_OUT;
    default:
        return EXECUTOR_INTERNAL_ERROR;
    }
}

// The worker has not read the source yet, so the kernel cannot cause a failure here.
bool device_wait_until_open(const Device *device, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    if (receive_reply(device, device->info->open_timeout_seconds, &reply, error) == EXECUTOR_OK)
        return true;
    g_prefix_error(error, "the driver did not start: ");
    return false;
}

ExecutorOutcome device_wait_until_built(Executor *executor, GError **error)
{
    Device *device = device_from_executor(executor);
    if (!device->is_building)
        return EXECUTOR_OK;
    device->is_building = false;
    if (!device->is_open && !device_wait_until_open(device, error))
        return EXECUTOR_INTERNAL_ERROR;
    device->is_open = true;
    g_autoptr(json_t) reply = NULL;
    const ExecutorOutcome outcome = receive_reply(device, BUILD_TIMEOUT_SECONDS, &reply, error);
    if (outcome == EXECUTOR_OK)
        json_object_update_new(device->kernels,
                               device_read_build_log(json_get_string(reply, "log")));
    return outcome;
}

// Takes ownership of `request`. Between calls the worker is paused, so it cannot compute outside
// the timed interval, modify the shared memory or slow another worker down.
static ExecutorOutcome exchange_messages(const Device *device, json_t *request,
                                         double timeout_seconds, json_t **reply, GError **error)
{
    g_assert(!device->is_building);
    g_autoptr(json_t) owned_request = request;
    worker_pause(device->worker, false);
    worker_send(device->worker, owned_request);
    const ExecutorOutcome outcome = receive_reply(device, timeout_seconds, reply, error);
    worker_pause(device->worker, true);
    return outcome;
}

// exchange_messages() for a reply that is a number.
static ExecutorOutcome call_worker(const Device *device, json_t *request, double timeout_seconds,
                                   double *number, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    const ExecutorOutcome outcome =
        exchange_messages(device, request, timeout_seconds, &reply, error);
    if (number)
        *number = json_get_number(reply, "number");
    return outcome;
}

ExecutorOutcome device_allocate_buffers(Executor *executor, const Plan *plan, GError **error)
{
    return call_worker(device_from_executor(executor),
                       json_pack("{ss so}", "do", "load", "plan", plan_to_json(plan)),
                       BUILD_TIMEOUT_SECONDS, NULL, error);
}

static json_t *make_run_request(const char *operation, DeviceRun run)
{
    return json_pack("{ss si si sb sb}", "do", operation, "first", (int)run.first_launch, "end",
                     (int)run.end_launch, "writable_only", run.inputs_are_loaded, "flush",
                     run.is_timed);
}

ExecutorOutcome device_copy_buffers(Executor *executor, CopyDirection direction, DeviceRun run,
                                    GError **error)
{
    Device *device = device_from_executor(executor);
    const bool is_upload = direction == COPY_TO_DEVICE;
    double seconds;
    const ExecutorOutcome outcome =
        call_worker(device, make_run_request(is_upload ? "send" : "fetch", run),
                    DEVICE_TIMEOUT_SECONDS, &seconds, error);
    if (!run.inputs_are_loaded)
        device->transfer_seconds = seconds + (is_upload ? 0 : device->transfer_seconds);
    return outcome;
}

ExecutorOutcome device_launch_kernels(Executor *executor, const LaunchCommand *command,
                                      GError **error)
{
    const Device *device = device_from_executor(executor);
    const DeviceRun run = command->run;
    const double timeout_seconds =
        run.timeout_seconds > 0 ? run.timeout_seconds : DEVICE_TIMEOUT_SECONDS;
    double reported_seconds;
    const gint64 start_time = g_get_monotonic_time();
    const ExecutorOutcome outcome = call_worker(device, make_run_request("launch", run),
                                                timeout_seconds, &reported_seconds, error);
    const double elapsed_seconds = (double)(g_get_monotonic_time() - start_time) * 1e-6;
    // On a CPU the kernel runs inside the worker, so it could forge the reported time.
    if (command->seconds)
        *command->seconds = MAX(device->info->is_cpu ? elapsed_seconds : reported_seconds, 1e-9);
    return outcome;
}

bool device_is_running(const Executor *executor)
{
    return worker_is_running(((const Device *)executor)->worker);
}

void device_free_executor(Executor *executor)
{
    device_free(device_from_executor(executor));
}

const ExecutorOps opencl_executor_ops = {
    .start = start_executor,
    .build = start_build,
    DEVICE_EXECUTOR_OPERATIONS,
};

Device *device_start(const DeviceInfo *info, const SharedMemory *shared_memory, const char *source,
                     GError **error)
{
    Executor *executor = start_executor(info, shared_memory, error);
    if (executor)
        start_build(executor, &(BuildCommand){.device_source = source}, NULL);
    return device_from_executor(executor);
}

void device_free(Device *device)
{
    worker_free(device->worker);
    json_decref(device->kernels);
    g_free(device);
}

ExecutorOutcome device_load(Device *device, const Plan *plan, GError **error)
{
    return executor_load_plan(&device->executor, plan, error);
}

ExecutorOutcome device_run(Device *device, DeviceRun run, double *seconds, GError **error)
{
    return executor_run_plan(&device->executor, &(LaunchCommand){.run = run, .seconds = seconds},
                             error);
}

bool device_is_cpu(const Device *device)
{
    return device->info->is_cpu;
}

ExecutorOutcome device_measure_copy_rate(Device *device, double *bytes_per_second, GError **error)
{
    const ExecutorOutcome outcome = device_wait_until_built(&device->executor, error);
    if (outcome != EXECUTOR_OK)
        return outcome;
    return call_worker(device, json_pack("{ss}", "do", "copy_rate"), DEVICE_TIMEOUT_SECONDS,
                       bytes_per_second, error);
}

ExecutorOutcome device_time_transfer(Device *device, size_t size, bool is_pinned, double *seconds,
                                     GError **error)
{
    return call_worker(device,
                       json_pack("{ss sI sb}", "do", "time_transfer", "size", (json_int_t)size,
                                 "is_pinned", is_pinned),
                       DEVICE_TIMEOUT_SECONDS, seconds, error);
}

ExecutorOutcome device_transfer_ranges(Device *device, CopyDirection direction,
                                       const GArray *ranges, double *seconds, GError **error)
{
    json_t *list = json_array();
    for (guint i = 0; i < ranges->len; i++) {
        const ReplayRange *range = &g_array_index(ranges, ReplayRange, i);
        json_array_append_new(list, json_pack("{si sI sI}", "buffer", (int)range->buffer, "offset",
                                              (json_int_t)range->offset, "size",
                                              (json_int_t)range->size));
    }
    double duration;
    const ExecutorOutcome outcome =
        call_worker(device,
                    json_pack("{ss si so}", "do", "transfer_ranges", "direction", (int)direction,
                              "ranges", list),
                    DEVICE_TIMEOUT_SECONDS, &duration, error);
    *seconds += duration;
    return outcome;
}

ExecutorOutcome device_locate_buffers(Device *device, unsigned buffer_count, uint64_t *addresses,
                                      bool *is_removed, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    const ExecutorOutcome outcome = exchange_messages(
        device, json_pack("{ss}", "do", "locate_buffers"), BUILD_TIMEOUT_SECONDS, &reply, error);
    for (unsigned i = 0; i < buffer_count; i++) {
        addresses[i] =
            (uint64_t)json_integer_value(json_array_get(json_object_get(reply, "addresses"), i));
        is_removed[i] = json_is_true(json_array_get(json_object_get(reply, "removed"), i));
    }
    return outcome;
}

ExecutorOutcome device_replace_launches(Device *device, const Plan *plan, GError **error)
{
    return call_worker(device,
                       json_pack("{ss so}", "do", "replace_launches", "plan", plan_to_json(plan)),
                       BUILD_TIMEOUT_SECONDS, NULL, error);
}

json_t *device_get_report(const Device *device)
{
    return json_pack("{ss so sf}", "device", device->info->name, "kernels",
                     json_deep_copy(device->kernels), "transfer_seconds", device->transfer_seconds);
}
