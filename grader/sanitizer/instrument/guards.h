// Removes what LLVM treats as undefined behaviour, so that no kernel can crash the sanitizer.
#pragma once

#include "sanitizer/instrument/pass_state.h"

void guard_divisor(const Pass *pass); // keeps the current division from trapping
void instrument_division(Pass *pass);
void instrument_poison(Pass *pass);
