// Tests whether an output depends on data that work-items exchange through local memory. A byte
// that one work-item wrote and another reads keeps the value of its first such read. That does not
// affect dead code, or code that exchanges only constants.
#pragma once

#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

void local_dependence_apply(const ThreadState *thread, Region *region, uint64_t offset,
                            uint64_t size, bool is_write);
