// The state that threads share while they run groups of one launch concurrently.
//
// A transaction commits only if its result is the one that running the groups in sequence gives.
// Otherwise its effects are undone. See parallel_groups.h.
#pragma once

#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/shadow_word.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

// From this epoch on, a cell refers to an access list of one thread; see shared_races.c.
#define FIRST_THREAD_LIST_EPOCH 0xffff0000U

typedef struct Transaction {
    // No record of the transaction compares less. Its own epoch belongs to no group.
    ShadowWord first_record;
    const AccessListPool *earlier_lists; // of the groups before the transaction

    // Read-locked while a thread runs groups, and write-locked to replace a region's cells.
    pthread_rwlock_t cells_lock;
    atomic_bool has_resized_cells;
    atomic_bool has_access_lists; // in global memory
} Transaction;
