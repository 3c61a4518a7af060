// One student's line in a class's reports.
#pragma once

#include "model/finding.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/rubric.h"
#include "report/standing.h"

#include <glib.h>

// What a student earned in one part of a homework, scaled to the part's weight.
typedef struct {
    char *name;
    double score; // NaN if the part has no mark
    double max_score;
    double ratio; // as in Standing
} PartMark;

// A row owns its strings, which are never NULL. A number is NaN where there is no value.
typedef struct {
    const Student *student; // borrowed
    ResultStatus status;
    bool is_graded;
    double score;
    double max_score;
    bool has_basis;
    Basis basis;
    double speed_score;
    Standing standing;
    GArray *parts;         // of PartMark, with the manual parts last
    char *adjustments;     // a line for each penalty or override
    double adjusted_marks; // their sum
    char *commit;
    char *pseudonym;
    char *headline;
    char *first_finding;
    char *submission_findings; // the messages about how the work was submitted
    char *excess;              // which scores are above their maximum; "" if none is
    bool has_error[FINDING_KIND_COUNT];
    bool has_changed; // since the previous run, whose score follows
    double previous_score;
    double previous_max_score;
} ClassRow;

// Returns an empty array that frees its ClassRow elements.
GPtrArray *class_rows_new(void);
// Appends a row and returns it. `result` is NULL if grading did not finish.
ClassRow *class_rows_add(GPtrArray *rows, const Student *student, const Result *result);
// Returns why the student is on the review list, or NULL if they are not. The caller frees it.
char *class_row_get_review_reason(const ClassRow *row);
