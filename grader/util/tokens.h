// A minimal C lexer, to inspect source text without compiling it.
#pragma once

#include <stddef.h>

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_PUNCTUATOR } TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
} Token;

// Skips white space and comments, and advances `*cursor` past the token, which points into the
// text.
Token token_next(const char **cursor);
bool token_is(Token token, const char *text);
// The length of the operand that starts at `text`, such as `bins[data[i]]` or `*sum`.
size_t token_get_operand_length(const char *text);
