// Advisers for how the work is divided into launches, groups and work-items.
#pragma once

#include "profile/advice/what_if.h"

#define GOOD_GROUP_SIZE 256

void advise_group_size(WhatIf *what_if);
void advise_low_parallelism(WhatIf *what_if);
void advise_uneven_groups(WhatIf *what_if);
void advise_chained_groups(WhatIf *what_if);
void advise_more_elements(WhatIf *what_if);
void advise_many_launches(WhatIf *what_if);

// Returns how many times as many groups `launch` would need to fill the GPU.
double launch_get_fill_factor(const Gpu *gpu, const LaunchProfile *launch);
