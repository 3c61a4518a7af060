#include "hostapi/toolchain.h"
#include "hostapi/build.h"
#include "hostapi/nvcc/driver.h"
#include "sandbox/confined_process.h"
#include "sandbox/workspace.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/subprocess.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A confined user may be unable to reach clgrade's own directory, so it gets a copy.
static bool copy_programs(const char *tools, GError **error)
{
    static const char script[] =
        "umask 022 && mkdir \"$2/libexec\" \"$2/bin\" && cp \"$0\" \"$2/clgrade\" && "
        "cp -R \"$1\"/*.so \"$1/cuda\" \"$2/libexec\" && "
        "echo \"$2/libexec/libclgrade-icd.so\" >\"$2/clgrade.icd\" && chmod -R a+rX \"$2\"";
    g_autofree char *libexec = resolve_executable_relative_path("libexec");
    return subprocess_run(
        (const char *const[]){"/bin/sh", "-c", script, get_executable_path(), libexec, tools, NULL},
        error);
}

static void append_quoted(GString *script, GStrvBuilder *builder)
{
    g_auto(GStrv) words = g_strv_builder_end(builder);
    for (GStrv word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(script, " %s", quoted);
    }
}

// Writes a script that runs `before`, its own arguments and `after` as one command, and empties
// both.
static bool write_wrapper(const char *tools, const char *name, GStrvBuilder *before,
                          GStrvBuilder *after, GError **error)
{
    g_autoptr(GString) script = g_string_new("#!/bin/sh\nexec");
    append_quoted(script, before);
    g_string_append(script, " \"$@\"");
    append_quoted(script, after);
    g_autofree char *path = g_build_filename(tools, "bin", name, NULL);
    return file_save(path, g_string_append_c(script, '\n')->str, error) &&
           (chmod(path, 0755) == 0 || error_set_errno(error, "cannot make %s executable", path));
}

static bool is_native_program(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && g_mapped_file_get_length(file) >= SELFMAG &&
           memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG) == 0;
}

// The sandbox admits the installation that bin/cmake links to. A script, such as pip's, would need
// its interpreter too, so then the system's cmake is used.
static bool link_cmake(const char *tools, GError **error)
{
    g_autofree char *found = g_find_program_in_path("cmake");
    g_autofree char *target = found ? realpath(found, NULL) : NULL;
    if (!target || !is_native_program(target) || (geteuid() == 0 && path_is_private(target)))
        return true;
    g_autofree char *path = g_build_filename(tools, "bin", "cmake", NULL);
    return symlink(target, path) == 0 || error_set_errno(error, "cannot create %s", path);
}

bool toolchain_install(const Workspace *workspace, GError **error)
{
    static const char *const compilers[] = {"cc", "gcc", "clang", "c++", "g++", "clang++"};
    const char *tools = workspace->tools;
    g_autofree char *libexec = g_build_filename(tools, "libexec", NULL);
    g_autofree char *clgrade = g_build_filename(tools, "clgrade", NULL);
    g_autoptr(GStrvBuilder) before = g_strv_builder_new();
    g_autoptr(GStrvBuilder) after = g_strv_builder_new();
    if (!copy_programs(tools, error) || !link_cmake(tools, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_strv_builder_add(before, CLGRADE_CLANG);
        host_add_language_flags(before, g_str_has_suffix(compilers[i], "++"));
        host_add_compile_flags(before);
        g_strv_builder_add_many(before, "-Qunused-arguments", "-Wno-unknown-warning-option", NULL);
        host_add_link_flags_for(after, libexec);
        if (!write_wrapper(tools, compilers[i], before, after, error))
            return false;
    }
    g_strv_builder_add_many(before, "env", RAW_DIAGNOSTICS_VARIABLE "=1", clgrade, "nvcc", NULL);
    return write_wrapper(tools, "nvcc", before, after, error);
}

char *toolchain_find_missing_packages(GError **error)
{
    static const char script[] =
        "for tool in make cmake; do $tool --version >/dev/null || printf '%s ' $tool; done; "
        "echo '#include <cstddef>' | c++ -fsyntax-only -x c++ - || printf g++";
    static const CommandLimits limits = {30, 600, GIB, 16, MIB, MIB};
    g_autoptr(Workspace) workspace = workspace_new(error);
    g_auto(CommandResult) result = {};
    if (!workspace || !toolchain_install(workspace, error) ||
        !confined_command_run(&(ConfinedCommand){workspace,
                                                 (const char *const[]){"sh", "-c", script, NULL},
                                                 .limits = limits},
                              &result, error))
        return NULL;
    return g_strchomp(g_strdup(g_bytes_get_data(result.output, NULL)));
}
