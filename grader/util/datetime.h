// Parses deadlines and durations.
#pragma once

#include <glib.h>

// Parses a date, a time and a zone. A time without seconds is the last second of its minute.
// Returns a new reference, or NULL with ERROR_INPUT.
GDateTime *datetime_parse(const char *text, GError **error);
// Parses a whole number and a unit, such as "15 minutes" or "2h". Fails with ERROR_INPUT.
bool duration_parse(const char *text, int *seconds, GError **error);
