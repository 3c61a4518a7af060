// Takes the maths, integer, geometric and conversion built-ins from PoCL's bitcode.
//
// That bitcode follows the host's C calling convention, which passes some vectors as integers,
// doubles or pointers. Each built-in becomes a small adapter that converts through memory.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <glib.h>

#define SECOND_RESULT ".second"
// Returns false after adding a finding for an unknown built-in, or with `error` set if the bitcode
// is unreadable.
bool library_link(Pass *pass, GError **error);
