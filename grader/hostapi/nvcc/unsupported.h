// Recognizes the parts of CUDA that clgrade lacks in the errors of a failed build.
#pragma once

#include <glib.h>

// Adds an `unsupported` finding if `diagnostics` shows the use of such a feature.
// Returns whether there is one. It opens no file, so the finding has no source line.
bool nvcc_report_unsupported(const char *diagnostics, GPtrArray *findings);
