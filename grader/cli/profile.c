#include "report/profile.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "cli/sim_file.h"
#include "cli/verdict.h"
#include "evaluate/measure.h"
#include "evaluate/sim_profile.h"
#include "evaluate/sim_run.h"
#include "executor/opencl/info.h"
#include "hostapi/build.h"
#include "model/gpu.h"
#include "model/profile_summary.h"
#include "report/findings.h"
#include "serialize/profile_summary.h"
#include "util/error.h"
#include "util/json.h"

static bool measure_on_gpu(const CommandOptions *options, const SimRun *run,
                           ProfileSummary *profile, GError **error)
{
    g_autoptr(GPtrArray) devices = device_list(error);
    if (!devices)
        return false;
    const DeviceInfo *device =
        device_choose(devices, options->device, options->device ? error : NULL);
    return device ? device->is_cpu || measure_launch(profile, device, run, error)
                  : !options->device;
}

static ExitStatus profile_launch(const CommandOptions *options, GError **error)
{
    Gpu gpu;
    g_auto(SimFile) file = {};
    if (!find_course_gpu(options, &gpu, &(GpuLimits){}, error) ||
        !sim_file_open(&file, options->operands[0], error))
        return EXIT_INTERNAL_ERROR;
    g_autoptr(ProfileSummary) profile = NULL;
    GPtrArray *findings = file.kernel->findings;
    if (file.run && file.run->plan &&
        !sim_profile(file.run, &gpu, file.kernel->sources, &profile, findings, error))
        return EXIT_INTERNAL_ERROR;
    if (profile && !measure_on_gpu(options, file.run, profile, error))
        return EXIT_INTERNAL_ERROR;
    g_autoptr(GPtrArray) reported = sim_file_get_findings(&file);
    if (options->json) {
        g_autoptr(json_t) result = verdict_make_report(verdict_get_status(reported), reported);
        json_object_set_new(result, "profile", profile_summary_to_json(profile));
        print_json(result);
    } else {
        report_findings(stdout, reported);
        report_profile_with_terms(stdout, profile);
    }
    return verdict_get_status(reported);
}

ExitStatus command_profile(const CommandOptions *options, GError **error)
{
    const char *target = options->operands[0];
    g_autofree char *executable = g_find_program_in_path(target);
    const bool is_program = !g_str_has_suffix(target, ".sim") &&
                            (options->operand_count > 1 || host_is_source(target) || executable ||
                             g_file_test(target, G_FILE_TEST_IS_EXECUTABLE));
    if (is_program ? options->json || options->device
                   : options->report || options->operand_count > 1) {
        error_set(error, ERROR_USAGE,
                  "--json and --device are for one .sim file, and --report is for a program");
        return EXIT_INTERNAL_ERROR;
    }
    return is_program ? command_profile_program(options, error) : profile_launch(options, error);
}
