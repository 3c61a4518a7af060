#include "evaluate/program_run.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "hostapi/server.h"
#include "model/finding.h"
#include "util/error.h"
#include "util/fs.h"

// The sanitizer's processor time for one run is this multiple of the host code's, or the minimum.
#define SANITIZER_TIME_FACTOR 6
#define MIN_SANITIZER_SECONDS 120
#define MESSAGE_TIMEOUT_SECONDS 120 // for the rest of a call that the program has begun to send

ProgramRunOptions program_make_run_options(const Assignment *assignment, const ProgramRun *run,
                                           CaseRole role, const char *secret)
{
    return (ProgramRunOptions){
        run,
        role == CASE_PUBLIC ? NULL : secret,
        {.gpu = assignment->course->gpu,
         .limits = assignment->course->limits,
         .checks_all_groups = role != CASE_TIMED,
         .tolerated_kinds = assignment->deductions.kinds,
         .max_cpu_seconds =
             MAX(MIN_SANITIZER_SECONDS, SANITIZER_TIME_FACTOR * run->limits.cpu_seconds)},
    };
}

void program_result_free(ProgramResult *result)
{
    g_ptr_array_unref(result->findings);
    g_ptr_array_unref(result->summaries);
    g_bytes_unref(result->output);
    g_bytes_unref(result->diagnostics);
    g_hash_table_unref(result->files);
    g_free(result);
}

GBytes *program_result_get_output(const ProgramResult *result, const OutputCheck *check)
{
    return check->file ? g_hash_table_lookup(result->files, check->file) : result->output;
}

GStrv program_run_make_command(const ProgramRun *run, const char *program)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)run->arguments);
    return g_strv_builder_end(builder);
}

static GHashTable *read_checked_files(const ProgramBuild *build, const ProgramRun *run)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < run->checks->len; i++) {
        const char *file = ((const OutputCheck *)run->checks->pdata[i])->file;
        g_autofree char *path =
            file ? program_layout_resolve(&build->assignment->program->layout, file) : NULL;
        GBytes *bytes =
            path ? workspace_read_file(build->workspace, path, run->limits.disk_bytes) : NULL;
        if (bytes)
            g_hash_table_insert(files, g_strdup(file), bytes);
    }
    return files;
}

ProgramResult *program_run_case(const ProgramBuild *build, const ProgramRunOptions *options,
                                GError **error)
{
    const ProgramRun *run = options->run;
    const char *directory = build->assignment->program->directory;
    g_autoptr(GBytes) input = run->stdin_path ? file_map(run->stdin_path, error) : NULL;
    const ProgramSandbox sandbox = {
        .workspace = build->workspace,
        .subdirectory = directory[0] ? directory : NULL,
        .limits = run->limits,
        .clock = program_get_clock(build->assignment, run, options->secret),
        .sources = build->sources,
        .environment = (const char *const *)run->environment,
        .input = input,
    };
    g_autoptr(HostServer) server = NULL;
    if ((run->stdin_path && !input) ||
        !(server = host_server_new(&options->settings, &sandbox, error)) ||
        !workspace_restore(build->workspace, error) ||
        !workspace_add_course_files(build->workspace, run->data_files, error))
        return NULL;
    g_auto(GStrv) command = program_run_make_command(run, run->executable);
    g_autoptr(GError) failure = NULL;
    const ProgramOutcome *outcome =
        host_server_run(server, (const char *const *)command, MESSAGE_TIMEOUT_SECONDS, &failure);
    if (failure && !error_has_code(failure, ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    ProgramResult *result = g_new(ProgramResult, 1);
    *result = (ProgramResult){outcome->exit_status,
                              findings_new(),
                              g_ptr_array_ref(outcome->summaries),
                              g_bytes_ref(outcome->output),
                              g_bytes_ref(outcome->diagnostics),
                              read_checked_files(build, run)};
    findings_add_copies(result->findings, outcome->findings);
    // A program that has an error already needs no review.
    if (failure)
        findings_add(
            result->findings,
            findings_get_first_fatal_error(result->findings, options->settings.tolerated_kinds)
                ? FINDING_TIMEOUT
                : FINDING_TOO_SLOW,
            "%s", failure->message);
    program_build_resolve_locations(build, result->findings);
    return result;
}
