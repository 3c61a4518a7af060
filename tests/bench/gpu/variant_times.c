// Prints a row for each kernel FILE of an assignment of the course in the current directory.
//
//   variant-times time DEVICE ASSIGNMENT FILE...
//       its name, and the median time of the timed case in seconds
//   variant-times forecast DESCRIPTION ASSIGNMENT FILE...
//       its name, its forecast in seconds, the error factor that is printed beside that, the
//       assignment's full_marks_at (0 without marks for speed), and the bottleneck
//   variant-times slug DEVICE
//       prints only the name of the device's files
//
// It runs none of the other cases, and so is several times faster than `clgrade grade`.
#include "course/assignment.h"
#include "course/course.h"
#include "course/description.h"
#include "evaluate/compare.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/profiling.h"
#include "evaluate/reference.h"
#include "evaluate/reference_profile.h"
#include "evaluate/state.h"
#include "evaluate/statistics.h"
#include "executor/opencl/info.h"
#include "executor/opencl/lock.h"
#include "model/finding.h"
#include "model/forecast.h"
#include "model/profile_summary.h"
#include "serialize/gpu.h"
#include "session/session.h"
#include "util/error.h"
#include "util/json.h"

#include <stdio.h>

#define FIRST_FILE_ARGUMENT 4
#define MAX_RUN_COUNT 5
#define TIME_BUDGET_SECONDS 0.5 // of kernel time, after which no further run starts

// Other processes prepare their kernels meanwhile, so only the run holds the device's lock.
static bool run_exclusively(const Evaluator *evaluator, ProgramInstance *instance, DeviceRun run,
                            double *seconds, GError **error)
{
    g_auto(Lock) lock = {};
    device_acquire_lock(evaluator->device, false, &lock);
    return instance_run_plan(instance, run, seconds, error) == EXECUTOR_OK;
}

static bool print_time(Evaluator *evaluator, ProgramInstance *instance, const char *name,
                       GError **error)
{
    const Assignment *assignment = evaluator->assignment;
    const Plan *plan = evaluator_get_plan(evaluator, assignment_get_timed_case(assignment), error);
    if (!plan)
        return false;
    g_autoptr(GPtrArray) findings = findings_new();
    instance_stop_sanitizer(instance);
    instance->plan = instance_shape_plan(instance, plan, &assignment->course->limits, findings);
    double seconds[MAX_RUN_COUNT];
    if (!reference_is_clean(findings, error) ||
        instance_load_plan(instance, evaluator->device, instance->plan, error) != EXECUTOR_OK ||
        !run_exclusively(evaluator, instance, (DeviceRun){}, NULL, error))
        return false;
    compare_outputs(instance->plan, instance_get_memory(instance), findings);
    if (!reference_is_clean(findings, error))
        return false;
    size_t run_count = 0;
    double total_seconds = 0;
    while (run_count < MAX_RUN_COUNT && total_seconds < TIME_BUDGET_SECONDS) {
        session_copy_buffers(instance->session, instance->plan, true);
        const DeviceRun run = {.inputs_are_loaded = true, .is_timed = true};
        if (!run_exclusively(evaluator, instance, run, &seconds[run_count], error))
            return false;
        total_seconds += seconds[run_count++];
    }
    printf("%s %g\n", name, estimate_median(seconds, run_count).median);
    return true;
}

static bool print_forecast(Evaluator *evaluator, ProgramInstance *instance, const char *name,
                           GError **error)
{
    g_autoptr(GPtrArray) findings = findings_new();
    ProfileResult result = {};
    if (!profiling_run(evaluator, instance, instance->sources, true, &result, findings, error))
        return false;
    g_autoptr(ProfileSummary) summary = result.summary;
    if (!reference_is_clean(findings, error))
        return false;
    if (summary->is_too_slow)
        return error_set(error, ERROR_INPUT, "it takes too long to profile");
    const Assignment *assignment = evaluator->assignment;
    printf("%s %g %g %g %s\n", name, summary->forecast.seconds, summary->error_factor,
           assignment->performance_marks > 0 ? assignment->full_marks_at : 0,
           bottleneck_get_name(summary->forecast.bottleneck, LANGUAGE_OPENCL));
    return true;
}

static bool print_rows(Evaluator *evaluator, bool is_timed, char **paths)
{
    bool succeeded = true;
    for (; *paths; paths++) {
        g_autoptr(GError) error = NULL;
        g_auto(ProgramInstance) instance = {};
        g_autofree char *name = g_path_get_basename(*paths);
        g_strdelimit(name, ".", '\0');
        g_autoptr(Submission) submission = reference_compile(evaluator, *paths, &instance, &error);
        if (!submission ||
            !(is_timed ? print_time : print_forecast)(evaluator, &instance, name, &error)) {
            g_printerr("%s: %s\n", name, error->message);
            succeeded = false;
        }
        (void)fflush(stdout);
    }
    return succeeded;
}

static bool load_description(const char *path, Gpu *gpu, GError **error)
{
    json_error_t json_error;
    g_autoptr(json_t) description = json_load_file(path, 0, &json_error);
    return description ? gpu_from_json(description, gpu, error)
                       : error_set(error, ERROR_INPUT, "%s", json_error.text);
}

static bool run_command(char **argv, GError **error)
{
    const bool is_timed = !g_str_equal(argv[1], "forecast");
    g_autoptr(Course) course = course_open(".", error);
    if (!course || (!is_timed && !load_description(argv[2], &course->gpu, error)))
        return false;
    g_autoptr(GPtrArray) devices = is_timed ? device_list_for_selector(argv[2], error) : NULL;
    const DeviceInfo cpu = {.is_cpu = true};
    const DeviceInfo *device = !is_timed ? &cpu
                               : devices ? device_choose(devices, argv[2], error)
                                         : NULL;
    if (device && g_str_equal(argv[1], "slug")) {
        g_autofree char *slug = description_make_slug(device->name);
        return puts(slug) >= 0;
    }
    g_autoptr(Assignment) assignment = device ? assignment_open(course, argv[3], error) : NULL;
    g_autoptr(Evaluator) evaluator = assignment ? evaluator_new(assignment, device, error) : NULL;
    if (!evaluator)
        return false;
    evaluator_use_latest_model(evaluator);
    return print_rows(evaluator, is_timed, argv + FIRST_FILE_ARGUMENT);
}

int main(int argc, char **argv)
{
    if (argc < 3 || (argc < FIRST_FILE_ARGUMENT && !g_str_equal(argv[1], "slug"))) {
        g_printerr("usage: %s time|forecast|slug DEVICE|DESCRIPTION [ASSIGNMENT FILE...]\n",
                   argv[0]);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    const bool succeeded = run_command(argv, &error);
    if (error)
        g_printerr("%s\n", error->message);
    return !succeeded;
}
