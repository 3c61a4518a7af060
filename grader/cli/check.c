#include "cli/check_target.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "course/assignment.h"
#include "course/fingerprint.h"
#include "course/policy.h"
#include "evaluate/evaluation.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "executor/opencl/client.h"
#include "executor/opencl/health_check.h"
#include "executor/opencl/info.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/result.h"
#include "model/sources.h"
#include "report/annotations.h"
#include "report/findings.h"
#include "report/page/student.h"
#include "report/redact.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "score/adjust.h"
#include "score/score.h"
#include "serialize/sources.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/directory_watch.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"

typedef struct {
    const CommandOptions *options;
    const Policy *policy;
    const char *path;
    GPtrArray *devices;
    const DeviceInfo *device;
    GPtrArray *evaluators; // one for each part
    GPtrArray *shown;      // contains the finding that was printed early; NULL if none was
} Check;

static void clear_check(Check *check)
{
    g_clear_pointer(&check->evaluators, g_ptr_array_unref);
    g_clear_pointer(&check->devices, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, clear_check)

static const Assignment *get_assignment(const Check *check, guint part_index)
{
    return policy_get_part(check->policy, part_index)->assignment;
}

// Replaces the device and the evaluators. Takes ownership of `devices`, which is NULL if `error` is
// set.
static bool select_device(Check *check, GPtrArray *devices, GError **error)
{
    clear_check(check);
    if (!(check->devices = devices) ||
        !(check->device = device_choose(devices, check->options->device, error)))
        return false;
    check->evaluators = g_ptr_array_new_with_free_func((GDestroyNotify)evaluator_free);
    for (guint i = 0; i < check->policy->parts->len; i++) {
        Evaluator *evaluator = evaluator_new(get_assignment(check, i), check->device, error);
        if (!evaluator)
            return false;
        g_ptr_array_add(check->evaluators, evaluator);
    }
    if (check->options->watch)
        device_set_fork_server(check->device);
    return true;
}

static bool fall_back_to_pocl(Check *check, const GError *cause, GError **error)
{
    g_autoptr(GPtrArray) devices = device_list_pocl(NULL);
    if (!devices || devices->len == 0)
        return error_set(error, ERROR_USAGE, "%s; install pocl-opencl-icd to check on the CPU",
                         cause->message);
    terminal_print(stderr, STYLE_NOTE,
                   "clgrade: note: falling back to PoCL on the CPU, because %s\n", cause->message);
    return select_device(check, g_steal_pointer(&devices), error);
}

static bool select_initial_device(Check *check, GError **error)
{
    if (check->options->device)
        return select_device(check, device_list_for_selector(check->options->device, error), error);
    g_autoptr(GError) cause = NULL;
    GPtrArray *devices = device_list_with_short_timeout(&cause);
    return devices ? select_device(check, devices, error) : fall_back_to_pocl(check, cause, error);
}

static void show_first_error(const Finding *finding, void *data)
{
    Check *check = data;
    if (check->shown) // by the run before a fallback
        return;
    check->shown = findings_new();
    findings_add_copy(check->shown, finding);
    report_finding(stdout, finding);
    (void)fflush(stdout);
}

static Submission *read_submission(const Check *check, guint part_index)
{
    return submission_read(check->path, &get_assignment(check, part_index)->manifest,
                           READ_WORKING_FILES, NULL);
}

static bool write_page(const Check *check, const Result *result, GError **error)
{
    g_autoptr(GHashTable) listings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sources_free);
    for (guint i = 0; i < check->policy->parts->len; i++) {
        g_autoptr(Submission) submission = read_submission(check, i);
        if (submission && submission->sources)
            g_hash_table_insert(listings, get_assignment(check, i)->name,
                                g_steal_pointer(&submission->sources));
    }
    g_autofree char *page = page_for_student(NULL, result, listings, PAGE_STANDALONE);
    return file_save(check->options->html, page, error);
}

// The digest shows a stale kit even if nobody raised the version.
static bool print_version(const Assignment *assignment, GError **error)
{
    g_autofree char *digest = fingerprint_compute_version(assignment, error);
    if (digest)
        terminal_print(stdout, STYLE_PLAIN, "%s, version %s (%.8s)\n\n", assignment->name,
                       assignment->version, digest);
    return digest != NULL;
}

// A default device gets its health check only after an error, so a working GPU costs no extra time.
static Evidence *collect_evidence(Check *check, guint part_index, GError **error)
{
    const CommandOptions *options = check->options;
    const EvaluationOptions evaluation_options = {.only_case = options->only_case,
                                                  .on_first_error =
                                                      options->json ? NULL : show_first_error,
                                                  .data = check};
    g_autoptr(Evidence) evidence = evaluate_path(check->evaluators->pdata[part_index], check->path,
                                                 READ_WORKING_FILES, &evaluation_options);
    g_autoptr(GError) cause = NULL;
    if (options->device || device_is_pocl(check->device) ||
        !evidence_has_internal_error(evidence) || device_is_healthy(check->device, &cause))
        return g_steal_pointer(&evidence);
    return fall_back_to_pocl(check, cause, error)
               ? evaluate_path(check->evaluators->pdata[part_index], check->path,
                               READ_WORKING_FILES, &evaluation_options)
               : NULL;
}

static char *get_submission_directory(const Check *check)
{
    return g_file_test(check->path, G_FILE_TEST_IS_DIR) ? g_strdup(check->path)
                                                        : g_path_get_dirname(check->path);
}

static void print_annotations(const Check *check, guint part_index, const Result *result)
{
    g_autoptr(Submission) program =
        get_assignment(check, part_index)->program ? read_submission(check, part_index) : NULL;
    g_autofree char *root = get_submission_directory(check);
    g_autofree char *directory = g_build_filename(
        g_str_equal(root, ".") ? "" : root, program ? program->program_directory : NULL, NULL);
    report_annotations(check->options->json ? stderr : stdout, result->findings, directory);
}

// Prints the part's result, unless --json is given.
static Result *check_part(Check *check, guint part_index, GError **error)
{
    const CommandOptions *options = check->options;
    const Assignment *assignment = get_assignment(check, part_index);
    if (!options->json && !print_version(assignment, error))
        return NULL;
    g_autoptr(Evidence) evidence = collect_evidence(check, part_index, error);
    g_autoptr(GPtrArray) shown = g_steal_pointer(&check->shown);
    if (!evidence)
        return NULL;
    Result *result = score_evidence(assignment, evidence);
    if (!options->reveal)
        report_redact(result);
    if (options->annotate)
        print_annotations(check, part_index, result);
    if (!options->json)
        report_remainder(stdout, result, options->profile, shown ? shown->pdata[0] : NULL);
    if (!options->json && check->policy->is_bundle)
        terminal_print(stdout, STYLE_PLAIN, "\n");
    return result;
}

// Writes what remains to be written of `result`, after check_part() for each of its parts.
static ExitStatus finish_check(const Check *check, const Result *result, GError **error)
{
    if (check->options->html && !write_page(check, result, error))
        return EXIT_INTERNAL_ERROR;
    if (check->options->json)
        return print_result(check->options, result);
    if (result_is_homework(result))
        report_total(stdout, result);
    return get_exit_status(result);
}

static ExitStatus check_all_parts(Check *check, GError **error)
{
    g_autoptr(GPtrArray) parts = results_new();
    for (guint i = 0; i < check->policy->parts->len; i++) {
        Result *part = check_part(check, i, error);
        if (!part)
            return EXIT_INTERNAL_ERROR;
        g_ptr_array_add(parts, part);
    }
    g_autoptr(Result) result = score_parts(check->policy, parts, NULL);
    return finish_check(check, result, error);
}

// Checks each part whose files differ from its entry in `digests`, and updates that entry.
static bool check_changed_parts(Check *check, GPtrArray *digests, GError **error)
{
    bool has_changed = false;
    for (guint i = 0; i < digests->len; i++) {
        g_autoptr(Submission) submission = read_submission(check, i);
        g_autofree char *previous = digests->pdata[i];
        digests->pdata[i] = sources_compute_digest(submission ? submission->sources : NULL);
        if (g_strcmp0(digests->pdata[i], previous) == 0)
            continue;
        has_changed = true;
        g_autoptr(Result) result = check_part(check, i, error);
        if (result)
            finish_check(check, result, error);
        if (*error || fflush(stdout) != 0)
            return false;
    }
    if (has_changed)
        terminal_print(stderr, STYLE_NOTE, "\nWaiting for the next save; Ctrl-C ends it.\n\n");
    return true;
}

static ExitStatus watch_submission(Check *check, GError **error)
{
    const int poll_milliseconds = 200;
    g_autofree char *directory = get_submission_directory(check);
    g_auto(DirectoryWatch) watch = directory_watch_start(directory);
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(digests, (int)check->policy->parts->len);
    while (check_changed_parts(check, digests, error))
        directory_watch_wait(&watch, poll_milliseconds);
    return EXIT_INTERNAL_ERROR;
}

ExitStatus command_check(const CommandOptions *options, GError **error)
{
    g_auto(CheckTarget) target = {};
    if (!check_target_open(&target, options, error))
        return EXIT_INTERNAL_ERROR;
    g_auto(Check) check = {options, target.policy, target.path};
    if (!select_initial_device(&check, error))
        return EXIT_INTERNAL_ERROR;
    warn_of_missing_sandbox_layer();
    return options->watch ? watch_submission(&check, error) : check_all_parts(&check, error);
}
