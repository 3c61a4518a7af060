// Executes async_work_group_copy() and wait_group_events().
#pragma once

#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

// Returns the copy's event. The copy starts in copies_advance().
uint64_t copies_request(ThreadState *thread, SiteIndex writer_index, uint64_t to,
                        SiteIndex reader_index, uint64_t from, uint64_t count, uint64_t stride,
                        uint64_t event);
// `events` is the kernel's address of `count` events.
void copies_wait(ThreadState *thread, SiteIndex site_index, uint64_t count, uint64_t events);
// Call when every work-item of the group has reached a collective operation.
void copies_advance(ThreadState *thread);
// Reports the copies that were never waited for.
void copies_end_group(ThreadState *thread);
