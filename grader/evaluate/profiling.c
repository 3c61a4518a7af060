#include "evaluate/profiling.h"
#include "course/assignment.h"
#include "course/harness.h"
#include "course/rules.h"
#include "evaluate/compare.h"
#include "evaluate/evaluator.h"
#include "evaluate/gpu_size.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/state.h"
#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "model/counts.h"
#include "model/finding.h"
#include "model/gpu.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/profile_summary.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "profile/forecast.h"
#include "profile/merge.h"
#include "profile/scale.h"
#include "profile/summary.h"
#include "util/error.h"

#include <math.h>

// The full run, scaled to the timed size, may cost this much more before the sample is distrusted.
#define SAMPLE_TOLERANCE 1.25
#define MINOR_FRACTION 0.125
#define DEPENDENT_FRACTION 0.5 // of the output, for local memory to count as used

typedef struct {
    Evaluator *evaluator;
    ProgramInstance *instance;
    const Gpu *gpu;
    Plan *small;
    Plan *large; // NULL without a timed case
    Profile *full;
} ProfileContext;

static void clear_context(ProfileContext *context)
{
    g_clear_pointer(&context->small, plan_free);
    g_clear_pointer(&context->large, plan_free);
    g_clear_pointer(&context->full, profile_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfileContext, clear_context)

static Profile *run_profile(const ProfileContext *context, const Plan *plan, ProfileOptions options,
                            GPtrArray *findings, GError **error)
{
    options.gpu = context->gpu;
    options.stored = context->small;
    options.l2_fraction = options.extent == EXTENT_FULL && context->large
                              ? (double)context->small->shared_memory_size /
                                    (double)context->large->shared_memory_size
                              : 1;
    if (options.extent == EXTENT_FULL && !instance_fill_buffers(context->instance, plan, error))
        return NULL;
    return sanitizer_profile(instance_get_sanitizer(context->instance), plan, &options, findings,
                             error);
}

// The profile runs optimised code, so only the sanitizer proper may report an error.
static bool explain_failure(const ProfileContext *context, GPtrArray *findings, GError **error)
{
    ProgramInstance *instance = context->instance;
    g_auto(SanitizeOutcome) outcome = {};
    if (!instance_fill_buffers(instance, context->small, error) ||
        !instance_sanitize_plan(instance, context->small, &(SanitizeOptions){}, &outcome, findings,
                                error))
        return false;
    return findings_have_error(findings) ||
           !compare_outputs(context->small, instance_get_memory(instance), findings) ||
           error_set(error, ERROR_COURSE,
                     "the sanitizer finds the kernel clean and correct, but profiling it failed");
}

static double get_problem_size(const Launch *launch)
{
    return (double)MAX(launch->problem[0], 1) * (double)MAX(launch->problem[1], 1) *
           (double)MAX(launch->problem[2], 1);
}

// The launch of `others` with the same kernel that is nearest to the same relative position.
static guint find_matching_launch(const Plan *plan, guint index, const Plan *others)
{
    const char *kernel = ((const Launch *)plan->launches->pdata[index])->kernel;
    const gint64 target = (gint64)index * others->launches->len / plan->launches->len;
    gint64 best = -1;
    for (gint64 i = 0; i < others->launches->len; i++) {
        if (g_str_equal(((const Launch *)others->launches->pdata[i])->kernel, kernel) &&
            (best < 0 || ABS(i - target) < ABS(best - target)))
            best = i;
    }
    return (guint)(best < 0 ? target : best);
}

static Growth compute_growth(const ProfileContext *context, guint small_index, guint large_index)
{
    const Launch *small = context->small->launches->pdata[small_index];
    const Launch *large = context->large->launches->pdata[large_index];
    // A student's own range can be a fixed grid, which is independent of the data.
    const double data = small->is_from_launch_file
                            ? (double)plan_get_data_size(context->large) /
                                  (double)plan_get_data_size(context->small)
                            : get_problem_size(large) / get_problem_size(small);
    return (Growth){
        .work = (double)context->large->work / (double)context->small->work,
        .data = data,
        .groups = (double)range_get_group_count(&large->range) /
                  (double)range_get_group_count(&small->range),
    };
}

// A launch that hardly touches the data, such as a scan of block sums, is mostly idle at the small
// size. Scaling it would multiply the idleness, so its sample stands. The exempt work is bounded.
static Profile *scale_full_profile(const ProfileContext *context, const Profile *sample)
{
    const double minor = MINOR_FRACTION * (double)plan_get_data_size(context->small) /
                         context->gpu->size.sector_bytes;
    double exempt_sectors = 0;
    for (guint i = 0; i < context->full->launches->len; i++)
        exempt_sectors +=
            MINOR_FRACTION * launch_sum_counts(profile_get_launch(context->full, i)).sectors;
    Profile *grown = profile_new();
    for (guint i = 0; i < context->small->launches->len; i++) {
        const guint other = find_matching_launch(context->small, i, context->large);
        const LaunchProfile *full = profile_get_launch(context->full, i);
        const LaunchProfile *sampled = sample->finished ? profile_get_launch(sample, other) : NULL;
        const double sectors = launch_sum_counts(full).sectors;
        if (sampled && sectors < fmin(minor, exempt_sectors) && context->instance->launch_path) {
            exempt_sectors -= sectors;
            profile_add_extrapolated(grown, context->gpu, sampled, sampled, (Growth){1, 1, 1});
        } else {
            profile_add_extrapolated(grown, context->gpu, full, sampled,
                                     compute_growth(context, i, other));
        }
    }
    return grown;
}

static ProfileSummary *forecast_timed_size(const ProfileContext *context, const Sources *sources,
                                           GpuSizeMethod *method, GError **error)
{
    const bool is_uneven = profile_is_uneven(context->gpu, context->full);
    // Repeated data need not make sense to the kernel, so a bad access here is not reported.
    // gpu_size_check() runs this size on real data.
    g_autoptr(GPtrArray) ignored = findings_new();
    g_autoptr(Profile) sample = run_profile(
        context, context->large,
        (ProfileOptions){.extent = is_uneven ? EXTENT_ENDS : EXTENT_SPREAD}, ignored, error);
    if (!sample)
        return NULL;
    g_autoptr(Profile) grown = scale_full_profile(context, sample);
    if (!is_uneven && sample->finished)
        profile_assign_missing_work(grown, sample);
    for (guint i = 0; sample->finished && i < sample->launches->len; i++) {
        const guint other = find_matching_launch(context->large, i, context->small);
        if (i > 0)
            launch_copy_indirect_lines(profile_get_launch(sample, i),
                                       profile_get_launch(context->full, other));
        launch_correct_sample(profile_get_launch(sample, i),
                              profile_get_launch(context->full, other),
                              compute_growth(context, other, i));
    }
    const double scaled_seconds = forecast_profile(context->gpu, grown).seconds;
    const double sample_seconds =
        !is_uneven && sample->finished ? forecast_profile(context->gpu, sample).seconds : 0;
    *method =
        gpu_size_choose_method(context->large, sample_seconds > scaled_seconds ? sample : grown);
    // A size that is not checked may raise the forecast, but never lower it.
    const bool is_checked =
        *method != GPU_SIZE_UNCHECKED && gpu_size_fits_smallest_host(context->large);
    const bool trusts_sample =
        sample_seconds * (is_checked ? SAMPLE_TOLERANCE : 1) >= scaled_seconds;
    return profile_summarize_plan(context->gpu, trusts_sample ? sample : grown,
                                  trusts_sample ? PROFILE_METHOD_SAMPLED : PROFILE_METHOD_SCALED,
                                  sources, context->large);
}

static bool test_local_memory_dependence(const ProfileContext *context, ProfileTotals *totals,
                                         GError **error)
{
    if (totals->local_requests == 0)
        return true;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Profile) frozen = run_profile(
        context, context->small, (ProfileOptions){.tests_local_dependence = true}, findings, error);
    totals->has_local_memory_test = true;
    totals->local_dependent_fraction =
        compare_get_wrong_fraction(context->small, instance_get_memory(context->instance));
    totals->needs_local_memory = totals->local_dependent_fraction >= DEPENDENT_FRACTION;
    for (guint i = 0; frozen && i < frozen->launches->len; i++)
        totals->has_local_exchange |= profile_get_launch(frozen, i)->has_local_exchange;
    return frozen != NULL;
}

static ProfileSummary *make_summary(const ProfileContext *context, const Sources *sources,
                                    GpuSizeMethod *method, GError **error)
{
    *method = GPU_SIZE_UNCHECKED;
    if (!context->full->finished) {
        ProfileSummary *empty = profile_summary_new();
        empty->is_too_slow = true;
        return empty;
    }
    g_autoptr(ProfileSummary) summary =
        context->large ? forecast_timed_size(context, sources, method, error)
                       : profile_summarize_plan(context->gpu, context->full, PROFILE_METHOD_FULL,
                                                sources, context->small);
    if (!summary)
        return NULL;
    ProfileTotals *totals =
        profile_compute_totals(context->gpu, context->full, plan_get_data_size(context->small));
    summary->totals = totals;
    return !rules_have_condition(context->evaluator->assignment->rules, CONDITION_LOCAL_MEMORY) ||
                   test_local_memory_dependence(context, totals, error)
               ? g_steal_pointer(&summary)
               : NULL;
}

// Runs the profiled case in full on the data of `seed`. Leaves `context->full` NULL, and adds
// findings, if the kernel is wrong there. Students see a profile, so it reads no hidden data file.
static bool profile_in_full(ProfileContext *context, uint64_t seed, GPtrArray *findings,
                            GError **error)
{
    const Assignment *assignment = context->evaluator->assignment;
    const GpuLimits *limits = &assignment->course->limits;
    clear_context(context);
    g_autoptr(Plan) small_base = evaluator_record_plan(
        context->evaluator,
        harness_make_input(
            assignment, case_get_cpu_params(assignment_get_profiled_case(assignment)), seed, false),
        error);
    const Plan *large_base = NULL;
    if (!small_base || (assignment_get_timed_case(assignment) &&
                        !(large_base = evaluator_get_gpu_plan(context->evaluator, error))))
        return false;
    context->small = instance_shape_plan(context->instance, small_base, limits, findings);
    if (!context->small || (large_base && !(context->large = instance_shape_plan(
                                                context->instance, large_base, limits, findings))))
        return true;
    g_autoptr(GPtrArray) profile_findings = findings_new();
    g_autoptr(Profile) full =
        run_profile(context, context->small, (ProfileOptions){}, profile_findings, error);
    if (!full)
        return false;
    if (findings_have_error(profile_findings) ||
        (full->finished && !compare_outputs(context->small, instance_get_memory(context->instance),
                                            profile_findings)))
        return explain_failure(context, findings, error);
    context->full = g_steal_pointer(&full);
    return true;
}

// The profile is of public data, so that a kit and `grade` agree. A kernel could recognize that
// data and store its answer, so secret data replaces it if the kernel does more work there. The
// secret data is new for each text, so its counts give nothing away that would help again.
bool profiling_run(Evaluator *evaluator, ProgramInstance *instance, const Sources *sources,
                   bool is_reference, ProfileResult *result, GPtrArray *findings, GError **error)
{
    g_auto(ProfileContext) context = {evaluator, instance, &evaluator->gpu};
    if (!profile_in_full(&context, evaluator_make_seed(evaluator, CASE_PUBLIC, PROFILE_SEED_LABEL),
                         findings, error))
        return false;
    if (!context.full)
        return true;
    g_autoptr(ProfileSummary) summary =
        make_summary(&context, sources, &result->gpu_size_method, error);
    if (summary && evaluator->secret && !is_reference && context.full->finished) {
        const Counts public_counts = profile_sum_counts(context.full);
        if (!profile_in_full(
                &context,
                evaluator_make_seed(evaluator, CASE_TIMED, instance->program->device_source),
                findings, error))
            return false;
        if (!context.full)
            return true;
        const Counts secret_counts = profile_sum_counts(context.full);
        if (!context.full->finished || counts_exceed(&secret_counts, &public_counts)) {
            profile_summary_unref(summary);
            summary = make_summary(&context, sources, &result->gpu_size_method, error);
        }
    }
    result->summary = g_steal_pointer(&summary);
    return result->summary != NULL;
}

bool evaluation_ensure_profile(Evaluation *evaluation, GError **error)
{
    if (evaluation->is_profiled || evaluation->profile)
        return true;
    const gint64 start = g_get_monotonic_time();
    ProfileResult result = {};
    profiling_run(evaluation->evaluator, &evaluation->student, evaluation->submission->sources,
                  false, &result, evaluation->profile_findings, &evaluation->profile_error);
    g_debug("profiled in %.3f s", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    evaluation->is_profiled = true;
    evaluation->profile = result.summary;
    evaluation->gpu_size_method = result.gpu_size_method;
    return evaluation_restart_stopped_sanitizer(evaluation, error);
}
