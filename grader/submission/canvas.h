// Canvas's download has NAME_[LATE_]USERID_FILEID_FILE for each upload, or in an anonymous
// assignment [LATE_]anon_ID_FILEID_FILE. Typed text ends in text.html or link.html, with no FILEID.
//
// Canvas removes "_NUMBER_" from inside NAME, but a group's NAME can end in a number and FILE can
// start with one, so a name with three numbers in a row can be split in two ways.
#pragma once

#include "submission/download.h"

#include <glib.h>

// An empty file in a student's source. As a file, it belongs to one version in a collection.
#define CANVAS_LATE_MARKER "canvas-late-flag"

bool canvas_matches_entry(const char *entry);
// Adds the students to `download->roster`. Fails with ERROR_INPUT if the names are ambiguous.
bool canvas_read_download(const Download *download, GError **error);
