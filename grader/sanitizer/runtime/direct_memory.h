// The slow paths of loads and stores that compiled code makes through an AccessWindow. Each moves
// the window at `window_index` to the memory that it accesses.
#pragma once

#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

// Returns the bytes at `address`. After reporting an invalid access, returns zeros that the caller
// may overwrite.
uint8_t *direct_memory_find(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                            uint64_t address);
// For each lane in `mask`, these copy between the element of `values` and the one of `addresses`.
void direct_memory_gather(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                          const uint64_t *addresses, uint64_t mask, uint8_t *values);
void direct_memory_scatter(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                           const uint64_t *addresses, uint64_t mask, uint8_t *values);
