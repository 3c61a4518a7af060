#include "report/page/overview.h"
#include "model/finding.h"
#include "model/result.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/page/class_table.h"
#include "report/page/html.h"
#include "util/arithmetic.h"

#define BIN_COUNT 10
#define MAX_OPEN_ITEMS 10 // a longer list starts closed, so that the table stays in reach

// Writes nothing if `count` is 0. `items` is markup.
static void write_review_group(GString *page, const char *title, const GString *items, size_t count)
{
    if (count == 0)
        return;
    html(page, "<details class=review%s><summary>%s (%zu)</summary><ul>\n",
         count <= MAX_OPEN_ITEMS ? " open" : "", title, count);
    g_string_append_printf(page, "%s</ul></details>\n", items->str);
}

// A student who only lacks a manual mark counts as marked.
static size_t write_review_students(GString *page, const GPtrArray *rows, bool is_marked)
{
    g_autoptr(GString) items = g_string_new(NULL);
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        g_autofree char *reason = class_row_get_review_reason(row);
        if (!reason || (row->is_graded || row->status == RESULT_PENDING) != is_marked)
            continue;
        html(items, "<li>");
        class_table_write_link(items, row);
        html(items, " (%s): %s\n", result_status_get_name(row->status), reason);
        count++;
    }
    write_review_group(page,
                       is_marked ? "Marked, but review the submission" : "No mark until you look",
                       items, count);
    return count;
}

static void write_review_list(GString *page, const GPtrArray *rows, const GPtrArray *notes)
{
    html(page, "<h2>To review</h2>");
    size_t count = write_review_students(page, rows, false);
    if (count > 0)
        html(page, "<p class=faint><code>clgrade replay RESULTS STUDENT</code> shows what hidden "
                   "cases found. "
                   "A <code>score</code> under <code>overrides</code> in the grading file gives a "
                   "mark.</p>\n");
    count += write_review_students(page, rows, true);
    g_autoptr(GString) items = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++)
        html(items, "<li>%s\n", (const char *)notes->pdata[i]);
    write_review_group(page, "Also look at", items, notes->len);
    if (count + notes->len == 0)
        html(page, "<p>Nothing.</p>\n");
}

// Horizontal positions are percentages, so that the text is never scaled.
static void write_distribution(GString *page, const GPtrArray *rows)
{
    unsigned counts[BIN_COUNT] = {};
    unsigned max_count = 0;
    unsigned graded_count = 0;
    double fraction_sum = 0;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        if (!row->is_graded || row->max_score <= 0)
            continue;
        const double bin = BIN_COUNT * row->score / row->max_score;
        const unsigned count = ++counts[(size_t)CLAMP(bin, 0, BIN_COUNT - 1)];
        max_count = MAX(max_count, count);
        graded_count++;
        fraction_sum += row->score / row->max_score;
    }
    html(page, "<section><h2>Marks</h2>");
    if (graded_count == 0) {
        html(page, "<p>No student has a total yet.</p></section>\n");
        return;
    }
    html(page, "<figure><svg role=img aria-label='Distribution of marks' width=100%% height=168>"
               "<line x1=4%% x2=94%% y1=145 y2=145 />");
    for (unsigned bin = 0; bin <= BIN_COUNT; bin++) {
        const double x = 4 + 90.0 * bin / BIN_COUNT;
        if (bin % 2 == 0)
            html(page, "<text text-anchor=middle x=%g%% y=163>%u%%</text>", x,
                 100 * bin / BIN_COUNT);
        const unsigned height =
            bin < BIN_COUNT ? (unsigned)divide_up(120ULL * counts[bin], max_count) : 0;
        if (height > 0)
            html(page,
                 "<rect class=used x=%g%% y=%u width=8.4%% height=%u /><text text-anchor=middle "
                 "x=%g%% y=%u>%u</text>",
                 x + 0.3, 145 - height, height, x + 4.5, 140 - height, counts[bin]);
    }
    html(page,
         "</svg><figcaption>Students by their percentage of the maximum. The mean is "
         "%.0f%%.</figcaption></figure></section>\n",
         100 * fraction_sum / graded_count);
}

static void write_error_counts(GString *page, const GPtrArray *rows)
{
    unsigned counts[FINDING_KIND_COUNT] = {};
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
            counts[kind] += row->has_error[kind];
    }
    html(page, "<section><h2>Most common errors</h2><table class=errors>\n");
    for (bool is_first = true;; is_first = false) {
        FindingKind top = 0;
        for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
            top = counts[kind] > counts[top] ? kind : top;
        if (counts[top] == 0) {
            g_string_append(page, is_first ? "<tr><td>None.</tr>" : "");
            break;
        }
        html(page,
             "<tr><td>%s<td><span class=bar><i style='width:%.1f%%'></i></span>"
             "<td class=number>%u of %u</tr>\n",
             finding_kind_get_name(top), 100.0 * counts[top] / rows->len, counts[top], rows->len);
        counts[top] = 0;
    }
    html(page, "</table></section>\n");
}

char *page_for_class(const char *title, const GPtrArray *rows, const GPtrArray *notes)
{
    GString *page = html_open(title);
    g_autofree char *totals = report_class_totals(rows);
    html(page,
         "<h1>%s</h1><p>%s <a href='#table'>Go to the students</a>.</p><p class=faint>This page is "
         "for staff. The <a href=leaderboard.html>leaderboard</a> has no names.</p>\n",
         title, totals);
    write_review_list(page, rows, notes);
    html(page, "<div class=charts>");
    write_distribution(page, rows);
    write_error_counts(page, rows);
    html(page, "</div>\n");
    class_table_write(page, rows);
    return html_close(page);
}
