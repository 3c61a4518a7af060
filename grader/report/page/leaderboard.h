// The one class page that students may see.
#pragma once

#include <glib.h>

// `rows` is an array of ClassRow. The caller frees the result.
char *page_for_leaderboard(const char *title, const GPtrArray *rows);
char *report_make_pseudonym(const char *digest); // from hexadecimal digits
