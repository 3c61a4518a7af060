// The memory of a Replay that is being recorded. It keeps a copy of each allocation that a launch
// can reach, so it finds what the host and the kernels have changed, however they did it.
#pragma once

#include "model/memory_box.h"
#include "model/program.h"
#include "model/replay.h"
#include "session/allocations.h"

#include <glib.h>
#include <stdint.h>

typedef struct RecordedMemory RecordedMemory;

// Borrows `replay` and `allocations`. The functions below set `replay->obstacle` past a limit.
RecordedMemory *recorded_memory_new(Replay *replay, const Allocations *allocations);
void recorded_memory_free(RecordedMemory *memory);

// Makes an allocation reachable in the next launch, and returns the index of its buffer.
// `parameter` points into it, or is NULL.
unsigned recorded_memory_bind(RecordedMemory *memory, AllocationId id, const Parameter *parameter);
// Finds the addresses in the `size` bytes of a CUDA argument, and binds their allocations. `bytes`
// must belong to the replay.
void recorded_memory_bind_argument(RecordedMemory *memory, uint8_t *bytes, size_t size,
                                   const Parameter *parameter);

// Records the host's changes, in a new segment if there are any.
void recorded_memory_begin_launch(RecordedMemory *memory);
// Notes what the launch has changed, and unbinds its allocations.
void recorded_memory_end_launch(RecordedMemory *memory);
// Adds the changes of the last segment's launches to its outputs.
void recorded_memory_end_segment(RecordedMemory *memory);
