// Runs a launch file, which has no expected output, in a session. Errors in the kernel go to
// `findings`; a function that returns false or NULL sets `error`.
#pragma once

#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "executor/sanitizer_client.h"
#include "launch/sim.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "session/session.h"

#include <glib.h>
#include <stdint.h>

// Owns its members.
typedef struct {
    Session *session;
    Program *program;
    Plan *plan; // NULL if the kernel cannot run
    SanitizeOutcome outcome;
} SimRun;

// Compiles `sources`, and fills the buffers for the launch.
SimRun *sim_prepare(Sim *sim, const Sources *sources, GPtrArray *findings, GError **error);
// Runs the launch under the sanitizer, also in the reverse schedule if the order may matter.
bool sim_sanitize(SimRun *run, uint64_t steps, GPtrArray *findings, GError **error);
// Calls sim_prepare() and sim_sanitize(), and adds the source lines to `findings`.
SimRun *sim_run(Sim *sim, const Sources *sources, GPtrArray *findings, GError **error);
void sim_run_free(SimRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimRun, sim_run_free)

// Builds the program on the device `info`, which must outlive `run`, and loads the plan.
bool sim_run_load_on_device(const SimRun *run, const DeviceInfo *info, GError **error);
// Resets the writable buffers, and times one launch on the loaded device.
bool sim_run_time_launch(const SimRun *run, double *seconds, GError **error);

// The shared memory, the sanitizer and the device (NULL until it is loaded). All are borrowed.
uint8_t *sim_run_get_memory(const SimRun *run);
Sanitizer *sim_run_get_sanitizer(const SimRun *run);
Device *sim_run_get_device(const SimRun *run);
