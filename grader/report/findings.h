// A finding as a compiler would show it: the location, the line with carets, and what to try.
#pragma once

#include "model/finding.h"

#include <glib.h>
#include <stdio.h>

// The strings in a finding must be valid UTF-8, as findings_add_copy() makes them.
void report_finding(FILE *stream, const Finding *finding);
void report_findings(FILE *stream, const GPtrArray *findings);
void report_hint(FILE *stream, const char *hint); // `hint` may be NULL
// Whether reports quote the source line at which `finding` is located.
bool report_quotes_source(const Finding *finding);
