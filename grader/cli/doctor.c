// Tests each component that grading needs, and prints a remedy for each failure.
#include "cli/commands.h"
#include "cli/context.h"
#include "course/course.h"
#include "evaluate/emulator.h"
#include "evaluate/sim_run.h"
#include "executor/opencl/health_check.h"
#include "executor/opencl/info.h"
#include "executor/opencl/lock.h"
#include "frontend/frontend.h"
#include "hostapi/toolchain.h"
#include "launch/sim.h"
#include "model/finding.h"
#include "model/language.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/sources.h"
#include "report/terminal.h"
#include "sandbox/confine.h"
#include "util/error.h"

#define LANDLOCK_WITH_SIGNALS 6

static bool print_status(bool works, const char *component, const char *state, const char *remedy)
{
    terminal_print(stdout, works ? STYLE_GOOD : STYLE_BAD, "%-8s", works ? "ok" : "missing");
    terminal_print(stdout, STYLE_PLAIN, "%-10s %s\n", component, state);
    if (!works)
        terminal_print_paragraph(stdout, "                   ", remedy);
    return works;
}

// The kernel calls a built-in, so that PoCL's library is tested too.
static bool probe_sanitizer(Language language, GError **error)
{
    const char *kernel = frontend_get(language)->probe_source;
    g_autofree char *file = frontend_make_file_name(language, "probe");
    g_autofree char *launch = g_strconcat(file, " probe 1 1 1 1 1 1 <size=4 fill=0>", NULL);
    g_autoptr(Sources) sources = sources_new(file);
    sources_add(sources, sources->main, kernel, strlen(kernel));
    g_autoptr(Sim) sim = sim_open("probe.sim", launch, error);
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(SimRun) run = sim_run(sim, sources, findings, error);
    return run &&
           ((findings->len == 0 && scalar_load(CLG_FLOAT, sim_run_get_memory(run), 0) == 1) ||
            error_set(error, ERROR_INTERNAL, "the probe kernel gave an incorrect result"));
}

static bool check_compiler(void)
{
    g_autoptr(GError) error = NULL;
    bool works = true;
    for (Language language = 0; works && language < LANGUAGE_COUNT; language++) {
        works = probe_sanitizer(language, &error);
        g_prefix_error(&error, "%s: ", language_get_title(language));
    }
    return print_status(works, "sanitizer",
                        works ? "compiles with " CLGRADE_CLANG ", and runs" : error->message,
                        "Run 'make deps' in clgrade's source directory, and then 'make'.");
}

static void print_gpu_identity(const DeviceInfo *info)
{
    g_autofree char *lock_path = device_get_lock_path(info);
    terminal_print(stdout, STYLE_PLAIN, "%19sID %s, lock %s\n", "",
                   info->hardware_id[0] ? info->hardware_id : "unknown", lock_path);
}

// The sanitizer can always run CUDA, so a GPU that cannot is no failure.
static void print_cuda_support(const DeviceInfo *chosen)
{
    g_autoptr(GError) reason = NULL;
    const bool is_emulated =
        device_is_emulator(device_select_for_language(chosen, LANGUAGE_CUDA, &reason));
    g_autofree char *state =
        !is_emulated ? g_strdup_printf("runs and is timed on %s", chosen->name)
        : reason ? g_strdup_printf("runs on the sanitizer and is forecast, not timed: %s",
                                   reason->message)
                 : g_strdup("runs on the sanitizer and is forecast; timing needs an NVIDIA GPU");
    print_status(true, "CUDA", state, NULL);
}

static bool check_devices(const CommandOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) devices = device_list_for_selector(options->device, &error);
    const DeviceInfo *chosen = devices ? device_choose(devices, options->device, &error) : NULL;
    const char *remedy =
        devices ? "PoCL runs kernels on any CPU: apt install pocl-opencl-icd"
                : "A driver in /etc/OpenCL/vendors is broken. --device pocl works without it.";
    bool works = chosen || print_status(false, "device", error->message, remedy);
    bool has_gpu = false;
    for (guint i = 0; devices && i < devices->len; i++) {
        const DeviceInfo *info = devices->pdata[i];
        g_autoptr(GError) health_error = NULL;
        const bool is_healthy = device_is_healthy(info, &health_error);
        g_autofree char *state =
            g_strdup_printf("%s (%s, %s, driver %s)%s", info->name, info->is_cpu ? "CPU" : "GPU",
                            info->platform, info->driver, info == chosen ? ": the one in use" : "");
        print_status(
            is_healthy, "device", is_healthy ? state : health_error->message,
            "The worker runs as user 65534 if clgrade runs as root; that user must be able to "
            "open the "
            "device and read its driver. Or choose another with --device.");
        if (!info->is_cpu)
            print_gpu_identity(info);
        works &= is_healthy || info != chosen;
        has_gpu |= !info->is_cpu;
    }
    if (chosen)
        print_cuda_support(chosen);
    if (!has_gpu && g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS))
        print_status(false, "GPU", "NVIDIA's driver is loaded, but OpenCL does not list it",
                     "Put the line libnvidia-opencl.so.1 in /etc/OpenCL/vendors/nvidia.icd, or set "
                     "OCL_ICD_FILENAMES=libnvidia-opencl.so.1");
    return works;
}

static bool check_sandbox(void)
{
    const SandboxSupport support = sandbox_get_support();
    g_autofree char *version =
        g_strdup_printf("version %d confines files%s", support.landlock,
                        support.landlock >= LANDLOCK_WITH_SIGNALS ? " and signals" : "");
    const bool landlock = print_status(
        support.landlock > 0, "Landlock",
        support.landlock ? version : "'check' works, but 'grade' refuses",
        "It needs Linux 5.13 or later with landlock in the lsm= boot setting. Root can grade "
        "without it, if other users cannot read the course.");
    const bool seccomp = print_status(support.seccomp, "seccomp",
                                      support.seccomp ? "denies the network and other processes"
                                                      : "'check' works, but 'grade' refuses",
                                      "It needs a Linux kernel built with CONFIG_SECCOMP_FILTER.");
    return landlock && seccomp;
}

// Kernel assignments need none of these tools, so their absence is no failure.
static void check_build_tools(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *packages = toolchain_find_missing_packages(&error);
    const bool works = packages && !packages[0];
    g_autofree char *remedy = g_strconcat("Program assignments can need them: apt install ",
                                          packages ? packages : "make cmake g++", NULL);
    print_status(works, "builds",
                 works      ? "make, cmake and the C++ library work in the sandbox"
                 : packages ? packages
                            : error->message,
                 remedy);
}

static void check_course(const CommandOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = find_course(options, &error);
    g_autofree char *names = course ? g_strjoinv(", ", course->names) : NULL;
    print_status(course != NULL, "course", course ? names : error->message,
                 "Only 'sanitize' works without one.");
}

ExitStatus command_doctor(const CommandOptions *options, GError **)
{
    const bool compiles = check_compiler();
    const bool runs = check_devices(options);
    const bool confines = check_sandbox();
    check_build_tools();
    check_course(options);
    return compiles && runs && confines ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
