// One lock for each GPU of the host, shared by all users and all results directories.
#pragma once

#include "executor/opencl/info.h"
#include "util/lock.h"

// The name depends on the hardware, not on the index from CUDA_VISIBLE_DEVICES or a cgroup. The
// caller frees the name and the path.
char *device_get_lock_name(const DeviceInfo *info);
char *device_get_lock_path(const DeviceInfo *info);
// Waits for the host-wide lock of a GPU. Does nothing for a CPU, or if the file cannot be opened.
void device_acquire_lock(const DeviceInfo *info, bool is_shared, Lock *lock);
