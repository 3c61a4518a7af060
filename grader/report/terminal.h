// Everything that is printed goes through here, so no control code gets out.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_BAD, STYLE_GOOD, STYLE_NOTE } Style;

// Styles show only on a terminal, and not if NO_COLOR is set.
void terminal_print(FILE *stream, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Prints each line of `text` after `indent`, broken between words.
void terminal_print_paragraph(FILE *stream, const char *indent, const char *text);
// Returns what `print` writes for `data`, without styles. The caller frees it.
char *terminal_capture(void (*print)(FILE *stream, const void *data), const void *data);
Style terminal_get_status_style(const char *status);
