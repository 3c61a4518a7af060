// Fills one column of an LMS's own export, and leaves the rest of its text as it is.
#pragma once

#include <glib.h>

typedef struct {
    const char *into;   // the LMS's own export; NULL to start from nothing
    const char *column; // NULL to go by the name or the title
    const char *name;
    const char *title;
    const GPtrArray *rows; // of ClassRow
    GPtrArray *warnings;   // receives a string for each student whose row is not found
} Gradebook;

// Each returns the text of the filled file, which the caller frees, or NULL with an ERROR_INPUT.
char *gradebook_for_canvas(const Gradebook *book, GError **error);
char *gradebook_for_moodle(const Gradebook *book, GError **error);
