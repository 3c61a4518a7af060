// Checks that each student's source belongs to that student's team only.
#pragma once

#include "model/roster.h"
#include "submission/class_source.h"

// Calls student_reject() on each student whose source, with symbolic links resolved, overlaps the
// course's reference/ or grading/, the output directory, or the source of a student in another
// team. `are_directory_entries` is false where students may have chosen the paths, as in a roster.
void ownership_check(const Roster *roster, const ClassSource *from, bool are_directory_entries);
