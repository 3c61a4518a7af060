#include "cli/context.h"
#include "cli/commands.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/origin.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "executor/opencl/lock.h"
#include "model/result.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "sandbox/confine.h"
#include "serialize/gpu.h"
#include "serialize/result.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/lock.h"

#include <glob.h>
#include <unistd.h>

char *find_bundled_course(void)
{
    static const char *const paths[] = {"../../share/clgrade/course", ".."};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *path = resolve_executable_relative_path(paths[i]);
        if (course_exists(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

// A student's own repository can have a directory named "assignments" too.
static bool is_in_course(void)
{
    glob_t found;
    const bool has_any = glob("assignments/*/assignment.yaml", GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has_any;
}

// Sets `*root` to the course that the user chose, or to NULL if there is none.
static bool find_chosen_course(const CommandOptions *options, const char *path, char **root,
                               GError **error)
{
    const bool is_explicit = options->course || is_in_course();
    g_auto(Origin) origin = {};
    if (!origin_find(path, &origin, is_explicit ? NULL : error) && !is_explicit)
        return false;
    if (is_explicit) {
        *root = g_strdup(options->course ? options->course : ".");
        if (origin.course)
            origin_trust_course(*root);
    } else if (origin.course && !course_exists(origin.course)) {
        terminal_print(stderr, STYLE_NOTE,
                       "clgrade: note: using the course that clgrade came with, since " ORIGIN_FILE
                       " names %s, which is not on this machine\n",
                       origin.course);
    } else if (origin.course && !origin_is_course_trusted(origin.course)) {
        return error_set(error, ERROR_USAGE,
                         ORIGIN_FILE " names the course %s, which you have not used before; a "
                                     "course's code runs as you, so if you trust it, give it once "
                                     "with --course",
                         origin.course);
    } else {
        *root = g_steal_pointer(&origin.course);
    }
    return true;
}

Course *find_course_of(const CommandOptions *options, const char *path, GError **error)
{
    g_autofree char *root = NULL;
    if (!find_chosen_course(options, path, &root, error))
        return NULL;
    root = root ? root : find_bundled_course();
    return course_open(root ? root : ".", error);
}

Course *find_course(const CommandOptions *options, GError **error)
{
    return find_course_of(options, ".", error);
}

bool find_course_gpu(const CommandOptions *options, Gpu *gpu, GpuLimits *limits, GError **error)
{
    *gpu = gpu_get_builtin();
    *limits = course_default_limits;
    g_autofree char *root = NULL;
    if (!find_chosen_course(options, ".", &root, error))
        return false;
    g_autoptr(Course) course = root ? course_open(root, error) : NULL;
    if (course) {
        *gpu = course->gpu;
        *limits = course->limits;
    }
    return course || !root;
}

bool command_context_open(CommandContext *context, const CommandOptions *options, GError **error)
{
    return (context->course = find_course(options, error)) &&
           (context->devices = device_list_for_selector(options->device, error)) &&
           (context->device = device_choose(context->devices, options->device, error));
}

void command_context_clear(CommandContext *context)
{
    g_clear_pointer(&context->devices, g_ptr_array_unref);
    g_clear_pointer(&context->course, course_free);
}

const char *get_missing_sandbox_layer(void)
{
    const SandboxSupport support = sandbox_get_support();
    return !support.landlock ? "Landlock" : !support.seccomp ? "seccomp" : NULL;
}

void warn_of_missing_sandbox_layer(void)
{
    if (get_missing_sandbox_layer())
        terminal_print(stderr, STYLE_PLAIN,
                       "clgrade: this machine has no %s, so check only kernels that you trust\n",
                       get_missing_sandbox_layer());
}

// Root can do without Landlock, since its workers become other users.
bool require_sandbox(const char *const *secrets, GError **error)
{
    if (!get_missing_sandbox_layer())
        return true;
    if (geteuid() != 0 || !sandbox_get_support().seccomp)
        return error_set(
            error, ERROR_USAGE,
            "this machine has no %s, so students' kernels cannot be confined; see 'clgrade doctor'",
            sandbox_get_support().seccomp ? "Landlock" : "seccomp");
    for (; *secrets; secrets++) {
        if (!path_is_private(*secrets))
            return error_set(
                error, ERROR_USAGE,
                "this machine has no Landlock, so a student's kernel could read %s; close "
                "it, or a parent directory, with chmod o-rwx",
                *secrets);
    }
    return true;
}

bool require_output_path(const CommandOptions *options, GError **error)
{
    return options->out || error_set(error, ERROR_USAGE, "specify the output directory: --out DIR");
}

ExitStatus get_exit_status(const Result *result)
{
    if (!result->is_graded)
        return EXIT_INTERNAL_ERROR;
    return result->status == RESULT_PASSED ? EXIT_CLEAN : EXIT_FINDINGS;
}

ExitStatus print_result(const CommandOptions *options, const Result *result)
{
    if (options->json) {
        g_autoptr(json_t) json = result_to_json(result);
        print_json(json);
    } else {
        report_result(stdout, result, options->profile);
    }
    return get_exit_status(result);
}

void print_json(const json_t *value)
{
    g_autofree char *text = json_to_string(value);
    (void)fputs(text, stdout);
}

ExitStatus for_each_assignment(const CommandOptions *options,
                               ExitStatus (*job)(const Assignment *, Evaluator *,
                                                 const DeviceInfo *, GError **),
                               GError **error)
{
    g_auto(CommandContext) context = {};
    if (!command_context_open(&context, options, error))
        return EXIT_INTERNAL_ERROR;
    warn_of_missing_sandbox_layer();
    device_set_fork_server(context.device);
    ExitStatus worst = EXIT_CLEAN;
    for (GStrv name = options->operand_count ? options->operands : context.course->names; *name;
         name++) {
        g_autoptr(GError) job_error = NULL;
        g_autoptr(Assignment) assignment = assignment_open(context.course, *name, &job_error);
        if (assignment && !assignment_has_reference(assignment))
            error_set(&job_error, ERROR_USAGE, "there is no reference/%s; only staff have it",
                      *name);
        g_autoptr(Evaluator) evaluator =
            job_error ? NULL : evaluator_new(assignment, context.device, &job_error);
        g_auto(Lock) lock = {};
        device_acquire_lock(context.device, false, &lock); // `job` may time kernels
        const ExitStatus status = evaluator ? job(assignment, evaluator, context.device, &job_error)
                                            : EXIT_INTERNAL_ERROR;
        if (job_error)
            terminal_print(stderr, STYLE_PLAIN, "clgrade: %s\n", job_error->message);
        worst = MAX(worst, status);
    }
    device_set_fork_server(NULL);
    return worst;
}
