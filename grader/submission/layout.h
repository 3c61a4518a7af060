// A class directory has one layout, which determines how its entries' names map to students.
#pragma once

#include "model/roster.h"
#include "submission/class_source.h"

#include <glib.h>

#define LAYOUT_NAMES "canvas, canvas-groups, moodle, blackboard, gradescope or plain"

// Fails with ERROR_USAGE unless `name` is NULL or one of LAYOUT_NAMES.
bool layout_check_name(const char *name, GError **error);
// Adds the students of `directory` to `roster`. Fails with ERROR_INPUT if the layout is ambiguous.
bool layout_read_class(const char *directory, bool is_extracted, const ClassSource *from,
                       Roster *roster, GError **error);
