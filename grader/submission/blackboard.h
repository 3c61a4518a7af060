// Blackboard's download has TITLE_USERNAME_attempt_TIME_FILE for each file of each attempt, and the
// attempt's receipt as TITLE_USERNAME_attempt_TIME.txt. TITLE and USERNAME can contain "_".
#pragma once

#include "submission/download.h"

#include <glib.h>

bool blackboard_matches_entry(const char *entry);
// Adds the students to `download->roster`. Fails with ERROR_INPUT if the names are ambiguous.
bool blackboard_read_download(const Download *download, GError **error);
