// Records the launches of a session in a Replay.
#pragma once

#include "model/kernel_launch.h"
#include "model/replay.h"
#include "session/state.h"

// Borrows `state` and `replay`. The caller frees the result with launch_recorder_free().
LaunchRecorder *launch_recorder_new(SessionState *state, Replay *replay);
void launch_recorder_free(LaunchRecorder *recorder);

// Call these before and after each launch.
void launch_recorder_begin_launch(LaunchRecorder *recorder, const KernelLaunch *launch);
void launch_recorder_end_launch(LaunchRecorder *recorder);
// Call it after the last launch.
void launch_recorder_finish(LaunchRecorder *recorder);
