// Lowers the built-ins that access memory or move lanes to plain instructions, so that the
// detectors and the shadows need no rules of their own for them.
#pragma once

#include "sanitizer/instrument/pass_state.h"

void lower_builtins(Pass *pass);
