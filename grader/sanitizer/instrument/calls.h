// Instruments the built-ins that need the runtime: work-item ids, barriers, fences, copies and
// printf.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <llvm-c/Types.h>

void instrument_call(Pass *pass);
