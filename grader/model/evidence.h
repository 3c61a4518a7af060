// What running a submission showed, independent of any rubric. Every struct owns its strings, which
// are valid UTF-8.
#pragma once

#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/rubric.h"

#include <glib.h>

typedef enum { VERDICT_SKIPPED, VERDICT_PASSED, VERDICT_FAILED, VERDICT_REVIEW } Verdict;

typedef struct {
    char *name;
    CaseRole role;
    bool is_secret;
    Verdict verdict;
    GPtrArray *findings;
    char *printed; // the kernel's printf output; may be NULL
} CaseEvidence;

// The run time of the timed case.
typedef struct {
    bool is_measured;
    double seconds;
    unsigned pair_count;
    bool has_solution; // the solution was timed too, so the remaining members are set
    double solution_seconds;
    double ratio; // of the submission's time to the solution's
    double ratio_low;
    double ratio_high;
    bool is_stable;
    bool is_below_minimum; // faster than the device can read and write the data
} CaseTiming;

// The forecast for one reference kernel or program.
typedef struct {
    bool is_known;
    double seconds;
    double active_lanes;
    // The remaining members are 0 unless it is a whole program.
    double flops;
    double data_sectors;
    double total_seconds;
} ReferenceCost;

// What speed is scored against. It is the same for every submission.
typedef struct {
    double timed_ratio; // of the baseline's time to the solution's; 0 if not measured
    ReferenceCost solution;
    ReferenceCost baseline;
} ScoringBaseline;

typedef struct {
    char *file;
    unsigned line;
} UncoveredLine;

// What was run, and on which device. Any string may be NULL.
typedef struct {
    char *grader_version;
    char *assignment_version;
    char *commit;
    char *device_name;
    char *device_kind;
    char *device_platform;
    char *device_driver;
    Language language; // of the submission
} Provenance;

typedef struct {
    char *assignment;
    Provenance provenance;
    char *error;                // a grader or host error; may be NULL
    GPtrArray *findings;        // those that belong to no case
    GPtrArray *cases;           // of CaseEvidence
    GPtrArray *uncovered_lines; // of UncoveredLine; NULL if the run did not finish
    bool is_partial;
    bool can_time;
    CaseTiming timing;
    ProfileSummary *profile; // may be NULL
    ScoringBaseline baseline;
} Evidence;

const char *verdict_get_name(Verdict verdict);

// Copies `source` into `target`, which must be zeroed.
void provenance_copy(Provenance *target, const Provenance *source);
void provenance_clear(Provenance *provenance);

// Returns an empty array that frees its UncoveredLine elements.
GPtrArray *uncovered_lines_new(void);

Evidence *evidence_new(void);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)
// Appends a case with no findings, and returns it. `evidence` owns it.
CaseEvidence *evidence_add_case(Evidence *evidence);
// Returns NULL if there are no cases.
CaseEvidence *evidence_get_last_case(const Evidence *evidence);
bool evidence_has_internal_error(const Evidence *evidence);
// Whether the case has an error of `kinds`.
bool case_evidence_has_error(const CaseEvidence *test, FindingKindSet kinds);
// Whether a public or timed case of `evidence` has an error of `kinds`.
bool evidence_has_visible_error(const Evidence *evidence, FindingKindSet kinds);
