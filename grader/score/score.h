// Computes a result from evidence and a rubric. Nothing here runs a kernel or reads a file.
#pragma once

#include "course/assignment.h"
#include "model/evidence.h"
#include "model/result.h"

// The caller frees the result.
Result *score_evidence(const Assignment *assignment, const Evidence *evidence);
