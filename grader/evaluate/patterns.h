// Patterns in a wrong output that indicate a common mistake.
#pragma once

#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"

typedef struct {
    const Buffer *buffer;
    const void *actual;
    const Launch *launch; // the last
    Language language;
} Mismatch;

// Returns a map of the wrong and unwritten elements. The caller owns its strings.
OutputMap pattern_make_map(const Mismatch *mismatch);
// If the wrong elements form a pattern, adds it to the finding's detail, with any hint.
void pattern_describe(const Mismatch *mismatch, Finding *finding);
