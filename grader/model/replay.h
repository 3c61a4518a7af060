// The launches of a host program with the memory that they received and produced on the sanitizer,
// as data that a device can run again. A Replay owns all its members.
#pragma once

#include "model/plan.h"
#include "model/program.h"

#include <glib.h>
#include <stdint.h>

// What a device needs to build one program.
typedef struct {
    Program *compiled;
    GStrv options;      // of an OpenCL build; may be NULL
    GPtrArray *modules; // of GBytes: the bitcode of a CUDA program
} ReplayProgram;

// The contents of a part of one of the plan's buffers.
typedef struct {
    unsigned buffer;
    uint64_t offset;
    uint64_t size;
    uint8_t *bytes;
    uint64_t changed_word_count; // of an output: the 4-byte words that its launches changed
} ReplayRange;

// Consecutive launches between which the host does not change memory.
typedef struct {
    GArray *inputs; // of ReplayRange, written before the launches
    unsigned first_launch;
    unsigned end_launch;
    GArray *outputs; // of ReplayRange: what the sanitizer had after the launches
} ReplaySegment;

// Eight bytes of an argument or a range that contain the address of a byte of a buffer.
typedef struct {
    uint8_t *location;
    unsigned buffer;
    uint64_t offset;
} ReplayPointer;

typedef struct {
    // Why the launches cannot be replayed, as a static clause; the rest is then incomplete.
    const char *obstacle;
    GArray *programs; // of ReplayProgram
    Plan *plan;       // its buffers have no contents, and its kernels are named by their symbols
    GArray *segments; // of ReplaySegment
    GArray *pointers; // of ReplayPointer
} Replay;

Replay *replay_new(void);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

// Returns why a finished recording cannot be replayed, as a static clause, or NULL.
const char *replay_find_obstacle(const Replay *replay);
// Appends a segment without launches or ranges. This invalidates pointers to the other segments.
ReplaySegment *replay_add_segment(Replay *replay);
// Rewrites every pointer for the buffers at `addresses`, which has one element for each buffer.
void replay_relocate(Replay *replay, const uint64_t *addresses);
