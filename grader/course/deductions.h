// The `deductions` of assignment.yaml: the kinds of finding that cost a fraction of a case's marks
// instead of all of them.
#pragma once

#include "model/finding.h"
#include "util/yaml.h"

typedef struct {
    FindingKindSet kinds;                 // evidence depends on these, and not on their fractions
    double fractions[FINDING_KIND_COUNT]; // from 0 to 1, for each of `kinds`
} Deductions;

// `mapping` may be NULL. Errors go to `reader`.
Deductions deductions_read(YamlReader *reader, YamlNode mapping);
