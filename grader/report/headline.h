// A result in one line, for tables of students. The caller frees each returned string.
#pragma once

#include "model/result.h"

// Returns why clgrade gave no mark, or else the first error, or else "". In a homework of several
// parts, it starts with the part's name.
char *report_describe_first_finding(const Result *result);
// Like report_describe_first_finding(), but a missing manual mark takes precedence.
char *report_get_headline(const Result *result);
