// A directory with a copy of each version of each submission that a run of `collect` has seen.
#pragma once

#include "model/roster.h"
#include "submission/read_result.h"

#include <glib.h>

#define COLLECTION_FILE "collection.json"

typedef struct {
    size_t student_count;
    size_t changed_count; // of the students who have a new version
    GPtrArray *failures;  // a "NAME: reason" string for each student who was not collected
} CollectionSummary;

void collection_summary_clear(CollectionSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectionSummary, collection_summary_clear)

// Copies the work of the students of `roster` into the collection in `directory`, and moves the
// students out of `roster`. Fails only if the collection's index cannot be read or written.
bool collection_add(const char *directory, Roster *roster, CollectionSummary *summary,
                    GError **error);
// In the result, which the caller frees, each version's `path` includes `directory` and its `file`.
Roster *collection_read(const char *directory, GError **error);
// Returns the borrowed path of the student's work as of `revision->cutoff`, or "" if there is no
// version. Sets `revision->has_later_version`, and clears the cutoff if the copy was made before
// it.
const char *collection_choose(const Student *student, Revision *revision);
