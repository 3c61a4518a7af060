// The role of a test case, and the basis of the marks for speed.
#pragma once

typedef enum { CASE_PUBLIC, CASE_HIDDEN, CASE_TIMED } CaseRole;

typedef enum { BASIS_AUTO, BASIS_TIMED, BASIS_FORECAST, BASIS_NONE, BASIS_COUNT } Basis;

// Each name is a static string.
const char *case_role_get_name(CaseRole role);
const char *basis_get_name(Basis basis);
