// Compiles OpenCL C to LLVM IR.
#pragma once

#include "frontend/unit.h"

#include <glib.h>
#include <llvm-c/Types.h>

// Fills in `unit` from `unit->sources`. A compile error is appended to `findings` and leaves
// `unit->program` NULL. Returns false and sets `error` only if clang itself fails.
bool opencl_compile_unit(Unit *unit, LLVMContextRef context, GPtrArray *findings, GError **error);
