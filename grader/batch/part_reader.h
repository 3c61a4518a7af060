// Reads one team's work for one assignment, as of the team's deadline.
#pragma once

#include "batch/team_work.h"
#include "model/sources.h"
#include "submission/read_result.h"

#include <glib.h>

// Sets `*late_days`. Lateness that cannot be counted in days is a `late` error in the findings. The
// caller frees the result. Fails only for a reason that is not the student's, such as an I/O error.
Submission *part_read(const TeamWork *work, const Manifest *manifest, int *late_days,
                      GError **error);
