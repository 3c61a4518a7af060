#include "evaluate/checker.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "hostapi/protocol.h"
#include "hostapi/toolchain.h"
#include "model/finding.h"
#include "sandbox/confined_process.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/subprocess.h"
#include "util/tempdir.h"

#include <sys/wait.h>

#define EXECUTABLE_NAME ".clgrade-checker"
#define REJECTION_STATUS 1
#define QUOTED_LINE_COUNT 12

static const CommandLimits checker_limits = {.cpu_seconds = 60,
                                             .wall_seconds = 1200,
                                             .memory_bytes = 2 * GIB,
                                             .task_count = 16,
                                             .output_bytes = 16 * MIB,
                                             .disk_bytes = SIZE_MAX};

struct Checkers {
    const Assignment *assignment;
    GHashTable *executables; // maps the path of a source file to a GBytes
};

Checkers *checkers_new(const Assignment *assignment)
{
    Checkers *checkers = g_new(Checkers, 1);
    *checkers = (Checkers){assignment, g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                             (GDestroyNotify)g_bytes_unref)};
    return checkers;
}

void checkers_free(Checkers *checkers)
{
    g_hash_table_unref(checkers->executables);
    g_free(checkers);
}

static GBytes *compile_checker(const char *source_path, const char *directory, GError **error)
{
    g_autofree char *source = g_canonicalize_filename(source_path, NULL);
    g_autofree char *path = g_build_filename(directory, "checker", NULL);
    g_autofree char *diagnostics = NULL;
    const char *const command[] = {
        CLGRADE_CLANG, "-std=gnu17", "-O2", "-ffp-contract=off", "-o", path, source, "-lm", NULL};
    char *bytes;
    size_t size;
    if (!subprocess_collect_failure(command, &diagnostics, error) ||
        (diagnostics && !error_set(error, ERROR_COURSE, "the checker does not compile:\n%.4000s",
                                   g_strchomp(diagnostics))) ||
        !file_read(path, GIB, &bytes, &size, error))
        return NULL;
    return g_bytes_new_take(bytes, size);
}

bool checkers_prepare(Checkers *checkers, const ProgramRun *run, GError **error)
{
    if (!run->checker_path || g_hash_table_contains(checkers->executables, run->checker_path))
        return true;
    g_autofree char *directory = tempdir_create(error);
    GBytes *executable = directory ? compile_checker(run->checker_path, directory, error) : NULL;
    path_remove_recursively(directory);
    if (executable)
        g_hash_table_insert(checkers->executables, run->checker_path, executable);
    return executable != NULL;
}

// The data files come from the course, since the program could have changed its own copies.
static bool fill_workspace(const Checkers *checkers, const Workspace *workspace,
                           const ProgramRun *run, const ProgramResult *result, GError **error)
{
    const ProgramSpec *spec = checkers->assignment->program;
    g_autofree char *executable = program_layout_resolve(&spec->layout, EXECUTABLE_NAME);
    if (!toolchain_install(workspace, error) ||
        !workspace_add_course_files(workspace, spec->staff_files, error) ||
        !workspace_add_course_files(workspace, run->data_files, error) ||
        !workspace_write_file(workspace, executable,
                              g_hash_table_lookup(checkers->executables, run->checker_path), true,
                              error))
        return false;
    g_autoptr(GList) files = g_hash_table_get_keys(result->files);
    for (const GList *file = files; file; file = file->next) {
        g_autofree char *path = program_layout_resolve(&spec->layout, file->data);
        if (!workspace_write_file(workspace, path, g_hash_table_lookup(result->files, file->data),
                                  false, error))
            return false;
    }
    return true;
}

static void report_checker_result(const CommandResult *result, GPtrArray *findings)
{
    const int status = result->wait_status;
    if (status == 0 && !result->exceeded_limit)
        return;
    g_autofree char *printed = g_strconcat(g_bytes_get_data(result->output, NULL),
                                           g_bytes_get_data(result->diagnostics, NULL), NULL);
    g_autofree char *text = string_get_last_lines(printed, QUOTED_LINE_COUNT);
    if (!result->exceeded_limit && WIFEXITED(status) && WEXITSTATUS(status) == REJECTION_STATUS) {
        g_auto(GStrv) parts =
            g_strsplit(text[0] ? text : "the checker rejects the output", "\n", 2);
        findings_add(findings, FINDING_WRONG_OUTPUT, "%s", parts[0])->detail = g_strdup(parts[1]);
        return;
    }
    g_autofree char *cause =
        result->exceeded_limit ? exceeded_limit_describe(result->exceeded_limit, &checker_limits)
        : WIFEXITED(status)    ? g_strdup_printf("exits with status %d", WEXITSTATUS(status))
                               : g_strconcat("crashes: ", g_strsignal(WTERMSIG(status)), NULL);
    findings_add(findings, FINDING_UNVERIFIED, "the course's checker %s", cause)->detail =
        text[0] ? g_steal_pointer(&text) : NULL;
}

bool checkers_run(Checkers *checkers, const ProgramRunOptions *options, const ProgramResult *result,
                  GPtrArray *findings, GError **error)
{
    const ProgramRun *run = options->run;
    g_autoptr(Workspace) workspace = NULL;
    if (!checkers_prepare(checkers, run, error) || !(workspace = workspace_new(error)) ||
        !fill_workspace(checkers, workspace, run, result, error))
        return false;
    const char *directory = checkers->assignment->program->directory;
    g_auto(GStrv) command = program_run_make_command(run, "./" EXECUTABLE_NAME);
    g_autofree char *clock = g_strdup_printf(
        "%" G_GINT64_FORMAT, program_get_clock(checkers->assignment, run, options->secret));
    g_auto(GStrv) environment =
        g_environ_setenv(g_strdupv(run->environment), FIXED_CLOCK_VARIABLE, clock, TRUE);
    g_auto(CommandResult) checker_result = {};
    if (!confined_command_run(&(ConfinedCommand){workspace, (const char *const *)command,
                                                 (const char *const *)environment,
                                                 directory[0] ? directory : NULL, checker_limits,
                                                 .input = result->output},
                              &checker_result, error))
        return false;
    report_checker_result(&checker_result, findings);
    return true;
}
