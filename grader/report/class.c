#include "report/class.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/rubric.h"
#include "model/value.h"
#include "report/class_row.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "util/csv.h"
#include "util/json.h"

#include <math.h>

char *report_format_number(double value, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (!isnan(value))
        g_ascii_formatd(text, sizeof text, format, value);
    return g_strdup(text);
}

static char *format_score(double score, double max_score)
{
    g_autofree char *text = report_format_number(score, "%g");
    return g_strdup_printf("%s / %g", text[0] ? text : "-", max_score);
}

static void print_table(FILE *stream, const GPtrArray *rows)
{
    int width = (int)strlen("student");
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        width = MAX(width, (int)g_utf8_strlen(row->student->name, -1));
    }
    terminal_print(stream, STYLE_BOLD, "\n%-*s  %-8s %13s %7s  %s\n", width, "student", "status",
                   "score", "ratio", "first finding");
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        const char *name = row->student->name;
        const char *status = result_status_get_name(row->status);
        g_autofree char *mark = format_score(row->score, row->max_score);
        g_autofree char *ratio = report_format_number(row->standing.ratio, RATIO_FORMAT);
        terminal_print(stream, STYLE_PLAIN, "%s%*s  ", name, width - (int)g_utf8_strlen(name, -1),
                       "");
        terminal_print(stream, terminal_get_status_style(status), "%-8s", status);
        terminal_print(stream, STYLE_PLAIN, " %13s %7s  %.100s\n", mark, ratio, row->headline);
    }
}

char *report_class_totals(const GPtrArray *rows)
{
    unsigned counts[RESULT_STATUS_COUNT] = {};
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        counts[row->status]++;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u submission%s", rows->len, rows->len == 1 ? "" : "s");
    for (ResultStatus status = 0; status < RESULT_STATUS_COUNT; status++) {
        if (counts[status] > 0)
            g_string_append_printf(text, ", %u %s", counts[status], result_status_get_name(status));
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static void print_score_changes(FILE *stream, const GPtrArray *rows)
{
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        if (!row->has_changed)
            continue;
        g_autofree char *before = format_score(row->previous_score, row->previous_max_score);
        g_autofree char *after = format_score(row->score, row->max_score);
        terminal_print(stream, STYLE_BOLD, "%s", count++ ? "" : "\nMarks that moved:\n");
        terminal_print(stream, STYLE_PLAIN, "  %s: %s -> %s\n", row->student->name, before, after);
    }
}

// Returns how many students it lists.
static size_t print_review_list(FILE *stream, const GPtrArray *rows, bool is_graded,
                                const char *heading)
{
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        g_autofree char *reason = class_row_get_review_reason(row);
        if (!reason || (row->is_graded || row->status == RESULT_PENDING) != is_graded)
            continue;
        if (count++ == 0)
            terminal_print(stream, STYLE_BOLD, "\n%s\n", heading);
        terminal_print(stream, STYLE_PLAIN, "  %s (%s): %s\n", row->student->name,
                       result_status_get_name(row->status), reason);
    }
    return count;
}

// Returns how many students it lists. They share one paragraph, since it is often the whole class.
static size_t print_pending_list(FILE *stream, const GPtrArray *rows)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        if (row->status == RESULT_PENDING)
            g_string_append_printf(names, "%s%s", count++ ? ", " : "", row->student->name);
    }
    if (count > 0) {
        terminal_print(stream, STYLE_BOLD, "\nNo total until their manual marks are in:\n");
        terminal_print_paragraph(stream, "  ", names->str);
    }
    return count;
}

size_t report_class(FILE *stream, const GPtrArray *rows, const GPtrArray *notes)
{
    print_table(stream, rows);
    print_score_changes(stream, rows);
    const size_t pending_count = print_pending_list(stream, rows);
    const size_t ungraded = print_review_list(stream, rows, false, "No mark until you look:");
    print_review_list(stream, rows, true, "Marked, but review the submission:");
    for (guint i = 0; i < notes->len; i++) {
        terminal_print(stream, STYLE_BOLD, "%s", i ? "" : "\nAlso look at:\n");
        terminal_print(stream, STYLE_PLAIN, "  %s\n", (const char *)notes->pdata[i]);
    }
    g_autofree char *totals = report_class_totals(rows);
    terminal_print(stream, STYLE_BOLD, "\n%s\n", totals);
    return pending_count + ungraded;
}

static json_t *make_csv_cells(const ClassRow *row)
{
    const Student *student = row->student;
    g_autofree char *score = report_format_number(row->score, "%g");
    g_autofree char *max_score = report_format_number(row->max_score, "%g");
    g_autofree char *speed_score = report_format_number(row->speed_score, "%g");
    g_autofree char *ratio = report_format_number(row->standing.ratio, "%.3f");
    const char *const texts[] = {student->name,
                                 result_status_get_name(row->status),
                                 score,
                                 max_score,
                                 row->has_basis ? basis_get_name(row->basis) : NULL,
                                 speed_score,
                                 ratio,
                                 row->commit,
                                 row->headline,
                                 student->full_name,
                                 student->email,
                                 student->id,
                                 student->team};
    json_t *cells = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_array_append_new(cells, json_new_string(string_or_empty(texts[i])));
    return cells;
}

char *report_class_csv(const GPtrArray *rows)
{
    g_autoptr(json_t) table = json_pack("[[sssssssssssss]]", "student", "status", "score",
                                        "max_score", "basis", "performance_score", "ratio",
                                        "commit", "finding", "full_name", "email", "id", "team");
    for (guint i = 0; i < rows->len; i++)
        json_array_append_new(table, make_csv_cells(rows->pdata[i]));
    return table_to_text(table);
}
