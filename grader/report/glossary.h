// Defines each technical term of a report once, after the text that first uses it.
#pragma once

#include "model/program.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

// The terms that one report has defined so far. It starts zeroed.
typedef struct {
    uint32_t defined_terms[LANGUAGE_COUNT]; // one bit for each term
} Glossary;

// Both strings are static.
typedef struct {
    const char *term;
    const char *meaning;
} Definition;

// Returns an array of Definition, in the words of `language`: the terms that `text` uses and that
// `glossary` has not defined yet, and the terms that their meanings use.
GArray *glossary_define_new_terms(Glossary *glossary, Language language, const char *text);
// Prints the definitions for `text`, which is a report for a terminal, one to a paragraph. Quoted
// source lines use no terms.
void glossary_print_new_terms(FILE *stream, Glossary *glossary, Language language,
                              const char *text);
// Prints what `print` writes for `data`, and then the definitions of its terms.
void glossary_print_with_terms(FILE *stream, Language language,
                               void (*print)(FILE *stream, const void *data), const void *data);
