// Reads each kernel's parameters and memory usage from the IR, and rejects call graphs that no GPU
// can run.
#pragma once

#include "frontend/unit.h"
#include "model/program.h"

#include <glib.h>

// The caller frees the result. Appends to `findings` and returns NULL if `unit` is rejected.
Program *inspect_program(const Unit *unit, GPtrArray *findings);
