// A host program with this process's permissions and streams. While it runs, SIGINT and SIGTERM
// end it instead of this process.
#pragma once

#include "hostapi/program.h"

// Fails with ERROR_SYSTEM. The program's `start` fails with ERROR_USAGE.
HostProgram *user_program_new(GError **error);
