#include "util/build_id.h"
#include "util/fs.h"

#include <stdint.h>
#include <sys/stat.h>

static bool add_file_contents(GChecksum *sum, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (file)
        g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    return file != NULL;
}

static bool add_directory(GChecksum *sum, const char *directory, GError **error)
{
    g_auto(GStrv) names = directory_list(directory, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? add_directory : add_file_contents)(sum, path,
                                                                                         error))
            return false;
    }
    return names != NULL;
}

// LLVM is too large to hash on every run. A package manager gives a file the same size and
// modification time on every machine.
static void add_file_status(GChecksum *sum, const char *path)
{
    struct stat status = {};
    (void)stat(path, &status);
    const int64_t fields[] = {status.st_size, status.st_mtime};
    g_checksum_update(sum, (const guchar *)fields, sizeof fields);
}

// With LD_TRACE_LOADED_OBJECTS, the dynamic linker lists a program's libraries and runs nothing.
static bool add_llvm_libraries(GChecksum *sum, const char *program, GError **error)
{
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
    const char *const command[] = {program, NULL};
    g_autofree char *listing = NULL;
    if (!g_spawn_sync(NULL, (GStrv)command, environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                      &listing, NULL, NULL, error))
        return false;
    g_autoptr(GRegex) pattern =
        g_regex_new("lib(?:LLVM|clang)\\S* => (.+) \\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        add_file_status(sum, path);
    }
    return true;
}

const char *build_id_get(GError **error)
{
    static char *build_id;
    if (build_id)
        return build_id;
    g_autofree char *libexec = resolve_executable_relative_path("libexec");
    g_autofree char *sanitizer = resolve_executable_relative_path("libexec/clgrade-sanitizer");
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5); // the fastest; no adversary
    add_file_status(sum, CLGRADE_CLANG);
    add_file_status(sum, CLGRADE_BUILTINS);
    if (add_file_contents(sum, get_executable_path(), error) &&
        add_directory(sum, libexec, error) && add_llvm_libraries(sum, sanitizer, error) &&
        add_llvm_libraries(sum, CLGRADE_CLANG, error))
        build_id = g_strdup(g_checksum_get_string(sum));
    return build_id;
}
