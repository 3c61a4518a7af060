// String formatting and normalization. The caller frees each returned string, unless the comment
// says that it is borrowed or modified in place.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

// Replaces control characters and invalid UTF-8, so that the text is safe for a terminal. Keeps
// newlines.
char *string_make_printable(const char *text);
char *string_format_count(uint64_t count);    // "4,812"
char *string_format_duration(double seconds); // "1.25 ms"
// Decodes UTF-16, converts line endings to LF and no-break spaces to spaces, and removes byte-order
// marks, NUL and Ctrl-Z. Line numbers do not change.
char *string_normalize(const char *bytes, size_t size);
// Whether `bytes` has a UTF-16 byte-order mark but string_normalize() cannot decode it.
bool string_is_damaged_utf16(const char *bytes, size_t size);
// Replaces each Unicode space in `text` with an ASCII space, in place, and returns `text`.
char *string_normalize_spaces(char *text);
// Replaces each match of the regular expression `pattern`, in which ^ and $ match at every line.
char *string_replace_matches(const char *text, const char *pattern, const char *replacement);
// Returns up to `count` of the last lines of `text` that are not blank, each cut to 200 bytes.
char *string_get_last_lines(const char *text, unsigned count);
// Adds a "-DNAME=TEXT" for each of `defines`, which may be NULL.
void arguments_add_defines(GStrvBuilder *arguments, json_t *defines);
// The candidate that `word` is most likely a misspelling of, or NULL. Borrowed.
const char *string_find_nearest(const char *word, const char *const *candidates);
