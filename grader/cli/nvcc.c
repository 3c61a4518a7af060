#include "cli/nvcc.h"
#include "hostapi/nvcc/driver.h"
#include "hostapi/nvcc/options.h"
#include "hostapi/nvcc/unsupported.h"
#include "hostapi/symbolizer.h"
#include "model/finding.h"
#include "report/findings.h"
#include "report/terminal.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/version.h"

#include <cuda/driver_types.h>
#include <unistd.h>

static const char help_text[] =
    "Usage:\n"
    "  clgrade nvcc [OPTION...] FILE...\n"
    "\n"
    "Compiles and links .cu, .cpp and .c files like nvcc, for 'clgrade run'.\n"
    "\n"
    "  -c, -dc, -dlink, -lib, -shared, -E, -M, -MM, -run   what to produce\n"
    "  -o, -x, -std, -rdc, --default-stream, -g, -w        as in nvcc\n"
    "  -I, -D, -U, -include, -isystem, -L, -l              as in nvcc\n"
    "  -MD, -MMD, -MF, -MT, -MP, -Xcompiler, -Xlinker      as in nvcc\n"
    "  -arch, -gencode, -O, -G, -ccbin, --use_fast_math    accepted, like other tuning options\n"
    "  --print-library-directory                           where -lcudart is, for another linker\n"
    "\n"
    "Example:\n"
    "  clgrade nvcc -o saxpy saxpy.cu\n"
    "  make NVCC=clgrade-nvcc\n";

static void print_information(NvccMode mode)
{
    g_autofree char *directory = resolve_executable_relative_path("libexec");
    const int major = CUDART_VERSION / 1000;
    const int minor = CUDART_VERSION % 1000 / 10;
    // Makefiles search for the word "release".
    if (mode == NVCC_PRINT_VERSION)
        terminal_print(stdout, STYLE_PLAIN,
                       "clgrade-nvcc %s\nCuda compilation tools, release %d.%d, V%d.%d.0\n",
                       CLGRADE_VERSION, major, minor, major, minor);
    else if (mode == NVCC_PRINT_HELP)
        terminal_print(stdout, STYLE_PLAIN, "%s", help_text);
    else
        terminal_print(stdout, STYLE_PLAIN, "%s\n", directory);
}

static ExitStatus run_output(const NvccOptions *options, GError **error)
{
    g_autofree char *path =
        g_canonicalize_filename(options->output_path ? options->output_path : "a.out", NULL);
    execl(path, path, NULL);
    error_set_errno(error, "cannot run %s", path);
    return EXIT_INTERNAL_ERROR;
}

ExitStatus command_nvcc(const char *const *arguments, GError **error)
{
    g_auto(NvccOptions) options = {};
    if (!nvcc_options_parse(&options, arguments, error))
        return EXIT_INTERNAL_ERROR;
    if (options.mode >= NVCC_PRINT_VERSION) {
        print_information(options.mode);
        return EXIT_CLEAN;
    }
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    const bool is_built = nvcc_build(&options, diagnostics, error);
    g_autoptr(GPtrArray) unsupported = findings_new();
    if (!is_built && !g_getenv(RAW_DIAGNOSTICS_VARIABLE) &&
        nvcc_report_unsupported(diagnostics->str, unsupported)) {
        symbolizer_read_source_lines(unsupported);
        g_autoptr(GPtrArray) findings = findings_new();
        findings_add_copies(findings, unsupported);
        report_findings(stderr, findings);
        return EXIT_INTERNAL_ERROR;
    }
    terminal_print(stderr, STYLE_PLAIN, "%s", diagnostics->str);
    if (!is_built)
        return *error ? EXIT_INTERNAL_ERROR : EXIT_FINDINGS;
    return options.runs_output && options.mode == NVCC_LINK ? run_output(&options, error)
                                                            : EXIT_CLEAN;
}
