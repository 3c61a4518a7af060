#include "cli/commands.h"
#include "cli/context.h"
#include "course/assignment.h"
#include "course/description.h"
#include "course/reference_forecast.h"
#include "course/timings.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "evaluate/reference.h"
#include "evaluate/reference_profile.h"
#include "executor/opencl/info.h"
#include "executor/opencl/rates.h"
#include "model/calibration.h"
#include "model/gpu.h"
#include "report/terminal.h"
#include "serialize/gpu.h"
#include "util/json.h"
#include "util/string.h"

static void print_stored(const char *name, const char *basis, double solution_seconds,
                         double baseline_seconds, const char *path)
{
    g_autofree char *solution = string_format_duration(solution_seconds);
    g_autofree char *baseline = string_format_duration(baseline_seconds);
    terminal_print(stdout, STYLE_PLAIN, "%s, %s: solution %s%s%s; stored in %s\n", name, basis,
                   solution, baseline_seconds > 0 ? ", baseline " : "",
                   baseline_seconds > 0 ? baseline : "", path);
}

static bool store_timings(const Assignment *assignment, Evaluator *evaluator,
                          const DeviceInfo *device, GError **error)
{
    ReferenceTimings timings;
    if (!evaluator_calibrate(evaluator, &timings, error) ||
        !timings_save(assignment, &timings, error))
        return false;
    g_autofree char *path = timings_get_path(assignment, device->name);
    print_stored(assignment->name, "timed", timings.solution_seconds, timings.baseline_seconds,
                 path);
    return true;
}

static bool store_reference_forecast(const Assignment *assignment, Evaluator *evaluator,
                                     GError **error)
{
    evaluator_use_latest_model(evaluator);
    g_autoptr(ReferenceForecast) reference_forecast =
        evaluator_compute_reference_forecast(evaluator, error);
    if (reference_forecast && !reference_forecast->solution.is_known) {
        terminal_print(stdout, STYLE_PLAIN, "%s: no marks depend on the solution's speed\n",
                       assignment->name);
        return true;
    }
    if (!reference_forecast || !reference_forecast_save(assignment, reference_forecast, error))
        return false;
    g_autofree char *path = reference_forecast_get_path(assignment);
    print_stored(assignment->name, "forecast", reference_forecast->solution.seconds,
                 reference_forecast->baseline.seconds, path);
    return true;
}

// A CPU's times, and a program's, are stored only where they are marked.
static ExitStatus calibrate_assignment(const Assignment *assignment, Evaluator *evaluator,
                                       const DeviceInfo *device, GError **error)
{
    const bool is_timed =
        assignment_get_timed_case(assignment) &&
        ((!device->is_cpu && !assignment->program) || evaluator_uses_times(evaluator));
    if (store_reference_forecast(assignment, evaluator, error) &&
        (!is_timed || store_timings(assignment, evaluator, device, error)))
        return EXIT_CLEAN;
    g_prefix_error(error, "%s: ", assignment->name);
    return EXIT_INTERNAL_ERROR;
}

// New rates outdate every assignment's forecasts, so naming some assignments keeps the old ones.
static bool describe_gpu(const CommandOptions *options, GError **error)
{
    g_auto(CommandContext) context = {};
    if (!command_context_open(&context, options, error))
        return false;
    g_autofree char *slug = description_make_slug(context.device->name);
    g_autofree char *path = description_get_path(context.course->root, slug);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (context.device->is_cpu || (exists && options->operand_count > 0))
        return true;
    Gpu gpu = context.course->gpu;
    if ((exists && !description_load(context.course->root, slug, &gpu, error)) ||
        !device_measure_rates(context.device, &gpu, error))
        return false;
    g_autoptr(json_t) description = gpu_to_description(&gpu);
    if (!json_save(description, path, error))
        return false;
    terminal_print(stdout, STYLE_PLAIN, "The rates of the %s are stored in %s\n", gpu.name, path);
    if (!g_str_equal(gpu.name, context.course->gpu.name))
        terminal_print(
            stdout, STYLE_PLAIN,
            "To forecast for it, put 'gpu: {device: %s}' in course.yaml and calibrate again.\n",
            slug);
    return true;
}

ExitStatus command_calibrate(const CommandOptions *options, GError **error)
{
    return describe_gpu(options, error) ? for_each_assignment(options, calibrate_assignment, error)
                                        : EXIT_INTERNAL_ERROR;
}
