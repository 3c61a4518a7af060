#include "hostapi/nvcc/driver.h"
#include "frontend/cuda/device_image.h"
#include "frontend/cuda/error_summary.h"
#include "frontend/cuda/hints.h"
#include "frontend/cuda/source_repair.h"
#include "hostapi/build.h"
#include "hostapi/nvcc/tool.h"
#include "hostapi/nvcc/unsupported.h"
#include "hostapi/symbolizer.h"
#include "model/finding.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/tempdir.h"

#include <glob.h>
#include <unistd.h>

// The host side is compiled beside the device side, with this text in place of the device image.
#define IMAGE_PLACEHOLDER "clgrade: the device image belongs here"
#define IMAGE_FILE "clgrade-device-image"
#define MAX_ASSEMBLY_BYTES GIB
#define MAX_SOURCE_BYTES (16 * MIB)

typedef struct {
    const NvccOptions *options;
    char *directory; // temporary
    bool has_openmp_header;
    bool has_openmp; // it is requested and installed
    GString *diagnostics;
} Build;

static char *get_work_path(const Build *build, const char *name)
{
    return g_build_filename(build->directory, name, NULL);
}

// Debian allows only one version of LLVM's OpenMP library, and any version works with this clang.
// Its header is linked into the build's directory, away from that version's other headers.
static bool prepare_openmp(const Build *build)
{
    glob_t headers;
    g_autofree char *link_path = get_work_path(build, "omp.h");
    const bool is_found =
        glob("/usr/lib/llvm-*/lib/clang/*/include/omp.h", 0, NULL, &headers) == 0 &&
        symlink(headers.gl_pathv[0], link_path) == 0;
    globfree(&headers);
    return is_found;
}

static void add_flags(GStrvBuilder *command, const GPtrArray *flags)
{
    for (guint i = 0; i < flags->len; i++)
        g_strv_builder_add(command, flags->pdata[i]);
}

// Returns `path` without its directory, and with `suffix` in place of its own.
static char *replace_suffix(const char *path, const char *suffix)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    return g_strdup_printf("%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                           suffix);
}

// Identifies a translation unit in the symbols of its static device variables and kernels.
static char *get_unit_id(const NvccOptions *options, const NvccInput *input)
{
    g_autofree char *path = g_canonicalize_filename(input->argument, NULL);
    g_autofree char *paths = g_strconcat(path, "\n", options->output_path, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, paths, -1);
}

// Returns the flags that the host and the device side must share.
static GStrv get_shared_flags(const Build *build, const NvccInput *input)
{
    const NvccOptions *options = build->options;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (options->standard && (input->kind != INPUT_C) == (strstr(options->standard, "++") != NULL))
        g_strv_builder_add(flags, options->standard);
    if (options->is_relocatable && input->kind == INPUT_CUDA) {
        g_autofree char *id = get_unit_id(options, input);
        g_autofree char *id_flag = g_strconcat("-cuid=", id, NULL);
        g_strv_builder_add_many(flags, "-fuse-cuid=none", "-Xclang", "-fgpu-rdc", "-Xclang",
                                id_flag, "-D__CUDACC_RDC__", NULL);
    }
    if (build->has_openmp_header)
        g_strv_builder_add_many(flags, "-idirafter", build->directory, NULL);
    if (build->has_openmp)
        g_strv_builder_add(flags, "-D_OPENMP=201511");
    if (input->kind == INPUT_CUDA)
        cuda_add_source_repairs(flags, input->argument, build->directory);
    add_flags(flags, options->preprocessor_flags);
    return g_strv_builder_end(flags);
}

static GStrvBuilder *begin_host_command(const Build *build, const NvccInput *input)
{
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, CLGRADE_CLANG);
    if (input->kind == INPUT_CUDA) {
        cuda_add_driver_arguments(command);
        g_strv_builder_add(command, "--cuda-host-only");
    } else {
        g_autofree char *headers = resolve_executable_relative_path("libexec/cuda");
        host_add_language_flags(command, input->kind == INPUT_CXX);
        g_strv_builder_add_many(command, "-isystem", headers, "-x",
                                input->kind == INPUT_C ? "c" : "c++",
                                input->kind == INPUT_C ? NULL : "-std=gnu++17", NULL);
    }
    host_add_compile_flags(command);
    g_strv_builder_add_many(command, "-Qunused-arguments", "-Wno-unknown-warning-option",
                            "-Wno-ignored-optimization-argument", "-Wno-pass-failed", NULL);
    if (build->has_openmp)
        g_strv_builder_add_many(command, "-fopenmp", "-U_OPENMP", NULL);
    g_auto(GStrv) shared_flags = get_shared_flags(build, input);
    g_strv_builder_addv(command, (const char **)shared_flags);
    add_flags(command, build->options->host_flags);
    return command;
}

// clang would derive both defaults from the name of a temporary file.
static void add_dependency_flags(GStrvBuilder *command, const NvccOptions *options,
                                 const NvccInput *input)
{
    if (!options->writes_dependencies)
        return;
    g_autofree char *target = options->output_path ? g_strdup(options->output_path)
                                                   : replace_suffix(input->argument, ".o");
    g_autofree char *directory = g_path_get_dirname(target);
    g_autofree char *name = replace_suffix(target, ".d");
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_strv_builder_add_many(command, "-MF", path, NULL);
    if (!g_ptr_array_find_with_equal_func(options->dependency_flags, "-MT", g_str_equal, NULL))
        g_strv_builder_add_many(command, "-MQ", target, NULL);
    add_flags(command, options->dependency_flags);
}

// Both sides report an error in code that they share, so only one side's errors are kept.
static bool compile_both_sides(const Build *build, const NvccInput *input,
                               const char *assembly_path, GError **error)
{
    g_autofree char *placeholder_path = get_work_path(build, "placeholder");
    g_autoptr(GStrvBuilder) builder = begin_host_command(build, input);
    add_dependency_flags(builder, build->options, input);
    g_strv_builder_add_many(builder, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                            placeholder_path, "-S", "-fno-verbose-asm", "-o", assembly_path,
                            input->argument, NULL);
    g_auto(GStrv) host_command = g_strv_builder_end(builder);
    g_auto(GStrv) flags = get_shared_flags(build, input);
    g_auto(GStrv) device_command =
        device_image_get_command(input->argument, (const char *const *)flags, build->directory);
    Tool host;
    Tool device;
    if (!g_file_set_contents_full(placeholder_path, IMAGE_PLACEHOLDER, -1, G_FILE_SET_CONTENTS_NONE,
                                  0600, error) ||
        !tool_start(&host, host_command, error))
        return false;
    const bool has_device_started = tool_start(&device, device_command, error);
    const bool is_host_compiled = tool_finish(&host, build->diagnostics);
    g_autoptr(GString) device_diagnostics = g_string_new(NULL);
    const bool is_device_compiled = has_device_started && tool_finish(&device, device_diagnostics);
    if (is_host_compiled)
        g_string_append(build->diagnostics, device_diagnostics->str);
    return is_host_compiled && is_device_compiled;
}

#define CONSTRUCTOR(priority, symbol)                                                              \
    ".pushsection .init_array." priority ",\"aw\",%init_array\n.p2align 3\n.quad " symbol          \
    "\n.popsection\n"

// Regular expressions on the host side's assembly, and their replacements.
static const char *const assembly_edits[][2] = {
    // Every unit registers its device code before the program's own constructors can use it.
    {"^\\t\\.(quad|xword)\\t__cuda_module_ctor$",
     CONSTRUCTOR("00200", "__cuda_module_ctor") CONSTRUCTOR("00201", "__clgrade_end_registration")},
    // For relocatable code, clang refers to symbols that NVIDIA's device linker would define.
    {"(__cudaRegisterLinkedBinary)__nv_[0-9a-f]+", "\\1"},
    {"^\\t\\.globl\\t__fatbinwrap.*$", ""},
};

static bool embed_device_image(const Build *build, const NvccInput *input,
                               const char *assembly_path, GError **error)
{
    g_autoptr(GBytes) image = device_image_pack(input->argument, build->directory, error);
    g_autofree char *image_path = get_work_path(build, IMAGE_FILE);
    g_autofree char *text = NULL;
    size_t size;
    if (!image || !file_save_bytes(image_path, image, error) ||
        !file_read(assembly_path, MAX_ASSEMBLY_BYTES, &text, &size, error))
        return false;
    g_autofree char *edited = string_replace_matches(
        text, "\\.asci[iz]\\t\"" IMAGE_PLACEHOLDER "\"", ".incbin \"" IMAGE_FILE "\"");
    for (size_t i = 0; i < G_N_ELEMENTS(assembly_edits); i++) {
        g_autofree char *previous = edited;
        edited = string_replace_matches(previous, assembly_edits[i][0], assembly_edits[i][1]);
    }
    return file_save(assembly_path, edited, error);
}

static bool assemble(const Build *build, const char *assembly_path, const char *object_path,
                     GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, CLGRADE_CLANG, "-c", "-I", build->directory, "-Xassembler",
                            "--noexecstack", "-fdebug-default-version=4", "-x", "assembler", "-o",
                            object_path, assembly_path, NULL);
    return tool_run(command, build->diagnostics, error);
}

static bool compile_input(const Build *build, const NvccInput *input, const char *object_path,
                          GError **error)
{
    if (input->kind == INPUT_CUDA) {
        g_autofree char *assembly_path = get_work_path(build, "host.s");
        return compile_both_sides(build, input, assembly_path, error) &&
               embed_device_image(build, input, assembly_path, error) &&
               assemble(build, assembly_path, object_path, error);
    }
    g_autoptr(GStrvBuilder) command = begin_host_command(build, input);
    add_dependency_flags(command, build->options, input);
    g_strv_builder_add_many(command, "-c", "-o", object_path, input->argument, NULL);
    return tool_run(command, build->diagnostics, error);
}

static bool preprocess_input(const Build *build, const NvccInput *input, GError **error)
{
    g_autoptr(GStrvBuilder) command = begin_host_command(build, input);
    add_flags(command, build->options->dependency_flags);
    if (build->options->output_path)
        g_strv_builder_add_many(command, "-o", build->options->output_path, NULL);
    g_strv_builder_add_many(command, "-E", input->argument, NULL);
    return tool_run(command, build->diagnostics, error);
}

// Returns where the object of input `index` belongs.
static char *get_object_path(const Build *build, guint index)
{
    const NvccOptions *options = build->options;
    g_autofree char *name =
        replace_suffix(g_array_index(options->inputs, NvccInput, index).argument, ".o");
    if (options->mode != NVCC_COMPILE)
        return g_strdup_printf("%s/%u-%s", build->directory, index, name);
    return g_strdup(options->output_path ? options->output_path : name);
}

// Appends what the linker reads to `objects`.
static bool compile_inputs(const Build *build, GPtrArray *objects, GError **error)
{
    const NvccOptions *options = build->options;
    for (guint i = 0; i < options->inputs->len; i++) {
        const NvccInput *input = &g_array_index(options->inputs, NvccInput, i);
        if (input->kind == INPUT_LINKER) {
            g_ptr_array_add(objects, g_strdup(input->argument));
            continue;
        }
        char *object_path = get_object_path(build, i);
        g_ptr_array_add(objects, object_path);
        if (!(options->mode == NVCC_PREPROCESS ? preprocess_input(build, input, error)
                                               : compile_input(build, input, object_path, error)))
            return false;
    }
    return true;
}

static bool link_objects(const Build *build, const GPtrArray *objects, GError **error)
{
    const NvccOptions *options = build->options;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, CLGRADE_CLANG, "--driver-mode=g++", "-Qunused-arguments", "-o",
                            options->output_path ? options->output_path : "a.out", NULL);
    add_flags(command, objects);
    add_flags(command, options->link_flags);
    // The library restarts the program under clgrade, even if the program never calls it.
    g_strv_builder_add_many(command, "-Wl,--push-state,--no-as-needed", "-lclgrade-cudart",
                            "-Wl,--pop-state", NULL);
    host_add_link_flags(command);
    if (options->uses_openmp)
        g_strv_builder_add(command, build->has_openmp ? "-l:libomp.so.5" : "-lgomp");
    return tool_run(command, build->diagnostics, error);
}

static bool archive_objects(const Build *build, const GPtrArray *objects, GError **error)
{
    const char *path = build->options->output_path ? build->options->output_path : "a.a";
    unlink(path);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "ar", "qcs", path, NULL);
    add_flags(command, objects);
    return tool_run(command, build->diagnostics, error);
}

static bool perform_build(const Build *build, GError **error)
{
    const NvccOptions *options = build->options;
    // Device code is linked when the program runs, so the device linker's object is empty.
    if (options->mode == NVCC_DEVICE_LINK)
        return assemble(build, "/dev/null",
                        options->output_path ? options->output_path : "a_dlink.o", error);
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(g_free);
    if (!compile_inputs(build, objects, error))
        return false;
    if (options->mode == NVCC_ARCHIVE)
        return archive_objects(build, objects, error);
    return options->mode != NVCC_LINK || link_objects(build, objects, error);
}

static bool check_output_count(const NvccOptions *options, GError **error)
{
    unsigned source_count = 0;
    for (guint i = 0; i < options->inputs->len; i++)
        source_count += g_array_index(options->inputs, NvccInput, i).kind != INPUT_LINKER;
    return source_count <= 1 || !options->output_path ||
           (options->mode != NVCC_COMPILE && options->mode != NVCC_PREPROCESS) ||
           error_set(error, ERROR_USAGE,
                     "-o needs a single source file, unless the files are linked");
}

bool nvcc_build(const NvccOptions *options, GString *diagnostics, GError **error)
{
    g_autofree char *directory = check_output_count(options, error) ? tempdir_create(error) : NULL;
    if (!directory)
        return false;
    Build build = {options, directory, .diagnostics = diagnostics};
    build.has_openmp_header = prepare_openmp(&build);
    build.has_openmp = options->uses_openmp && build.has_openmp_header;
    if (options->uses_openmp && !build.has_openmp)
        g_string_append(diagnostics, "warning: OpenMP directives are ignored, because the package "
                                     "libomp-dev is not installed\n");
    const bool is_built = perform_build(&build, error);
    path_remove_recursively(directory);
    return is_built;
}

void nvcc_add_build_errors(const char *diagnostics, GPtrArray *findings)
{
    g_autofree char *summary = cuda_summarize_diagnostics(diagnostics, NULL);
    if (!nvcc_report_unsupported(diagnostics, findings))
        host_add_compile_errors(strstr(summary, ": error: ") ? summary : diagnostics, findings);
}

void nvcc_add_hints(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_COMPILE_ERROR && finding->at.source && !finding->hint)
            finding->hint =
                cuda_find_hint(finding->message, finding->at.source, finding->at.column);
    }
}

bool cuda_build_program(const char *source_path, const char *output_path, GPtrArray *findings,
                        GError **error)
{
    g_autofree char *operand = g_strconcat(source_path[0] == '-' ? "./" : "", source_path, NULL);
    g_autofree char *text = file_read_text(source_path, MAX_SOURCE_BYTES, NULL);
    const bool uses_openmp = text && g_regex_match_simple("^\\s*#\\s*include\\s*[<\"]omp\\.h", text,
                                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    const char *const arguments[] = {
        "-w", "-o", output_path, operand, uses_openmp ? "-fopenmp" : NULL, NULL};
    g_auto(NvccOptions) options = {};
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    if (nvcc_options_parse(&options, arguments, &failure) &&
        nvcc_build(&options, diagnostics, &failure))
        return true;
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    nvcc_add_build_errors(diagnostics->str, findings);
    symbolizer_read_source_lines(findings);
    nvcc_add_hints(findings);
    return true;
}
