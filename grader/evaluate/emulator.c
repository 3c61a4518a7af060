#include "evaluate/emulator.h"
#include "executor/cuda/client.h"
#include "executor/opencl/info.h"
#include "executor/table.h"
#include "model/plan.h"
#include "model/program.h"
#include "util/version.h"

static const DeviceInfo emulator = {
    .name = (char[]){"the sanitizer"},
    .platform = (char[]){"clgrade"},
    .driver = (char[]){CLGRADE_VERSION},
    .hardware_id = (char[]){""},
    .is_cpu = true,
    .compute_units = 1,
    .memory_bytes = SIZE_MAX,
    .largest_buffer = PLAN_MAX_BYTES,
};

const DeviceInfo *device_select_for_language(const DeviceInfo *device, Language language,
                                             GError **reason)
{
    return language != LANGUAGE_CUDA || (!device->is_cpu && cuda_device_is_usable(device, reason))
               ? device
               : &emulator;
}

const DeviceInfo *device_get_emulator(void)
{
    return &emulator;
}

bool device_is_emulator(const DeviceInfo *device)
{
    return device == &emulator;
}

ExecutorKind language_get_executor_kind(Language language)
{
    return language == LANGUAGE_CUDA ? EXECUTOR_CUDA : EXECUTOR_OPENCL;
}
