// A compiled submission or reference kernel, with the session that runs its plans. A function that
// returns false sets `error`, which is never a finding about the kernel.
#pragma once

#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "executor/sanitizer_client.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "session/session.h"

#include <glib.h>
#include <stdint.h>

// Owns its members. It starts zeroed, and needs instance_compile() before any other operation.
typedef struct {
    Session *session;
    Sources *sources; // as they were compiled
    Program *program;
    GHashTable *argument_spaces; // maps a CUDA Parameter to the Space of its arguments so far
    char *built_source;          // the text that the device was given
    char *launch_path;           // NULL without a launch file
    char *launch_text;           // NULL without a launch file
    Plan *plan;                  // the current case, with this program's launches
    bool is_unoptimized; // the device's optimizer miscompiled the program, so it is disabled
    // The plan that is loaded into the emulator, or NULL. Borrowed.
    const Plan *emulated_plan;
    GPtrArray *emulator_findings; // the errors that ended the emulator's last run
    // Errors of these kinds go to `tolerated_findings` only. Set it before instance_compile().
    FindingKindSet tolerated_kinds;
    GPtrArray *tolerated_findings;
} ProgramInstance;

// Starts the sanitizer. If `sources` do not compile, leaves `program` NULL and adds to `findings`.
bool instance_compile(ProgramInstance *instance, const Sources *sources, const Manifest *manifest,
                      GPtrArray *findings, GError **error);
void instance_clear(ProgramInstance *instance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramInstance, instance_clear)
// Returns a new plan with the buffers of `base` and the program's launches. If those are invalid,
// adds to `findings` and returns NULL.
Plan *instance_shape_plan(const ProgramInstance *instance, const Plan *base,
                          const GpuLimits *limits, GPtrArray *findings);

// Allocates the buffers of `plan` in the shared memory and copies their initial contents there.
bool instance_fill_buffers(ProgramInstance *instance, const Plan *plan, GError **error);
// Zeroes the shared memory and returns its pages to the system.
void instance_clear_shared_memory(ProgramInstance *instance);
// The shared memory. Borrowed; valid until the buffers are next filled.
uint8_t *instance_get_memory(const ProgramInstance *instance);

// Runs `plan` under the sanitizer, on the current contents of the shared memory.
bool instance_sanitize_plan(ProgramInstance *instance, const Plan *plan,
                            const SanitizeOptions *options, SanitizeOutcome *outcome,
                            GPtrArray *findings, GError **error);
// False once the sanitizer has timed out or was stopped.
bool instance_is_sanitizer_running(const ProgramInstance *instance);
// Unless it is running, compiles the sources again in a new worker, and keeps `program`.
bool instance_restart_stopped_sanitizer(ProgramInstance *instance, GError **error);
void instance_stop_sanitizer(ProgramInstance *instance);
// Borrowed; NULL once it is stopped.
Sanitizer *instance_get_sanitizer(const ProgramInstance *instance);

// Starts the device's build in the background, unless the instance already has one that can run
// `plan`, or `info` is the emulator.
bool instance_start_device(ProgramInstance *instance, const DeviceInfo *info, const Plan *plan,
                           GError **error);
// Fills the buffers of `plan` and loads it into the device. Stops the device if that fails.
ExecutorOutcome instance_load_plan(ProgramInstance *instance, const DeviceInfo *info,
                                   const Plan *plan, GError **error);
// Runs the loaded plan on the device, and stops the device if that fails. `seconds` may be NULL.
ExecutorOutcome instance_run_plan(ProgramInstance *instance, DeviceRun run, double *seconds,
                                  GError **error);
void instance_stop_device(ProgramInstance *instance);
// Borrowed; NULL if there is no device, as in a zeroed instance.
Device *instance_get_device(const ProgramInstance *instance);
