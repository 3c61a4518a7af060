// The sentences about a score that pages, the terminal and platforms have in common. The caller
// frees each returned string that is not const.
#pragma once

#include "model/finding.h"
#include "model/result.h"

// For a column of Standing.ratio.
#define RATIO_TITLE "Relative time"
#define RATIO_FORMAT "%.2f"

// Returns a legend for the column titled RATIO_TITLE.
const char *wording_get_ratio_legend(bool has_several_parts);
// Returns a title such as "Data race".
const char *wording_get_kind_title(FindingKind kind);
// Returns the error that explains the marks that `test` lost, or NULL. `result` owns it.
const Finding *wording_find_case_error(const Result *result, const CaseScore *test);
// Returns why `item` of `result` lost marks, or "".
char *wording_describe_item(const Result *result, const RubricItem *item);

// Returns a clause that compares the time with the solution's, or says why speed earns no marks.
char *wording_describe_speed(const Result *result);
// Returns a sentence on where the marks for speed reach zero, or "" if the time is not marked.
char *wording_describe_speed_scale(const SpeedScore *speed);
// Returns the measured times and whether they count, to follow "Time on DEVICE: ", or NULL.
char *wording_describe_measured_times(const Result *result);

// Returns a title such as "Late penalty" for an adjustment of `result`.
const char *wording_get_adjustment_title(const Result *result, const Adjustment *adjustment);
// Returns a change such as "-10", the mark that staff set, or "" if nothing changes.
char *wording_format_adjustment_marks(const Result *result, const Adjustment *adjustment);
// Returns a line such as "Late penalty, -10: 1 day late, at 10% a day".
char *wording_describe_adjustment(const Result *result, const Adjustment *adjustment);

// Returns the command that checks the assignment of `result` again: only the case of `finding`, if
// students can run that. `finding` may be NULL.
char *wording_make_rerun_command(const Result *result, const Finding *finding);
