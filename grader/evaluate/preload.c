#include "evaluate/preload.h"
#include "course/assignment.h"
#include "evaluate/evaluator.h"
#include "evaluate/gpu_size.h"
#include "evaluate/options.h"
#include "evaluate/program_expected.h"
#include "evaluate/reference.h"
#include "evaluate/reference_profile.h"
#include "evaluate/state.h"

bool evaluator_load_scoring_baseline(Evaluator *evaluator, GError **error)
{
    return evaluator_load_reference_forecast(evaluator, error) &&
           (!evaluator_uses_times(evaluator) || evaluator_get_baseline_ratio(evaluator, error) > 0);
}

static bool preload_program(Evaluator *evaluator, bool skips_speed, GError **error)
{
    const bool is_loaded = program_expected_preload(evaluator_get_program_expected(evaluator),
                                                    evaluator->secret, error) &&
                           (skips_speed || evaluator_load_reference_forecast(evaluator, error));
    evaluator_stop_solution(evaluator);
    return is_loaded;
}

bool evaluator_preload_cases(Evaluator *evaluator, bool skips_speed, GError **error)
{
    const Assignment *assignment = evaluator->assignment;
    if (assignment->program)
        return preload_program(evaluator, skips_speed, error);
    for (guint i = 0; i < assignment->cases->len; i++) {
        if (!evaluator_get_plan(evaluator, assignment->cases->pdata[i], error))
            return false;
    }
    evaluator_stop_solution(evaluator);
    evaluator->serves_many = true;
    return skips_speed ||
           (evaluator_load_reference_forecast(evaluator, error) &&
            (!assignment_get_timed_case(assignment) || evaluator_get_gpu_plan(evaluator, error)) &&
            (!gpu_size_needs_check(evaluator) || gpu_size_preload(evaluator, error)));
}
