#include "evaluate/instance.h"
#include "evaluate/emulator.h"
#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "executor/sanitizer_client.h"
#include "executor/table.h"
#include "frontend/cuda/assignment_header.h"
#include "frontend/cuda/shared_parameters.h"
#include "frontend/kernel_names.h"
#include "launch/launch_file.h"
#include "launch/shape.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "session/session.h"
#include "util/error.h"

static bool build_in_sanitizer(const ProgramInstance *instance, Program **program,
                               GPtrArray *findings, GError **error)
{
    if (!session_build_program(instance->session, EXECUTOR_SANITIZER, NULL,
                               &(BuildCommand){instance->sources, program, findings}, error))
        return false;
    sanitizer_tolerate_errors(instance_get_sanitizer(instance), instance->tolerated_kinds,
                              instance->tolerated_findings);
    return true;
}

bool instance_compile(ProgramInstance *instance, const Sources *sources, const Manifest *manifest,
                      GPtrArray *findings, GError **error)
{
    if (sources->launch) {
        instance->launch_path = g_strdup(sources->launch);
        instance->launch_text =
            g_utf8_make_valid(g_hash_table_lookup(sources->files, sources->launch), -1);
    }
    instance->sources = sources_copy(sources);
    if (sources_get_language(sources) == LANGUAGE_CUDA)
        cuda_adapt_assignment_headers(instance->sources, manifest->headers);
    instance->emulator_findings = findings_new();
    instance->tolerated_findings = findings_new();
    instance->argument_spaces = g_hash_table_new(NULL, NULL);
    instance->session = session_new(error);
    return instance->session && build_in_sanitizer(instance, &instance->program, findings, error);
}

void instance_clear(ProgramInstance *instance)
{
    g_clear_pointer(&instance->launch_path, g_free);
    g_clear_pointer(&instance->launch_text, g_free);
    g_clear_pointer(&instance->plan, plan_free);
    g_clear_pointer(&instance->session, session_free);
    g_clear_pointer(&instance->program, program_free);
    g_clear_pointer(&instance->argument_spaces, g_hash_table_unref);
    g_clear_pointer(&instance->built_source, g_free);
    g_clear_pointer(&instance->sources, sources_free);
    g_clear_pointer(&instance->emulator_findings, g_ptr_array_unref);
    g_clear_pointer(&instance->tolerated_findings, g_ptr_array_unref);
}

static Plan *make_plan(const ProgramInstance *instance, const Plan *base, const GpuLimits *limits,
                       GPtrArray *findings)
{
    if (instance->launch_path)
        return launch_file_make_plan(base, instance->launch_path, instance->launch_text,
                                     instance->program, limits, findings);
    if (base->launches->len > 0)
        return plan_shape(base, instance->program, limits, findings);
    findings_add(findings, FINDING_LAUNCH_ERROR, "there is no launch.yaml beside the kernel's file")
        ->hint = g_strdup("start from the skeleton's launch.yaml, and commit it too");
    return NULL;
}

// A CUDA kernel is compiled once, for the spaces of the first arguments that it gets.
static bool check_argument_kinds(const ProgramInstance *instance, const Launch *launch,
                                 GPtrArray *findings)
{
    const Kernel *kernel = program_find_kernel(instance->program, launch->kernel);
    for (guint i = 0; i < launch->arguments->len; i++) {
        Parameter *parameter = &g_array_index(kernel->parameters, Parameter, i);
        const bool is_local = g_array_index(launch->arguments, Argument, i).kind == ARGUMENT_LOCAL;
        const Space space = is_local ? SPACE_LOCAL : SPACE_GLOBAL;
        const Space earlier_space =
            GPOINTER_TO_UINT(g_hash_table_lookup(instance->argument_spaces, parameter));
        if (earlier_space != SPACE_PRIVATE && earlier_space != space) {
            finding_locate_at_kernel(
                kernel,
                findings_add(
                    findings, FINDING_SIGNATURE,
                    "'%s' of '%s' is given shared memory in one launch and a buffer in another",
                    parameter->name, kernel->name));
            return false;
        }
        g_hash_table_insert(instance->argument_spaces, parameter, GUINT_TO_POINTER(space));
    }
    return true;
}

Plan *instance_shape_plan(const ProgramInstance *instance, const Plan *base,
                          const GpuLimits *limits, GPtrArray *findings)
{
    g_autoptr(Plan) plan = make_plan(instance, base, limits, findings);
    for (guint i = 0; plan && plan->language == LANGUAGE_CUDA && i < plan->launches->len; i++) {
        if (!check_argument_kinds(instance, plan->launches->pdata[i], findings))
            return NULL;
    }
    return g_steal_pointer(&plan);
}

bool instance_fill_buffers(ProgramInstance *instance, const Plan *plan, GError **error)
{
    if (!session_allocate_buffers(instance->session, plan, error))
        return false;
    session_copy_buffers(instance->session, plan, false);
    return true;
}

void instance_clear_shared_memory(ProgramInstance *instance)
{
    session_free_buffers(instance->session);
}

uint8_t *instance_get_memory(const ProgramInstance *instance)
{
    return session_get_memory(instance->session);
}

bool instance_sanitize_plan(ProgramInstance *instance, const Plan *plan,
                            const SanitizeOptions *options, SanitizeOutcome *outcome,
                            GPtrArray *findings, GError **error)
{
    return session_sanitize_plan(instance->session, plan, options, outcome, findings, error);
}

bool instance_is_sanitizer_running(const ProgramInstance *instance)
{
    return session_is_executor_running(instance->session, EXECUTOR_SANITIZER);
}

bool instance_restart_stopped_sanitizer(ProgramInstance *instance, GError **error)
{
    if (instance_is_sanitizer_running(instance))
        return true;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Program) duplicate = NULL;
    return build_in_sanitizer(instance, &duplicate, findings, error);
}

void instance_stop_sanitizer(ProgramInstance *instance)
{
    session_stop_executor(instance->session, EXECUTOR_SANITIZER);
}

Sanitizer *instance_get_sanitizer(const ProgramInstance *instance)
{
    return sanitizer_from_executor(session_get_executor(instance->session, EXECUTOR_SANITIZER));
}

static ExecutorKind get_device_kind(const ProgramInstance *instance)
{
    return language_get_executor_kind(instance->program ? instance->program->language
                                                        : LANGUAGE_DEFAULT);
}

bool instance_start_device(ProgramInstance *instance, const DeviceInfo *info, const Plan *plan,
                           GError **error)
{
    if (device_is_emulator(info))
        return true;
    const Program *program = instance->program;
    g_autofree char *source = program->language == LANGUAGE_CUDA
                                  ? cuda_convert_shared_parameters(program, plan, error)
                                  : g_strdup(program->device_source);
    if (!source || (instance_get_device(instance) && g_str_equal(source, instance->built_source)))
        return source != NULL;
    g_free(instance->built_source);
    instance->built_source = g_steal_pointer(&source);
    const BuildCommand command = {.device_source = instance->built_source,
                                  .compiled = program,
                                  .disable_optimization = instance->is_unoptimized};
    return session_build_program(instance->session, get_device_kind(instance), info, &command,
                                 error);
}

static ExecutorOutcome stop_device_on_failure(ProgramInstance *instance, ExecutorOutcome outcome)
{
    if (outcome != EXECUTOR_OK)
        instance_stop_device(instance);
    return outcome;
}

ExecutorOutcome instance_load_plan(ProgramInstance *instance, const DeviceInfo *info,
                                   const Plan *plan, GError **error)
{
    if (!device_can_allocate_plan(info, plan, error) ||
        !instance_start_device(instance, info, plan, error) ||
        !instance_fill_buffers(instance, plan, error))
        return EXECUTOR_INTERNAL_ERROR;
    instance->emulated_plan = device_is_emulator(info) ? plan : NULL;
    if (instance->emulated_plan)
        return EXECUTOR_OK;
    return stop_device_on_failure(
        instance, session_load_plan(instance->session, get_device_kind(instance), plan, error));
}

static ExecutorOutcome run_on_emulator(ProgramInstance *instance, DeviceRun run, GError **error)
{
    const SanitizeOptions options = {
        .is_fast = true,
        .first_launch = run.first_launch,
        .end_launch = run.end_launch,
        .timeout_seconds = run.timeout_seconds > 0 ? run.timeout_seconds : DEVICE_TIMEOUT_SECONDS,
    };
    GPtrArray *findings = instance->emulator_findings;
    g_auto(SanitizeOutcome) outcome = {};
    g_ptr_array_set_size(findings, 0);
    if (!instance_sanitize_plan(instance, instance->emulated_plan, &options, &outcome, findings,
                                error) ||
        !instance_restart_stopped_sanitizer(instance, error))
        return EXECUTOR_INTERNAL_ERROR;
    const Finding *first_error = findings_get_first_error(findings);
    if (first_error && first_error->kind != FINDING_TIMEOUT) {
        error_set(error, ERROR_DEVICE, "%s", first_error->message);
        return EXECUTOR_FAILED;
    }
    g_ptr_array_set_size(findings, 0);
    if (outcome.finished)
        return EXECUTOR_OK;
    error_set(error, ERROR_DEVICE, "it did not finish within %.0f s", options.timeout_seconds);
    return EXECUTOR_TIMED_OUT;
}

ExecutorOutcome instance_run_plan(ProgramInstance *instance, DeviceRun run, double *seconds,
                                  GError **error)
{
    if (instance->emulated_plan) {
        g_assert(!seconds);
        return run_on_emulator(instance, run, error);
    }
    const LaunchCommand command = {.run = run, .seconds = seconds};
    return stop_device_on_failure(
        instance,
        session_launch_plan(instance->session, get_device_kind(instance), &command, error));
}

void instance_stop_device(ProgramInstance *instance)
{
    session_stop_executor(instance->session, get_device_kind(instance));
}

Device *instance_get_device(const ProgramInstance *instance)
{
    return instance->session ? device_from_executor(session_get_executor(instance->session,
                                                                         get_device_kind(instance)))
                             : NULL;
}
