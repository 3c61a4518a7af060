// Applies an assignment's `deductions` to a result.
#pragma once

#include "course/deductions.h"
#include "model/evidence.h"
#include "model/result.h"

// Lowers each passed case of `result` by the fractions of the kinds of finding that it has, and the
// rules and speed by those of the public and timed cases. The findings, cases, rules and speed of
// `result` must come from `evidence`.
void deductions_apply(const Deductions *deductions, const Evidence *evidence, Result *result);
