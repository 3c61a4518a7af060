// Builds a self-contained HTML page.
#pragma once

#include <glib.h>

// Appends markup. The format is trusted, and every argument is escaped.
void html(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
GString *html_open(const char *title);
char *html_close(GString *page);
void html_status(GString *page, const char *status);
// Appends `clause` as a paragraph, with a capital letter and a full stop. `clause` may be NULL.
void html_sentence(GString *page, const char *clause);
