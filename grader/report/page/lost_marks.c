#include "report/page/lost_marks.h"
#include "model/advice.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/value.h"
#include "report/page/html.h"
#include "report/page/section.h"
#include "report/page/speed.h"
#include "report/standing.h"
#include "report/wording.h"

#define MAX_NAMED_CASES 3

// The rubric items of one assignment that lost marks for the same cause.
typedef struct {
    const RubricItem *first_item;
    GPtrArray *names; // of borrowed strings
    double marks;
    bool has_public_item;
} Loss;

typedef struct {
    const Section *whole;
    bool has_rows;
    const Section *first_section; // the first assignment that lost marks; may be NULL
} LossList;

static void clear_loss(void *loss)
{
    g_ptr_array_unref(((Loss *)loss)->names);
}

static bool have_same_cause(const RubricItem *left, const RubricItem *right)
{
    if (g_strcmp0(left->deduction, right->deduction) != 0)
        return false;
    if (left->test && right->test)
        return left->test->has_error == right->test->has_error &&
               (!left->test->has_error || left->test->error_kind == right->test->error_kind);
    return !left->test && !right->test && left->status && right->status &&
           g_str_equal(left->reason, right->reason);
}

// Returns an array of Loss that points into `items`.
static GArray *group_losses(const GArray *items)
{
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    g_array_set_clear_func(losses, clear_loss);
    for (guint i = 0; i < items->len; i++) {
        const RubricItem *item = &g_array_index(items, RubricItem, i);
        if (item->is_passed && item->score >= item->max_score)
            continue;
        guint index = 0;
        while (index < losses->len &&
               !have_same_cause(g_array_index(losses, Loss, index).first_item, item))
            index++;
        if (index == losses->len)
            g_array_append_vals(losses, &(Loss){item, g_ptr_array_new()}, 1);
        Loss *loss = &g_array_index(losses, Loss, index);
        g_ptr_array_add(loss->names, (void *)item->name);
        loss->has_public_item |= !item->is_hidden;
        loss->marks += item->max_score - item->score;
    }
    return losses;
}

static void start_row(LossList *list, double change)
{
    GString *page = list->whole->page->text;
    const Result *result = list->whole->result;
    if (!list->has_rows)
        html(page, "<h2>%s</h2><ul class=losses>\n",
             result->is_graded && result->score >= result->max_score ? "Notes on this mark"
                                                                     : "Why marks were lost");
    list->has_rows = true;
    change = marks_round(change);
    if (change == 0)
        html(page, "<li><span></span><div>");
    else
        html(page, "<li><b class=%s>%s%g</b><div>", change < 0 ? "loss" : "gain",
             change < 0 ? "−" : "+", fabs(change));
}

static void write_names(GString *page, const GPtrArray *names, guint max_count)
{
    for (guint i = 0; i < MIN(names->len, max_count); i++)
        html(page, "%s<q>%s</q>", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > max_count)
        html(page, " and %u more", names->len - max_count);
}

static void write_case_loss(const Section *section, const Loss *loss, const Finding *error)
{
    GString *page = section->page->text;
    const CaseScore *test = loss->first_item->test;
    g_autofree char *id = error ? section_make_finding_id(section, error) : NULL;
    if (error)
        html(page, "<a href='#%s'><b>%s</b></a>", id, wording_get_kind_title(error->kind));
    else
        html(page, "<b>%s</b>",
             test->has_error ? wording_get_kind_title(test->error_kind) : "Not run");
    if (error && error->at.line) {
        html(page, " at ");
        section_write_location(section, error->at.file, error->at.line);
    } else if (error && !error->is_redacted) {
        html(page, "<p>%s</p>", error->message);
    }
    html(page, "<p class=faint>%s the %scase%s ", test->has_error ? "In" : "This skipped",
         loss->has_public_item ? "" : "hidden ", loss->names->len == 1 ? "" : "s");
    write_names(page, loss->names, MAX_NAMED_CASES);
    html(page, ".</p>");
}

static void write_rule_loss(const Section *section, const Loss *loss)
{
    GString *page = section->page->text;
    const RubricItem *item = loss->first_item;
    const bool is_checked = profile_summary_has_forecast(section->result->profile);
    html(page, "<b>Rule%s %s:</b> ", loss->names->len == 1 ? "" : "s",
         item->deduction ? "met"
         : is_checked    ? "not met"
                         : "not checked");
    write_names(page, loss->names, loss->names->len);
    html_sentence(page, item->deduction ? NULL : item->reason);
}

static void write_speed_loss(const Section *section)
{
    GString *page = section->page->text;
    const Result *result = section->result;
    g_autofree char *id = section_make_id(section, "speed");
    g_autofree char *reason = wording_describe_speed(result);
    if (speed_section_exists(result))
        html(page, "<a href='#%s'><b>Speed</b></a>", id);
    else
        html(page, "<b>Speed</b>");
    const GPtrArray *advice = result->profile ? result->profile->advice : NULL;
    const Advice *first_advice = advice && advice->len > 0 ? advice->pdata[0] : NULL;
    if (first_advice && first_advice->file) {
        html(page, ": start at ");
        section_write_location(section, first_advice->file, first_advice->line);
    }
    html_sentence(page, reason);
}

static void write_loss(LossList *list, const Section *section, const Loss *loss)
{
    GString *page = section->page->text;
    const Result *result = section->result;
    const RubricItem *item = loss->first_item;
    const Finding *error = item->test ? wording_find_case_error(result, item->test) : NULL;
    start_row(list, -loss->marks * result_get_scale(result));
    if (list->whole->result->parts->len > 1)
        html(page, "%s: ", result->assignment);
    if (item->test) {
        write_case_loss(section, loss, error);
    } else if (item->status) {
        write_rule_loss(section, loss);
    } else {
        write_speed_loss(section);
    }
    if (item->deduction)
        html(page, "<p>Partial marks: %s.</p>", item->deduction);
    if (!list->first_section) {
        list->first_section = section;
        section_write_rerun_command(section, error);
    }
    html(page, "</div>\n");
}

static void write_adjustments(LossList *list, const Result *result)
{
    GString *page = list->whole->page->text;
    for (guint i = 0; i < result->adjustments->len; i++) {
        const Adjustment *adjustment = result->adjustments->pdata[i];
        start_row(list, adjustment->marks * result_get_scale(result));
        if (result->is_part && list->whole->result->parts->len > 1)
            html(page, "%s: ", result->assignment);
        html(page, "<b>%s</b><p>%s</p></div>\n", wording_get_adjustment_title(result, adjustment),
             string_or_empty(adjustment->reason));
    }
}

static void write_manual_losses(LossList *list)
{
    const GPtrArray *parts = list->whole->result->manual_parts;
    for (guint i = 0; i < parts->len; i++) {
        const ManualScore *part = parts->pdata[i];
        if (!part->is_graded || part->score == part->max_score)
            continue;
        start_row(list, part->score - part->max_score);
        html(list->whole->page->text, "%s: <b>Marked by staff</b><p>%s</p></div>\n", part->name,
             string_or_empty(part->comment));
    }
}

void lost_marks_write(const Section *whole, const Section *assignments, size_t assignment_count)
{
    LossList list = {whole};
    for (size_t i = 0; i < assignment_count; i++) {
        const Result *result = assignments[i].result;
        if (!standing_compute(result).is_graded)
            continue;
        g_autoptr(GArray) items = result_list_rubric_items(result);
        g_autoptr(GArray) losses = group_losses(items);
        for (guint j = 0; j < losses->len; j++)
            write_loss(&list, &assignments[i], &g_array_index(losses, Loss, j));
        if (result->is_part)
            write_adjustments(&list, result);
    }
    write_manual_losses(&list);
    write_adjustments(&list, whole->result);
    if (list.has_rows)
        html(whole->page->text, "</ul>\n");
    if (list.first_section)
        section_define_new_terms(list.first_section);
}
