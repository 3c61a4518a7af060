#include "report/page/marks_table.h"
#include "model/result.h"
#include "model/value.h"
#include "report/page/html.h"
#include "report/page/section.h"
#include "report/wording.h"

// Ends the row's first cell with `reason`. `status` is NULL if that cell spans two columns. `score`
// is NaN if there is none.
static void finish_row(GString *page, const char *reason, const char *status, double score,
                       double max_score)
{
    if (reason[0])
        html(page, "<p class=faint>%s</p>", reason);
    if (status) {
        html(page, "<td>");
        html_status(page, status);
    }
    if (isnan(score))
        html(page, "<td class=number>? / %g</tr>\n", max_score);
    else
        html(page, "<td class=number>%g / %g</tr>\n", score, max_score);
}

static void finish_table(GString *page, const Result *result)
{
    for (guint i = 0; i < result->adjustments->len; i++) {
        const Adjustment *adjustment = result->adjustments->pdata[i];
        g_autofree char *marks = wording_format_adjustment_marks(result, adjustment);
        html(page, "<tr><td colspan=2>%s<p class=faint>%s</p><td class=number>%s</tr>\n",
             wording_get_adjustment_title(result, adjustment), string_or_empty(adjustment->reason),
             marks);
    }
    html(page, "<tr class=total><td colspan=2>Total");
    finish_row(page, "", NULL, result->is_graded ? result->score : NAN, result->max_score);
    html(page, "</table>\n");
}

static void write_printed_output(GString *page, const GArray *items)
{
    for (guint i = 0; i < items->len; i++) {
        const RubricItem *item = &g_array_index(items, RubricItem, i);
        if (item->printed[0])
            html(page,
                 "<details><summary>What your code printed in the case <q>%s</q></summary>"
                 "<pre><code>%s</code></pre></details>\n",
                 item->name, item->printed);
    }
}

void marks_table_write(const Section *section)
{
    GString *page = section->page->text;
    const Result *result = section->result;
    g_autoptr(GArray) items = result_list_rubric_items(result);
    if (items->len == 0 || result->error)
        return;
    html(page, "<h2>All marks</h2><table class=marks>\n");
    for (guint i = 0; i < items->len; i++) {
        const RubricItem *item = &g_array_index(items, RubricItem, i);
        g_autofree char *reason = wording_describe_item(result, item);
        html(page, "<tr><td colspan=%d>%s%s", item->status ? 1 : 2, item->name,
             item->is_hidden ? " (hidden)" : "");
        // The status says all about a skipped case, and full marks need no reason.
        const bool has_reason = item->test ? item->test->has_error : !item->is_passed;
        finish_row(page, has_reason ? reason : "", item->status,
                   item->status || result->speed.is_graded ? item->score : NAN, item->max_score);
    }
    finish_table(page, result);
    section_define_new_terms(section);
    write_printed_output(page, items);
}

void marks_table_write_parts(const Section *whole, const Section *parts)
{
    GString *page = whole->page->text;
    const Result *result = whole->result;
    html(page, "<h2>Parts</h2><table class='marks parts'>\n");
    for (guint i = 0; i < result->parts->len; i++) {
        const Result *part = parts[i].result;
        g_autofree char *id = section_make_id(&parts[i], "part");
        html(page, "<tr><td><a href='#%s'>%s</a>", id, part->assignment);
        finish_row(page, "", result_status_get_name(part->status),
                   part->is_graded ? marks_round(part->score * result_get_scale(part)) : NAN,
                   part->weight);
    }
    for (guint i = 0; i < result->manual_parts->len; i++) {
        const ManualScore *part = result->manual_parts->pdata[i];
        html(page, "<tr><td>%s", part->name);
        finish_row(page, string_or_empty(part->comment), part->is_graded ? "marked" : "pending",
                   part->is_graded ? part->score : NAN, part->max_score);
    }
    finish_table(page, result);
}
