#include "executor/opencl/health_check.h"
#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "sandbox/shared_memory.h"
#include "util/error.h"

#define ITEM_COUNT 64

static const char source[] = "kernel void health_check(global int *out)\n"
                             "{\n"
                             "    out[get_global_id(0)] = get_global_id(0) + 1;\n"
                             "}\n";

static Plan *make_plan(void)
{
    Plan *plan = plan_new();
    plan_add_buffer(plan, "out", CLG_INT, ITEM_COUNT * sizeof(int32_t), NULL);
    Launch *launch = plan_add_launch(plan, "health_check");
    launch->range = (Range){1, {ITEM_COUNT, 1, 1}, {ITEM_COUNT, 1, 1}, {0}};
    g_array_append_val(launch->arguments, ((Argument){.kind = ARGUMENT_BUFFER}));
    return plan;
}

static bool run_health_check(const DeviceInfo *info, GError **error)
{
    g_autoptr(Plan) plan = make_plan();
    g_auto(SharedMemory) shared_memory = {};
    if (!shared_memory_create(&shared_memory, error) ||
        !shared_memory_reserve(&shared_memory, plan->shared_memory_size, error))
        return false;
    g_autoptr(Device) device = device_start(info, &shared_memory, source, error);
    if (!device || device_load(device, plan, error) != EXECUTOR_OK ||
        device_run(device, (DeviceRun){}, NULL, error) != EXECUTOR_OK)
        return false;
    for (size_t i = 0; i < ITEM_COUNT; i++) {
        if (scalar_load_bits(CLG_INT, shared_memory.bytes, i) != i + 1)
            return error_set(error, ERROR_DEVICE, "its output was wrong");
    }
    return true;
}

bool device_is_healthy(const DeviceInfo *info, GError **error)
{
    if (run_health_check(info, error))
        return true;
    g_prefix_error(error, "%s cannot run a known-good kernel in the sandbox: ", info->name);
    return false;
}
