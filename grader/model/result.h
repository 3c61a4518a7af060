// A submission's score, with everything that reports show. Every struct owns its strings, which are
// valid UTF-8.
#pragma once

#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/rubric.h"

#include <glib.h>

typedef enum {
    RESULT_PASSED,
    RESULT_FAILED,
    RESULT_MISSING,
    RESULT_PENDING, // only a manual mark is missing
    RESULT_REVIEW,
    RESULT_ERROR,
    RESULT_STATUS_COUNT
} ResultStatus;

typedef struct {
    char *name;
    CaseRole role;
    bool is_secret;
    Verdict verdict;
    char *printed; // may be NULL
    double score;
    double max_score;
    bool has_error;
    FindingKind error_kind; // of the error that failed the case, or that it is deducted for
    char *deduction;        // why a passed case earns partial marks; may be NULL
} CaseScore;

typedef struct {
    char *name;
    double score;
    double max_score;
    char *failure_reason; // NULL if the rule passed
    char *deduction;      // as in a CaseScore
} RuleScore;

// Ratios are relative to the solution's time, and 0 where unknown.
typedef struct {
    Basis basis;
    double ratio;
    bool is_graded;
    double score; // 0 unless `is_graded`
    double max_score;
    CaseTiming timing;
    double full_marks_at;
    double baseline_ratio;
    char *reason;    // why speed earns no marks; may be NULL
    char *deduction; // as in a CaseScore
} SpeedScore;

typedef struct {
    char *kind; // "late", "override" or "floor"
    double marks;
    char *reason;
} Adjustment;

// A part of a homework that staff mark.
typedef struct {
    char *name;
    bool is_graded;
    double score; // 0 unless `is_graded`
    double max_score;
    char *comment; // may be NULL
} ManualScore;

typedef struct {
    char *assignment;
    ResultStatus status;
    bool is_graded;
    double score; // 0 unless `is_graded`
    double max_score;
    char *error; // a grader or host error; may be NULL
    GPtrArray *findings;
    SpeedScore speed;
    GPtrArray *cases;           // of CaseScore
    GPtrArray *rules;           // of RuleScore
    ProfileSummary *profile;    // may be NULL
    GPtrArray *uncovered_lines; // of UncoveredLine; may be NULL
    Provenance provenance;
    GPtrArray *adjustments; // of Adjustment
    // A homework has a Result for each assignment here, and no cases or rules of its own.
    GPtrArray *parts;
    GPtrArray *manual_parts; // of ManualScore; empty unless this is a homework
    bool is_part;
    double weight; // of a part in its homework
    // These three are NULL unless a class is being graded.
    char *seed_digest;
    char *source_digest;
    char *pseudonym;
} Result;

// A case, a rule, the speed score or a manual part, as a row of a report. Its strings belong to the
// Result.
typedef struct {
    const char *name;
    const char *status;  // NULL for speed
    const char *reason;  // for the lost marks; may be ""
    const char *printed; // may be ""
    bool is_hidden;
    bool is_passed;
    double score;
    double max_score;
    const CaseScore *test; // NULL unless this is a case
    const char *deduction; // as in a CaseScore
} RubricItem;

// Rounds `marks` to hundredths.
double marks_round(double marks);
// Returns the status of a case or a rule, which is "partial" if it has a `deduction`.
const char *item_status_get_name(Verdict verdict, const char *deduction);
const char *result_status_get_name(ResultStatus status);

Result *result_new(void);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
// Returns an empty array that frees its Result elements.
GPtrArray *results_new(void);
// Returns an empty array that frees its ManualScore elements.
GPtrArray *manual_scores_new(void);
bool result_is_homework(const Result *result);
// Returns the factor from the marks of `result` to those of its homework; 1 unless it is a part.
double result_get_scale(const Result *result);
// Returns an array of RubricItem: the cases, the rules, speed if it has marks, and the manual
// parts.
GArray *result_list_rubric_items(const Result *result);
