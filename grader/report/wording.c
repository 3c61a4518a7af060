#include "report/wording.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/rubric.h"
#include "model/value.h"
#include "report/standing.h"
#include "util/string.h"

#define RATIO_LEGEND "A relative time of 2.00 is twice as long as the staff's solution."

const char *wording_get_ratio_legend(bool has_several_parts)
{
    return has_several_parts ? RATIO_LEGEND " It is the geometric mean over the parts."
                             : RATIO_LEGEND;
}

const char *wording_get_kind_title(FindingKind kind)
{
    static const char *const titles[FINDING_KIND_COUNT] = {
        [FINDING_MISSING] = "Nothing to grade",
        [FINDING_COMPILE_ERROR] = "Compile error",
        [FINDING_SIGNATURE] = "Wrong kernel name or parameters",
        [FINDING_LAUNCH_ERROR] = "Invalid launch",
        [FINDING_LIMIT] = "Limit exceeded",
        [FINDING_UNSUPPORTED] = "Unsupported feature",
        [FINDING_WRONG_OUTPUT] = "Wrong output",
        [FINDING_CHANGED_INPUT] = "Input was modified",
        [FINDING_DATA_RACE] = "Data race",
        [FINDING_BARRIER_DIVERGENCE] = "Barrier divergence",
        [FINDING_OUT_OF_BOUNDS] = "Out-of-bounds access",
        [FINDING_UNINITIALIZED] = "Uninitialized value",
        [FINDING_DIVISION_BY_ZERO] = "Division by zero",
        [FINDING_ORDER_DEPENDENT] = "Output depends on the schedule",
        [FINDING_TIMEOUT] = "Timeout",
        [FINDING_CRASH] = "Crash",
        [FINDING_DEVICE_DISAGREES] = "Different result on the device",
        [FINDING_TIMING] = "Timing",
        [FINDING_UNCOMMITTED] = "Uncommitted changes",
        [FINDING_UNPUSHED] = "Unpushed commits",
        [FINDING_UNREADABLE] = "Unreadable submission",
        [FINDING_FILE_NAME] = "Unexpected file name",
        [FINDING_LATE] = "Late submission",
        [FINDING_TOO_SLOW] = "Too slow to check",
        [FINDING_API_ERROR] = "Host API error",
        [FINDING_LEAK] = "Resource leak",
        [FINDING_KERNELS_UNUSED] = "Output not computed by kernels",
        [FINDING_UNVERIFIED] = "Use of kernels not verified",
    };
    return titles[kind] ? titles[kind] : finding_kind_get_name(kind);
}

// A finding is listed only for the first case that has it, so a later case takes the first of its
// kind. A skipped case takes the error that stopped every case, such as a compile error.
const Finding *wording_find_case_error(const Result *result, const CaseScore *test)
{
    const Finding *first_match = NULL;
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        const bool matches = test->has_error
                                 ? finding->kind == test->error_kind
                                 : test->verdict == VERDICT_SKIPPED && !finding->case_name;
        if (finding->is_note || !matches)
            continue;
        if (g_strcmp0(finding->case_name, test->name) == 0)
            return finding;
        first_match = first_match ? first_match : finding;
    }
    return first_match;
}

static char *describe_case(const Result *result, const CaseScore *test)
{
    const Finding *error = wording_find_case_error(result, test);
    if (!test->has_error && !error)
        return g_strdup(test->verdict == VERDICT_SKIPPED ? "Not run" : "");
    const char *title = wording_get_kind_title(error ? error->kind : test->error_kind);
    if (!test->has_error)
        return g_strconcat("Not run: ", title, NULL);
    return error && error->at.line && g_strcmp0(error->case_name, test->name) == 0
               ? g_strdup_printf("%s at %s:%u", title, string_or_empty(error->at.file),
                                 error->at.line)
               : g_strdup(title);
}

char *wording_describe_item(const Result *result, const RubricItem *item)
{
    g_autofree char *reason = NULL;
    if (item->test)
        reason = describe_case(result, item->test);
    else if (!item->status)
        reason = wording_describe_speed(result);
    if (!item->deduction)
        return g_strdup(reason ? reason : item->reason);
    return g_strconcat(string_or_empty(reason), reason ? "; " : "", item->deduction, NULL);
}

char *wording_describe_speed(const Result *result)
{
    const SpeedScore *speed = &result->speed;
    if (speed->reason || speed->ratio <= 0)
        return g_strdup(speed->reason ? speed->reason : "speed is not marked");
    // A program's host code and transfers are not part of its time.
    const ProfileTotals *totals = result->profile ? result->profile->totals : NULL;
    return g_strdup_printf(
        "%s %.2f times as long as the staff's solution; full marks need at most %g times",
        totals && totals->is_of_program ? "your kernels take" : "your code takes", speed->ratio,
        speed->full_marks_at);
}

char *wording_describe_speed_scale(const SpeedScore *speed)
{
    if (speed->reason || speed->baseline_ratio <= 0)
        return g_strdup("");
    const bool is_within_noise = speed->basis == BASIS_TIMED && speed->is_graded &&
                                 speed->score == 0 && speed->ratio < speed->baseline_ratio;
    return g_strdup_printf(
        "The marks fall to zero at %.2f times, which is the time of the baseline.%s",
        speed->baseline_ratio,
        is_within_noise ? " Your time is within the measurement error of that." : "");
}

char *wording_describe_measured_times(const Result *result)
{
    const CaseTiming *timing = &result->speed.timing;
    if (!timing->is_measured)
        return NULL;
    g_autofree char *submission = string_format_duration(timing->seconds);
    g_autofree char *solution = string_format_duration(timing->solution_seconds);
    GString *text = g_string_new(submission);
    if (timing->has_solution)
        g_string_append_printf(text, ", and the solution takes %s", solution);
    if (result->speed.basis != BASIS_TIMED)
        g_string_append(text, g_strcmp0(result->provenance.device_kind, "cpu") == 0
                                  ? ". CPU times do not count towards the mark, and say little "
                                    "about a GPU"
                                  : ". Measured times do not count towards this mark");
    else if (timing->has_solution)
        g_string_append_printf(text, ". With measurement error, that is %.2f to %.2f times as long",
                               timing->ratio_low, timing->ratio_high);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static bool sets_missing_mark(const Result *result, const Adjustment *adjustment)
{
    return standing_is_replaced(result) && g_strcmp0(adjustment->kind, "override") == 0;
}

const char *wording_get_adjustment_title(const Result *result, const Adjustment *adjustment)
{
    if (g_strcmp0(adjustment->kind, "late") == 0)
        return adjustment->marks < 0 ? "Late penalty" : "Late, with no marks deducted";
    if (g_strcmp0(adjustment->kind, "floor") == 0)
        return "Earlier mark kept";
    if (sets_missing_mark(result, adjustment))
        return "Mark set by staff";
    if (adjustment->marks == 0)
        return "Note from staff";
    return adjustment->marks > 0 ? "Added by staff" : "Deducted by staff";
}

char *wording_format_adjustment_marks(const Result *result, const Adjustment *adjustment)
{
    if (sets_missing_mark(result, adjustment))
        return g_strdup_printf("%g", adjustment->marks);
    return adjustment->marks != 0 ? g_strdup_printf("%+g", adjustment->marks) : g_strdup("");
}

char *wording_describe_adjustment(const Result *result, const Adjustment *adjustment)
{
    GString *text = g_string_new(wording_get_adjustment_title(result, adjustment));
    g_autofree char *marks = wording_format_adjustment_marks(result, adjustment);
    if (marks[0])
        g_string_append_printf(text, ", %s", marks);
    if (string_or_empty(adjustment->reason)[0])
        g_string_append_printf(text, ": %s", adjustment->reason);
    return g_string_free(text, FALSE);
}

static char *quote_argument(const char *argument)
{
    const size_t length = strspn(argument, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");
    return argument[length] ? g_shell_quote(argument) : g_strdup(argument);
}

char *wording_make_rerun_command(const Result *result, const Finding *finding)
{
    g_autofree char *assignment = quote_argument(result->assignment);
    if (!finding || !finding->case_name || finding->is_redacted)
        return g_strconcat("clgrade check ", assignment, NULL);
    g_autofree char *case_name = quote_argument(finding->case_name);
    return g_strconcat("clgrade check ", assignment, " --case ", case_name, NULL);
}
