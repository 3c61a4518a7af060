// Removes what a student must not see from a result.
#pragma once

#include "model/result.h"

// A secret case keeps its name and one error, reduced to its kind and line.
void report_redact(Result *result);
