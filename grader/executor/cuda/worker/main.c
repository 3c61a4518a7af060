// Usage: clgrade-cuda LIBRARY_PATH
//
// The worker of the CUDA executor. LIBRARY_PATH lists the directories, separated by colons, from
// which the GPU's OpenCL driver was loaded.
#include "executor/cuda/worker/driver.h"
#include "executor/cuda/worker/module.h"
#include "executor/cuda/worker/open.h"
#include "executor/cuda/worker/state.h"
#include "executor/runner.h"
#include "sandbox/confine.h"
#include "sandbox/confinement.h"
#include "sandbox/serve.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return EXIT_FAILURE;
    g_setenv("CUDA_CACHE_DISABLE", "1", true);
    const Confinement confinement = {.uses_device = true,
                                     .uses_gpu = true,
                                     .library_path = argv[1],
                                     .memory_bytes = RUNNER_MEMORY_BYTES,
                                     .newest_landlock = INT_MAX};
    g_autoptr(GError) error = NULL;
    if (!sandbox_confine(&confinement, &error))
        return worker_reply_with_error(error);
    static const WorkerOperation operations[] = {
        {"open", cuda_open},
        {"build", cuda_build},
        RUNNER_OPERATIONS,
        {0},
    };
    CudaState state = {
        {&cuda_driver_ops, .flush_size = GPU_FLUSH_BYTES}, argv[1], g_ptr_array_new()};
    // Drivers can hang while they unload, and there is no state to save.
    _Exit(worker_serve(operations, &state));
}
