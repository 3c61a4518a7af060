#include "sanitizer/worker/sampled_launch.h"
#include "model/plan.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch.h"
#include "sanitizer/worker/sample.h"
#include "sanitizer/worker/unchecked_launch.h"
#include "util/arithmetic.h"

// A step takes a few nanoseconds under the detectors.
#define PROGRAM_STEPS 1e9
// The first launch of each kernel and shape gets this many, or this part of what remains.
#define NEW_SHAPE_STEPS 2e7
#define NEW_SHAPE_FRACTION 0.0625
// A program can have a new shape at each launch, so the later shapes of a kernel get less.
#define MAX_SHAPES_WITH_FLOOR 32
// The part of a sampled launch's steps that its kernel earns for later samples.
#define SAMPLED_FRACTION (1.0 / 256)
// Checking a smaller launch costs less than preparing to run it unchecked.
#define MIN_SAMPLED_STEPS 16384
#define MIN_PARALLEL_STEPS 2e6

typedef struct {
    const LoadedProgram *program;
    GHashTable *group_steps_by_shape; // maps the hash of a Range to the mean steps of a group
    double earned_steps;
} KernelHistory;

struct CheckBudget {
    double steps_left;
    uint64_t launch_count;
    GHashTable *histories; // maps a Kernel to its KernelHistory
};

// Chooses the groups to check: all in order while the launch is expected to fit `full_steps`, and
// otherwise `sample` and then the next in order, until `sample_steps` are used.
typedef struct {
    GroupSource source;
    const Range *range;
    uint64_t group_count;
    double full_steps;
    double sample_steps;
    uint64_t seed;
    bool keeps_order;
    GArray *sample;  // NULL until the launch is found not to fit
    GArray *checked; // the groups of `sample` that were chosen
    guint next_in_sample;
    uint64_t prefix_end; // every earlier group was chosen
    uint64_t checked_count;
    double step_count;
} GroupChooser;

static void free_history(void *data)
{
    KernelHistory *history = data;
    g_hash_table_unref(history->group_steps_by_shape);
    g_free(history);
}

CheckBudget *check_budget_new(void)
{
    CheckBudget *budget = g_new(CheckBudget, 1);
    *budget = (CheckBudget){PROGRAM_STEPS,
                            .histories = g_hash_table_new_full(NULL, NULL, NULL, free_history)};
    return budget;
}

void check_budget_free(CheckBudget *budget)
{
    g_hash_table_unref(budget->histories);
    g_free(budget);
}

static gboolean is_history_of(void *, void *history, void *program)
{
    return ((const KernelHistory *)history)->program == program;
}

void check_budget_forget_program(CheckBudget *budget, const LoadedProgram *program)
{
    if (budget)
        g_hash_table_foreach_remove(budget->histories, is_history_of, (void *)program);
}

static KernelHistory *get_history(const CheckBudget *budget, const LoadedProgram *program,
                                  const Kernel *kernel)
{
    KernelHistory *history = g_hash_table_lookup(budget->histories, kernel);
    if (history)
        return history;
    history = g_new(KernelHistory, 1);
    *history = (KernelHistory){program, g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(budget->histories, (void *)kernel, history);
    return history;
}

static void *hash_shape(const Range *range)
{
    uint64_t hash = 0;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t state = hash ^ range->global[d] ^ range->local[d] << 48;
        hash = random_next(&state);
    }
    return GSIZE_TO_POINTER(hash);
}

static bool was_chosen(const GroupChooser *chooser, uint64_t index)
{
    for (guint i = 0; chooser->checked && i < chooser->checked->len; i++) {
        if (g_array_index(chooser->checked, uint64_t, i) == index)
            return true;
    }
    return index < chooser->prefix_end;
}

static void begin_sample(GroupChooser *chooser)
{
    chooser->sample = chooser->keeps_order ? g_array_new(FALSE, FALSE, sizeof(uint64_t))
                                           : sample_select_groups(chooser->range, chooser->seed);
    chooser->checked = g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

static bool choose_next_group(GroupSource *source, int64_t step_count, uint64_t *index)
{
    GroupChooser *chooser = (GroupChooser *)source;
    chooser->step_count = (double)step_count;
    if (chooser->checked_count == chooser->group_count)
        return false;
    const double expected_steps =
        chooser->step_count / (double)MAX(chooser->checked_count, 1) * (double)chooser->group_count;
    if (!chooser->sample && expected_steps > chooser->full_steps)
        begin_sample(chooser);
    if (chooser->sample && chooser->step_count >= chooser->sample_steps)
        return false;
    chooser->checked_count++;
    while (chooser->sample && chooser->next_in_sample < chooser->sample->len) {
        *index = g_array_index(chooser->sample, uint64_t, chooser->next_in_sample++);
        if (!was_chosen(chooser, *index)) {
            g_array_append_val(chooser->checked, *index);
            return true;
        }
    }
    while (was_chosen(chooser, chooser->prefix_end))
        chooser->prefix_end++;
    *index = chooser->prefix_end++;
    return true;
}

static bool peek_unchosen_groups(const GroupSource *source, GroupRange *rest)
{
    const GroupChooser *chooser = (const GroupChooser *)source;
    const double rounding_margin = 0.999;
    *rest = (GroupRange){
        .first = chooser->prefix_end,
        .count = chooser->group_count - chooser->prefix_end,
        .max_mean_steps = rounding_margin * chooser->full_steps / (double)chooser->group_count,
    };
    return !chooser->sample;
}

static void clear_chooser(GroupChooser *chooser)
{
    g_clear_pointer(&chooser->sample, g_array_unref);
    g_clear_pointer(&chooser->checked, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GroupChooser, clear_chooser)

static bool check_range(RunState *run, const KernelCode *code, const LaunchRequest *request,
                        uint64_t first, uint64_t end)
{
    GroupList groups = group_list_from_range(first, end);
    groups.source.is_sparse = first > 0;
    return launch_run(run, code, request, &groups.source);
}

// Runs the groups that `chooser` did not choose.
static SampledLaunch run_remaining_groups(LoadedProgram *program, RunState *run,
                                          const LaunchRequest *request, const GroupChooser *chooser,
                                          double group_steps)
{
    const KernelCode *code = loaded_program_get_code(program, run, request->kernel, NULL);
    const uint64_t count = chooser->group_count;
    if (!unchecked_launch_is_possible(program, run, request)) {
        bool finished = true;
        for (uint64_t index = chooser->prefix_end; finished && index < count; index++)
            finished =
                was_chosen(chooser, index) || check_range(run, code, request, index, index + 1);
        return (SampledLaunch){finished, count};
    }
    // The last group often differs from the others, so it is checked even if it must run last.
    const bool checks_last = chooser->keeps_order && chooser->checked_count > 1;
    const UncheckedGroups groups = {chooser->prefix_end, count - checks_last, chooser->checked,
                                    group_steps * (double)count < MIN_PARALLEL_STEPS};
    const bool finished = unchecked_launch_run(program, run, request, groups) &&
                          (!checks_last || check_range(run, code, request, count - 1, count));
    return (SampledLaunch){finished, chooser->checked_count + checks_last};
}

static double get_sample_steps(const CheckBudget *budget, const KernelHistory *history,
                               bool is_new_shape)
{
    if (!is_new_shape || g_hash_table_size(history->group_steps_by_shape) >= MAX_SHAPES_WITH_FLOOR)
        return history->earned_steps;
    return MAX(NEW_SHAPE_STEPS, NEW_SHAPE_FRACTION * budget->steps_left);
}

SampledLaunch sampled_launch_run(LoadedProgram *program, RunState *run,
                                 const LaunchRequest *request, CheckBudget *budget)
{
    const KernelCode *code = loaded_program_get_code(program, run, request->kernel, NULL);
    const uint64_t count = range_get_group_count(request->range);
    if (!budget || code->may_wait_for_groups)
        return (SampledLaunch){check_range(run, code, request, 0, count), count};

    KernelHistory *history = get_history(budget, program, request->kernel);
    void *shape = hash_shape(request->range);
    double group_steps =
        (double)GPOINTER_TO_SIZE(g_hash_table_lookup(history->group_steps_by_shape, shape));
    g_auto(GroupChooser) chooser = {
        .source = {choose_next_group, .peek_rest = peek_unchosen_groups},
        .range = request->range,
        .group_count = count,
        .full_steps = MAX(budget->steps_left, MIN_SAMPLED_STEPS),
        .sample_steps = get_sample_steps(budget, history, group_steps == 0),
        .seed = budget->launch_count++,
        .keeps_order = code->needs_group_order,
    };
    const bool may_fit = group_steps * (double)count <= chooser.full_steps;
    SampledLaunch result = {.finished = true};
    if (may_fit || group_steps <= chooser.sample_steps) {
        chooser.source.is_sparse = !may_fit;
        result = (SampledLaunch){launch_run(run, code, request, &chooser.source), count};
        group_steps = chooser.step_count / (double)MAX(chooser.checked_count, 1);
        g_hash_table_insert(history->group_steps_by_shape, shape, GSIZE_TO_POINTER(group_steps));
        budget->steps_left -= chooser.step_count;
    }
    if (!result.finished || chooser.checked_count == count)
        return result;
    history->earned_steps = MAX(history->earned_steps - chooser.step_count, 0) +
                            SAMPLED_FRACTION * group_steps * (double)count;
    run->step_usage.peak_group_steps = MAX(run->step_usage.peak_group_steps, (int64_t)group_steps);
    return run_remaining_groups(program, run, request, &chooser, group_steps);
}
