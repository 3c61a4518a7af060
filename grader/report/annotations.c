#include "report/annotations.h"
#include "model/finding.h"
#include "model/value.h"
#include "report/terminal.h"

static char *escape_characters(const char *text, const char *special)
{
    GString *escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr(special, *text))
            g_string_append_printf(escaped, "%%%02X", (unsigned)*text);
        else
            g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, FALSE);
}

void report_annotations(FILE *stream, const GPtrArray *findings, const char *directory)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const char *hint = string_or_empty(finding->hint);
        const char *detail = string_or_empty(finding->detail);
        g_autofree char *text = g_strconcat(finding->message, detail[0] ? "\n" : "", detail,
                                            hint[0] ? "\nTry: " : "", hint, NULL);
        g_autofree char *message = escape_characters(text, "%\r\n");
        g_autofree char *path =
            g_build_filename(directory, string_or_empty(finding->at.file), NULL);
        g_autofree char *file = escape_characters(path, "%\r\n:,");

        terminal_print(stream, STYLE_PLAIN, "::%s ", finding->is_note ? "notice" : "error");
        if (finding->at.line)
            terminal_print(stream, STYLE_PLAIN, "file=%s,line=%u,col=%u,", file, finding->at.line,
                           MAX(finding->at.column, 1));
        terminal_print(stream, STYLE_PLAIN, "title=%s::%s\n", finding_kind_get_name(finding->kind),
                       message);
    }
}
