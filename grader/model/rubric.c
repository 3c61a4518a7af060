#include "model/rubric.h"

const char *case_role_get_name(CaseRole role)
{
    static const char *const names[] = {"public", "hidden", "timed"};
    return names[role];
}

const char *basis_get_name(Basis basis)
{
    static const char *const names[BASIS_COUNT] = {"auto", "timed", "forecast", "none"};
    return names[basis];
}
