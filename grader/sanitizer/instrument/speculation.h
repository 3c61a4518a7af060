// Evaluates all paths of a conditional at once, in straight-line code that runs only when its
// condition is uninitialized. Each block and edge gets a predicate: whether it can be reached.
#pragma once

#include "sanitizer/instrument/conditional.h"
#include "sanitizer/instrument/pass_state.h"

void speculate_conditional(Pass *pass, const Conditional *conditional); // at its branch
