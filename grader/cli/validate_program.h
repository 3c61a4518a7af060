// `validate` for a program assignment.
#pragma once

#include "cli/validation.h"

#include <glib.h>

// Prints each check. Sets `error` if the course or the machine keeps the checks from running.
ExitStatus validate_program(Validation *validation, GError **error);
