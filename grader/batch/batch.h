// Grades a class into a results directory.
//
// Each measurement is kept in the directory's store, under a digest of its inputs. A run ingests
// the submissions, measures what the store is missing, and then scores every student again.
#pragma once

#include "batch/options.h"
#include "course/course.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

// An error in one submission only sets `*is_complete` to false. Fails if the options, the course or
// the source is invalid, or if another run has locked the results directory.
bool batch_grade(Course *course, const BatchOptions *options, bool *is_complete, GError **error);
