// Splits C source text into preprocessing directives, without evaluating them.
#pragma once

#include <glib.h>

typedef struct {
    const char *start; // of its first physical line
    const char *end;   // the newline or NUL after its last physical line
    char *name;        // such as "include"; "" for a lone '#'
    char *operands;    // with continued lines joined and each comment replaced by a space
} Directive;

// Returns an array of Directive whose `start` and `end` point into `text`. It includes directives
// in conditional groups that the preprocessor would skip. Trigraphs are not translated.
GArray *directives_scan(const char *text);
