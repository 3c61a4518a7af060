// The table of students on the staff's page, which can be sorted and filtered.
#pragma once

#include "report/class_row.h"

#include <glib.h>

// `rows` is an array of ClassRow.
void class_table_write(GString *page, const GPtrArray *rows);
// Writes the student's name as a link to their report.
void class_table_write_link(GString *page, const ClassRow *row);
