// Compares the names that rosters, downloads and gradebooks give to one student or group.
#pragma once

// Only the letters and digits, in lower case and without accents. The caller frees it.
char *person_name_fold(const char *name);
// Whether they fold to the same text, with the family name first or last. False if one is empty.
bool person_name_equals(const char *name, const char *other);
// Like person_name_equals(), but also true if one name omits or abbreviates words of the other.
bool person_name_is_compatible(const char *name, const char *other);
// Whether `name` contains a word such as "team".
bool person_name_is_group(const char *name);
