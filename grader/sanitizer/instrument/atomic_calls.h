// Instruments atomic operations, and finds their initial reads and unchecked stores.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <llvm-c/Types.h>

void atomics_analyze(Pass *pass);
void instrument_atomic(Pass *pass);
