#include "evaluate/deferred_timeout.h"
#include "evaluate/state.h"
#include "executor/command.h"
#include "model/finding.h"

#define MIN_EXTRAPOLATED_WORK 16 // a smaller case shows only the kernel's fixed cost
#define EXTRAPOLATION_MARGIN 4

// Whether a quadratic algorithm would need `step_limit` steps in one group, going by the largest
// case that the kernel finished.
static bool is_quadratic_growth_enough(const Evaluation *evaluation, uint64_t step_limit)
{
    const StepSample known = evaluation->largest_finished_case;
    const double growth = (double)evaluation->student.plan->work / (double)MAX(known.work, 1);
    return known.work >= MIN_EXTRAPOLATED_WORK &&
           EXTRAPOLATION_MARGIN * (double)known.peak_group_steps * growth * growth >=
               (double)step_limit;
}

void defer_timeout_if_slow(Evaluation *evaluation, CaseResult *case_result,
                           const SanitizeOutcome *outcome)
{
    const uint64_t work = evaluation->student.plan->work;
    if (outcome->finished && work >= evaluation->largest_finished_case.work)
        evaluation->largest_finished_case = (StepSample){work, outcome->peak_group_steps};
    if (outcome->exhausted_step_limit == 0 ||
        !(outcome->made_progress ||
          is_quadratic_growth_enough(evaluation, outcome->exhausted_step_limit)))
        return;
    GPtrArray *findings = case_result->findings;
    for (guint i = 0; i < findings->len && !case_result->deferred_timeout; i++) {
        if (((const Finding *)findings->pdata[i])->kind != FINDING_TIMEOUT)
            continue;
        case_result->deferred_timeout = findings_new();
        g_ptr_array_add(case_result->deferred_timeout, g_ptr_array_steal_index(findings, i));
        case_result->made_progress = outcome->made_progress;
    }
}
