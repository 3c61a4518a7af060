// The Landlock layer of the sandbox, which limits a worker to the system's libraries, the device
// and its own directory.
#pragma once

#include "sandbox/confinement.h"

#include <glib.h>

// The kernel's ABI version; 0 if it has no Landlock.
int landlock_get_version(void);
// Restricts this process with the rules that ABI `version` supports. Fails with ERROR_SYSTEM.
bool landlock_enforce(int version, const Confinement *confinement, GError **error);
