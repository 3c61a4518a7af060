// The state that all submissions share: the harness, the seeds and the cases recorded from them.
#include "evaluate/evaluator.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/harness.h"
#include "course/recording.h"
#include "course/reference_forecast.h"
#include "evaluate/emulator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/state.h"
#include "executor/opencl/info.h"
#include "frontend/frontend.h"
#include "model/calibration.h"
#include "model/evidence.h"
#include "model/params.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "serialize/plan.h"
#include "util/error.h"
#include "util/json.h"

ProgramExpected *evaluator_get_program_expected(const Evaluator *evaluator)
{
    return evaluator->program_expected;
}

static void free_plan(void *plan)
{
    plan_free(plan);
}

Evaluator *evaluator_new(const Assignment *assignment, const DeviceInfo *device, GError **error)
{
    g_autoptr(Evaluator) evaluator = g_new0(Evaluator, 1);
    evaluator->assignment = assignment;
    evaluator->given_device = device;
    evaluator->gpu = assignment->course->gpu;
    evaluator->gpu.model = reference_forecast_get_model(assignment);
    // Without the solution, a device has nothing to compare a time with.
    g_autofree char *solution = assignment_get_reference_file(assignment, "solution");
    evaluator->device = device_select_for_language(
        device, assignment->program ? assignment->program->language : path_get_language(solution),
        NULL);
    evaluator->plans = g_hash_table_new_full(NULL, NULL, NULL, free_plan);
    if (assignment_has_reference(assignment) &&
        !(evaluator->secret = course_get_secret(assignment->course, error)))
        return NULL;
    if (assignment->program) {
        evaluator->program_expected = program_expected_new(assignment);
        return g_steal_pointer(&evaluator);
    }
    const HarnessLibrary *harness = harness_load(assignment, error);
    if (!harness)
        return NULL;
    evaluator->harness = harness->entry;
    return g_steal_pointer(&evaluator);
}

void evaluator_free(Evaluator *evaluator)
{
    g_clear_pointer(&evaluator->without_gpu, evaluator_free);
    instance_clear(&evaluator->solution);
    g_clear_pointer(&evaluator->solution_replay, replay_instance_free);
    g_hash_table_unref(evaluator->plans);
    g_clear_pointer(&evaluator->gpu_plan, plan_free);
    g_clear_pointer(&evaluator->gpu_case, plan_free);
    g_clear_pointer(&evaluator->gpu_recording, recording_free);
    g_clear_pointer(&evaluator->reference_forecast, reference_forecast_free);
    g_clear_pointer(&evaluator->program_expected, program_expected_free);
    g_free(evaluator->secret);
    g_free(evaluator);
}

Evaluator *evaluator_select_for_device(Evaluator *evaluator, const DeviceInfo *device,
                                       GError **error)
{
    if (device->is_cpu == evaluator->device->is_cpu)
        return evaluator;
    if (!evaluator->without_gpu)
        evaluator->without_gpu = evaluator_new(evaluator->assignment, device, error);
    return evaluator->without_gpu;
}

// The timed case is secret too where it can be, or a kernel could store its answer.
uint64_t evaluator_make_seed(const Evaluator *evaluator, CaseRole role, const char *name)
{
    return assignment_make_seed(evaluator->assignment,
                                role == CASE_PUBLIC ? NULL : evaluator->secret, name);
}

// A launch file can also name the assignment's defines, and parses all but decimal integers itself.
static Plan *add_defines(Plan *plan, json_t *defines)
{
    const char *name;
    const json_t *text;
    json_object_foreach (plan ? defines : NULL, name, text) {
        const bool is_integer =
            g_ascii_string_to_signed(json_string_value(text), 10, INT_MIN, INT_MAX, NULL, NULL);
        params_set(plan->numbers, name, json_string_value(text))->kind =
            is_integer ? PARAM_INTEGER : PARAM_TEXT;
    }
    return plan;
}

Plan *evaluator_finish_recording(const Evaluator *evaluator, Recording *recording, GError **error)
{
    const Manifest *manifest = &evaluator->assignment->manifest;
    g_autoptr(Plan) plan = recording_finish(recording, error);
    if (!plan ||
        (plan->launches->len == 0 && !manifest->own_launch &&
         !error_set(error, ERROR_COURSE, "a harness needs a launch, unless own_launch is true")))
        return NULL;
    return add_defines(g_steal_pointer(&plan), manifest->defines);
}

HarnessInput evaluator_make_input(const Evaluator *evaluator, const Case *test,
                                  const Params *params)
{
    return harness_make_input(evaluator->assignment, params,
                              evaluator_make_seed(evaluator, test->role, test->name),
                              test->role != CASE_PUBLIC);
}

Plan *evaluator_record_plan(const Evaluator *evaluator, HarnessInput input, GError **error)
{
    g_autoptr(Recording) recording = recording_start(evaluator->harness, &input, error);
    return recording ? evaluator_finish_recording(evaluator, recording, error) : NULL;
}

const Plan *evaluator_get_plan(Evaluator *evaluator, const Case *test, GError **error)
{
    Plan *plan = g_hash_table_lookup(evaluator->plans, test);
    if (plan)
        return plan;
    const bool is_for_cpu = test->cpu_params && evaluator->device->is_cpu;
    plan = evaluator_record_plan(
        evaluator,
        evaluator_make_input(evaluator, test, is_for_cpu ? test->cpu_params : test->params), error);
    if (plan)
        g_hash_table_insert(evaluator->plans, (void *)test, plan);
    else
        g_prefix_error(error, "case '%s' of %s: ", test->name, evaluator->assignment->name);
    return plan;
}

bool evaluator_can_time(const Evaluator *evaluator)
{
    return evaluator->secret && !evaluator->device->is_cpu;
}

bool evaluator_uses_times(const Evaluator *evaluator)
{
    return evaluator->secret && !device_is_emulator(evaluator->device) &&
           assignment_get_basis(evaluator->assignment, evaluator_can_time(evaluator)) ==
               BASIS_TIMED;
}

ScoringBaseline evaluator_get_scoring_baseline(const Evaluator *evaluator)
{
    const ReferenceForecast forecast =
        evaluator->reference_forecast ? *evaluator->reference_forecast : (ReferenceForecast){};
    return (ScoringBaseline){evaluator->baseline_ratio, forecast.solution, forecast.baseline};
}

size_t evaluator_get_largest_case_size(const Evaluator *evaluator)
{
    size_t largest = evaluator->gpu_case ? evaluator->gpu_case->shared_memory_size : 0;
    g_autoptr(GList) plans = g_hash_table_get_values(evaluator->plans);
    for (const GList *plan = plans; plan; plan = plan->next)
        largest = MAX(largest, ((const Plan *)plan->data)->shared_memory_size);
    return largest;
}

void evaluator_stop_solution(Evaluator *evaluator)
{
    if (evaluator->solution_replay)
        replay_instance_unload(evaluator->solution_replay);
    if (evaluator_get_program_expected(evaluator))
        program_expected_release_solution(evaluator_get_program_expected(evaluator));
    instance_clear(&evaluator->solution);
}

void evaluator_release_cases(Evaluator *evaluator)
{
    evaluator_stop_solution(evaluator);
    g_hash_table_remove_all(evaluator->plans);
}

Plan *evaluator_get_gpu_plan(Evaluator *evaluator, GError **error)
{
    if (evaluator->gpu_plan)
        return evaluator->gpu_plan;
    const Assignment *assignment = evaluator->assignment;
    const ReferenceForecast *stored = evaluator->reference_forecast;
    if (stored && stored->gpu_plan)
        return evaluator->gpu_plan = add_defines(plan_copy_outline(stored->gpu_plan, error),
                                                 assignment->manifest.defines);
    // Only its sizes are needed, but a harness cannot give them without making the data.
    g_autoptr(Plan) full = evaluator_record_plan(
        evaluator,
        harness_make_input(assignment, assignment_get_timed_case(assignment)->params, 0, false),
        error);
    return evaluator->gpu_plan = full ? plan_copy_outline(full, error) : NULL;
}
