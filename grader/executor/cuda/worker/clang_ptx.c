#include "executor/cuda/worker/clang_ptx.h"
#include "executor/cuda/worker/ptx.h"
#include "frontend/clang.h"
#include "frontend/cuda/dialect.h"
#include "util/arithmetic.h"
#include "util/error.h"

// The newest that every supported clang knows. The driver compiles such PTX for newer GPUs.
#define MAX_COMPUTE_CAPABILITY 80
#define MAX_PTX_BYTES (32 * MIB)

static const char maths_source[] = {
#include "embed/grader/executor/cuda/worker/maths.cu.inc"
};

static GStrv make_arguments(const PtxRequest *request, bool links_libclc)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one path is concatenated
    static const char *const translation_arguments[] = {CUDA_TRANSLATION_ARGUMENTS};
    // Like NVIDIA's compilers, assume that indices do not overflow. Loops are slower otherwise.
    for (size_t i = 0; i < G_N_ELEMENTS(translation_arguments); i++) {
        if (!g_str_equal(translation_arguments[i], "-fwrapv"))
            g_strv_builder_add(arguments, translation_arguments[i]);
    }
    g_autofree char *architecture =
        g_strdup_printf("sm_%u", MIN(request->compute_capability, MAX_COMPUTE_CAPABILITY));
    g_strv_builder_add_many(arguments, "-target-cpu", architecture,
                            request->disable_optimization ? "-O1" : "-O3", "-ffp-contract=fast",
                            "-S", "-", NULL);
    // PTX with debug information would make the driver compile it for a debugger.
    if (request->module_paths[0])
        g_strv_builder_add_many(arguments, "-D__CLGRADE_KEEP=used", "-mllvm",
                                "-disable-debug-info-print", NULL);
    for (const char *const *name = request->module_paths; *name; name++) {
        g_autofree char *path = g_build_filename(CUDA_HEADER_DIRECTORY, *name, NULL);
        g_strv_builder_add_many(arguments, "-mlink-bitcode-file", path, NULL);
    }
    if (links_libclc)
        g_strv_builder_add_many(arguments, "-mlink-builtin-bitcode", LIBCLC_PATH, NULL);
    return g_strv_builder_end(arguments);
}

static char *run_clang(const PtxRequest *request, bool links_libclc, GString *log, GError **error)
{
    g_auto(GStrv) arguments = make_arguments(request, links_libclc);
    g_auto(Clang) clang = {};
    if (!clang_start(&clang, &cuda_dialect, (const char *const *)arguments, error))
        return NULL;
    g_autofree char *source = g_strconcat(request->source, "\n", maths_source, NULL);
    g_autoptr(GString) ptx = g_string_new(NULL);
    const ClangOutcome outcome = clang_finish(&clang, source, MAX_PTX_BYTES, ptx, log, error);
    if (outcome == CLANG_OVER_LIMIT)
        g_string_prepend(log, "clang exceeded its limit of time or memory\n");
    return outcome == CLANG_SUCCEEDED ? g_string_free(g_steal_pointer(&ptx), FALSE) : NULL;
}

// Returns the symbol of a library function that `ptx` lacks, or NULL. The caller frees it.
static char *find_undefined_function(const char *ptx)
{
    g_auto(GStrv) parts = g_regex_split_simple("^\\.extern \\.func\\s+(?:\\([^)]*\\)\\s*)?(_Z\\w+)",
                                               ptx, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    return parts[0] ? g_strdup(parts[1]) : NULL;
}

char *clang_compile_ptx(const PtxRequest *request, GString *log, GError **error)
{
    if (!cuda_write_headers(request->module_paths, error))
        return NULL;
    g_autofree char *ptx = run_clang(request, false, log, error);
    g_autofree char *undefined = ptx ? find_undefined_function(ptx) : NULL;
    if (!undefined)
        return g_steal_pointer(&ptx);
    if (g_file_test(LIBCLC_PATH, G_FILE_TEST_EXISTS))
        return run_clang(request, true, log, error);
    error_set(error, ERROR_DEVICE,
              "the kernel calls the maths function %s; install libclc or NVIDIA's NVRTC",
              undefined);
    return NULL;
}
