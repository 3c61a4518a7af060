// Advisers for global accesses that take more sectors than their data needs. An access has one
// cause, so at most one of these describes it.
#pragma once

#include "profile/advice/what_if.h"

void advise_swap_dimensions(WhatIf *what_if);
void advise_transpose_tile(WhatIf *what_if);
void advise_interleave(WhatIf *what_if);
void advise_array_of_structs(WhatIf *what_if);
void advise_strided_access(WhatIf *what_if);
void advise_scattered_writes(WhatIf *what_if);
void advise_misaligned(WhatIf *what_if);
void advise_narrow_group(WhatIf *what_if);
// For coalesced reads that a loop issues one at a time.
void advise_narrow_reads(WhatIf *what_if);

// Whether exchanging dimensions 0 and 1 would save most of the sectors.
bool what_if_needs_swap(const WhatIf *what_if);
// Returns the counts of `access` if it took `factor` times as many sectors, in whole cache lines.
Counts access_scale_sectors(const WhatIf *what_if, const LineAccess *access, double factor);
