// Determines what `clgrade check [NAME] [PATH]` is to check.
#pragma once

#include "cli/commands.h"
#include "course/course.h"
#include "course/policy.h"

#include <glib.h>

typedef struct {
    Course *course;
    Policy *policy;   // of one assignment, or of a homework
    const char *path; // of the submission; borrowed from the options
} CheckTarget;

// Fails with ERROR_USAGE if the operands and the files do not identify one assignment or homework,
// or --case is not a case of that assignment. Also fails if the course is invalid.
bool check_target_open(CheckTarget *target, const CommandOptions *options, GError **error);
void check_target_clear(CheckTarget *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckTarget, check_target_clear)
