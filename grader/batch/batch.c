#include "batch/batch.h"
#include "batch/ingest.h"
#include "batch/manual_marks.h"
#include "batch/options.h"
#include "batch/publish.h"
#include "batch/slurm.h"
#include "batch/state.h"
#include "batch/store.h"
#include "batch/work.h"
#include "course/course.h"
#include "course/policy.h"
#include "model/roster.h"
#include "report/terminal.h"
#include "submission/class.h"
#include "util/datetime.h"
#include "util/error.h"
#include "util/lock.h"
#include "util/tempdir.h"

static void batch_clear(Batch *batch)
{
    g_clear_pointer(&batch->manual_scores, g_hash_table_unref);
    g_clear_pointer(&batch->caches, g_ptr_array_unref);
    g_clear_pointer(&batch->devices, g_ptr_array_unref);
    g_clear_pointer(&batch->policy, policy_free);
    run_settings_clear(&batch->settings);
    g_clear_pointer(&batch->roster, roster_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

// Sets `*earlier` to the class of the previous run, or to NULL if there was none.
static bool read_earlier_roster(const BatchOptions *options, Roster **earlier, GError **error)
{
    return store_find_roster(options->out, earlier, error) &&
           (!*earlier || g_strcmp0((*earlier)->name, options->name) == 0 ||
            error_set(error, ERROR_USAGE,
                      "%s contains the results of %s; give %s a separate directory", options->out,
                      (*earlier)->name ? (*earlier)->name : "", options->name));
}

// An option that is not given keeps its stored value, and an empty option clears that value.
static char *merge_setting(const char *option, const char *stored)
{
    const char *value = option ? option : stored;
    return value && value[0] ? g_strdup(value) : NULL;
}

// The settings persist because a regrade without the deadline would silently accept late work.
static RunSettings merge_settings(const Batch *batch, const RunSettings *stored)
{
    const BatchOptions *options = batch->options;
    g_autofree char *policy = options->policy && options->policy[0]
                                  ? g_canonicalize_filename(options->policy, NULL)
                                  : g_strdup(options->policy);
    return (RunSettings){
        .course = g_canonicalize_filename(batch->course->root, NULL),
        .policy = merge_setting(policy, stored->policy),
        .ref = merge_setting(options->ref, stored->ref),
        .deadline = merge_setting(options->deadline, stored->deadline),
        .layout = merge_setting(options->layout, stored->layout),
    };
}

// Replaces the batch's settings and policy. `earlier` may be NULL.
static bool open_policy(Batch *batch, const Roster *earlier, GError **error)
{
    const BatchOptions *options = batch->options;
    const RunSettings *settings = &batch->settings;
    run_settings_clear(&batch->settings);
    batch->settings = merge_settings(batch, earlier ? &earlier->settings : &(RunSettings){});
    g_clear_pointer(&batch->policy, policy_free);
    Policy *policy = batch->policy =
        policy_open(batch->course, options->name, settings->policy, error);
    if (!policy)
        return false;
    if ((policy->ref && options->ref) || (policy->deadline && options->deadline))
        return error_set(error, ERROR_USAGE,
                         "the grading file of %s sets that already; change it there",
                         options->name);
    if (!policy->ref)
        policy->ref = g_strdup(settings->ref);
    if (!policy->deadline && settings->deadline &&
        !(policy->deadline = datetime_parse(settings->deadline, error)))
        return false;
    if (!policy->deadline && g_hash_table_size(policy->extensions) > 0)
        return error_set(error, ERROR_COURSE,
                         "%s has extensions, and no deadline for everyone else", options->name);
    return policy_has_reference(policy, error);
}

// Locks the results directory, then reads the previous run's class and opens the policy. A shard
// only adds records to the store, so any number can run at once without that lock.
static bool open_results(Batch *batch, Lock *lock, Roster **earlier, GError **error)
{
    const BatchOptions *options = batch->options;
    // Locking creates the directory, and an invalid policy must not leave one behind.
    const bool is_new = !g_file_test(options->out, G_FILE_TEST_EXISTS);
    if ((is_new && !open_policy(batch, NULL, error)) ||
        (!options->is_queued && !class_validate_source(options->source, options->out, error)) ||
        (options->shards == 0 && !lock_directory(lock, options->out, error)) ||
        !read_earlier_roster(options, earlier, error))
        return false;
    return (is_new && !*earlier) || open_policy(batch, *earlier, error);
}

static void print_header(const Batch *batch)
{
    const Policy *policy = batch->policy;
    g_autofree char *deadline =
        policy->deadline ? g_date_time_format(policy->deadline, ", due %F %T %:z") : g_strdup("");
    g_autofree char *grace =
        policy->deadline && policy->grace_seconds > 0
            ? g_strdup_printf(", with a grace period of %g min", policy->grace_seconds / 60.0)
            : g_strdup("");
    terminal_print(batch->options->report, STYLE_PLAIN, "Grading %s%s%s%s%s.\n", policy->name,
                   policy->ref ? " at " : "", policy->ref ? policy->ref : "", deadline, grace);
    (void)fflush(batch->options->report);
}

static void remove_measurements(const char *out)
{
    static const char *const kinds[] = {"evidence", "timings", "scales", "device.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *path = g_build_filename(out, STORE_DIRECTORY, kinds[i], NULL);
        path_remove_recursively(path);
    }
}

// Moves the batch's settings into its roster, and stores the roster.
static bool save_roster(Batch *batch, GError **error)
{
    Roster *roster = batch->roster;
    roster->name = g_strdup(batch->policy->name);
    roster->title = g_strdup(batch->policy->title);
    roster->settings = batch->settings;
    batch->settings = (RunSettings){};
    return store_write_roster(batch->options->out, roster, error);
}

bool batch_grade(Course *course, const BatchOptions *options, bool *is_complete, GError **error)
{
    g_auto(Batch) batch = {course, options};
    g_auto(Lock) lock = {};
    g_autoptr(Roster) earlier = NULL;
    const bool is_shard = options->shards > 0;
    if (!open_results(&batch, &lock, &earlier, error) ||
        !store_apply_seed(options->out, course, error))
        return false;
    print_header(&batch);
    if (options->is_queued)
        batch.roster = store_read_roster(options->out, error);
    else
        ingest_class(&batch, earlier, error);
    if (!batch.roster)
        return false;
    if (!is_shard &&
        (!(batch.manual_scores = manual_marks_import(batch.policy, batch.roster, error)) ||
         !save_roster(&batch, error)))
        return false;
    if (options->is_fresh)
        remove_measurements(options->out);
    if (!work_open_caches(&batch, error) ||
        !(options->uses_slurm ? slurm_run : work_run_pending)(&batch, error))
        return false;
    if (!is_shard)
        return publish_class(&batch, is_complete, error);
    *is_complete = work_count_pending(&batch) == 0;
    terminal_print(options->report, STYLE_PLAIN,
                   "Shard %u of %u is done. Run the command without --shard to merge.\n",
                   options->shard, options->shards);
    return true;
}
