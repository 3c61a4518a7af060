// Errors of clgrade, the course or the machine. A mistake in a student's kernel is a finding.
#pragma once

#include <glib.h>

#define CLGRADE_ERROR g_quark_from_static_string("clgrade")

typedef enum {
    ERROR_USAGE,      // the command line is invalid or ambiguous
    ERROR_INPUT,      // a roster, gradebook, download or stored file is invalid
    ERROR_COURSE,     // an assignment, a harness or a reference kernel is invalid
    ERROR_UNREADABLE, // a submission exists but cannot be read; it becomes an `unreadable` finding
    ERROR_LIMIT,      // an input exceeds a documented limit
    ERROR_SYSTEM,     // a system call or an external program failed
    ERROR_DEVICE,     // a device or its driver failed
    ERROR_WORKER,     // a worker process failed or broke the protocol
    ERROR_INTERNAL,   // a bug in clgrade
} ErrorCode;

// Sets `*error`, unless `error` is NULL, and returns false.
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Like error_set() with ERROR_SYSTEM, and appends the text of errno.
bool error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_has_code(const GError *error, ErrorCode code); // false for NULL
