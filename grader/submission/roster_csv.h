// A CSV file with a row for each student: clgrade's own, GitHub Classroom's or Classroom 50's.
#pragma once

#include "model/roster.h"
#include "submission/class_source.h"

#include <glib.h>

// Adds the students in `from->path` to `roster`. Fails with ERROR_INPUT if the file is malformed,
// or if its username or URL column is missing or ambiguous.
bool roster_csv_read(const ClassSource *from, Roster *roster, GError **error);
