// The names of the launch file that belongs to one kernel file.
#pragma once

#include <glib.h>

// Returns "DIR/STEM.launch.yaml" and "DIR/STEM.launch.yml" for the kernel "DIR/STEM.SUFFIX", in
// order of preference. The caller frees the result.
GStrv list_launch_paths(const char *kernel_path);
