#include "report/page/class_table.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/value.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/page/html.h"
#include "report/wording.h"

static const char script[] = {
#include "embed/grader/report/page/class_table.js.inc"
};

// The optional columns and filters, which are shown if any row has a value for them.
typedef struct {
    bool has_names;
    bool has_adjustments;
    bool has_times;
    const GArray *parts; // of PartMark, from the row that has the most; may be NULL
    bool has_status[RESULT_STATUS_COUNT];
    bool has_error[FINDING_KIND_COUNT];
} Columns;

static char *format_name(const Student *student)
{
    const char *name = string_or_empty(student->full_name);
    const char *team = string_or_empty(student->team);
    return team[0] ? g_strdup_printf("%s%s(%s)", name, name[0] ? " " : "", team) : g_strdup(name);
}

static Columns find_columns(const GPtrArray *rows)
{
    Columns columns = {};
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        g_autofree char *name = format_name(row->student);
        columns.has_names |= name[0] != '\0';
        columns.has_adjustments |= row->adjustments[0] != '\0';
        columns.has_times |= !isnan(row->standing.ratio);
        if (row->parts->len > (columns.parts ? columns.parts->len : 0))
            columns.parts = row->parts;
        columns.has_status[row->status] = true;
        for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
            columns.has_error[kind] |= row->has_error[kind];
    }
    return columns;
}

void class_table_write_link(GString *page, const ClassRow *row)
{
    g_autofree char *directory = g_uri_escape_string(row->student->name, NULL, false);
    html(page, "<a href='./%s/report.html'><bdi>%s</bdi></a>", directory, row->student->name);
}

// The value of an option is one of the tags of the rows that it selects.
static void write_filters(GString *page, const Columns *columns)
{
    html(page, "<div class=filters><label>Search <input id=search type=search autocomplete=off>"
               "</label><label>Show <select id=tag autocomplete=off><option value=''>everyone");
    for (ResultStatus status = 0; status < RESULT_STATUS_COUNT; status++) {
        if (columns->has_status[status])
            html(page, "<option>%s", result_status_get_name(status));
    }
    if (columns->has_adjustments)
        html(page, "<option value=adjusted>penalty or override");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (columns->has_error[kind])
            html(page, "<option value='error:%s'>error: %s", finding_kind_get_name(kind),
                 finding_kind_get_name(kind));
    }
    html(page, "</select></label><output id=count class=faint></output></div>\n");
}

static void write_heading(GString *page, const char *title, const char *style, bool is_shown)
{
    html(page, "<th class='%s'%s><button>%s</button>", style, is_shown ? "" : " hidden", title);
}

static void write_headings(GString *page, const Columns *columns)
{
    html(page, "<thead><tr>");
    write_heading(page, "Student", "", true);
    write_heading(page, "Name", "", columns->has_names);
    write_heading(page, "Status", "", true);
    write_heading(page, "Score", "number", true);
    for (guint i = 0; columns->parts && i < columns->parts->len; i++) {
        const PartMark *part = &g_array_index(columns->parts, PartMark, i);
        g_autofree char *title = g_strdup_printf("%s / %g", part->name, part->max_score);
        write_heading(page, title, "number", true);
    }
    write_heading(page, RATIO_TITLE, "number", columns->has_times);
    write_heading(page, "Penalties and overrides", "sum", columns->has_adjustments);
    write_heading(page, "First finding", "", true);
    html(page, "</tr></thead>");
}

// On a phone there is no heading above a cell, so the cell shows its `label`.
static void write_part_cells(GString *page, const ClassRow *row, const GArray *parts)
{
    for (guint i = 0; parts && i < parts->len; i++) {
        const PartMark *part = i < row->parts->len ? &g_array_index(row->parts, PartMark, i) : NULL;
        g_autofree char *score = report_format_number(part ? part->score : NAN, "%g");
        html(page, "<td class=number data-label='%s' data-value='%s'>%s",
             g_array_index(parts, PartMark, i).name, score, score);
        if (part && !isnan(part->ratio))
            html(page, " <span class=faint>(" RATIO_FORMAT "&times;)</span>", part->ratio);
    }
}

static void write_row(GString *page, const ClassRow *row, const Columns *columns)
{
    const char *status = result_status_get_name(row->status);
    g_autofree char *id = g_uri_escape_string(row->student->name, NULL, false);
    g_autofree char *name = format_name(row->student);
    g_autofree char *score = report_format_number(row->score, "%g");
    g_autofree char *ratio = report_format_number(row->standing.ratio, RATIO_FORMAT);
    g_autofree char *adjusted_marks =
        report_format_number(row->adjustments[0] ? row->adjusted_marks : NAN, "%g");
    html(page, "<tr id='student:%s' data-tags='%s%s", id, status,
         row->adjustments[0] ? " adjusted" : "");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (row->has_error[kind])
            html(page, " error:%s", finding_kind_get_name(kind));
    }
    html(page, "'><td>");
    class_table_write_link(page, row);
    html(page, "<td class=name%s>%s<td>", columns->has_names ? "" : " hidden", name);
    html_status(page, status);
    html(page, "<td class='number score%s'>%s",
         row->score > marks_round(row->max_score) ? " excess" : "", score);
    write_part_cells(page, row, columns->parts);
    html(page, "<td class=number data-label='relative time'%s>%s",
         columns->has_times ? "" : " hidden", ratio);
    html(page, "<td class=text data-value='%s'%s>%s", adjusted_marks,
         columns->has_adjustments ? "" : " hidden", row->adjustments);
    html(page, "<td class=text>%s</tr>", row->first_finding);
}

void class_table_write(GString *page, const GPtrArray *rows)
{
    const Columns columns = find_columns(rows);
    html(page, "<h2 id=table>Students</h2>\n");
    write_filters(page, &columns);
    html(page, "<p class=faint>Select a heading to sort by it. %s</p><table id=students>",
         columns.has_times ? wording_get_ratio_legend(columns.parts && columns.parts->len > 1)
                           : "");
    write_headings(page, &columns);
    html(page, "<tbody>\n");
    for (guint i = 0; i < rows->len; i++) {
        write_row(page, rows->pdata[i], &columns);
        html(page, "\n");
    }
    g_string_append_printf(page, "</tbody></table>\n<script>\n%s</script>\n", script);
}
