// The common cases of loads, stores and atomics under the detectors. Each call in compiled code has
// a CheckedWindow. Any other case goes to memory.h or atomics.h, and then moves that window.
#pragma once

#include "sanitizer/runtime/atomics.h"
#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

// Applies `macro` to each size in bytes that has a checked_load_SIZE() and a checked_store_SIZE().
#define EACH_CHECKED_SIZE(macro) macro(1) macro(2) macro(4) macro(8) macro(16)

// These have the effects of memory_load() for a plain read, and of memory_store().
#define DECLARE_CHECKED_ACCESSES(size)                                                             \
    View checked_load_##size(ThreadState *thread, SiteIndex site_index, uint64_t address,          \
                             uint64_t window_index);                                               \
    void checked_store_##size(ThreadState *thread, SiteIndex site_index, uint64_t address,         \
                              uint64_t any_uninitialized, uint64_t window_index);
EACH_CHECKED_SIZE(DECLARE_CHECKED_ACCESSES)

// atomics_apply() for an ATOMIC_ADD of 4 bytes.
AtomicResult checked_add_4(ThreadState *thread, SiteIndex site_index, uint64_t address,
                           uint64_t operand, uint64_t any_uninitialized, uint64_t window_index);
