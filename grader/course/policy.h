// How one column of the gradebook is made: its assignments, its deadline and the TA's exceptions.
#pragma once

#include "course/assignment.h"
#include "course/course.h"

#include <glib.h>

// The directory of a kit that has the title and the parts of each homework.
#define HOMEWORKS_DIRECTORY "homeworks"

typedef struct {
    Assignment *assignment; // without its voided cases
    double weight;          // its marks in a homework of several parts; otherwise 0
    // Storage for the fields of the same names in the assignment's Manifest.
    const char **other_part_files;
    const char **other_part_skeletons;
} Part;

// A part that staff mark in a CSV file.
typedef struct {
    char *name;
    double marks;
    double out_of; // the maximum in the file, which is scaled to `marks`
    char *path;    // of the file
    char *column;
} ManualPart;

// An adjustment that the TA gives to a student or a team.
typedef struct {
    char *name; // of the student or the team
    char *reason;
    bool has_score; // `score` replaces the score; otherwise `added_marks` is added to it
    double score;
    double added_marks;
    bool has_late_days; // `late_days` replaces the measured lateness
    int late_days;
} Override;

typedef struct {
    char *name;
    char *title;
    char *path; // NULL without a file
    GArray *parts;
    bool is_bundle;          // the file lists `parts`
    GPtrArray *manual_parts; // of ManualPart
    char *ref;               // may be NULL
    GDateTime *deadline;     // may be NULL
    int grace_seconds;       // added to the deadline and to each extension
    double late_percent;     // of the maximum, for each day begun
    int late_days;           // work that is later than this is not accepted
    GHashTable *extensions;  // GDateTime by the name of a student or a team
    GPtrArray *overrides;    // of Override, in the order of the file
} Policy;

// Reads `path`, or else the course's grading/NAME.yaml, or else a kit's homeworks/NAME.yaml. With
// no such file it is policy_open_assignment(). The caller frees the result. Fails if the file or
// one of its assignments is invalid.
Policy *policy_open(const Course *course, const char *name, const char *path, GError **error);
// Returns the policy of one assignment, with no deadline and no exceptions.
Policy *policy_open_assignment(const Course *course, const char *name, GError **error);
// Returns the names of the files that policy_open() would find. The caller frees them.
GStrv policy_list_names(const Course *course);
// Fails with ERROR_COURSE unless every part has a reference directory.
bool policy_has_reference(const Policy *policy, GError **error);
// Returns the override for `student_name`, or else for `team`, or else NULL. `team` may be NULL.
const Override *policy_find_override(const Policy *policy, const char *student_name,
                                     const char *team);
void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)

static inline const Part *policy_get_part(const Policy *policy, size_t index)
{
    return &g_array_index(policy->parts, Part, index);
}
