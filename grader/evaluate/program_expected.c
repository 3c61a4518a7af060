#include "evaluate/program_expected.h"
#include "course/fingerprint.h"
#include "course/program_files.h"
#include "evaluate/output_check.h"
#include "evaluate/program_checks.h"
#include "model/finding.h"
#include "model/value.h"
#include "serialize/reference_run.h"
#include "session/audit.h"
#include "util/build_id.h"
#include "util/error.h"

#include <sys/stat.h>
#include <unistd.h>

struct ProgramExpected {
    const Assignment *assignment;
    GHashTable *runs; // maps a run's name and clock to its ReferenceRun, which may be NULL
    Checkers *checkers;
    ProgramBuild *solution; // NULL until it is needed
    char *fingerprint;      // of what all cases depend on; NULL until it is needed
};

static void free_run(void *run)
{
    if (run)
        reference_run_free(run);
}

ProgramExpected *program_expected_new(const Assignment *assignment)
{
    ProgramExpected *expected = g_new(ProgramExpected, 1);
    *expected = (ProgramExpected){assignment,
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_run),
                                  checkers_new(assignment)};
    return expected;
}

void program_expected_free(ProgramExpected *expected)
{
    program_expected_release_solution(expected);
    g_hash_table_unref(expected->runs);
    checkers_free(expected->checkers);
    g_free(expected->fingerprint);
    g_free(expected);
}

void program_expected_release_solution(ProgramExpected *expected)
{
    g_clear_pointer(&expected->solution, program_build_free);
}

Checkers *program_expected_get_checkers(const ProgramExpected *expected)
{
    return expected->checkers;
}

// Returns false.
static bool set_solution_error(const Finding *finding, const char *action, GError **error)
{
    g_autofree char *location =
        finding->at.file ? g_strdup_printf("%s:%u: ", finding->at.file, finding->at.line) : NULL;
    return error_set(error, ERROR_COURSE, "the solution %s: %s%s: %s%s%s", action,
                     string_or_empty(location), finding_kind_get_name(finding->kind),
                     finding->message, finding->detail ? "\n" : "",
                     string_or_empty(finding->detail));
}

const ProgramBuild *program_expected_get_solution(ProgramExpected *expected, GError **error)
{
    if (expected->solution)
        return expected->solution;
    g_autoptr(Sources) sources = program_load_variant(expected->assignment, "solution", error);
    g_autoptr(GPtrArray) findings = findings_new();
    if (sources)
        expected->solution = program_build_new(expected->assignment, sources, findings, error);
    if (findings_have_error(findings))
        set_solution_error(findings_get_first_error(findings), "does not build", error);
    return expected->solution;
}

static void copy_outputs(const ProgramRun *run, const ProgramResult *result, GPtrArray *outputs)
{
    for (guint i = 0; i < run->checks->len; i++) {
        const OutputCheck *check = run->checks->pdata[i];
        GBytes *output = program_result_get_output(result, check);
        g_ptr_array_add(outputs, output && check->expected_source == EXPECTED_REFERENCE
                                     ? g_bytes_ref(output)
                                     : g_bytes_new_static("", 0));
    }
}

// `validate` checks every group of the solution, so this run may sample them.
static ReferenceRun *run_solution(ProgramExpected *expected, const ProgramRunOptions *options,
                                  GError **error)
{
    ProgramCase program_case = {program_expected_get_solution(expected, error), *options,
                                .checkers = expected->checkers};
    g_autoptr(Audit) audit = audit_new((Interference){});
    program_case.options.settings.audit = audit;
    program_case.options.settings.checks_all_groups = false;
    g_autoptr(ProgramResult) result =
        program_case.build ? program_run_case(program_case.build, &program_case.options, error)
                           : NULL;
    if (!result)
        return NULL;
    g_autoptr(ReferenceRun) run =
        reference_run_new(device_activity_copy(audit_get_activity(audit)));
    copy_outputs(options->run, result, run->outputs);
    program_case.reference_outputs = run->outputs;
    CheckOutcome outcome = {};
    if (!program_case_check(&program_case, result, &outcome, result->findings, error))
        return NULL;
    const Finding *failure =
        findings_get_first_fatal_error(result->findings, options->settings.tolerated_kinds);
    if (failure) {
        g_autofree char *action = g_strdup_printf("fails the case '%s'", options->run->name);
        set_solution_error(failure, action, error);
        return NULL;
    }
    if (run->activity->launch_count > 0 &&
        !program_case_rerun(&program_case, run->activity, (Interference){.skips_kernels = true},
                            &outcome, error))
        return NULL;
    run->depends_on_kernels = outcome.has_failed;
    run->value_checks = outcome.wrong_values;
    return g_steal_pointer(&run);
}

static const Case *find_case(const Assignment *assignment, const ProgramRun *run)
{
    for (guint i = 0;; i++) {
        const Case *test = assignment->cases->pdata[i];
        if (test->run == run || test->gpu_run == run)
            return test;
    }
}

static bool compute_fingerprint(ProgramExpected *expected, GError **error)
{
    const Assignment *assignment = expected->assignment;
    const char *build_id = build_id_get(error);
    g_autofree char *setup = build_id ? fingerprint_compute_setup(assignment, error) : NULL;
    return setup && (expected->fingerprint = fingerprint_compute_references(
                         assignment, true, json_pack("[ss]", build_id, setup), error));
}

static char *make_run_label(const Assignment *assignment, const ProgramRunOptions *options)
{
    return g_strdup_printf("%s %" G_GINT64_FORMAT, options->run->name,
                           program_get_clock(assignment, options->run, options->secret));
}

// Returns NULL only with `error`.
static char *compute_cache_key(ProgramExpected *expected, const ProgramRunOptions *options,
                               GError **error)
{
    const Assignment *assignment = expected->assignment;
    g_autofree char *case_fingerprint =
        expected->fingerprint || compute_fingerprint(expected, error)
            ? fingerprint_compute_case(assignment, find_case(assignment, options->run), error)
            : NULL;
    if (!case_fingerprint)
        return NULL;
    g_autofree char *label = make_run_label(assignment, options);
    g_autofree char *inputs = g_strjoin(" ", expected->fingerprint, case_fingerprint, label, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
}

// The cache has hidden outputs, so it is used only if no other user can read or write it.
static char *get_cache_directory(void)
{
    g_autofree char *path =
        g_build_filename(g_get_user_cache_dir(), "clgrade", "solution-runs", NULL);
    struct stat status;
    return g_mkdir_with_parents(path, 0700) == 0 && stat(path, &status) == 0 &&
                   status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO))
               ? g_steal_pointer(&path)
               : NULL;
}

// A failure to read or write the cache is ignored; the solution runs again.
static ReferenceRun *load_or_run_solution(ProgramExpected *expected,
                                          const ProgramRunOptions *options, GError **error)
{
    g_autofree char *key = compute_cache_key(expected, options, error);
    if (!key)
        return NULL;
    g_autofree char *directory = get_cache_directory();
    g_autofree char *prefix = directory ? g_build_filename(directory, key, NULL) : NULL;
    ReferenceRun *run = NULL;
    if (prefix && reference_run_load(prefix, options->run->checks->len, &run, NULL) && run)
        return run;
    run = run_solution(expected, options, error);
    if (run && prefix)
        reference_run_save(run, prefix, NULL);
    return run;
}

static char *make_stored_prefix(const char *directory, const ProgramRun *run)
{
    g_autofree char *name = g_uri_escape_string(run->name, NULL, FALSE);
    return g_build_filename(directory, name, NULL);
}

static bool load_stored_run(const Assignment *assignment, const ProgramRun *program_run,
                            ReferenceRun **run, GError **error)
{
    g_autofree char *directory =
        assignment_get_path(assignment, "assignments", EXPECTED_OUTPUT_DIRECTORY);
    g_autofree char *prefix = make_stored_prefix(directory, program_run);
    if (!reference_run_load(prefix, program_run->checks->len, run, error))
        return false;
    for (guint i = 0; !*run && i < program_run->checks->len; i++) {
        const OutputCheck *check = program_run->checks->pdata[i];
        if (check->expected_source == EXPECTED_REFERENCE)
            return error_set(error, ERROR_COURSE,
                             "the case '%s' compares %s with the solution's, but the course has no "
                             "reference/%s/solution/, and is no kit",
                             program_run->name, output_check_get_name(check), assignment->name);
    }
    return true;
}

bool program_expected_get_run(ProgramExpected *expected, const ProgramRunOptions *options,
                              const ReferenceRun **run, GError **error)
{
    g_autofree char *label = make_run_label(expected->assignment, options);
    if (g_hash_table_lookup_extended(expected->runs, label, NULL, (void **)run))
        return true;
    ReferenceRun *loaded = NULL;
    if (program_has_variant(expected->assignment, "solution")
            ? !(loaded = load_or_run_solution(expected, options, error))
            : !load_stored_run(expected->assignment, options->run, &loaded, error))
        return false;
    g_hash_table_insert(expected->runs, g_steal_pointer(&label), loaded);
    *run = loaded;
    return true;
}

bool program_expected_get_case(ProgramExpected *expected, const Case *test, const char *secret,
                               const ReferenceRun **run, GError **error)
{
    const ProgramRunOptions options =
        program_make_run_options(expected->assignment, test->run, test->role, secret);
    return program_expected_get_run(expected, &options, run, error);
}

bool program_expected_preload(ProgramExpected *expected, const char *secret, GError **error)
{
    for (guint i = 0; i < expected->assignment->cases->len; i++) {
        const Case *test = expected->assignment->cases->pdata[i];
        const ReferenceRun *run;
        if (!checkers_prepare(expected->checkers, test->run, error) ||
            !program_expected_get_case(expected, test, secret, &run, error))
            return false;
    }
    return true;
}

bool program_expected_export(const Assignment *assignment, const char *directory, GError **error)
{
    g_autoptr(ProgramExpected) expected = program_expected_new(assignment);
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        const ReferenceRun *run = NULL;
        g_autofree char *prefix = make_stored_prefix(directory, test->run);
        if ((test->role != CASE_HIDDEN &&
             !program_expected_get_case(expected, test, NULL, &run, error)) ||
            (run && !reference_run_save(run, prefix, error)))
            return false;
    }
    return true;
}
