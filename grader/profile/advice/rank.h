// Finds the changes that would save the most time.
#pragma once

#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"
#include "model/sources.h"

#include <glib.h>

// Appends an Advice to `list` for each change that would save at least ADVICE_MIN_SAVING of the
// forecast, the largest saving first. With `has_fixed_launches`, a harness decides the launches,
// and the kernel only their group size, ITEMS_X and ITEMS_Y.
void advice_rank_changes(const Gpu *gpu, const Profile *profile, const Sources *sources,
                         Language language, bool has_fixed_launches, GPtrArray *list);
