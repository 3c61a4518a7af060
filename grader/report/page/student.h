// One student's page: the score, why marks were lost, the findings, the speed and the source.
#pragma once

#include "model/result.h"

#include <glib.h>

// Where the page is saved, which decides the pages that it links to.
typedef enum {
    PAGE_STANDALONE,
    PAGE_IN_RESULTS,  // the class's index and leaderboard are in the parent directory
    PAGE_IN_FEEDBACK, // the leaderboard is in the same directory
} PageLocation;

// `listings` maps an assignment's name to the student's Sources. `student` may be NULL. The caller
// frees the result.
char *page_for_student(const char *student, const Result *result, GHashTable *listings,
                       PageLocation location);
