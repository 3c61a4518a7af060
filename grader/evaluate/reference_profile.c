#include "evaluate/reference_profile.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "course/reference_forecast.h"
#include "evaluate/emulator.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/profiling.h"
#include "evaluate/program_reference_speed.h"
#include "evaluate/reference.h"
#include "evaluate/state.h"
#include "model/calibration.h"
#include "model/finding.h"
#include "model/gpu.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/rubric.h"
#include "serialize/plan.h"
#include "submission/read_result.h"
#include "util/error.h"

#include <llvm/Config/llvm-config.h>

static bool profile_reference(Evaluator *evaluator, const char *path, ReferenceCost *cost,
                              GError **error)
{
    g_auto(ProgramInstance) instance = {};
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Submission) submission = reference_compile(evaluator, path, &instance, error);
    ProfileResult result = {};
    if (!submission ||
        !profiling_run(evaluator, &instance, submission->sources, true, &result, findings, error))
        return false;
    g_autoptr(ProfileSummary) profile = result.summary;
    if (!profile && !reference_is_clean(findings, error))
        return false;
    if (profile && profile->is_too_slow) {
        error_set(error, ERROR_COURSE,
                  "it takes too long to profile; make the timed case's cpu size smaller");
        return false;
    }
    *cost = (ReferenceCost){true, profile_summary_get_seconds(profile),
                            profile ? profile->totals->active_lanes : 0};
    return true;
}

static bool forecast_reference(Evaluator *evaluator, const char *name, ReferenceCost *cost,
                               GError **error)
{
    g_autofree char *path = assignment_get_reference_path(evaluator->assignment, name);
    if (profile_reference(evaluator, path, cost, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

ReferenceForecast *evaluator_compute_reference_forecast(Evaluator *evaluator, GError **error)
{
    g_autoptr(ReferenceForecast) forecast = g_new(ReferenceForecast, 1);
    *forecast = (ReferenceForecast){g_intern_string(evaluator->gpu.name), LLVM_VERSION_MAJOR,
                                    evaluator->gpu.model};
    static const char *const names[] = {"solution", "baseline"};
    ReferenceCost *const costs[] = {&forecast->solution, &forecast->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (evaluator->assignment->program
                ? !program_forecast_reference(evaluator->assignment, names[i], costs[i], error)
                : !forecast_reference(evaluator, names[i], costs[i], error))
            return NULL;
    }
    if (evaluator->gpu_plan &&
        !(forecast->gpu_plan = plan_copy_outline(evaluator->gpu_plan, error)))
        return NULL;
    return g_steal_pointer(&forecast);
}

void evaluator_use_latest_model(Evaluator *evaluator)
{
    evaluator->gpu.model = FORECAST_MODEL;
}

static bool is_forecast_needed(const Evaluator *evaluator)
{
    const Assignment *assignment = evaluator->assignment;
    // A program that cannot be replayed is forecast, and every program's work is compared.
    if (assignment->program)
        return program_profile_is_marked(assignment);
    // A kernel with a tolerated error is forecast too.
    bool can_time = evaluator_can_time(evaluator) && assignment->deductions.kinds == 0;
    for (Language language = 0; can_time && language < LANGUAGE_COUNT; language++)
        can_time =
            !assignment_find_manifest(assignment, language) ||
            !device_is_emulator(device_select_for_language(evaluator->device, language, NULL));
    return assignment->rules->len > 0 ||
           assignment_get_basis(assignment, can_time) == BASIS_FORECAST;
}

bool evaluator_load_reference_forecast(Evaluator *evaluator, GError **error)
{
    if (!evaluator->reference_forecast &&
        !reference_forecast_load(evaluator->assignment, &evaluator->reference_forecast, error))
        return false;
    return evaluator->reference_forecast || !evaluator->secret || !is_forecast_needed(evaluator) ||
           (evaluator->reference_forecast = evaluator_compute_reference_forecast(evaluator, error));
}
