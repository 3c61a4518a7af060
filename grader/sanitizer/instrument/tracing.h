// Splits a kernel into TraceBlocks, and makes it log each one that it runs with its addresses.
#pragma once

#include "sanitizer/instrument/pass_state.h"

void tracing_analyze(Pass *pass);
void tracing_instrument(Pass *pass); // ahead of the current instruction
