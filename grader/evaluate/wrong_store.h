// Finds the store that wrote a wrong element, by running the case again with a watch on it.
#pragma once

#include "evaluate/state.h"
#include "model/finding.h"

// `finding` is from `case_result`, and has a `wrong_element`. If a store is found, sets the
// finding's location and `launches_back`. This may refill the shared memory.
void wrong_store_locate(Evaluation *evaluation, const CaseResult *case_result, Finding *finding);
