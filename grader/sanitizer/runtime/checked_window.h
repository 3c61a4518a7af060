// The memory that a checked access in the code reached last, with its shadows. While its address
// stays inside, the access needs no lookup of its site or its region; see checked_accesses.h.
#pragma once

#include "model/program.h"
#include "sanitizer/runtime/shadow_word.h"

#include <stdint.h>

typedef struct {
    uint64_t start;        // the kernel's address of `bytes`
    uint64_t limit;        // an access may start at any lower offset; 0 for an empty window
    uint64_t inline_limit; // the same, for the code of instrument/checked_calls.h
    uint8_t *bytes;
    uint8_t *uninitialized;      // may be NULL
    ShadowWord *cells;           // NULL if the memory can have no race
    struct SharedRegion *shared; // if it is not NULL, the window starts where the region does
    uint32_t shadow_bits;        // of the site
    uint32_t misalignment;       // the address bits that must be zero
    unsigned granule;
    Space space;
} CheckedWindow;
