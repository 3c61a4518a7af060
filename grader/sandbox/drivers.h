// What OpenCL drivers need from the host: environment variables, device files and groups.
// The paths that they read are in landlock.c.
#pragma once

#include <glib.h>
#include <sys/types.h>

// A glob of the device files of NVIDIA, DRM (Intel, Mesa and ROCm), ROCm, WSL 2 and Arm Mali.
#define GPU_DEVICE_FILES "/dev/{nvidia*,nvidia-caps/*,dri/*,kfd,dxg,mali*}"

// Adds to `environment` those variables of this process that select or configure a device.
void drivers_copy_environment(GStrvBuilder *environment);
// Returns a new array with the gid_t of each group, other than root's, that a user needs to open
// one of the files that match the glob `pattern`.
GArray *drivers_find_groups(const char *pattern);
