// Reads assignment.yaml and, where the course has it, the hidden cases beside the solution.
#pragma once

#include "course/course.h"
#include "course/deductions.h"
#include "course/program_spec.h"
#include "model/params.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    char *name;
    CaseRole role;
    double marks;
    Params *params;
    Params *cpu_params; // replaces `params` of the timed case on a CPU device
    // Both are NULL in a kernel assignment. In a program assignment `params` is empty.
    ProgramRun *run;     // of the timed case: its cpu size
    ProgramRun *gpu_run; // of the timed case, if it has a distinct gpu size; otherwise NULL
} Case;

typedef struct {
    const Course *course;
    char *name;
    char *title;
    char *version;
    Manifest manifest;
    ProgramSpec *program; // NULL for a kernel assignment
    GPtrArray *cases;     // public cases from small to large, hidden cases, then the timed case
    GPtrArray *rules;
    Deductions deductions;
    double performance_marks;
    double full_marks_at;
    Basis basis;
} Assignment;

// The seed label of the public data that forecasts and rules are evaluated on.
#define PROFILE_SEED_LABEL ""

// `course` must outlive the result. Sets ERROR_COURSE if there is no assignment `name`, and also
// fails if its files are unreadable or invalid.
Assignment *assignment_open(const Course *course, const char *name, GError **error);
void assignment_free(Assignment *assignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignment, assignment_free)

// Returns ROOT/`part`/NAME/`file`, where `part` is "assignments", "skeletons" or "reference". The
// caller frees it.
char *assignment_get_path(const Assignment *assignment, const char *part, const char *file);

// Returns NULL if the assignment does not take `language`.
const Manifest *assignment_find_manifest(const Assignment *assignment, Language language);

// Returns the file name of the reference kernel with `stem`, such as "solution", that submissions
// in every language are compared with: the OpenCL one if it exists. The caller frees it.
char *assignment_get_reference_file(const Assignment *assignment, const char *stem);

// Returns the path of that file. The caller frees it.
char *assignment_get_reference_path(const Assignment *assignment, const char *stem);

bool assignment_has_reference(const Assignment *assignment);

// Returns NULL if there is no case called `name`.
const Case *assignment_find_case(const Assignment *assignment, const char *name);

// Returns NULL if there is no timed case.
const Case *assignment_get_timed_case(const Assignment *assignment);

// Returns the timed case, whose cpu size is profiled in full, or else the last public case.
const Case *assignment_get_profiled_case(const Assignment *assignment);

// Never returns BASIS_AUTO. `can_time` means that there is a GPU and a solution to compare with.
Basis assignment_get_basis(const Assignment *assignment, bool can_time);

// Returns the seed of the data named `label`. `secret` is NULL for data that students can
// reproduce.
uint64_t assignment_make_seed(const Assignment *assignment, const char *secret, const char *label);

// Returns `test->cpu_params`, or `test->params` if there are none.
const Params *case_get_cpu_params(const Case *test);
