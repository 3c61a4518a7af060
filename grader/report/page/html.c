#include "report/page/html.h"

static const char style_sheet[] = {
#include "embed/grader/report/page/style.css.inc"
};

void html(GString *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, text);
}

GString *html_open(const char *title)
{
    GString *page = g_string_new(NULL);
    html(page,
         "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
         "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
         "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
         "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>%s</title>\n<style>\n",
         title);
    g_string_append(page, style_sheet);
    g_string_append(page, "</style>\n<main>\n");
    return page;
}

char *html_close(GString *page)
{
    return g_string_free(g_string_append(page, "</main>\n</html>\n"), FALSE);
}

void html_status(GString *page, const char *status)
{
    html(page, "<span class='status %s'>%s</span>", status, status);
}

void html_sentence(GString *page, const char *clause)
{
    if (!clause || !clause[0])
        return;
    g_autofree char *sentence = g_strdup(clause);
    const bool starts_with_word =
        clause[strspn(clause, G_CSET_a_2_z)] == ' ' && !g_str_has_prefix(clause, "clgrade ");
    if (starts_with_word) // not with an identifier or a file name
        sentence[0] = g_ascii_toupper(sentence[0]);
    html(page, "<p>%s%s</p>", sentence, g_str_has_suffix(sentence, ".") ? "" : ".");
}
