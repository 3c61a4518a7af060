// The staff's page for a class.
#pragma once

#include <glib.h>

// `rows` is an array of ClassRow, and `notes` of strings. The caller frees the result.
char *page_for_class(const char *title, const GPtrArray *rows, const GPtrArray *notes);
