// Students who learned from a text on CUDA, C or OpenCL 2.0 get the OpenCL C 1.2 equivalent.
#pragma once

// Returns NULL unless `name` is a known identifier of CUDA, C or a later OpenCL. The caller frees
// the hint.
char *hint_for_name(const char *name);
