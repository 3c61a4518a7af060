#include "host.h"

cl_ulong run_filter(const Device *device, const float *signal, float *filtered,
                    const float *weights, int n, int radius)
{
    // 1. Create the three buffers.
    // 2. Send the signal and the weights.
    // 3. Set the kernel's six arguments.
    // 4. Launch it, after its inputs have arrived.
    // 5. Read the results, after the kernel has finished.
    // 6. Get the kernel's time from its event, and release what you created.
    return 0;
}
