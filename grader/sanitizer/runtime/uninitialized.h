// Detects uses of uninitialized values. They may be copied and computed with. They are an error
// once they decide an address or a branch with effects (see instrument/conditional.h), or remain in
// an output.
#pragma once

#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

typedef enum { USE_BRANCH, USE_ADDRESS, USE_PRINT, USE_ARGUMENT, USE_EVENT } UninitializedUse;

// These record where uninitialized values come from, so that a finding can name their origin.
void uninitialized_record_read(ThreadState *thread, Site *site, const Region *region,
                               uint64_t offset, uint64_t size);
void uninitialized_record_write(ThreadState *thread, const Site *site, Region *region,
                                uint64_t offset, uint64_t size, const uint8_t *uninitialized);
void uninitialized_record_condition(ThreadState *thread, SiteIndex branch_index);

// `use` is an UninitializedUse.
void uninitialized_report_use(ThreadState *thread, SiteIndex site_index, uint64_t use);
// Reports the uninitialized values that a kernel stored in a range of bytes of `region`.
void uninitialized_check_output(RunState *run, const Region *region, uint64_t start, uint64_t end);
