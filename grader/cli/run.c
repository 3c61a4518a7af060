#include "cli/commands.h"
#include "cli/context.h"
#include "cli/verdict.h"
#include "hostapi/build.h"
#include "hostapi/nvcc/driver.h"
#include "hostapi/server.h"
#include "model/finding.h"
#include "profile/program_profile.h"
#include "report/findings.h"
#include "report/profile.h"
#include "report/run_summary.h"
#include "report/terminal.h"
#include "serialize/profile_summary.h"
#include "serialize/run_summary.h"
#include "session/commands.h"
#include "util/error.h"
#include "util/json.h"
#include "util/tempdir.h"

#define DEFAULT_TIMEOUT_SECONDS 60

typedef struct {
    DeviceSettings settings;
    HostServer *server;
    char *build_directory;
    GPtrArray *build_findings;
    const ProgramOutcome *outcome; // NULL if the program has not run
    bool is_profiled;
    ProfileSummary *profile; // NULL unless it is profiled and has run
} Run;

static void run_clear(Run *run)
{
    g_clear_pointer(&run->server, host_server_free);
    path_remove_recursively(run->build_directory);
    g_free(run->build_directory);
    g_ptr_array_unref(run->build_findings);
    g_clear_pointer(&run->settings.measurement.profile, program_profile_free);
    profile_summary_unref(run->profile);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

// Returns the path of the executable, or NULL with `error` or a build finding. The caller frees it.
static char *prepare_executable(Run *run, const char *target, GError **error)
{
    if (!host_is_source(target)) {
        // A name without a directory that the search path lacks is in the current directory.
        g_autofree char *found = g_find_program_in_path(target);
        return found || strchr(target, '/') ? g_strdup(target) : g_strconcat("./", target, NULL);
    }
    if (!g_file_test(target, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_USAGE, "there is no file %s", target);
        return NULL;
    }
    if (!(run->build_directory = tempdir_create(error)))
        return NULL;
    g_autofree char *name = g_path_get_basename(target);
    *strrchr(name, '.') = '\0';
    g_autofree char *path =
        g_build_filename(run->build_directory, name[0] ? name : "program", NULL);
    const bool is_done = g_str_has_suffix(target, ".cu")
                             ? cuda_build_program(target, path, run->build_findings, error)
                             : host_build_program(target, path, run->build_findings, error);
    return is_done && !findings_have_error(run->build_findings) ? g_steal_pointer(&path) : NULL;
}

static void run_target(Run *run, const CommandOptions *options, GError **error)
{
    guint64 timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    if (options->timeout &&
        !g_ascii_string_to_unsigned(options->timeout, 10, 0, G_MAXUINT, &timeout_seconds, error)) {
        g_prefix_error(error, "--timeout: ");
        return;
    }
    run->settings.checks_all_groups = options->check_all;
    if (!find_course_gpu(options, &run->settings.gpu, &run->settings.limits, error))
        return;
    ProgramProfile *profile =
        run->is_profiled ? program_profile_new(&run->settings.gpu, (ProgramProfileOptions){})
                         : NULL;
    run->settings.measurement.profile = profile;
    if (!(run->server = host_server_new(&run->settings, NULL, error)))
        return;
    g_autofree char *executable = prepare_executable(run, options->operands[0], error);
    if (!executable)
        return;
    g_autofree const char **command =
        g_memdup2((const void *)options->operands, (options->operand_count + 1) * sizeof *command);
    command[0] = executable;
    run->outcome = host_server_run(run->server, command, (unsigned)timeout_seconds, error);
    if (profile)
        run->profile = program_profile_summarize(profile, NULL);
}

static void print_conclusion(const Run *run, const GPtrArray *findings)
{
    const ProgramOutcome *outcome = run->outcome;
    if (run->profile && outcome->summaries->len > 0 && !findings_have_error(findings)) {
        report_profile_with_terms(stderr, run->profile);
        if (run->profile->is_too_slow)
            terminal_print(stderr, STYLE_NOTE, "The program takes too long to profile.\n");
    }
    for (guint i = 0; !run->profile && i < outcome->summaries->len; i++)
        report_run_summary(stderr, outcome->summaries->pdata[i]);
    if (outcome->exit_status > 0)
        terminal_print(stderr, STYLE_BAD, "The program exited with status %d.\n",
                       outcome->exit_status);
    if (outcome->summaries->len == 0 && findings->len == 0)
        terminal_print(stderr, STYLE_NOTE,
                       "The program made no OpenCL or CUDA call that clgrade could see.\n");
    else if (!findings_have_error(findings))
        terminal_print(stderr, STYLE_GOOD, findings->len ? "No errors.\n" : "No findings.\n");
}

static bool write_report(const char *path, const Run *run, ExitStatus status,
                         const GPtrArray *findings, const GError *failure, GError **error)
{
    g_autoptr(json_t) report = verdict_make_report(status, findings);
    const bool has_exited = run->outcome && run->outcome->exit_status >= 0;
    json_object_set_new(report, "exit_status",
                        has_exited ? json_integer(run->outcome->exit_status) : json_null());
    json_t *summaries = json_array();
    for (guint i = 0; run->outcome && i < run->outcome->summaries->len; i++)
        json_array_append_new(summaries, run_summary_to_json(run->outcome->summaries->pdata[i]));
    json_object_set_new(report, "summaries", summaries);
    if (run->profile)
        json_object_set_new(report, "profile", profile_summary_to_json(run->profile));
    if (failure)
        json_object_set_new(report, "error", json_new_string(failure->message));
    return json_save(report, path, error);
}

static ExitStatus run_and_report(const CommandOptions *options, bool is_profiled, GError **error)
{
    g_auto(Run) run = {.build_findings = findings_new(), .is_profiled = is_profiled};
    g_autoptr(GError) failure = NULL;
    run_target(&run, options, &failure);
    g_autoptr(GPtrArray) findings = findings_new();
    findings_add_copies(findings, run.build_findings);
    if (run.outcome)
        findings_add_copies(findings, run.outcome->findings);
    ExitStatus status = failure ? EXIT_INTERNAL_ERROR : verdict_get_status(findings);
    if (status == EXIT_CLEAN && run.outcome && run.outcome->exit_status != 0)
        status = EXIT_FINDINGS;
    report_findings(stderr, findings);
    if (run.outcome && !failure)
        print_conclusion(&run, findings);
    if (options->report && !write_report(options->report, &run, status, findings, failure, error))
        return EXIT_INTERNAL_ERROR;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return status;
}

ExitStatus command_run(const CommandOptions *options, GError **error)
{
    return run_and_report(options, false, error);
}

ExitStatus command_profile_program(const CommandOptions *options, GError **error)
{
    return run_and_report(options, true, error);
}
