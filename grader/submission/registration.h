// Adds a student to a class, and detects invalid and duplicate names.
#pragma once

#include "model/roster.h"

// Takes ownership of `student`. If its name is not a valid directory name, adds a note instead. If
// `roster` has the name with different fields, rejects the student who has it.
void register_student(Roster *roster, Student *student);
