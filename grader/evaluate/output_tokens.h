// Splits a program's text output into numbers, words and other characters. White space only
// separates them.
#pragma once

#include <glib.h>

typedef struct {
    const char *text; // NULL at the end of the output
    size_t length;
    bool is_number;
    double value;
    size_t line; // counts from 1, with the ignored lines
    const char *line_start;
    const char *line_end;
} OutputToken;

typedef struct {
    const GPtrArray *ignored_lines;
    const char *next;
    OutputToken token; // the latest
} OutputScanner;

// Borrows `text`, and `ignored_lines`, which is an array of GRegex.
OutputScanner output_scanner_start(const char *text, const GPtrArray *ignored_lines);
// Reads `scanner->token`, and returns false at the end of the output.
bool output_scanner_advance(OutputScanner *scanner);
// Returns the part of the token's line around the token. The caller frees it.
char *output_token_quote_line(const OutputToken *token);
