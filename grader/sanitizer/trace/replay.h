// Replays a warp's logs in lockstep: the lanes that are at the earliest TraceBlock run it together.
#pragma once

#include "sanitizer/runtime/run_state.h"

void replay_warp(Trace *trace, unsigned lanes);
