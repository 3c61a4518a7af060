// Tracks which side has each page of managed memory. A page moves when the other side accesses it.
// The host's accesses are found by watches and, for code that is not instrumented, by the contents.
#pragma once

#include "executor/device_protocol.h"
#include "session/allocations.h"
#include "session/host.h"

#include <glib.h>
#include <stdint.h>

typedef struct ManagedMemory ManagedMemory;

// The bytes that an operation has moved.
typedef struct {
    uint64_t to_device;
    uint64_t to_host;
} MigratedBytes;

// Borrows `host` and `allocations`. The caller frees the result with managed_memory_free().
ManagedMemory *managed_memory_new(Host *host, const Allocations *allocations);
void managed_memory_free(ManagedMemory *memory);

// In these three, `range` is in a managed allocation.
// Call it before a command accesses `range`. If `discards_contents`, the command overwrites it.
MigratedBytes managed_memory_move_to_device(ManagedMemory *memory, const AccessedRange *range,
                                            bool discards_contents);
// Call it after a command has written `range`.
void managed_memory_record_write(ManagedMemory *memory, const AccessedRange *range);
uint64_t managed_memory_move_to_host(ManagedMemory *memory, const AccessedRange *range);
// Watches the pages that have moved to the device since the last call.
void managed_memory_update_watches(ManagedMemory *memory);

bool managed_memory_owns_tag(uint64_t tag);
// For the host's access to the watch with `tag`. Returns the bytes that move to the host. Sets
// `*is_first` unless it continues a series of accesses to the allocation with no command between.
uint64_t managed_memory_report_access(ManagedMemory *memory, uint64_t tag, bool *is_first);
