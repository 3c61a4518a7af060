// Digests of the course files that stored timings, forecasts and results depend on, to detect stale
// ones. The caller frees each fingerprint. Each function fails if a file is unreadable or the
// harness is invalid.
#pragma once

#include "course/assignment.h"

#include <glib.h>
#include <jansson.h>

// Covers everything in the course that affects a submission's evidence, except the list of cases.
char *fingerprint_compute_setup(const Assignment *assignment, GError **error);

// Sets `*fingerprint` to cover the files that the harness includes and the data that it reads, or
// to NULL if it has no such dependencies.
bool fingerprint_compute_dependencies(const Assignment *assignment, char **fingerprint,
                                      GError **error);

// Sets `*fingerprint` to cover the hidden files that can replace the timed case's data, or to NULL
// if the harness reads no data files.
bool fingerprint_compute_hidden_data(const Assignment *assignment, char **fingerprint,
                                     GError **error);

// Covers the case's role and parameters, and its contents if the harness reads external data. For a
// program, covers the case's settings and files.
char *fingerprint_compute_case(const Assignment *assignment, const Case *test, GError **error);

// Covers the harness, or a program's build and profiled case, and `extra`. Takes ownership of
// `extra`.
char *fingerprint_compute_definition(const Assignment *assignment, json_t *extra, GError **error);

// Covers what is the same in a course and in its kit: the settings, the harness, and a program's
// build and public cases.
char *fingerprint_compute_version(const Assignment *assignment, GError **error);

// Covers the solution, the baseline, the definition if `covers_harness`, and `extra`. Takes
// ownership of `extra`.
char *fingerprint_compute_references(const Assignment *assignment, bool covers_harness,
                                     json_t *extra, GError **error);
