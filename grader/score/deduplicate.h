// Merges the findings that report one mistake in several cases.
#pragma once

#include "model/evidence.h"

#include <glib.h>

// Appends a copy of each distinct finding in `evidence`, from the first case that has it.
void deduplicate_findings(const Evidence *evidence, GPtrArray *findings);
