// Advisers for data that is accessed more often than necessary, or in the wrong kind of memory.
#pragma once

#include "profile/advice/what_if.h"

void advise_repeated_access(WhatIf *what_if);
void advise_reuse_tile(WhatIf *what_if);
void advise_reuse_registers(WhatIf *what_if);
void advise_broadcast(WhatIf *what_if);
void advise_constant_addresses(WhatIf *what_if);
