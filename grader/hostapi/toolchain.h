// The compilers and libraries with which a confined command builds and runs a host program.
#pragma once

#include "sandbox/workspace.h"

#include <glib.h>

// Fills `workspace->tools`. Commands then find cc, gcc, c++, g++, clang, clang++ and nvcc, which
// all compile as `clgrade run` does, so that every machine gives the same verdict. Fails with
// ERROR_SYSTEM.
bool toolchain_install(const Workspace *workspace, GError **error);

// Tries make, cmake and the C++ library in a new workspace. Returns the Debian packages that are
// missing, separated by spaces, or NULL with ERROR_SYSTEM. The caller frees the result.
char *toolchain_find_missing_packages(GError **error);
