// A profile for a terminal: the advice, the forecast and, in full, every count.
#pragma once

#include "model/advice.h"
#include "model/profile_summary.h"

#include <stdio.h>

// Prints nothing if `profile` is NULL or has no forecast.
void report_profile(FILE *stream, const ProfileSummary *profile, bool in_full);
// Prints it in full, with the definitions of its terms, for a report that has nothing else.
void report_profile_with_terms(FILE *stream, const ProfileSummary *profile);
// Prints the evidence, the source line, the hint and the saving.
void report_advice(FILE *stream, const Advice *advice);
// Prints only the forecast, a program's transfers and the measured times. `profile` has a forecast.
void report_times(FILE *stream, const ProfileSummary *profile);
