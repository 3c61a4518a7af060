// Turns stored results into files for other programs, and for students.
#pragma once

#include <glib.h>

typedef struct {
    const char *results;
    const char *format;
    const char *out;    // NULL for standard output
    const char *into;   // the TA's own export; may be NULL
    const char *column; // the title of the column to fill; may be NULL
} ExportOptions;

// Sets `*is_complete` to false, and prints a warning, if a student's mark was not exported.
bool batch_export(const ExportOptions *options, bool *is_complete, GError **error);
