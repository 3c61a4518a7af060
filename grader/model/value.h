// Helpers for the optional strings and numbers in model structs.
#pragma once

#include <glib.h>
#include <math.h>

static inline const char *string_or_empty(const char *text)
{
    return text ? text : "";
}

static inline double number_or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

// Returns a copy of `text` with invalid UTF-8 replaced, or NULL if `text` is NULL.
static inline char *string_copy_valid(const char *text)
{
    return text ? g_utf8_make_valid(text, -1) : NULL;
}

// Frees `*member` and stores string_copy_valid(text) in it.
static inline void string_assign(char **member, const char *text)
{
    char *copy = string_copy_valid(text);
    g_free(*member);
    *member = copy;
}
