#include "hostapi/build.h"
#include "hostapi/symbolizer.h"
#include "model/finding.h"
#include "util/fs.h"
#include "util/subprocess.h"

#define MAX_COMPILE_ERRORS 8

static bool has_suffix(const char *path, const char *const *suffixes)
{
    const char *suffix = strrchr(path, '.');
    return suffix && g_strv_contains(suffixes, suffix);
}

static bool is_cxx_source(const char *path)
{
    return has_suffix(path, (const char *const[]){".cpp", ".cc", ".cxx", NULL});
}

bool host_is_source(const char *path)
{
    return is_cxx_source(path) || has_suffix(path, (const char *const[]){".c", ".cu", NULL});
}

void host_add_compile_flags(GStrvBuilder *command)
{
    // clang-format off
    g_strv_builder_add_many(command, "-O1", "-gline-tables-only", "-gdwarf-4", "-fno-plt",
        // These keep each call, crash and endless loop at its own line.
        "-fno-optimize-sibling-calls", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
        "-mllvm", "-enable-tail-merge=false", "-mllvm", "-simplifycfg-hoist-common=false",
        "-mllvm", "-simplifycfg-sink-common=false",
        // The driver's own flags for these would link a sanitizer's runtime.
        "-Xclang", "-fsanitize-coverage-type=1", "-Xclang", "-fsanitize-coverage-trace-loads",
        "-Xclang", "-fsanitize-coverage-trace-stores",
        "-fno-builtin-memcpy", "-fno-builtin-memcmp", "-fno-builtin-bcmp", NULL);
    // clang-format on
}

void host_add_link_flags(GStrvBuilder *command)
{
    g_autofree char *directory = resolve_executable_relative_path("libexec");
    host_add_link_flags_for(command, directory);
}

void host_add_link_flags_for(GStrvBuilder *command, const char *directory)
{
    g_strv_builder_add_many(command, "-L", directory, "-Xlinker", "-rpath", "-Xlinker", directory,
                            "-Wl,--push-state,--no-as-needed", "-lclgrade-shim", "-Wl,--pop-state",
                            "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp",
                            "-Wl,--wrap=fwrite,--wrap=free", "-pthread", "-lm", NULL);
}

void host_add_compile_errors(const char *diagnostics, GPtrArray *findings)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(.+?):(\\d+):(\\d+): (?:fatal )?error: (.*)$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    for (g_regex_match(pattern, diagnostics, 0, &match);
         g_match_info_matches(match) && count < MAX_COMPILE_ERRORS;
         g_match_info_next(match, NULL), count++) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        Finding *finding = findings_add(findings, FINDING_COMPILE_ERROR, "%s", groups[4]);
        finding->at =
            (SourceLocation){g_strdup(groups[1]), (unsigned)g_ascii_strtoull(groups[2], NULL, 10),
                             (unsigned)g_ascii_strtoull(groups[3], NULL, 10)};
    }
    if (count > 0)
        return;
    const bool is_link_error = strstr(diagnostics, "linker command failed") != NULL;
    Finding *finding = findings_add(findings, FINDING_COMPILE_ERROR, "the program does not %s",
                                    is_link_error ? "link" : "compile");
    finding->detail = g_strchomp(g_strdup_printf("%.2000s", diagnostics));
    if (is_link_error)
        finding->hint = g_strdup(
            "build a program of several files yourself, and pass its executable to 'clgrade run'");
    else if (strstr(diagnostics, "UTF-16"))
        finding->hint = g_strdup("save the file as UTF-8");
}

// GCC's defaults accept the older C that clang 15 and later reject.
void host_add_language_flags(GStrvBuilder *command, bool is_cxx)
{
    if (is_cxx)
        g_strv_builder_add_many(command, "--driver-mode=g++", "-std=gnu++20", "-Wno-register",
                                "-Wno-c++11-narrowing", NULL);
    else
        g_strv_builder_add_many(command, "-Wno-implicit-function-declaration", "-Wno-implicit-int",
                                "-Wno-int-conversion", "-Wno-incompatible-function-pointer-types",
                                NULL);
}

bool host_build_program(const char *source_path, const char *output_path, GPtrArray *findings,
                        GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, CLGRADE_CLANG);
    host_add_language_flags(builder, is_cxx_source(source_path));
    host_add_compile_flags(builder);
    g_autofree char *operand = g_strconcat(source_path[0] == '-' ? "./" : "", source_path, NULL);
    g_strv_builder_add_many(builder, "-w", "-o", output_path, operand, "-lOpenCL", NULL);
    host_add_link_flags(builder);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *diagnostics = NULL;
    if (!subprocess_collect_failure((const char *const *)command, &diagnostics, error))
        return false;
    if (diagnostics) {
        host_add_compile_errors(diagnostics, findings);
        symbolizer_read_source_lines(findings);
    }
    return true;
}
