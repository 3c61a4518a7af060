#include "util/directives.h"

// Skips each backslash-newline at `cursor`. Like clang, it allows blanks between the two.
static const char *skip_continuations(const char *cursor)
{
    while (*cursor == '\\') {
        const char *end = cursor + 1 + strspn(cursor + 1, " \t\f\v");
        if (*end != '\n')
            break;
        cursor = end + 1;
    }
    return cursor;
}

static const char *advance_character(const char *cursor)
{
    return *cursor ? skip_continuations(cursor + 1) : cursor;
}

// `cursor` is the first character after "/*".
static const char *skip_block_comment(const char *cursor)
{
    while (*cursor) {
        const char *next = advance_character(cursor);
        if (*cursor == '*' && *next == '/')
            return advance_character(next);
        cursor = next;
    }
    return cursor;
}

// `cursor` is the opening quote. An unterminated literal ends with its line.
static const char *append_literal(GString *line, const char *cursor)
{
    const char quote = *cursor;
    bool is_escaped = true; // so that the opening quote does not close the literal
    for (; *cursor && *cursor != '\n'; cursor = advance_character(cursor)) {
        g_string_append_c(line, *cursor);
        if (*cursor == quote && !is_escaped)
            return advance_character(cursor);
        is_escaped = *cursor == '\\' && !is_escaped;
    }
    return cursor;
}

// Appends the logical line that starts at `cursor`, and returns the newline or NUL that ends it.
static const char *append_logical_line(GString *line, const char *cursor)
{
    for (cursor = skip_continuations(cursor); *cursor && *cursor != '\n';) {
        const char *next = advance_character(cursor);
        if (*cursor == '/' && *next == '/') {
            while (*cursor && *cursor != '\n')
                cursor = advance_character(cursor);
        } else if (*cursor == '/' && *next == '*') {
            g_string_append_c(line, ' ');
            cursor = skip_block_comment(advance_character(next));
        } else if (*cursor == '"' || *cursor == '\'') {
            cursor = append_literal(line, cursor);
        } else {
            g_string_append_c(line, *cursor == '\v' ? ' ' : *cursor);
            cursor = next;
        }
    }
    return cursor;
}

static void clear_directive(void *data)
{
    Directive *directive = data;
    g_free(directive->name);
    g_free(directive->operands);
}

GArray *directives_scan(const char *text)
{
    GArray *directives = g_array_new(FALSE, FALSE, sizeof(Directive));
    g_array_set_clear_func(directives, clear_directive);
    g_autoptr(GString) line = g_string_new(NULL);
    while (*text) {
        Directive directive = {text, append_logical_line(g_string_truncate(line, 0), text)};
        text = directive.end + (*directive.end == '\n');
        char *content = g_strstrip(line->str);
        if (content[0] != '#' && !g_str_has_prefix(content, "%:"))
            continue;
        const char *name = g_strchug(content + (content[0] == '#' ? 1 : 2));
        const size_t name_length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        directive.name = g_strndup(name, name_length);
        directive.operands = g_strchug(g_strdup(name + name_length));
        g_array_append_val(directives, directive);
    }
    return directives;
}
