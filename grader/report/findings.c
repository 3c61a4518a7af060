#include "report/findings.h"
#include "model/finding.h"
#include "model/value.h"
#include "report/terminal.h"
#include "util/string.h"
#include "util/tokens.h"

#define MAX_SHOWN 12

static void print_location(FILE *stream, const SourceLocation *location)
{
    if (!string_or_empty(location->file)[0])
        return;
    g_autofree char *file = g_strdelimit(g_strdup(location->file), "\n", '?');
    terminal_print(stream, STYLE_BOLD, "%s:", file);
    if (location->line)
        terminal_print(stream, STYLE_BOLD, "%u:", location->line);
    if (location->column)
        terminal_print(stream, STYLE_BOLD, "%u:", location->column);
    terminal_print(stream, STYLE_PLAIN, " ");
}

static void print_carets(FILE *stream, const SourceLocation *location, Style style)
{
    const char *source = string_or_empty(location->source);
    const size_t column = location->column;
    const char *label = string_or_empty(location->label);
    if (column == 0 && !label[0])
        return;
    const char *start = source + (column ? MIN(column - 1, strlen(source)) : strspn(source, " \t"));
    g_autofree char *carets = g_strnfill(MAX(token_get_operand_length(start), 1), '~');
    carets[0] = '^';
    terminal_print(stream, STYLE_PLAIN, "      | %*s", (int)g_utf8_strlen(source, start - source),
                   "");
    terminal_print(stream, style, "%s%s%s", carets, label[0] ? " " : "", label);
    terminal_print(stream, STYLE_PLAIN, "\n");
}

static void print_source(FILE *stream, const SourceLocation *location)
{
    terminal_print(stream, STYLE_PLAIN, "%5u | %s\n", location->line,
                   string_or_empty(location->source));
}

bool report_quotes_source(const Finding *finding)
{
    // A wrong output without a label is located at its kernel, whose first line would distract.
    return string_or_empty(finding->at.source)[0] &&
           (finding->kind != FINDING_WRONG_OUTPUT || finding->at.label);
}

static void print_source_excerpt(FILE *stream, const Finding *finding, Style style)
{
    if (!report_quotes_source(finding))
        return;
    print_source(stream, &finding->at);
    print_carets(stream, &finding->at, style);
    const SourceLocation *other = &finding->other;
    if (!string_or_empty(other->source)[0])
        return;
    const bool same_file =
        g_str_equal(string_or_empty(finding->at.file), string_or_empty(other->file));
    if (!same_file) {
        print_location(stream, other);
        terminal_print(stream, STYLE_PLAIN, "the other location\n");
    }
    if (!same_file || finding->at.line != other->line)
        print_source(stream, other);
    print_carets(stream, other, style);
}

static void print_occurrence(FILE *stream, const Finding *finding)
{
    const char *name = string_or_empty(finding->case_name);
    const char *launch = string_or_empty(finding->launch);
    if (!launch[0] && (!name[0] || finding->is_redacted))
        return;
    g_autofree char *count = string_format_count(finding->count);
    terminal_print(stream, STYLE_PLAIN, "  Seen");
    if (finding->count > 1)
        terminal_print(stream, STYLE_PLAIN, " %s times", count);
    if (name[0])
        terminal_print(stream, STYLE_PLAIN, " in case \"%s\"%s", name, launch[0] ? "," : "");
    terminal_print(stream, STYLE_PLAIN, "%s%s.\n", launch[0] ? " with " : "", launch);
    if (name[0])
        terminal_print(stream, STYLE_PLAIN, "  Rerun it with: --case %s\n", name);
}

void report_hint(FILE *stream, const char *hint)
{
    if (!hint || !hint[0])
        return;
    terminal_print(stream, STYLE_GOOD, "  Try: ");
    terminal_print(stream, STYLE_PLAIN, "%s\n", hint);
}

void report_finding(FILE *stream, const Finding *finding)
{
    const char *severity = finding_get_severity_name(finding);
    const Style style = finding->is_note ? STYLE_NOTE : STYLE_BAD;
    print_location(stream, &finding->at);
    terminal_print(stream, style, "%s: ", severity);
    terminal_print(stream, STYLE_BOLD, "%s", finding->message);
    terminal_print(stream, STYLE_PLAIN, " [%s]\n", finding_kind_get_name(finding->kind));
    print_source_excerpt(stream, finding, style);
    terminal_print_paragraph(stream, "  ", string_or_empty(finding->detail));
    report_hint(stream, finding->hint);
    print_occurrence(stream, finding);
    terminal_print(stream, STYLE_PLAIN, "\n");
}

void report_findings(FILE *stream, const GPtrArray *findings)
{
    const size_t count = findings->len;
    for (size_t i = 0; i < MIN(count, MAX_SHOWN); i++)
        report_finding(stream, findings->pdata[i]);
    if (count > MAX_SHOWN)
        terminal_print(stream, STYLE_PLAIN,
                       "%zu more findings are left out; the JSON report has them all.\n\n",
                       count - MAX_SHOWN);
}
