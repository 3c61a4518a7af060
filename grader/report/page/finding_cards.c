#include "report/page/finding_cards.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/value.h"
#include "report/findings.h"
#include "report/page/html.h"
#include "report/page/output_map.h"
#include "report/page/section.h"
#include "report/wording.h"
#include "util/string.h"

static void write_excerpt(const Section *section, const SourceLocation *location, bool has_source)
{
    GString *page = section->page->text;
    if (!location->line)
        return;
    html(page, "<div class=event><p>");
    section_write_location(section, location->file, location->line);
    html(page, " %s</p>", string_or_empty(location->label));
    section_write_source(section, has_source ? location->source : NULL, location->column);
    html(page, "</div>");
}

static void write_excerpts(const Section *section, const Finding *finding)
{
    GString *page = section->page->text;
    const SourceLocation *at = &finding->at;
    if (finding->kind == FINDING_DATA_RACE && at->line && finding->other.line) {
        html(page, "<figure class=timeline>");
        write_excerpt(section, at, true);
        html(page, "<p class=unordered>Either can happen first</p>");
        write_excerpt(section, &finding->other, true);
        html(page, "</figure>");
        return;
    }
    write_excerpt(section, at, report_quotes_source(finding));
    write_excerpt(section, &finding->other, true);
}

static void write_detail(GString *page, const Finding *finding)
{
    if (!string_or_empty(finding->detail)[0])
        return;
    // These have aligned columns: expected and actual values, or a compiler's carets.
    if (finding->kind == FINDING_WRONG_OUTPUT || finding->kind == FINDING_COMPILE_ERROR)
        html(page, "<pre>%s</pre>", finding->detail);
    else
        html(page, "<p class=detail>%s</p>", finding->detail);
}

static void write_occurrence(const Section *section, const Finding *finding)
{
    GString *page = section->page->text;
    if (!finding->case_name)
        return;
    g_autofree char *count = string_format_count(finding->count);
    if (!finding->is_redacted) {
        html(page, "<p class=faint>Seen ");
        if (finding->count > 1)
            html(page, "%s times ", count);
        html(page, "in the case <q>%s</q>%s%s.</p>", finding->case_name,
             finding->launch ? ", with " : "", string_or_empty(finding->launch));
    }
    section_write_rerun_command(section, finding);
}

static void write_card(const Section *section, const Finding *finding)
{
    GString *page = section->page->text;
    g_autofree char *id = section_make_finding_id(section, finding);
    html(page, "<div class='card %s' id='%s'><p class=kind>%s%s</p><h3>%s</h3>",
         finding_get_severity_name(finding), id, finding->is_note ? "Note: " : "",
         wording_get_kind_title(finding->kind), finding->message);
    write_excerpts(section, finding);
    write_detail(page, finding);
    output_map_write(page, &finding->map);
    section_write_hint(section, finding->hint);
    section_define_new_terms(section);
    write_occurrence(section, finding);
    html(page, "</div>\n");
}

void finding_cards_write(const Section *section)
{
    const GPtrArray *findings = section->result->findings;
    if (findings->len > 0)
        html(section->page->text, "<h2>%s</h2>\n",
             section->result->speed.is_graded && findings_have_error(findings) ? "What to fix"
                                                                               : "Findings");
    for (guint i = 0; i < findings->len; i++)
        write_card(section, findings->pdata[i]);
}
