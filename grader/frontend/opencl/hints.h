// Hints that suggest a replacement for code that does not compile. The caller frees each one.
#pragma once

// For clang's error `message` at the 1-based byte `column` of `line`. NULL if there is no hint.
char *hint_for_diagnostic(const char *message, const char *line, unsigned column);
