#include "executor/cuda/worker/module.h"
#include "executor/cuda/worker/api.h"
#include "executor/cuda/worker/clang_ptx.h"
#include "executor/cuda/worker/nvrtc.h"
#include "executor/cuda/worker/ptx.h"
#include "executor/cuda/worker/state.h"
#include "executor/runner.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"

#include <unistd.h>

#define LOG_BYTES (64 * KIB)
#define MAX_OPTIMIZATION_LEVEL 4

CUresult cuda_find_function(const CudaProgram *program, const char *kernel, CUfunction *function)
{
    const char *symbol = json_get_string(program->symbols, kernel);
    return cuda.cuModuleGetFunction(function, program->module, symbol[0] ? symbol : kernel);
}

CUresult cuda_reload_module(CudaProgram *program, GString *log)
{
    if (program->module)
        cuda.cuModuleUnload(g_steal_pointer(&program->module));
    g_autofree char *messages = g_malloc0(LOG_BYTES + 1);
    g_autofree char *errors = g_malloc0(LOG_BYTES + 1);
    int options[] = {CU_JIT_INFO_LOG_BUFFER,  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_LOG_VERBOSE,      CU_JIT_OPTIMIZATION_LEVEL,
                     CU_JIT_MAX_REGISTERS};
    void *values[] = {messages,
                      GSIZE_TO_POINTER(LOG_BYTES),
                      errors,
                      GSIZE_TO_POINTER(LOG_BYTES),
                      GUINT_TO_POINTER(1),
                      GUINT_TO_POINTER(program->disable_optimization ? 0 : MAX_OPTIMIZATION_LEVEL),
                      GUINT_TO_POINTER(program->max_registers)};
    const unsigned option_count =
        (unsigned)G_N_ELEMENTS(options) - (program->max_registers ? 0 : 1);
    CUresult status =
        cuda.cuModuleLoadDataEx(&program->module, program->ptx, option_count, options, values);
    if (log)
        g_string_append(log, status ? errors : messages);
    program->has_run = false;
    // The driver loads a function on its first lookup, which must not happen during a timed run.
    const char *name;
    json_t *symbol;
    json_object_foreach (program->symbols, name, symbol) {
        CUfunction function;
        if (!status)
            cuda_find_function(program, name, &function);
    }
    return status;
}

// The driver's log names kernels by their symbols.
static json_t *make_build_reply(const CudaProgram *program, GString *log)
{
    const char *name;
    json_t *symbol;
    json_object_foreach (program->symbols, name, symbol) {
        g_autofree char *quoted_symbol = g_strdup_printf("'%s'", json_string_value(symbol));
        g_autofree char *quoted_name = g_strdup_printf("'%s'", name);
        g_string_replace(log, quoted_symbol, quoted_name, 0);
    }
    return json_pack("{so}", "log", json_new_string(log->str));
}

static json_t *build_with(const Runner *runner, CudaProgram *program, PtxCompiler compile,
                          const PtxRequest *request, GError **error)
{
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    g_free(program->ptx);
    program->ptx = compile(request, log, &cause);
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (!program->ptx)
        return runner_make_rejection_reply(log->str);
    program->has_variables = g_regex_match_simple("^(\\.\\w+\\s+)?\\.global\\s", program->ptx,
                                                  G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    const CUresult status = cuda_reload_module(program, g_string_truncate(log, 0));
    if (status == CUDA_ERROR_INVALID_PTX)
        return runner_make_rejection_reply(log->str);
    return status ? runner_make_failure_reply(runner, status, "load the kernel", error)
                  : make_build_reply(program, log);
}

// Writes each of the base64 `modules` to the working directory. The caller frees their paths.
static GStrv write_modules(const json_t *modules, GError **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(modules); i++) {
        size_t size;
        g_autofree guchar *bitcode =
            g_base64_decode(json_string_value(json_array_get(modules, i)), &size);
        g_autofree char *path = g_strdup_printf("module-%zu.bc", i);
        unlink(path); // some versions of GLib do not truncate an existing file
        if (!g_file_set_contents_full(path, (const char *)bitcode, (gssize)size,
                                      G_FILE_SET_CONTENTS_NONE, 0600, error))
            return NULL;
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

json_t *cuda_build(void *data, const json_t *request, GError **error)
{
    CudaState *state = data;
    if (!state->compute_capability) {
        error_set(error, ERROR_DEVICE, "cannot build the kernel: the GPU is not open");
        return NULL;
    }
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(json_get_string(request, "source"), &size);
    g_autofree char *source = g_strndup((const char *)bytes, size);
    CudaProgram *program = g_new0(CudaProgram, 1);
    g_ptr_array_add(state->programs, program);
    program->symbols = json_incref(json_object_get(request, "symbols"));
    program->disable_optimization = json_get_bool(request, "disable_optimization");
    g_auto(GStrv) module_paths = write_modules(json_object_get(request, "modules"), error);
    if (!module_paths)
        return NULL;
    const PtxRequest ptx_request = {source, (const char *const *)module_paths,
                                    state->compute_capability, program->disable_optimization};
    const char *compiler = module_paths[0] ? "clang" : json_get_string(request, "compiler");
    if (g_str_equal(compiler, "nvrtc"))
        return build_with(&state->runner, program, nvrtc_compile_ptx, &ptx_request, error);
    // NVRTC can be missing, newer than the driver, or stricter than the sanitizer's clang.
    g_autoptr(json_t) reply =
        compiler[0] ? NULL
                    : build_with(&state->runner, program, nvrtc_compile_ptx, &ptx_request, NULL);
    return json_object_get(reply, "log")
               ? g_steal_pointer(&reply)
               : build_with(&state->runner, program, clang_compile_ptx, &ptx_request, error);
}
