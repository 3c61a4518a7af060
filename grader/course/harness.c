#include "course/harness.h"
#include "course/assignment.h"
#include "course/imports.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/file_copy.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/string.h"
#include "util/subprocess.h"
#include "util/tempdir.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

static const char harness_header[] = {
#include "embed/grader/include/clgrade/harness.h.inc"
};

// Wider vectors give the same results. Returns NULL if the processor has only the default ones.
static const char *get_vector_option(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return "-mavx2";
#endif
    return NULL;
}

// Writes the library to `library_path`, and a line for each included file that is not a system
// header to `includes_path`.
static bool compile_harness(const char *source_path, json_t *defines,
                            const char *temporary_directory, const char *library_path,
                            const char *includes_path, GError **error)
{
    g_autofree char *header = g_build_filename(temporary_directory, "clgrade", "harness.h", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    // No fused arithmetic: a seed must give the same case on every processor.
    g_strv_builder_add_many(builder, CLGRADE_CLANG, "-std=gnu17", "-O3", "-ffp-contract=off",
                            "-fPIC", "-shared", "-Werror=implicit-function-declaration", "-Xclang",
                            "-header-include-file", "-Xclang", includes_path, "-isystem",
                            temporary_directory, "-o", library_path, source_path, "-lm",
                            get_vector_option(), NULL);
    arguments_add_defines(builder, defines);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *diagnostics = NULL;
    return file_save(header, harness_header, error) &&
           subprocess_collect_failure((const char *const *)command, &diagnostics, error) &&
           (!diagnostics || error_set(error, ERROR_COURSE, "the harness does not compile:\n%.4000s",
                                      g_strchomp(diagnostics)));
}

static bool open_library(const char *library_path, const char *source_path, HarnessLibrary *library,
                         GError **error)
{
    void *handle = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return error_set(error, ERROR_COURSE, "cannot load the harness %s: %s", source_path,
                         dlerror());
    void *symbol = dlsym(handle, "clg_harness");
    memcpy(&library->entry, &symbol, sizeof library->entry);
    const LibraryImports imports = library_read_imports(library_path);
    library->reads_data_files = imports.has_data_function;
    library->reads_external_data |= imports.has_impure_function || imports.has_data_function;
    return symbol ||
           error_set(error, ERROR_COURSE, "%s does not define clg_harness()", source_path);
}

static bool read_included_paths(const char *includes_path, GPtrArray *paths, GError **error)
{
    g_autofree char *text = NULL;
    if (!file_read(includes_path, MIB, &text, NULL, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        if (**line)
            g_ptr_array_add(paths, g_strcompress(*line));
    }
    return true;
}

// The cache's key covers only the text of harness.c.
static bool is_cacheable(const HarnessLibrary *library)
{
    return library->included_paths->len == 0 && !library->reads_external_data;
}

static bool build_library(const char *source_path, json_t *defines, const char *cache_path,
                          HarnessLibrary *library, GError **error)
{
    g_autofree char *temporary_directory = tempdir_create(error);
    if (!temporary_directory)
        return false;
    g_autofree char *library_path = g_build_filename(temporary_directory, "harness.so", NULL);
    g_autofree char *includes_path = g_build_filename(temporary_directory, "includes", NULL);
    const bool is_built = compile_harness(source_path, defines, temporary_directory, library_path,
                                          includes_path, error) &&
                          read_included_paths(includes_path, library->included_paths, error) &&
                          open_library(library_path, source_path, library, error);
    // A failure to write the cache is ignored; the next run compiles again.
    if (is_built && is_cacheable(library))
        file_copy(library_path, cache_path, NULL);
    path_remove_recursively(temporary_directory);
    return is_built;
}

// A cached library that another user could have written must not be loaded.
static bool is_trusted(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

static HarnessLibrary *load_library(const char *source_path, const char *text, json_t *defines,
                                    const char *digest, GError **error)
{
    g_autofree char *cache_path =
        g_strdup_printf("%s/clgrade/harness-%s.so", g_get_user_cache_dir(), digest);
    g_autoptr(GPtrArray) included_paths = g_ptr_array_new_with_free_func(g_free);
    // The assembler's .incbin reads a file that neither the includes nor the imports show.
    HarnessLibrary library = {.included_paths = included_paths,
                              .reads_external_data = strstr(text, ".incbin") != NULL};
    if (!(is_trusted(cache_path) && open_library(cache_path, source_path, &library, NULL)) &&
        !build_library(source_path, defines, cache_path, &library, error))
        return NULL;
    g_ptr_array_ref(included_paths);
    return g_memdup2(&library, sizeof library);
}

const HarnessLibrary *harness_load(const Assignment *assignment, GError **error)
{
    static GHashTable *loaded_libraries; // by source path and digest; never unloaded
    if (!loaded_libraries)
        loaded_libraries = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *relative_path = assignment_get_path(assignment, "assignments", "harness.c");
    g_autofree char *source_path = g_canonicalize_filename(relative_path, NULL);
    g_autofree char *text = NULL;
    if (!file_read(source_path, MAX_HARNESS_BYTES, &text, NULL, error))
        return NULL;
    json_t *defines = assignment->manifest.defines;
    g_autoptr(json_t) inputs = json_pack("[oOsss?]", json_new_string(text), defines, harness_header,
                                         CLGRADE_CLANG, get_vector_option());
    g_autofree char *digest = json_compute_digest(inputs);
    g_autofree char *key = g_strconcat(source_path, "\n", digest, NULL);
    HarnessLibrary *library = g_hash_table_lookup(loaded_libraries, key);
    if (!library && (library = load_library(source_path, text, defines, digest, error)))
        g_hash_table_insert(loaded_libraries, g_steal_pointer(&key), library);
    return library;
}

HarnessInput harness_make_input(const Assignment *assignment, const Params *params, uint64_t seed,
                                bool may_read_hidden)
{
    g_autofree char *public_directory = assignment_get_path(assignment, "assignments", "");
    g_autofree char *hidden_directory = assignment_get_path(assignment, "reference", "");
    return (HarnessInput){
        params,
        seed,
        {g_intern_string(public_directory), g_intern_string(hidden_directory), may_read_hidden}};
}
