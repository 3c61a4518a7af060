// Chooses among the attempts that Blackboard or Gradescope has timestamped.
#pragma once

#include "batch/team_work.h"
#include "model/sources.h"
#include "submission/read_result.h"

#include <glib.h>

// As part_read(), for a student whose attempts are under `directory`.
Submission *attempts_read(const TeamWork *work, const char *directory, const Manifest *manifest,
                          int *late_days, GError **error);
