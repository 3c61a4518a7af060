// The entry point on a grading platform: one submission in, that platform's results file out.
#include "cli/commands.h"
#include "cli/context.h"
#include "course/policy.h"
#include "evaluate/evaluation.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "executor/opencl/info.h"
#include "model/evidence.h"
#include "model/result.h"
#include "report/platforms.h"
#include "report/redact.h"
#include "report/summary.h"
#include "score/adjust.h"
#include "score/score.h"
#include "submission/read_result.h"
#include "util/error.h"
#include "util/json.h"
#include "util/yaml.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const char *submission;
    const char *results;
    const char *job_directory; // NULL, or where the platform puts copies of the course
    bool is_public;            // students can read all that is put there
    json_t *(*convert)(const Result *result, GError **error);
} Platform;

static const Platform platforms[] = {
    {"gradescope", "/autograder/submission", "/autograder/results/results.json", NULL, false,
     platform_gradescope},
    {"classroom50", ".", "result.json", NULL, true, platform_classroom50},
    {"prairielearn", "/grade/student", "/grade/results/results.json", "/grade", false,
     platform_prairielearn},
};

static Result *grade_part(const Part *part, const DeviceInfo *device, const char *path,
                          GError **error)
{
    g_autoptr(Evaluator) evaluator = evaluator_new(part->assignment, device, error);
    if (!evaluator)
        return NULL;
    g_autoptr(Evidence) evidence =
        evaluate_path(evaluator, path, READ_COMMIT, &(EvaluationOptions){});
    Result *result = score_evidence(part->assignment, evidence);
    report_redact(result);
    return result;
}

// Without Landlock, only file modes keep a worker from the course. PrairieLearn sets those modes,
// and makes a second copy of the course in /grade/shared, so the entire job directory is closed.
static bool protect_course(const char *reference, const char *job_directory, GError **error)
{
    struct stat status;
    if (job_directory && get_missing_sandbox_layer() && stat(job_directory, &status) == 0 &&
        chmod(job_directory, status.st_mode & (S_IRWXU | S_IRWXG)) != 0)
        return error_set_errno(error, "cannot close %s to other users", job_directory);
    return require_sandbox(KEYS(reference), error);
}

static Result *grade_submission(const CommandOptions *options, const Platform *platform,
                                GError **error)
{
    // The working directory can be the student's, so it is never taken for the course.
    g_autofree char *course = options->course ? g_strdup(options->course) : find_bundled_course();
    g_auto(CommandContext) context = {};
    if ((!course && !error_set(error, ERROR_USAGE, "specify the course directory: --course DIR")) ||
        !command_context_open(
            &context, &(CommandOptions){.course = course, .device = options->device}, error))
        return NULL;
    g_autofree char *reference = g_build_filename(context.course->root, "reference", NULL);
    const bool has_secrets = g_file_test(reference, G_FILE_TEST_EXISTS);
    if (platform->is_public && has_secrets) {
        error_set(error, ERROR_USAGE, "students can read what %s grades with, so give it a kit",
                  platform->name);
        return NULL;
    }
    g_autoptr(Policy) policy = policy_open(context.course, options->operands[1], NULL, error);
    const char *path = options->operand_count > 2 ? options->operands[2] : platform->submission;
    const char *job_directory =
        platform->job_directory && g_str_has_prefix(path, platform->submission)
            ? platform->job_directory
            : NULL;
    if (!policy || (has_secrets && !protect_course(reference, job_directory, error)))
        return NULL;
    g_autoptr(GPtrArray) parts = results_new();
    for (guint i = 0; i < policy->parts->len; i++) {
        Result *part = grade_part(policy_get_part(policy, i), context.device, path, error);
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
    }
    return score_parts(policy, parts, NULL);
}

// Checks before grading that `path` can be written, and removes a file that a student put there.
static bool prepare_results_path(const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    if (g_mkdir_with_parents(directory, 0777) != 0 || access(directory, W_OK) != 0)
        return error_set_errno(
            error,
            "user %u cannot write to %s (docs/distributing.md says which user each platform needs)",
            geteuid(), directory);
    unlink(path);
    return true;
}

ExitStatus command_autograde(const CommandOptions *options, GError **error)
{
    const Platform *platform = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
        platform = g_str_equal(platforms[i].name, options->operands[0]) ? &platforms[i] : platform;
    if (!platform) {
        error_set(error, ERROR_USAGE, "the platform is gradescope, classroom50 or prairielearn");
        return EXIT_INTERNAL_ERROR;
    }
    const char *out = options->out ? options->out : platform->results;
    if (!prepare_results_path(out, error))
        return EXIT_INTERNAL_ERROR;
    g_autoptr(Result) result = grade_submission(options, platform, error);
    if (result)
        report_result(stdout, result, false);
    g_autoptr(json_t) converted = result ? platform->convert(result, error) : NULL;
    return converted && json_save(converted, out, error) ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
