#include "evaluate/program_build.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "hostapi/build.h"
#include "hostapi/confined_program.h"
#include "hostapi/nvcc/driver.h"
#include "hostapi/toolchain.h"
#include "model/value.h"
#include "sandbox/confined_process.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#include <sys/wait.h>

#define SOURCE_PATTERN "\\.(c|cc|cpp|cxx|cu|cl|h|hpp|cuh|clh)\\z"
#define MAX_SOURCE_BYTES (4 * MIB)
#define MAX_DIAGNOSTIC_BYTES (256 * KIB)
#define QUOTED_LINE_COUNT 12
#define COMMAND_NOT_FOUND_STATUS 127

void program_build_free(ProgramBuild *build)
{
    g_clear_pointer(&build->workspace, workspace_free);
    sources_free(build->sources);
    g_free(build);
}

bool workspace_add_course_files(const Workspace *workspace, const GPtrArray *files, GError **error)
{
    for (guint i = 0; i < files->len; i++) {
        const CourseFile *file = files->pdata[i];
        g_autoptr(GBytes) bytes = file_map(file->source_path, error);
        if (!bytes ||
            !workspace_write_file(workspace, file->path, bytes, file->is_executable, error))
            return false;
    }
    return true;
}

static bool write_submission(const ProgramBuild *build, GError **error)
{
    g_autoptr(GList) paths = sources_list_paths(build->sources);
    for (const GList *path = paths; path; path = path->next) {
        const char *text = g_hash_table_lookup(build->sources->files, path->data);
        g_autofree char *target =
            program_layout_resolve(&build->assignment->program->layout, path->data);
        g_autoptr(GBytes) bytes = text ? g_bytes_new_static(text, strlen(text)) : NULL;
        if (bytes && target && !workspace_write_file(build->workspace, target, bytes, false, error))
            return false;
    }
    return true;
}

static void add_staff_sources(const ProgramBuild *build)
{
    const ProgramSpec *spec = build->assignment->program;
    for (guint i = 0; i < spec->staff_files->len; i++) {
        const CourseFile *file = spec->staff_files->pdata[i];
        g_autofree char *path = program_layout_make_relative(&spec->layout, file->path);
        g_autofree char *text = g_regex_match_simple(SOURCE_PATTERN, path, G_REGEX_RAW, 0)
                                    ? file_read_text(file->source_path, MAX_SOURCE_BYTES, NULL)
                                    : NULL;
        if (text)
            sources_add(build->sources, path, text, strlen(text));
    }
}

// A tool names a file by its absolute path, or relative to a directory in which it ran.
const char *program_build_find_source_path(const ProgramBuild *build, const char *reported)
{
    const ProgramSpec *spec = build->assignment->program;
    g_autofree char *directory =
        g_build_filename(build->workspace->directory, spec->directory, NULL);
    g_autofree char *from_program = g_canonicalize_filename(reported, directory);
    g_autofree char *from_root = g_canonicalize_filename(reported, build->workspace->directory);
    g_autofree char *tail = g_canonicalize_filename(reported, "/");
    g_autoptr(GList) paths = sources_list_paths(build->sources);
    const char *nearest = NULL;
    for (const GList *path = paths; path; path = path->next) {
        g_autofree char *absolute = g_canonicalize_filename(path->data, directory);
        if (g_str_equal(absolute, from_program))
            return path->data;
        if (g_str_equal(absolute, from_root) || (!nearest && g_str_has_suffix(absolute, tail)))
            nearest = path->data;
    }
    return nearest;
}

static void resolve_location(const ProgramBuild *build, SourceLocation *location)
{
    const char *path =
        location->file ? program_build_find_source_path(build, location->file) : NULL;
    if (!path)
        return;
    string_assign(&location->file, path);
    source_location_read_line(location, build->sources);
}

void program_build_resolve_locations(const ProgramBuild *build, GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        resolve_location(build, &finding->at);
        resolve_location(build, &finding->other);
    }
}

// Some build tools print the compiler's errors on stdout.
static char *get_diagnostics(const ProgramBuild *build, const CommandResult *result)
{
    GString *text = g_string_new(g_bytes_get_data(result->diagnostics, NULL));
    if (!strstr(text->str, "error"))
        g_string_prepend(text, g_bytes_get_data(result->output, NULL));
    g_string_erase(text, 0, (gssize)(text->len - MIN(text->len, MAX_DIAGNOSTIC_BYTES)));
    g_autofree char *prefix = g_strconcat(build->workspace->directory, "/", NULL);
    g_string_replace(text, prefix, "", 0);
    g_autofree char *colored = g_string_free(text, FALSE);
    return string_replace_matches(colored, "\\e\\[[\\d;]*[mK]", "");
}

static void add_build_errors(const ProgramBuild *build, const char *command,
                             const char *diagnostics, GPtrArray *findings)
{
    g_autoptr(GPtrArray) errors = findings_new();
    const bool is_cuda = build->assignment->program->language == LANGUAGE_CUDA;
    (is_cuda ? nvcc_add_build_errors : host_add_compile_errors)(diagnostics, errors);
    program_build_resolve_locations(build, errors);
    if (is_cuda)
        nvcc_add_hints(errors);
    Finding *first = errors->pdata[0];
    if (!first->at.file) {
        g_autofree char *last_lines = string_get_last_lines(diagnostics, QUOTED_LINE_COUNT);
        g_autofree char *hint = g_strconcat("the build command is: ", command, NULL);
        string_assign(&first->detail, last_lines);
        string_assign(&first->hint, hint);
    }
    findings_add_copies(findings, errors);
}

// Returns whether the command has succeeded.
static bool run_build_command(const ProgramBuild *build, const char *command, GPtrArray *findings,
                              GError **error)
{
    const ProgramSpec *spec = build->assignment->program;
    g_auto(CommandResult) result = {};
    if (!confined_command_run(
            &(ConfinedCommand){build->workspace, (const char *const[]){"sh", "-c", command, NULL},
                               .subdirectory = spec->directory[0] ? spec->directory : NULL,
                               .limits = spec->build_limits},
            &result, error))
        return false;
    if (result.exceeded_limit) {
        Finding *finding = findings_add_exceeded_limit(findings, "the build", result.exceeded_limit,
                                                       &spec->build_limits);
        g_clear_pointer(&finding->hint, g_free);
        return false;
    }
    if (result.wait_status == 0)
        return true;
    g_autofree char *diagnostics = get_diagnostics(build, &result);
    if (WIFEXITED(result.wait_status) &&
        WEXITSTATUS(result.wait_status) == COMMAND_NOT_FOUND_STATUS) {
        g_autofree char *last_line = string_get_last_lines(diagnostics, 1);
        return error_set(error, ERROR_SYSTEM,
                         "the build needs a program that is not installed in /usr/bin (%s); see "
                         "'clgrade doctor'",
                         last_line);
    }
    add_build_errors(build, command, diagnostics, findings);
    return false;
}

ProgramBuild *program_build_new(const Assignment *assignment, const Sources *sources,
                                GPtrArray *findings, GError **error)
{
    g_autoptr(ProgramBuild) build = g_new(ProgramBuild, 1);
    *build = (ProgramBuild){assignment, workspace_new(error), sources_copy(sources)};
    if (!build->workspace || !toolchain_install(build->workspace, error) ||
        !write_submission(build, error) ||
        !workspace_add_course_files(build->workspace, assignment->program->staff_files, error))
        return NULL;
    build->workspace->source_directory = assignment->program->directory;
    add_staff_sources(build);
    g_autofree char *command = program_make_build_command(assignment->program, sources);
    return run_build_command(build, command, findings, error) &&
                   workspace_save(build->workspace, error)
               ? g_steal_pointer(&build)
               : NULL;
}
