// Executes atomic operations, and passes them to the detectors.
#pragma once

#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

// Compiled code receives it as two 64-bit words in registers.
typedef struct {
    uint64_t bits;
    uint64_t uninitialized;
} AtomicResult;
static_assert(sizeof(AtomicResult) == 2 * sizeof(uint64_t), "compiled code expects two words");

enum {
    ATOMIC_OPERAND_UNINITIALIZED = 1,
    ATOMIC_EXPECTED_UNINITIALIZED = 2
}; // the flags of `any_uninitialized`

// Returns the previous value at `address`, or `expected` after reporting an invalid access.
AtomicResult atomics_apply(ThreadState *thread, SiteIndex site_index, uint64_t address,
                           uint64_t operand, uint64_t expected, uint64_t any_uninitialized);
#define PENDING_ATOMIC_COUNT 4096

// The combined operands of one thread's atomics on a word whose cell is final. No group can read
// such a word, so the threads of a transaction need not contend for it.
typedef struct PendingAtomic {
    uint8_t *bytes; // NULL for an unused entry
    const Site *site;
    uint64_t operand;
} PendingAtomic;

// `thread->pending_atomics` must exist. The entry may be unused, or be that of another word.
static inline PendingAtomic *atomics_get_pending_entry(const ThreadState *thread,
                                                       const uint8_t *bytes)
{
    return &thread->pending_atomics[(uintptr_t)bytes / sizeof(uint32_t) % PENDING_ATOMIC_COUNT];
}

// Applies the operations that a thread of a transaction has combined. Call it after its last group.
void atomics_flush_pending(const ThreadState *thread);
// Whether the current work-item must suspend before its next atomic operation.
uint64_t atomics_should_yield(const ThreadState *thread);
