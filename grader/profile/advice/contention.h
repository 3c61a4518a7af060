// Advisers for accesses that wait for each other: bank conflicts and atomics.
#pragma once

#include "profile/advice/what_if.h"

void advise_padding(WhatIf *what_if);
void advise_bank_conflicts(WhatIf *what_if);
void advise_compare_and_swap(WhatIf *what_if);
void advise_global_atomics(WhatIf *what_if);
void advise_local_atomics(WhatIf *what_if);
