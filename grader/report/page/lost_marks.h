// The list at the top of a student's page: each cause of lost marks, with the line to fix.
#pragma once

#include "report/page/section.h"

#include <stddef.h>

// `whole` shows the overall result, and `assignments` each of its parts, or else the same result.
// Writes nothing if no marks were lost or adjusted.
void lost_marks_write(const Section *whole, const Section *assignments, size_t assignment_count);
