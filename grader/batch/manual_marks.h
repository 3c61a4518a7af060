// Imports the marks of a homework's manually marked parts from CSV files.
#pragma once

#include "course/policy.h"
#include "model/roster.h"

#include <glib.h>

// Returns a table from each student's name to an array with a ManualScore for each of the policy's
// manual parts. The caller frees it, and its keys belong to `roster`. A mark that is absent,
// invalid or ambiguous is not graded. A problem that staff must fix is added to the notes of
// `roster`. Fails if a file exists and is not a CSV file that identifies students.
GHashTable *manual_marks_import(const Policy *policy, Roster *roster, GError **error);
