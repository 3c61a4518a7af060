// The second evaluation of a kernel that has an error for which the assignment only deducts marks.
//
// Such a kernel could crash a device or give it another output each time, so it runs on the
// emulator alone, which continues past those errors.
#pragma once

#include "model/evidence.h"
#include "model/finding.h"

// Whether a case of `strict`, the first evaluation, failed with an error of `tolerated_kinds`.
bool tolerant_run_is_needed(const Evidence *strict, FindingKindSet tolerated_kinds);

// Takes ownership of both evaluations, and returns the evidence that counts. If only hidden cases
// have a tolerated error, all else is from `strict`, since hidden cases do not affect speed.
Evidence *tolerant_run_merge(Evidence *strict, Evidence *tolerant, FindingKindSet tolerated_kinds);
