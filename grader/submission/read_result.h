// The result of reading a submission, and the parameters that select which version is read.
#pragma once

#include "model/finding.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

// Owns its members.
typedef struct {
    Sources *sources; // NULL if `findings` explains why there is nothing to compile
    char *commit;     // NULL unless the files were read from a commit
    // NULL for a kernel. Where the paths of `sources` start, relative to the submission's root.
    char *program_directory;
    GPtrArray *findings;
    bool is_skeleton; // `sources` is the assignment's skeleton, or has no code
} Submission;

typedef enum {
    READ_WORKING_FILES, // as the student's editor left them; a bare repository has only commits
    READ_COMMIT,
} ReadMode;

// Which commit of a repository to read. Other submissions have only one state.
typedef struct {
    const char *ref;        // a branch, a tag or a commit; NULL for HEAD
    bool is_pinned;         // the roster gives `ref`, so its absence is an error and not a finding
    int64_t cutoff;         // the last commit up to this Unix time; 0 for the newest
    bool has_later_version; // a version that was collected after the cutoff is not graded
} Revision;

// The result has no sources and no findings.
Submission *submission_new(void);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)
// Whether `submission` has sources other than the skeleton.
bool submission_has_work(const Submission *submission);
// Returns the first FINDING_UNREADABLE error, which `submission` owns, or NULL.
const Finding *submission_get_unreadable(const Submission *submission);
// Reports a version that is not graded: as a note if `submission` has work, otherwise as an error.
void submission_report_unread(Submission *submission, const char *message, const char *hint);
