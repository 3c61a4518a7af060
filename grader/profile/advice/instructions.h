// Advisers for idle lanes, slow instructions, and values that do not stay in registers.
#pragma once

#include "profile/advice/what_if.h"

void advise_private_array(WhatIf *what_if);
void advise_spills(WhatIf *what_if);
void advise_serial_work(WhatIf *what_if);
void advise_divergence(WhatIf *what_if);
void advise_double_precision(WhatIf *what_if);
void advise_integer_division(WhatIf *what_if);
void advise_math_functions(WhatIf *what_if);
void advise_barriers(WhatIf *what_if);
