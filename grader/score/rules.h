// Scores rules. Each condition bounds a wasteful count, relative to a quantity that the kernel does
// not control, so that adding harmless work can never help.
#pragma once

#include "course/assignment.h"
#include "model/evidence.h"

#include <glib.h>

// Appends a RuleScore to `scores` for each rule, unless the run was partial.
void rules_score(const Assignment *assignment, const Evidence *evidence, GPtrArray *scores);
