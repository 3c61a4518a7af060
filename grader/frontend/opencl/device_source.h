// A device's compiler preprocesses the text again, with macros of its own. Undefining the
// student's names first keeps the code the same as what the sanitizer checked.
#pragma once

#include "frontend/unit.h"

// Returns the text for a device's compiler. The caller frees it.
char *device_source_generate(const Unit *unit);
