#include "executor/cuda/client.h"
#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "model/program.h"
#include "model/value.h"
#include "sandbox/process.h"
#include "sandbox/shared_memory.h"
#include "util/error.h"
#include "util/json.h"

static Executor *start_executor(const DeviceInfo *info, const SharedMemory *shared_memory,
                                GError **error)
{
    Worker *worker =
        worker_start("cuda", (const char *const[]){info->library_path, NULL}, shared_memory, error);
    return worker ? device_open(&cuda_executor_ops, info, worker) : NULL;
}

static bool start_build(Executor *executor, const BuildCommand *command, GError **error)
{
    const char *compiler = string_or_empty(g_getenv(CUDA_COMPILER_VARIABLE));
    if (!g_strv_contains((const char *const[]){"", "clang", "nvrtc", NULL}, compiler))
        return error_set(error, ERROR_USAGE, CUDA_COMPILER_VARIABLE " must be clang or nvrtc");
    json_t *symbols = json_object();
    for (guint i = 0; i < command->compiled->kernels->len; i++) {
        const Kernel *kernel = command->compiled->kernels->pdata[i];
        json_object_set_new(symbols, kernel->name, json_new_string(kernel->symbol));
    }
    json_t *modules = json_array();
    for (guint i = 0; command->modules && i < command->modules->len; i++) {
        size_t size;
        const void *bitcode = g_bytes_get_data(command->modules->pdata[i], &size);
        g_autofree char *encoded = g_base64_encode(bitcode, size);
        json_array_append_new(modules, json_string(encoded));
    }
    device_send_build(
        executor, command,
        json_pack("{ss so so}", "compiler", compiler, "symbols", symbols, "modules", modules));
    return true;
}

const ExecutorOps cuda_executor_ops = {
    .start = start_executor,
    .build = start_build,
    DEVICE_EXECUTOR_OPERATIONS,
};

static bool probe_device(const DeviceInfo *info, GError **error)
{
    if (info->is_cpu)
        return error_set(error, ERROR_DEVICE, "%s is not an NVIDIA GPU", info->name);
    g_autoptr(Device) device = device_from_executor(start_executor(info, NULL, error));
    return device && device_wait_until_open(device, error);
}

bool cuda_device_is_usable(const DeviceInfo *info, GError **error)
{
    static const char *cached_key; // interned
    static const char *cached_reason;
    g_autofree char *key = g_strconcat(info->name, "\n", info->hardware_id, NULL);
    if (g_intern_string(key) != cached_key) {
        g_autoptr(GError) cause = NULL;
        cached_reason = probe_device(info, &cause) ? NULL : g_intern_string(cause->message);
        cached_key = g_intern_string(key);
    }
    return !cached_reason || error_set(error, ERROR_DEVICE, "%s", cached_reason);
}
