#include "sandbox/drivers.h"

#include <glob.h>
#include <sys/stat.h>

// Exact names and not prefixes, so that no credential matches by accident.
// clang-format off
static const char *const driver_variables[] = {
    // The dynamic linker, ocl-icd and the Khronos ICD loader.
    "LD_LIBRARY_PATH", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH",
    "OCL_ICD_ASSUME_ICD_EXTENSION", "OCL_ICD_PLATFORM_SORT",
    // PoCL.
    "POCL_MEMORY_LIMIT",
    // NVIDIA.
    "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
    // AMD ROCm.
    "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ROCM_PATH",
    "HSA_OVERRIDE_GFX_VERSION", "HSA_ENABLE_SDMA", "HSA_XNACK", "HSA_CU_MASK", "ROC_ENABLE_PRE_VEGA",
    "GPU_MAX_ALLOC_PERCENT", "GPU_SINGLE_ALLOC_PERCENT", "GPU_MAX_HEAP_SIZE",
    // Intel's compute runtime. The last three enable double precision on GPUs that emulate it.
    "ZE_AFFINITY_MASK", "ZE_ENABLE_PCI_ID_DEVICE_ORDER", "ZE_FLAT_DEVICE_HIERARCHY",
    "ZEX_NUMBER_OF_CCS", "OverrideGpuAddressSpace", "NEOReadDebugKeys",
    "OverrideDefaultFP64Settings", "IGC_EnableDPEmulation",
    // Mesa.
    "RUSTICL_ENABLE", "RUSTICL_FEATURES", "RUSTICL_DEVICE_TYPE", "RUSTICL_CL_VERSION", "DRI_PRIME",
    "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE", "MESA_D3D12_DEFAULT_ADAPTER_NAME",
    "IRIS_ENABLE_CLOVER", "LP_CL",
};
// clang-format on

void drivers_copy_environment(GStrvBuilder *environment)
{
    for (size_t i = 0; i < G_N_ELEMENTS(driver_variables); i++) {
        const char *value = g_getenv(driver_variables[i]);
        g_autofree char *assignment = g_strconcat(driver_variables[i], "=", value, NULL);
        if (value)
            g_strv_builder_add(environment, assignment);
    }
}

GArray *drivers_find_groups(const char *pattern)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    glob_t matches = {};
    glob(pattern, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct stat status;
        if (stat(matches.gl_pathv[i], &status) == 0 && status.st_gid != 0 &&
            (status.st_mode & (S_IWGRP | S_IWOTH)) == S_IWGRP)
            g_array_append_val(groups, status.st_gid);
    }
    globfree(&matches);
    return groups;
}
