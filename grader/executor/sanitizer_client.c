#include "executor/sanitizer_client.h"
#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/info.h"
#include "model/counts.h"
#include "model/finding.h"
#include "model/gpu.h"
#include "model/parallelism.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "sandbox/process.h"
#include "sandbox/shared_memory.h"
#include "serialize/counts.h"
#include "serialize/finding.h"
#include "serialize/gpu.h"
#include "serialize/plan.h"
#include "serialize/program.h"
#include "serialize/sources.h"
#include "util/error.h"
#include "util/json.h"

// Fallback timeouts: the compiler and the step budget have tighter limits of their own.
static const WorkerLimit compile_limit = {.seconds = 60};
static const WorkerLimit graded_limit = {.seconds = 120};
static const WorkerLimit ungraded_limit = {.seconds = 24 * 3600};

struct Sanitizer {
    Executor executor;
    Worker *worker;
    json_t *uncovered_lines;
    FindingKindSet tolerated_kinds;
    GPtrArray *tolerated_findings; // borrowed
};

Sanitizer *sanitizer_from_executor(Executor *executor)
{
    g_assert(!executor || executor->ops == &sanitizer_executor_ops);
    return (Sanitizer *)executor;
}

Sanitizer *sanitizer_start(const SharedMemory *shared_memory, GError **error)
{
    Worker *worker = worker_start("sanitizer", NULL, shared_memory, error);
    if (!worker)
        return NULL;
    Sanitizer *sanitizer = g_new(Sanitizer, 1);
    *sanitizer = (Sanitizer){{&sanitizer_executor_ops}, worker, json_array()};
    return sanitizer;
}

void sanitizer_free(Sanitizer *sanitizer)
{
    worker_free(sanitizer->worker);
    json_decref(sanitizer->uncovered_lines);
    g_free(sanitizer);
}

void sanitizer_tolerate_errors(Sanitizer *sanitizer, FindingKindSet kinds,
                               GPtrArray *tolerated_findings)
{
    sanitizer->tolerated_kinds = kinds;
    sanitizer->tolerated_findings = tolerated_findings;
}

// Moves the tolerated errors of `findings` to `target`, or drops them if that is NULL.
static void remove_tolerated_errors(const Sanitizer *sanitizer, GPtrArray *findings,
                                    GPtrArray *target)
{
    for (guint i = 0; i < findings->len;) {
        const Finding *finding = findings->pdata[i];
        if (finding->is_note || !finding_kind_set_has(sanitizer->tolerated_kinds, finding->kind))
            i++;
        else if (target)
            g_ptr_array_add(target, g_ptr_array_steal_index(findings, i));
        else
            g_ptr_array_remove_index(findings, i);
    }
}

// Leaves `reply` NULL, and adds a finding, if the worker timed out.
static bool call_worker(const Sanitizer *sanitizer, const json_t *request, WorkerLimit limit,
                        json_t **reply, GPtrArray *findings, GError **error)
{
    switch (worker_call(sanitizer->worker, request, limit, reply, error)) {
    case WORKER_REPLIED:
        return findings_from_json(json_object_get(*reply, "findings"), findings, error);
    case WORKER_TIMED_OUT:
        findings_add(findings, FINDING_TIMEOUT,
                     "checking the kernel takes more than %.0f s of processor time", limit.seconds);
        return true;
    case WORKER_DIED:
        // No kernel should be able to do this, so it is an internal error, not a finding.
        return error_set(error, ERROR_WORKER, "the sanitizer stopped: %s",
                         worker_get_exit_description(sanitizer->worker));
    default:
        return false;
    }
}

bool sanitizer_compile(Sanitizer *sanitizer, const Sources *sources, Program **program,
                       GPtrArray *findings, GError **error)
{
    g_autoptr(json_t) request =
        json_pack("{ss so}", "do", "compile", "sources", sources_to_json(sources));
    g_autoptr(json_t) reply = NULL;
    *program = NULL;
    if (!call_worker(sanitizer, request, compile_limit, &reply, findings, error))
        return false;
    if (json_object_get(reply, "program"))
        *program = program_from_json(json_object_get(reply, "program"));
    return *program || findings_have_error(findings) ||
           error_set(error, ERROR_WORKER, "the compiler gave no result");
}

static WatchedStore read_watched_store(const json_t *json)
{
    return (WatchedStore){
        .at = {json_dup_string(json, "file"), (unsigned)json_get_unsigned(json, "line"),
               (unsigned)json_get_unsigned(json, "column")},
        .item = json_dup_string(json, "item"),
        .launch_index = (unsigned)json_get_unsigned(json, "launch"),
        .offset = json_get_unsigned(json, "offset"),
        .count = json_get_unsigned(json, "count"),
    };
}

static WorkerLimit get_run_limit(const SanitizeOptions *options, const Parallelism *parallelism)
{
    if (options->timeout_seconds > 0)
        return (WorkerLimit){options->timeout_seconds};
    if (options->unlimited_launch)
        return ungraded_limit;
    return (WorkerLimit){parallelism_scale_cpu_limit(parallelism, graded_limit.seconds)};
}

bool sanitizer_run(Sanitizer *sanitizer, const Plan *plan, const SanitizeOptions *options,
                   SanitizeOutcome *outcome, GPtrArray *findings, GError **error)
{
    Parallelism parallelism;
    if (!parallelism_read_environment(&parallelism, error))
        return false;
    g_autoptr(json_t) request =
        json_pack("{ss so sb sb si sI sI sb sb sb si}", "do", "run", "plan", plan_to_json(plan),
                  "second_schedule", options->reverse_schedule, "is_sample", options->is_sample,
                  "launch", (int)(options->is_fast ? options->first_launch : options->launch),
                  "seed", (json_int_t)options->seed, "steps", (json_int_t)options->steps,
                  "unlimited_launch", options->unlimited_launch, "assumes_initialized",
                  options->assumes_initialized || options->is_fast, "is_fast", options->is_fast,
                  "end_launch", (int)options->end_launch);
    if (options->has_watch)
        json_object_set_new(request, "watch",
                            json_pack("{si sI}", "buffer", (int)options->watched_buffer, "offset",
                                      (json_int_t)options->watched_offset));
    json_object_set_new(request, "threads", json_integer(parallelism.thread_count));
    json_object_set_new(request, "thread_steps", json_integer(parallelism.min_thread_steps));
    json_object_set_new(request, "extra_bytes",
                        json_integer((json_int_t)parallelism.max_extra_bytes));
    const WorkerLimit limit = get_run_limit(options, &parallelism);
    g_autoptr(json_t) reply = NULL;
    json_object_set_new(request, "tolerated_kinds",
                        json_integer((json_int_t)sanitizer->tolerated_kinds));
    sanitize_outcome_clear(outcome);
    if (!call_worker(sanitizer, request, limit, &reply, findings, error))
        return false;
    remove_tolerated_errors(sanitizer, findings, sanitizer->tolerated_findings);
    *outcome = (SanitizeOutcome){
        .finished = json_get_bool(reply, "finished"),
        .order_matters = json_get_bool(reply, "order_matters"),
        .printed = g_strdup(json_get_string(reply, "printed")),
        .peak_group_steps = json_get_unsigned(reply, "peak_group_steps"),
        .parallel_group_count = json_get_unsigned(reply, "parallel_groups"),
        .exhausted_step_limit = json_get_unsigned(reply, "exhausted_step_limit"),
        .made_progress = json_get_bool(reply, "made_progress"),
        .store = read_watched_store(json_object_get(reply, "store")),
    };
    if (reply)
        json_array_clear(sanitizer->uncovered_lines);
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(reply, "unrun_lines"), index, line)
        json_array_append_new(sanitizer->uncovered_lines,
                              json_pack("{ss sI}", "file", json_get_string(line, "file"), "line",
                                        (json_int_t)json_get_unsigned(line, "line")));
    return true;
}

static json_t *make_profile_request(const Plan *plan, const ProfileOptions *options)
{
    return json_pack("{ss so so so si sf sb}", "do", "profile", "plan", plan_to_json(plan),
                     "stored", plan_to_json(options->stored), "gpu", gpu_to_json(options->gpu),
                     "extent", (int)options->extent, "l2_share", options->l2_fraction, "freezes",
                     options->tests_local_dependence);
}

Profile *sanitizer_profile(Sanitizer *sanitizer, const Plan *plan, const ProfileOptions *options,
                           GPtrArray *findings, GError **error)
{
    g_autoptr(json_t) request = make_profile_request(plan, options);
    g_autoptr(json_t) reply = NULL;
    g_autoptr(GPtrArray) profile_findings = findings_new();
    if (!call_worker(sanitizer, request, graded_limit, &reply, profile_findings, error))
        return NULL;
    remove_tolerated_errors(sanitizer, profile_findings, NULL);
    Profile *profile = profile_from_json(json_object_get(reply, "profile"));
    profile->finished &= profile->launches->len == plan->launches->len;
    // A timeout only leaves the profile unfinished.
    if (reply)
        g_ptr_array_extend_and_steal(findings, g_steal_pointer(&profile_findings));
    return profile;
}

GArray *sanitizer_run_last_launch(Sanitizer *sanitizer, const Plan *plan, const Gpu *gpu,
                                  uint32_t seed, GError **error)
{
    g_autoptr(json_t) request =
        make_profile_request(plan, &(ProfileOptions){gpu, EXTENT_CHECKED, plan, .l2_fraction = 1});
    json_object_set_new(request, "seed", json_integer(seed));
    g_autoptr(json_t) reply = NULL;
    g_autoptr(GPtrArray) findings = findings_new();
    if (!call_worker(sanitizer, request, graded_limit, &reply, findings, error))
        return NULL;
    remove_tolerated_errors(sanitizer, findings, NULL);
    g_autoptr(Profile) profile = profile_from_json(json_object_get(reply, "profile"));
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (findings_have_error(findings) || !profile->finished || profile->launches->len != 1 ||
        launch_sum_counts(profile_get_launch(profile, 0)).global_atomics > 0)
        return groups;
    size_t index;
    const json_t *group;
    json_array_foreach (json_object_get(reply, "checked_groups"), index, group)
        g_array_append_vals(groups, &(uint64_t){(uint64_t)json_integer_value(group)}, 1);
    return groups;
}

json_t *sanitizer_get_uncovered_lines(const Sanitizer *sanitizer)
{
    return json_deep_copy(sanitizer->uncovered_lines);
}

static Executor *start_executor(const DeviceInfo *, const SharedMemory *shared_memory,
                                GError **error)
{
    Sanitizer *sanitizer = sanitizer_start(shared_memory, error);
    return sanitizer ? &sanitizer->executor : NULL;
}

static bool build_program(Executor *executor, const BuildCommand *command, GError **error)
{
    return sanitizer_compile(sanitizer_from_executor(executor), command->sources, command->program,
                             command->findings, error);
}

static ExecutorOutcome launch_kernels(Executor *executor, const LaunchCommand *command,
                                      GError **error)
{
    return sanitizer_run(sanitizer_from_executor(executor), command->plan, command->options,
                         command->outcome, command->findings, error)
               ? EXECUTOR_OK
               : EXECUTOR_INTERNAL_ERROR;
}

static bool is_executor_running(const Executor *executor)
{
    return worker_is_running(((const Sanitizer *)executor)->worker);
}

static void free_executor(Executor *executor)
{
    sanitizer_free(sanitizer_from_executor(executor));
}

// The worker builds synchronously and runs in the shared memory, so it needs no optional operation.
const ExecutorOps sanitizer_executor_ops = {
    .start = start_executor,
    .build = build_program,
    .launch = launch_kernels,
    .is_running = is_executor_running,
    .free = free_executor,
};
