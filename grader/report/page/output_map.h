// The picture of which elements of an output are wrong, with their indices.
#pragma once

#include "model/finding.h"

#include <glib.h>

// Writes nothing unless `map` has at least two cells.
void output_map_write(GString *page, const OutputMap *map);
