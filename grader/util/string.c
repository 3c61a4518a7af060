#include "util/string.h"
#include "util/encoding.h"

#include <inttypes.h>

#define MAX_LINE_BYTES 200

char *string_make_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *cursor = valid; *cursor; cursor = g_utf8_next_char(cursor)) {
        const gunichar character = g_utf8_get_char(cursor);
        if (character == '\t')
            g_string_append_c(printable, ' ');
        else
            g_string_append_unichar(
                printable, character == '\n' || g_unichar_isprint(character) ? character : '?');
    }
    return g_string_free(printable, FALSE);
}

char *string_format_count(uint64_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, count);
    for (gssize index = (gssize)text->len - 3; index > 0; index -= 3)
        g_string_insert_c(text, index, ',');
    return g_string_free(text, FALSE);
}

char *string_format_duration(double seconds)
{
    if (seconds >= 0.9995)
        return g_strdup_printf("%.2f s", seconds);
    return g_strdup_printf("%.3g ms", seconds * 1e3);
}

char *string_replace_matches(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    char *replaced = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text);
}

void arguments_add_defines(GStrvBuilder *arguments, json_t *defines)
{
    const char *name;
    const json_t *text;
    json_object_foreach (defines, name, text) {
        g_autofree char *option = g_strdup_printf("-D%s=%s", name, json_string_value(text));
        g_strv_builder_add(arguments, option);
    }
}

static size_t compute_edit_distance(const char *from, const char *to)
{
    const size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t column = 0; column <= length; column++)
        row[column] = column;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            const size_t replaced =
                diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[column - 1]));
            diagonal = row[column];
            row[column] = MIN(replaced, MIN(row[column], row[column - 1]) + 1);
        }
    }
    return row[length];
}

const char *string_find_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t min_distance = strlen(word) / 3 + 2;
    for (; *candidates; candidates++) {
        const size_t distance = compute_edit_distance(word, *candidates);
        if (distance < min_distance) {
            min_distance = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

static char *normalize_characters(const char *bytes, size_t size)
{
    GString *text = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        const size_t remaining = size - i;
        if (encoding_get_utf8_bom_length(bytes + i, remaining) > 0) {
            i += 2;
        } else if (remaining >= 2 && memcmp(bytes + i, "\xc2\xa0", 2) == 0) {
            g_string_append_c(text, ' ');
            i++;
        } else if (bytes[i] == '\r') {
            if (remaining == 1 || bytes[i + 1] != '\n')
                g_string_append_c(text, '\n');
        } else if (bytes[i] != '\0' && bytes[i] != '\x1a') {
            g_string_append_c(text, bytes[i]);
        }
    }
    return g_string_free(text, FALSE);
}

bool string_is_damaged_utf16(const char *bytes, size_t size)
{
    if (!encoding_has_utf16_bom(bytes, size))
        return false;
    g_autoptr(GString) text = encoding_convert_to_utf8(bytes, size, TEXT_PLAIN, NULL);
    return !text;
}

char *string_normalize(const char *bytes, size_t size)
{
    g_autoptr(GString) text = encoding_convert_to_utf8(bytes, size, TEXT_PLAIN, NULL);
    return text ? normalize_characters(text->str, text->len) : normalize_characters(bytes, size);
}

char *string_normalize_spaces(char *text)
{
    char *output = text;
    for (const char *cursor = text; *cursor;) {
        const gunichar character =
            *cursor & 0x80 ? g_utf8_get_char_validated(cursor, -1) : (gunichar)*cursor;
        const bool is_valid = g_unichar_validate(character);
        const size_t length = is_valid ? (size_t)(g_utf8_next_char(cursor) - cursor) : 1;
        // 0xA0 alone is the no-break space of Windows-1252.
        if (is_valid ? length > 1 && g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR
                     : *cursor == '\xa0') {
            *output++ = ' ';
        } else {
            memmove(output, cursor, length);
            output += length;
        }
        cursor += length;
    }
    *output = '\0';
    return text;
}

char *string_get_last_lines(const char *text, unsigned count)
{
    GString *lines = g_string_new(NULL);
    for (size_t end = strlen(text); count > 0; count--) {
        while (end > 0 && g_ascii_isspace(text[end - 1]))
            end--;
        if (end == 0)
            break;
        const char *newline = memrchr(text, '\n', end);
        const size_t start = newline ? (size_t)(newline - text) + 1 : 0;
        if (lines->len > 0)
            g_string_prepend_c(lines, '\n');
        g_string_prepend_len(lines, text + start, (gssize)MIN(end - start, MAX_LINE_BYTES));
        end = start;
    }
    return g_string_free(lines, FALSE);
}
