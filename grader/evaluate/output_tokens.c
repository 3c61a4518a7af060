#include "evaluate/output_tokens.h"

#include <math.h>

#define CONTEXT_BYTES 40
#define MAX_NUMBER_BYTES 400 // printf("%f") of the largest double is shorter

OutputScanner output_scanner_start(const char *text, const GPtrArray *ignored_lines)
{
    return (OutputScanner){ignored_lines, text};
}

static bool is_line_ignored(const OutputScanner *scanner)
{
    const OutputToken *token = &scanner->token;
    for (guint i = 0; i < scanner->ignored_lines->len; i++) {
        const size_t length = (size_t)(token->line_end - token->line_start);
        g_autofree char *line = g_utf8_make_valid(token->line_start, (gssize)length);
        if (g_regex_match(scanner->ignored_lines->pdata[i], line, 0, NULL))
            return true;
    }
    return false;
}

static void begin_line(OutputScanner *scanner)
{
    OutputToken *token = &scanner->token;
    token->line++;
    token->line_start = scanner->next;
    token->line_end = strchrnul(scanner->next, '\n');
    if (is_line_ignored(scanner))
        scanner->next = token->line_end;
}

static const char *skip_digits(const char *text)
{
    while (g_ascii_isdigit(*text))
        text++;
    return text;
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

// A byte of a multibyte character counts as a letter.
static const char *skip_word(const char *text)
{
    while (g_ascii_isalnum(*text) || *text == '_' || (guchar)*text >= 0x80)
        text++;
    return text;
}

// Returns `text` if no decimal number, "inf" or "nan" starts there.
static const char *skip_number(const char *text)
{
    const char *digits = skip_sign(text);
    if (g_ascii_isalpha(*digits)) {
        const char *end = skip_word(digits);
        const bool is_special = end - digits == 3 && (g_ascii_strncasecmp(digits, "inf", 3) == 0 ||
                                                      g_ascii_strncasecmp(digits, "nan", 3) == 0);
        return is_special ? end : text;
    }
    const char *end = skip_digits(digits);
    if (*end == '.' && g_ascii_isdigit(end[1]))
        end = skip_digits(end + 1);
    if (end == digits)
        return text;
    if (g_ascii_tolower(*end) == 'e' && g_ascii_isdigit(*skip_sign(end + 1)))
        end = skip_digits(skip_sign(end + 1));
    return end;
}

// A number beyond a double's range, such as a part of a hexadecimal digest, is text.
static void parse_number(OutputToken *token)
{
    char copy[MAX_NUMBER_BYTES + 1];
    if (token->length > MAX_NUMBER_BYTES)
        return;
    *(char *)mempcpy(copy, token->text, token->length) = '\0';
    token->value = g_ascii_strtod(copy, NULL);
    token->is_number = isfinite(token->value) || g_ascii_isalpha(*skip_sign(copy));
}

bool output_scanner_advance(OutputScanner *scanner)
{
    OutputToken *token = &scanner->token;
    if (token->line == 0)
        begin_line(scanner);
    while (g_ascii_isspace(*scanner->next)) {
        if (*scanner->next++ == '\n')
            begin_line(scanner);
    }
    const char *start = scanner->next;
    token->text = *start ? start : NULL;
    token->is_number = false;
    if (!token->text)
        return false;
    const char *number_end = skip_number(start);
    scanner->next = number_end > start ? number_end : MAX(skip_word(start), start + 1);
    token->length = (size_t)(scanner->next - start);
    if (number_end > start)
        parse_number(token);
    return true;
}

char *output_token_quote_line(const OutputToken *token)
{
    const char *start = token->text - MIN(token->text - token->line_start, CONTEXT_BYTES);
    const char *end = token->text + MIN(token->line_end - token->text, CONTEXT_BYTES);
    return g_strchomp(g_strdup_printf("%s%.*s%s", start > token->line_start ? "..." : "",
                                      (int)(end - start), start,
                                      end < token->line_end ? "..." : ""));
}
