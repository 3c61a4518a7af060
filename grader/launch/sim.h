// Parses Oclgrind's .sim launch files. A syntax error is ERROR_INPUT, prefixed with the file and
// line.
#pragma once

#include "model/plan.h"
#include "model/program.h"

#include <glib.h>
#include <stdint.h>

typedef struct Sim Sim;

// Parses `text` up to the first argument. `name` is the file name in error messages.
Sim *sim_open(const char *name, const char *text, GError **error);
void sim_free(Sim *sim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sim, sim_free)
const char *sim_get_source_path(const Sim *sim);
const char *sim_get_kernel_name(const Sim *sim);

// Parses the arguments, which take their default types from the compiled kernel. Call it once. The
// caller frees the plan, after the last call to sim_dump().
Plan *sim_make_plan(Sim *sim, const Program *program, GError **error);

// Appends to `out` the contents in `shared_memory` of each buffer marked `dump`.
void sim_dump(const Sim *sim, const uint8_t *shared_memory, GString *out);
