#include "course/program_digest.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/checksum.h"
#include "util/file_tree.h"
#include "util/fs.h"

#include <inttypes.h>

#define DOCUMENT_PATTERN "\\.(md|pdf)\\z"
#define SOURCE_PATTERN "\\.(c|cc|cpp|cxx|cu|cuh|cl|h|hpp)\\z"

static void add_strings(GChecksum *checksum, char *const *strings)
{
    checksum_add_printf(checksum, "%u", g_strv_length((GStrv)strings));
    for (; *strings; strings++)
        checksum_add_string(checksum, *strings);
}

static void add_limits(GChecksum *checksum, const CommandLimits *limits)
{
    checksum_add_printf(checksum, "%a %a %zu %u %zu %zu", limits->cpu_seconds, limits->wall_seconds,
                        limits->memory_bytes, limits->task_count, limits->output_bytes,
                        limits->disk_bytes);
}

// `path` may be NULL.
static bool add_optional_file(GChecksum *checksum, const char *path, GError **error)
{
    checksum_add_string(checksum, path ? "file" : "none");
    return !path || checksum_add_file_contents(checksum, path, error);
}

static void add_text(GChecksum *checksum, const char *path, const char *text, DigestMode mode)
{
    checksum_add_string(checksum, path);
    if (mode == DIGEST_CODE && g_regex_match_simple(SOURCE_PATTERN, path, G_REGEX_RAW, 0))
        checksum_add_tokens(checksum, text);
    else
        checksum_add_string(checksum, text);
}

static void add_sources(GChecksum *checksum, const Sources *sources, DigestMode mode)
{
    g_autoptr(GList) paths = sources_list_paths(sources);
    for (const GList *path = paths; path; path = path->next)
        add_text(checksum, path->data, g_hash_table_lookup(sources->files, path->data), mode);
}

static bool add_staff_file(GChecksum *checksum, const CourseFile *file, DigestMode mode,
                           GError **error)
{
    if (mode == DIGEST_CODE && g_regex_match_simple(DOCUMENT_PATTERN, file->path, G_REGEX_RAW, 0))
        return true;
    g_autofree char *text =
        mode == DIGEST_CODE ? file_read_text(file->source_path, MAX_PROGRAM_BYTES, NULL) : NULL;
    if (text && g_utf8_validate(text, -1, NULL)) {
        add_text(checksum, file->path, text, mode);
        return true;
    }
    checksum_add_printf(checksum, "%s %d", file->path, mode == DIGEST_EXACT && file->is_executable);
    return checksum_add_file_contents(checksum, file->source_path, error);
}

bool program_digest_add_build(GChecksum *checksum, const Assignment *assignment, DigestMode mode,
                              GError **error)
{
    const ProgramSpec *spec = assignment->program;
    checksum_add_printf(checksum, "%d", (int)spec->language);
    checksum_add_string(checksum, spec->directory);
    checksum_add_string(checksum, spec->build_command ? spec->build_command : "");
    checksum_add_string(checksum, spec->default_executable);
    if (mode == DIGEST_EXACT) {
        const ProgramManifest *manifest = assignment->manifest.program;
        add_strings(checksum, manifest->required);
        add_strings(checksum, manifest->optional);
        add_sources(checksum, manifest->skeleton, mode);
        add_limits(checksum, &spec->build_limits);
    }
    for (guint i = 0; i < spec->staff_files->len; i++) {
        if (!add_staff_file(checksum, spec->staff_files->pdata[i], mode, error))
            return false;
    }
    return true;
}

static bool add_check(GChecksum *checksum, const OutputCheck *check, GError **error)
{
    const OutputTolerance *tolerance = &check->tolerance;
    checksum_add_string(checksum, check->file ? check->file : "");
    add_strings(checksum, check->contains);
    add_strings(checksum, check->excludes);
    for (guint i = 0; i < check->ignored_lines->len; i++)
        checksum_add_string(checksum, g_regex_get_pattern(check->ignored_lines->pdata[i]));
    checksum_add_printf(checksum, "%d %d %d %zu %a %a %a %a %a", (int)check->expected_source,
                        check->is_binary, (int)check->element_type, check->header_bytes,
                        check->absolute_tolerance, check->relative_tolerance,
                        tolerance->wrong_fraction, tolerance->mean_error, tolerance->max_error);
    return add_optional_file(checksum, check->expected_path, error);
}

// A checker can include the headers beside it.
static bool add_checker(GChecksum *checksum, const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_auto(GStrv) names = directory_list(directory, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *header = g_build_filename(directory, *name, NULL);
        if (g_str_has_suffix(*name, ".h") && !checksum_add_file_contents(checksum, header, error))
            return false;
    }
    return names && checksum_add_file_contents(checksum, path, error);
}

static bool add_run(GChecksum *checksum, const ProgramRun *run, DigestMode mode, GError **error)
{
    checksum_add_printf(checksum, "%s %s %" PRId64, run->name, run->executable, run->clock);
    add_strings(checksum, run->arguments);
    add_strings(checksum, run->environment);
    for (guint i = 0; i < run->data_files->len; i++) {
        const CourseFile *file = run->data_files->pdata[i];
        checksum_add_string(checksum, file->path);
        if (!checksum_add_file_contents(checksum, file->source_path, error))
            return false;
    }
    if (!add_optional_file(checksum, run->stdin_path, error))
        return false;
    if (mode == DIGEST_CODE)
        return true;
    add_limits(checksum, &run->limits);
    checksum_add_printf(checksum, "%d", run->exit_status);
    for (guint i = 0; i < run->checks->len; i++) {
        if (!add_check(checksum, run->checks->pdata[i], error))
            return false;
    }
    return !run->checker_path || add_checker(checksum, run->checker_path, error);
}

bool program_digest_add_case(GChecksum *checksum, const Case *test, DigestMode mode, GError **error)
{
    return add_run(checksum, test->run, mode, error) &&
           (!test->gpu_run || add_run(checksum, test->gpu_run, mode, error));
}

bool program_digest_add_variant(GChecksum *checksum, const Assignment *assignment,
                                const char *variant, DigestMode mode, GError **error)
{
    if (!program_has_variant(assignment, variant))
        return true;
    g_autoptr(Sources) sources = program_load_variant(assignment, variant, error);
    checksum_add_string(checksum, variant);
    if (sources)
        add_sources(checksum, sources, mode);
    return sources != NULL;
}

bool program_digest_add_reference(GChecksum *checksum, const Assignment *assignment, GError **error)
{
    if (program_has_variant(assignment, "solution"))
        return program_digest_add_variant(checksum, assignment, "solution", DIGEST_CODE, error);
    g_autofree char *directory =
        assignment_get_path(assignment, "assignments", EXPECTED_OUTPUT_DIRECTORY);
    g_auto(GStrv) paths = file_tree_list(directory);
    for (GStrv path = paths; *path; path++) {
        g_autofree char *full_path = g_build_filename(directory, *path, NULL);
        checksum_add_string(checksum, *path);
        if (!checksum_add_file_contents(checksum, full_path, error))
            return false;
    }
    return true;
}
