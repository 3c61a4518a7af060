// A class as a terminal table, a one-line summary and grades.csv. `rows` is an array of ClassRow.
// The caller frees each returned string.
#pragma once

#include <glib.h>
#include <stdio.h>

// Returns "" if `value` is NaN, so that a missing score is never shown as zero.
char *report_format_number(double value, const char *format);
char *report_class_totals(const GPtrArray *rows);
// Prints the table, the review list and `notes`. Returns the number of students without a score.
size_t report_class(FILE *stream, const GPtrArray *rows, const GPtrArray *notes);
char *report_class_csv(const GPtrArray *rows);
