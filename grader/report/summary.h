// One submission's result for a terminal: the findings, then the score breakdown.
#pragma once

#include "model/finding.h"
#include "model/result.h"

#include <stdio.h>

void report_result(FILE *stream, const Result *result, bool full_profile);
// Like report_result() for one assignment, but without `printed_finding`, which may be NULL.
void report_remainder(FILE *stream, const Result *result, bool full_profile,
                      const Finding *printed_finding);
// Prints only the end of report_result(): the parts, the adjustments, the status and the score.
void report_total(FILE *stream, const Result *result);
// Returns the report for a student who did not run clgrade, so it has the command that does. The
// caller frees it.
char *report_result_text(const Result *result);
