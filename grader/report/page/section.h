// The part of a student's page that shows one assignment, and the markup that its writers share.
#pragma once

#include "model/finding.h"
#include "model/result.h"
#include "model/sources.h"
#include "report/glossary.h"

#include <glib.h>

#define MAX_LISTED_LINES 5000 // of each file

// The text of a student's page. It starts with every other member zeroed.
typedef struct {
    GString *text;
    Glossary glossary;
    size_t explained_length; // of the prefix of `text` whose terms are defined
} StudentPage;

// Every member is borrowed.
typedef struct {
    StudentPage *page;
    const Result *result;
    const Sources *sources; // may be NULL
} Section;

// Each returns an element's id, which is also its URL fragment. The caller frees it.
char *section_make_id(const Section *section, const char *name);
char *section_make_line_id(const Section *section, const char *file, unsigned line);
// `finding` is one of the result's.
char *section_make_finding_id(const Section *section, const Finding *finding);

// Writes "FILE:LINE", as a link if the page lists that line. `file` may be NULL.
void section_write_location(const Section *section, const char *file, unsigned line);
// Writes a line of source code without its indentation, and highlights the operand at the 1-based
// byte `column` unless that is 0. `source` may be NULL.
void section_write_source(const Section *section, const char *source, unsigned column);
// `hint` may be NULL.
void section_write_hint(const Section *section, const char *hint);
// Writes the command that reproduces `finding`, or that checks every case if `finding` is NULL.
void section_write_rerun_command(const Section *section, const Finding *finding);
// Defines the terms that the page has used for the first time since the last call.
void section_define_new_terms(const Section *section);
