#include "report/terminal.h"
#include "util/string.h"

#include <unistd.h>

#define PARAGRAPH_WIDTH 96

static bool uses_colour(FILE *stream)
{
    const char *no_color = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_color && no_color[0]) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void terminal_print(FILE *stream, Style style, const char *format, ...)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1", [STYLE_BAD] = "1;31", [STYLE_GOOD] = "1;32", [STYLE_NOTE] = "1;36"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = string_make_printable(text);
    // A failure sets the stream's error indicator, which main() checks.
    if (style != STYLE_PLAIN && uses_colour(stream))
        (void)fprintf(stream, "\033[%sm%s\033[0m", codes[style], printable);
    else
        (void)fputs(printable, stream);
}

void terminal_print_paragraph(FILE *stream, const char *indent, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *space = length > PARAGRAPH_WIDTH ? memrchr(text, ' ', PARAGRAPH_WIDTH) : NULL;
        if (space)
            length = (size_t)(space - text);
        terminal_print(stream, STYLE_PLAIN, "%s%.*s\n", indent, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

char *terminal_capture(void (*print)(FILE *stream, const void *data), const void *data)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        g_error("out of memory");
    print(stream, data);
    (void)fclose(stream);
    return text;
}

Style terminal_get_status_style(const char *status)
{
    static const char *const neutral_statuses[] = {"review",  "skipped", "partial",
                                                   "pending", "marked",  NULL};
    if (g_str_equal(status, "passed"))
        return STYLE_GOOD;
    return g_strv_contains(neutral_statuses, status) ? STYLE_NOTE : STYLE_BAD;
}
