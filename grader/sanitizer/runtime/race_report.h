// Creates the finding for a race, with the fix that its access pattern suggests.
#pragma once

#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

typedef struct {
    const Region *region;
    uint64_t offset;
    ShadowWord earlier;
    ShadowWord later;
    bool same_value;
} Race;

void race_report(ThreadState *thread, const Race *race);
