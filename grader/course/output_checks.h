// Reads the `stdout` and `outputs` settings of a program's run.
#pragma once

#include "course/run_context.h"
#include "course/run_settings.h"

#include <glib.h>

// Adds an OutputCheck to `checks` for each. Errors go to the readers of `settings`.
void output_checks_read(const RunContext *context, const RunSettings *settings, GPtrArray *checks);
