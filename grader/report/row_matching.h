// Decides which student's mark belongs in each row of an LMS's export.
#pragma once

#include "model/roster.h"
#include "report/class_row.h"

#include <glib.h>
#include <jansson.h>

#define LOGIN_TITLES "sis(user|login)id|integrationid|email(address)?|idnumber|username"

// Any index can be NO_COLUMN.
typedef struct {
    const char *lms; // "canvas" or "moodle"
    size_t lms_id;   // the LMS's own number for a student
    size_t name;     // the full name, or the last name
    size_t first_name;
    size_t group;
} IdentityColumns;

// Whether the student's `lms_id` can be an id in `lms`.
bool student_has_lms_id(const Student *student, const char *lms);
// Returns an element of `class_rows`, or NULL, for each row of `table`. The caller frees only the
// array. Adds a string to `warnings` for each student who has no row in `table`.
const ClassRow **match_rows(const json_t *table, const IdentityColumns *columns,
                            const GPtrArray *class_rows, GPtrArray *warnings);
