// Moodle's download has NAME_ID_assignsubmission_PLUGIN for each student or team, as a directory or
// as the prefix of each file. The team of students who are in no group has no ID.
#pragma once

#include "submission/download.h"

#include <glib.h>

bool moodle_matches_entry(const char *entry);
// Adds the students to `download->roster`. Never fails.
bool moodle_read_download(const Download *download, GError **error);
