// Detects the encoding of a text file and converts it to UTF-8. iconv does the conversion but no
// detection, and a statistical detector could misread a short file, so the rules here are fixed.
#pragma once

#include <glib.h>

typedef enum {
    // Bytes without a UTF-16 byte-order mark are unchanged, even if they are not UTF-8. UTF-16 may
    // end in one ASCII byte, from an appended newline or a truncated last character.
    TEXT_PLAIN,
    // Bytes that are neither UTF-16 nor UTF-8 are Windows-1252, as in a spreadsheet's "CSV".
    TEXT_SPREADSHEET,
} TextKind;

bool encoding_has_utf16_bom(const char *bytes, size_t size);
// The length of the UTF-8 byte-order mark at the start of `bytes`; 0 if there is none.
size_t encoding_get_utf8_bom_length(const char *bytes, size_t size);
// Returns a new string, or NULL with ERROR_INPUT. The message has no subject, so that the caller
// can prefix a path: "is not text".
GString *encoding_convert_to_utf8(const char *bytes, size_t size, TextKind kind, GError **error);
