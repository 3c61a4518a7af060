#include "hostapi/symbolizer.h"
#include "model/finding.h"
#include "model/sources.h"
#include "sandbox/confined_process.h"
#include "util/arithmetic.h"
#include "util/fs.h"

#include <elf.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#define MAX_SOURCE_BYTES (16 * MIB)

static const CommandLimits symbolizer_limits = {.cpu_seconds = 5,
                                                .wall_seconds = 120,
                                                .memory_bytes = 512 * MIB,
                                                .task_count = 8,
                                                .output_bytes = MIB,
                                                .disk_bytes = SIZE_MAX};

// Courses copy the C++ bindings into their own directories.
static bool is_library_path(const char *path)
{
    g_autofree char *own_directory = resolve_executable_relative_path("libexec/");
    return g_str_has_prefix(path, own_directory) ||
           g_regex_match_simple(
               "^/(usr/)?(lib|lib64|include)/|/include/c\\+\\+/|/(cl2?|opencl)\\.hpp$", path,
               G_REGEX_RAW, 0);
}

// The addresses in a position-independent file are relative to its start.
static bool is_position_independent(const char *path)
{
    Elf64_Ehdr header = {};
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0)
        return false;
    const bool is_read = read(fd, &header, sizeof header) == sizeof header;
    close(fd);
    return is_read && header.e_type == ET_DYN;
}

// Returns the part of `path` below `directory`, or NULL.
static const char *get_path_below(const char *path, const char *directory)
{
    const size_t length = strlen(directory);
    return g_str_has_prefix(path, directory) && path[length] == '/' ? path + length + 1 : NULL;
}

// Returns NULL if no frame is in the program's own files.
static GStrv make_command(const CodeAddress *frames, size_t frame_count, const Workspace *workspace)
{
    g_autofree char *directory = g_path_get_dirname(CLGRADE_CLANG);
    g_autofree char *program = g_build_filename(directory, "llvm-symbolizer", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "--no-demangle", "--no-debuginfod", NULL);
    bool has_frame = false;
    for (const CodeAddress *frame = frames; frame < frames + frame_count; frame++) {
        if (!frame->path || is_library_path(frame->path) ||
            (workspace && !get_path_below(frame->path, workspace->directory)))
            continue;
        g_autofree char *operand = g_strdup_printf(
            "\"%s\" %#" G_GINT64_MODIFIER "x", frame->path,
            frame->address - (is_position_independent(frame->path) ? frame->base : 0));
        g_strv_builder_add(builder, operand);
        has_frame = true;
    }
    return has_frame ? g_strv_builder_end(builder) : NULL;
}

static char *run_confined_symbolizer(GStrv command, const Workspace *workspace)
{
    g_autofree char *key = g_strjoinv("\n", command);
    const char *cached = g_hash_table_lookup(workspace->symbolizer_outputs, key);
    if (cached)
        return g_strdup(cached);
    g_auto(CommandResult) result = {};
    if (!confined_command_run(&(ConfinedCommand){workspace, (const char *const *)command,
                                                 .limits = symbolizer_limits},
                              &result, NULL))
        return NULL;
    char *output = g_strdup(g_bytes_get_data(result.output, NULL));
    g_hash_table_insert(workspace->symbolizer_outputs, g_steal_pointer(&key), g_strdup(output));
    return output;
}

// Returns a function's line and a "FILE:LINE:COLUMN" line for each frame, inlined ones included.
static char *run_symbolizer(GStrv command, const Workspace *workspace)
{
    if (workspace)
        return run_confined_symbolizer(command, workspace);
    char *output = NULL;
    g_spawn_sync(NULL, command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, NULL,
                 NULL);
    return output;
}

static SourceLocation read_location(const char *path, unsigned line)
{
    g_autofree char *directory = g_get_current_dir();
    const char *relative_path = get_path_below(path, directory);
    SourceLocation location = {g_strdup(relative_path ? relative_path : path), line};
    g_autofree char *text = NULL;
    size_t size;
    if (file_read(path, MAX_SOURCE_BYTES, &text, &size, NULL)) {
        g_autoptr(Sources) sources = sources_new(path);
        sources_add(sources, path, text, size);
        location.source = sources_get_line(sources, path, line);
    }
    return location;
}

void symbolizer_read_source_lines(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (!finding->at.file)
            continue;
        g_auto(SourceLocation) reported = finding->at;
        finding->at = read_location(reported.file, reported.line);
        finding->at.column = reported.column;
    }
}

SourceLocation symbolizer_locate(const CodeAddress *frames, size_t frame_count,
                                 const Workspace *workspace)
{
    g_auto(GStrv) command = make_command(frames, frame_count, workspace);
    g_autofree char *output = command ? run_symbolizer(command, workspace) : NULL;
    // clang gives the function that launches a CUDA kernel the kernel's own line.
    g_autoptr(GRegex) pattern = g_regex_new("^(?!.*__device_stub__).*\n(.+):([1-9]\\d*):\\d+$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, output ? output : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *path = g_canonicalize_filename(groups[1], NULL);
        const unsigned line = (unsigned)g_ascii_strtoull(groups[2], NULL, 10);
        if (is_library_path(path))
            continue;
        if (!workspace)
            return read_location(path, line);
        const char *in_workspace = get_path_below(path, workspace->directory);
        const char *in_sources = in_workspace && workspace->source_directory
                                     ? get_path_below(in_workspace, workspace->source_directory)
                                     : NULL;
        if (in_workspace)
            return (SourceLocation){g_strdup(in_sources ? in_sources : in_workspace), line};
    }
    return (SourceLocation){};
}
