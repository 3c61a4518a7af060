// Gradescope's export has a directory submission_ID for each submission. Its metadata file maps
// those names to records whose keys are Ruby symbols, such as ":submitters".
#pragma once

#include "submission/download.h"

#include <glib.h>

#define GRADESCOPE_METADATA_FILE "submission_metadata.yml"

bool gradescope_matches_entry(const char *entry);
// Adds the students to `download->roster`. Fails if the metadata file is missing or invalid.
bool gradescope_read_download(const Download *download, GError **error);
