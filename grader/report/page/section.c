#include "report/page/section.h"
#include "model/finding.h"
#include "model/sources.h"
#include "model/value.h"
#include "report/glossary.h"
#include "report/page/html.h"
#include "report/wording.h"
#include "util/tokens.h"

char *section_make_id(const Section *section, const char *name)
{
    g_autofree char *id = g_strjoin(":", section->result->assignment, name, NULL);
    return g_uri_escape_string(id, ":/", false);
}

char *section_make_line_id(const Section *section, const char *file, unsigned line)
{
    g_autofree char *name = g_strdup_printf("source:%s:%u", file, line);
    return section_make_id(section, name);
}

char *section_make_finding_id(const Section *section, const Finding *finding)
{
    guint index = 0;
    g_ptr_array_find(section->result->findings, finding, &index);
    g_autofree char *name = g_strdup_printf("finding:%u", index + 1);
    return section_make_id(section, name);
}

void section_write_location(const Section *section, const char *file, unsigned line)
{
    GString *page = section->page->text;
    g_autofree char *source = section->sources && file && line <= MAX_LISTED_LINES
                                  ? sources_get_line(section->sources, file, line)
                                  : NULL;
    g_autofree char *id = source ? section_make_line_id(section, file, line) : NULL;
    if (id)
        html(page, "<a href='#%s'><code>%s:%u</code></a>", id, file, line);
    else
        html(page, "<code>%s:%u</code>", string_or_empty(file), line);
}

void section_write_source(const Section *section, const char *source, unsigned column)
{
    source = string_or_empty(source);
    const char *start = source + strspn(source, " \t");
    if (!start[0])
        return;
    const char *operand = source + MIN(MAX(column, 1) - 1, strlen(source));
    const size_t length =
        column && operand >= start ? MAX(token_get_operand_length(operand), 1) : 0;
    if (length == 0 || !g_utf8_validate_len(operand, length, NULL)) {
        html(section->page->text, "<pre><code>%s</code></pre>", start);
        return;
    }
    g_autofree char *before = g_strndup(start, (size_t)(operand - start));
    g_autofree char *highlighted = g_strndup(operand, length);
    html(section->page->text, "<pre><code>%s<mark>%s</mark>%s</code></pre>", before, highlighted,
         operand + length);
}

void section_write_hint(const Section *section, const char *hint)
{
    if (string_or_empty(hint)[0])
        html(section->page->text, "<p class=try><b>Try:</b> %s</p>", hint);
}

void section_write_rerun_command(const Section *section, const Finding *finding)
{
    g_autofree char *command = wording_make_rerun_command(section->result, finding);
    html(section->page->text, "<p class=rerun>%s <code>%s</code></p>",
         finding && finding->is_redacted
             ? "You cannot rerun a case whose data is hidden. For the public cases, run:"
             : "Rerun it from your code's directory:",
         command);
}

// Returns `markup` without its tags and the contents of its <code> and <q> elements.
static char *extract_prose(const char *markup)
{
    GString *prose = g_string_new(NULL);
    for (const char *tag; (tag = strchr(markup, '<'));) {
        g_string_append_c(g_string_append_len(prose, markup, tag - markup), ' ');
        const char *end_tag = g_str_has_prefix(tag, "<code>") ? strstr(tag, "</code>")
                              : g_str_has_prefix(tag, "<q>")  ? strstr(tag, "</q>")
                                                              : NULL;
        markup = strchrnul(end_tag ? end_tag : tag, '>');
    }
    return g_string_free(g_string_append(prose, markup), FALSE);
}

void section_define_new_terms(const Section *section)
{
    StudentPage *page = section->page;
    g_autofree char *prose = extract_prose(page->text->str + page->explained_length);
    g_autoptr(GArray) definitions =
        glossary_define_new_terms(&page->glossary, section->result->provenance.language, prose);
    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        html(page->text, "<p class=term><dfn>%s</dfn>: %s</p>\n", definition->term,
             definition->meaning);
    }
    page->explained_length = page->text->len;
}
