// Derives a student's name from an entry of a plain class directory.
#pragma once

// "ada", "ada.git", "ada.zip" and "ada.cl" all belong to ada. Returns NULL for any other file. The
// caller frees the result.
char *entry_get_student_name(const char *directory, const char *entry);
