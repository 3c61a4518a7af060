#include "report/summary.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/rubric.h"
#include "model/value.h"
#include "report/findings.h"
#include "report/glossary.h"
#include "report/profile.h"
#include "report/standing.h"
#include "report/terminal.h"
#include "report/wording.h"

#include <math.h>

#define MAX_UNCOVERED_SHOWN 8

static void print_item(FILE *stream, const RubricItem *item)
{
    if (!item->status) { // the reason for the speed score is printed below the table
        terminal_print(stream, STYLE_PLAIN, "  %-37s%5g / %-4g%s%s\n", item->name, item->score,
                       item->max_score, item->deduction ? " " : "",
                       string_or_empty(item->deduction));
        return;
    }
    g_autofree char *name = g_strconcat(item->name, item->is_hidden ? " (hidden)" : "", NULL);
    terminal_print(stream, STYLE_PLAIN, "  %-28s ", name);
    terminal_print(stream, terminal_get_status_style(item->status), "%-8s", item->status);
    g_autofree char *score =
        isnan(item->score) ? g_strdup("-") : g_strdup_printf("%g", item->score);
    terminal_print(stream, STYLE_PLAIN, "%5s / %-4g%s%s\n", score, item->max_score,
                   item->reason[0] ? " " : "", item->reason);
    if (item->printed[0]) {
        terminal_print(stream, STYLE_BOLD, "\nPrinted in this case:\n");
        terminal_print(stream, STYLE_PLAIN, "%s\n", item->printed);
    }
}

static void print_speed(FILE *stream, const Result *result)
{
    const SpeedScore *speed = &result->speed;
    g_autofree char *reason = wording_describe_speed(result);
    g_autofree char *scale = wording_describe_speed_scale(speed);
    g_autofree char *times = wording_describe_measured_times(result);
    g_autofree char *text = g_strdup_printf(
        "\nSpeed%s%s: %s.%s%s%s%s", speed->reason ? "" : ", ",
        speed->reason ? "" : basis_get_name(speed->basis), reason, scale[0] ? " " : "", scale,
        times ? "\nTime on this device: " : "", string_or_empty(times));
    terminal_print_paragraph(stream, "", text);
}

static void print_uncovered_lines(FILE *stream, const GPtrArray *lines)
{
    const size_t count = lines ? lines->len : 0;
    for (size_t i = 0; i < MIN(count, MAX_UNCOVERED_SHOWN); i++) {
        const UncoveredLine *line = lines->pdata[i];
        terminal_print(stream, STYLE_PLAIN, "%s%s:%u",
                       i ? ", " : "No public case ran: ", line->file, line->line);
    }
    if (count > 0)
        terminal_print(stream, STYLE_PLAIN, count > MAX_UNCOVERED_SHOWN ? " and more.\n" : ".\n");
}

static bool has_executed_case(const GPtrArray *cases)
{
    for (guint i = 0; i < cases->len; i++) {
        const CaseScore *test = cases->pdata[i];
        if (test->verdict != VERDICT_SKIPPED &&
            !(test->has_error && test->error_kind == FINDING_SIGNATURE))
            return true;
    }
    return false;
}

static void print_adjustments(FILE *stream, const Result *result)
{
    for (guint i = 0; i < result->adjustments->len; i++) {
        g_autofree char *text = wording_describe_adjustment(result, result->adjustments->pdata[i]);
        terminal_print(stream, STYLE_PLAIN, "%s\n", text);
    }
}

static void print_items(FILE *stream, const Result *result)
{
    g_autoptr(GArray) items = result_list_rubric_items(result);
    for (guint i = 0; i < items->len; i++)
        print_item(stream, &g_array_index(items, RubricItem, i));
}

static void print_parts(FILE *stream, const Result *result)
{
    terminal_print(stream, STYLE_BOLD, "The parts of %s:\n", result->assignment);
    for (guint i = 0; i < result->parts->len; i++) {
        const Result *part = result->parts->pdata[i];
        const RubricItem item = {
            .name = part->assignment,
            .status = result_status_get_name(part->status),
            .reason = "",
            .printed = "",
            .score = part->is_graded ? marks_round(part->score * result_get_scale(part)) : NAN,
            .max_score = part->weight};
        print_item(stream, &item);
    }
    print_items(stream, result);
}

void report_total(FILE *stream, const Result *result)
{
    if (result_is_homework(result))
        print_parts(stream, result);
    print_adjustments(stream, result);
    if (result->error)
        terminal_print(stream, STYLE_PLAIN, "clgrade could not grade this: %s\n", result->error);
    const char *status = result_status_get_name(result->status);
    terminal_print(stream, STYLE_PLAIN, "%s on %s: ", result->assignment,
                   string_or_empty(result->provenance.device_name));
    terminal_print(stream, terminal_get_status_style(status), "%s", status);
    if (result->is_graded)
        terminal_print(stream, STYLE_BOLD, ", %g / %g\n", result->score, result->max_score);
    else
        terminal_print(stream, STYLE_BOLD, ", no mark\n");
}

typedef struct {
    const Result *result;
    bool full_profile;
    const Finding *printed_finding; // is left out; may be NULL
} Details;

static void print_details(FILE *stream, const void *data)
{
    const Details *details = data;
    const Result *result = details->result;
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (guint i = 0; i < result->findings->len; i++) {
        Finding *finding = result->findings->pdata[i];
        if (!details->printed_finding || !finding_equals(finding, details->printed_finding))
            g_ptr_array_add(findings, finding);
    }
    report_findings(stream, findings);
    report_profile(stream, result->profile, details->full_profile);
    if (profile_summary_has_forecast(result->profile))
        terminal_print(stream, STYLE_PLAIN, "\n");
    if (!has_executed_case(result->cases) || result->error)
        return;
    print_items(stream, result);
    print_speed(stream, result);
    if (result->status == RESULT_PASSED)
        print_uncovered_lines(stream, result->uncovered_lines);
}

// Returns NULL if students cannot rerun the case of any error.
static const Finding *find_reproducible_error(const Result *result)
{
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (!finding->is_note && finding->case_name && !finding->is_redacted)
            return finding;
    }
    return NULL;
}

static void print_assignment(FILE *stream, const Details *details, Glossary *glossary,
                             bool has_rerun_command)
{
    const Result *result = details->result;
    g_autofree char *text =
        terminal_capture(print_details, &(Details){result, details->full_profile});
    print_details(stream, details);
    glossary_print_new_terms(stream, glossary, result->provenance.language, text);
    const Standing standing = standing_compute(result);
    if (has_rerun_command && standing.score < standing.max_score) {
        g_autofree char *command =
            wording_make_rerun_command(result, find_reproducible_error(result));
        terminal_print(stream, STYLE_PLAIN, "Rerun it from your code's directory: %s\n", command);
    }
    report_total(stream, result);
}

static void print_result(FILE *stream, const Result *result, bool full_profile,
                         bool has_rerun_command)
{
    Glossary glossary = {};
    for (guint i = 0; i < result->parts->len; i++) {
        print_assignment(stream, &(Details){result->parts->pdata[i], full_profile}, &glossary,
                         has_rerun_command);
        terminal_print(stream, STYLE_PLAIN, "\n");
    }
    if (result_is_homework(result))
        report_total(stream, result);
    else
        print_assignment(stream, &(Details){result, full_profile}, &glossary, has_rerun_command);
}

void report_result(FILE *stream, const Result *result, bool full_profile)
{
    print_result(stream, result, full_profile, false);
}

void report_remainder(FILE *stream, const Result *result, bool full_profile,
                      const Finding *printed_finding)
{
    print_assignment(stream, &(Details){result, full_profile, printed_finding}, &(Glossary){},
                     false);
}

static void print_feedback(FILE *stream, const void *result)
{
    print_result(stream, result, false, true);
}

char *report_result_text(const Result *result)
{
    return terminal_capture(print_feedback, result);
}
