#include "frontend/positions.h"
#include "frontend/unit.h"
#include "model/finding.h"
#include "model/sources.h"
#include "util/tokens.h"

#include <llvm-c/DebugInfo.h>

Position instruction_get_position(LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location)
        return (Position){};
    return (Position){LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)};
}

Position unit_get_position(const Unit *unit, const char *pointer_into_text)
{
    const size_t offset = (size_t)(pointer_into_text - unit->text->str);
    unsigned line = unit->lines->len;
    while (line > 1 && unit_get_line_origin(unit, line)->start > offset)
        line--;
    return (Position){line, (unsigned)(offset - unit_get_line_origin(unit, line)->start) + 1};
}

const LineOrigin *unit_get_line_origin(const Unit *unit, unsigned line)
{
    static const LineOrigin unknown_origin = {};
    if (line == 0 || unit->lines->len == 0)
        return &unknown_origin;
    return &g_array_index(unit->lines, LineOrigin, MIN(line, unit->lines->len) - 1);
}

const char *unit_get_text_at(const Unit *unit, Position position)
{
    if (position.line == 0)
        return "";
    const char *line = unit->text->str + unit_get_line_origin(unit, position.line)->start;
    return line + MIN(MAX(position.column, 1) - 1, strcspn(line, "\n"));
}

static GArray *tokenize_line(const char *line)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    for (Token token; (token = token_next(&line)).kind != TOKEN_END;)
        g_array_append_val(tokens, token);
    return tokens;
}

static bool are_tokens_equal(const GArray *left, guint i, const GArray *right, guint j)
{
    const Token *a = &g_array_index(left, Token, i);
    const Token *b = &g_array_index(right, Token, j);
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

// Finds the token of `written` that became token `target` of `expanded`.
static guint match_token(const GArray *expanded, guint target, const GArray *written)
{
    guint prefix = 0;
    while (prefix < target && prefix < written->len - 1 &&
           are_tokens_equal(expanded, prefix, written, prefix))
        prefix++;
    guint rank = 0;
    guint surplus = 0;
    for (guint i = 0; i < expanded->len; i++) {
        rank += i < target && are_tokens_equal(expanded, i, expanded, target);
        surplus += are_tokens_equal(expanded, i, expanded, target);
    }
    guint match = prefix; // the fallback is the first macro on the line
    for (guint i = 0, seen = 0; i < written->len; i++) {
        if (are_tokens_equal(written, i, expanded, target)) {
            match = seen++ == rank ? i : match;
            surplus--;
        }
    }
    return surplus == 0 ? match : prefix;
}

// Preprocessing drops comments, collapses whitespace and expands macros, which all shift columns.
static unsigned find_written_column(const Unit *unit, Position position, const char *written_line)
{
    const char *start = unit_get_text_at(unit, (Position){position.line, 1});
    g_autofree char *expanded_line = g_strndup(start, strcspn(start, "\n"));
    g_autoptr(GArray) expanded = tokenize_line(expanded_line);
    g_autoptr(GArray) written = tokenize_line(written_line);
    if (expanded->len == 0 || written->len == 0)
        return 0;
    const char *expected = expanded_line + (unit_get_text_at(unit, position) - start);
    guint target = 0;
    while (target + 1 < expanded->len &&
           g_array_index(expanded, Token, target + 1).start <= expected)
        target++;
    const Token *from = &g_array_index(expanded, Token, target);
    const Token *to = &g_array_index(written, Token, match_token(expanded, target, written));
    const size_t offset_in_token =
        expected > from->start ? MIN((size_t)(expected - from->start), to->length) : 0;
    return (unsigned)((size_t)(to->start - written_line) + offset_in_token) + 1;
}

SourceLocation unit_get_location(const Unit *unit, Position position)
{
    const LineOrigin *origin = unit_get_line_origin(unit, position.line);
    SourceLocation location = {
        .file = g_strdup(origin->file ? origin->file : unit->sources->main),
        .line = origin->line,
        .source = sources_get_line(unit->sources, origin->file, origin->line),
    };
    if (location.source && position.column)
        location.column = find_written_column(unit, position, location.source);
    return location;
}

Finding *unit_add_error(const Unit *unit, Position position, GPtrArray *findings,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Finding *finding = findings_add(findings, FINDING_COMPILE_ERROR, "%.300s", message);
    finding->at = unit_get_location(unit, position);
    return finding;
}
