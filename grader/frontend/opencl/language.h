// OpenCL C's entry in the table of front ends. It does not link LLVM.
#pragma once

#include "frontend/interface.h"

extern const Frontend opencl_frontend;
