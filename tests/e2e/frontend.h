// The tests of the front end, which run in the "sanitize" group.
#pragma once

#include "support.h"

void add_include_tests(TCase *tests);
void add_language_tests(TCase *tests);
