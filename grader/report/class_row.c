#include "report/class_row.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/value.h"
#include "report/headline.h"
#include "report/standing.h"
#include "report/wording.h"

#include <math.h>

static void free_row(void *data)
{
    ClassRow *row = data;
    g_free(row->commit);
    g_free(row->pseudonym);
    g_array_unref(row->parts);
    g_free(row->adjustments);
    g_free(row->headline);
    g_free(row->first_finding);
    g_free(row->submission_findings);
    g_free(row->excess);
    g_free(row);
}

GPtrArray *class_rows_new(void)
{
    return g_ptr_array_new_with_free_func(free_row);
}

static void append_submission_findings(GString *text, const Result *result, const char *prefix,
                                       bool has_hints)
{
    static const FindingKind kinds[] = {FINDING_UNREADABLE, FINDING_LATE, FINDING_MISSING,
                                        FINDING_FILE_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (guint j = 0; j < result->findings->len; j++) {
            const Finding *finding = result->findings->pdata[j];
            if (finding->kind != kinds[i] || strstr(text->str, finding->message))
                continue;
            g_string_append_printf(text, "%s%s%s", text->len ? "; " : "", prefix, finding->message);
            if (finding->kind == FINDING_LATE && finding->hint && has_hints)
                g_string_append_printf(text, " (%s)", finding->hint);
        }
    }
}

// Joins the distinct messages about how the work was submitted.
static char *join_submission_findings(const Result *result)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; result->parts->len > 1 && i < result->parts->len; i++) {
        const Result *part = result->parts->pdata[i];
        g_autofree char *prefix = g_strconcat(part->assignment, ": ", NULL);
        append_submission_findings(text, part, prefix, !result->is_graded);
    }
    if (result->parts->len <= 1)
        append_submission_findings(text, result, "", !result->is_graded);
    return g_strdelimit(g_string_free(text, FALSE), "\n", ' ');
}

static void append_excess(GString *text, const char *name, double score, double max_score)
{
    if (score > marks_round(max_score))
        g_string_append_printf(text, "%sthe score for %s, %g, is above the maximum of %g",
                               text->len ? "; " : "", name, score, max_score);
}

static char *describe_excess(const Result *result)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < result->manual_parts->len; i++) {
        const ManualScore *part = result->manual_parts->pdata[i];
        append_excess(text, part->name, part->score, part->max_score);
    }
    append_excess(text, result->assignment, result->score, result->max_score);
    return g_string_free(text, FALSE);
}

static void clear_part_mark(void *mark)
{
    g_free(((PartMark *)mark)->name);
}

// `result` may be NULL.
static GArray *list_part_marks(const Result *result)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(PartMark));
    g_array_set_clear_func(marks, clear_part_mark);
    for (guint i = 0; result && i < result->parts->len; i++) {
        const Result *part = result->parts->pdata[i];
        const PartMark mark = {g_strdup(part->assignment),
                               part->is_graded ? marks_round(part->score * result_get_scale(part))
                                               : NAN,
                               part->weight, standing_compute(part).ratio};
        g_array_append_val(marks, mark);
    }
    for (guint i = 0; result && i < result->manual_parts->len; i++) {
        const ManualScore *part = result->manual_parts->pdata[i];
        const PartMark mark = {g_strdup(part->name), part->is_graded ? part->score : NAN,
                               part->max_score, NAN};
        g_array_append_val(marks, mark);
    }
    return marks;
}

// Appends a line for each adjustment of `result` and its parts. Returns their sum.
static double append_adjustments(GString *text, const Result *result)
{
    double sum = 0;
    for (guint i = 0; i < result->parts->len; i++)
        sum += append_adjustments(text, result->parts->pdata[i]);
    for (guint i = 0; i < result->adjustments->len; i++) {
        const Adjustment *adjustment = result->adjustments->pdata[i];
        const double marks = marks_round(adjustment->marks * result_get_scale(result));
        g_autofree char *line = wording_describe_adjustment(
            result, &(Adjustment){adjustment->kind, marks, adjustment->reason});
        g_string_append_printf(text, "%s%s%s%s", text->len ? "\n" : "",
                               result->is_part ? result->assignment : "",
                               result->is_part ? ": " : "", line);
        sum += marks;
    }
    return sum;
}

ClassRow *class_rows_add(GPtrArray *rows, const Student *student, const Result *result)
{
    ClassRow *row = g_new(ClassRow, 1);
    g_ptr_array_add(rows, row);
    if (!result) {
        *row = (ClassRow){student,
                          RESULT_ERROR,
                          .score = NAN,
                          .max_score = NAN,
                          .speed_score = NAN,
                          .standing = {.ratio = NAN},
                          .parts = list_part_marks(NULL),
                          .adjustments = g_strdup(""),
                          .commit = g_strdup(""),
                          .pseudonym = g_strdup(""),
                          .headline = g_strdup("grading did not finish"),
                          .first_finding = g_strdup("grading did not finish"),
                          .submission_findings = g_strdup(""),
                          .excess = g_strdup("")};
        return row;
    }
    GString *adjustments = g_string_new(NULL);
    const double adjusted_marks = append_adjustments(adjustments, result);
    *row = (ClassRow){
        .student = student,
        .status = result->status,
        .is_graded = result->is_graded,
        .score = result->is_graded ? result->score : NAN,
        .max_score = result->max_score,
        .has_basis = true,
        .basis = result->speed.basis,
        .speed_score = result->speed.is_graded ? result->speed.score : NAN,
        .standing = standing_compute(result),
        .parts = list_part_marks(result),
        .adjustments = g_string_free(adjustments, FALSE),
        .adjusted_marks = marks_round(adjusted_marks),
        .commit = g_strdup(string_or_empty(result->provenance.commit)),
        .pseudonym = g_strdup(string_or_empty(result->pseudonym)),
        .headline = report_get_headline(result),
        .first_finding = report_describe_first_finding(result),
        .submission_findings = join_submission_findings(result),
        .excess = describe_excess(result),
    };
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        row->has_error[finding->kind] |= !finding->is_note;
    }
    return row;
}

char *class_row_get_review_reason(const ClassRow *row)
{
    const char *findings = row->submission_findings;
    g_autofree char *messages =
        g_strconcat(row->excess, row->excess[0] && findings[0] ? "; " : "", findings, NULL);
    if (row->is_graded || row->status == RESULT_PENDING)
        return messages[0] ? g_strdup(messages) : NULL;
    return strstr(messages, row->headline)
               ? g_strdup(messages)
               : g_strconcat(row->headline, messages[0] ? "; " : "", messages, NULL);
}
