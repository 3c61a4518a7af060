// The tables on a student's page that add up to a score.
#pragma once

#include "report/page/section.h"

// Writes the cases, rules and speed of one assignment, and what its cases printed.
void marks_table_write(const Section *section);
// Writes what each part earned in the homework of `whole`. `parts` has a Section for each part.
void marks_table_write_parts(const Section *whole, const Section *parts);
