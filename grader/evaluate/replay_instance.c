#include "evaluate/replay_instance.h"
#include "evaluate/emulator.h"
#include "evaluate/replay_compare.h"
#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/client.h"
#include "model/plan.h"
#include "model/replay.h"
#include "session/session.h"
#include "util/error.h"

struct ReplayInstance {
    Replay *replay;
    const DeviceInfo *device;
    ExecutorKind kind;
    Session *session;    // NULL unless it is loaded
    uint64_t *addresses; // of the buffers, as the device's launches have them
    bool *is_removed;    // for each buffer
    double transfer_seconds;
};

ReplayInstance *replay_instance_new(Replay *replay, const DeviceInfo *device)
{
    const guint buffer_count = replay->plan->buffers->len;
    ReplayInstance *instance = g_new(ReplayInstance, 1);
    *instance = (ReplayInstance){replay, device, language_get_executor_kind(replay->plan->language),
                                 .addresses = g_new0(uint64_t, buffer_count),
                                 .is_removed = g_new0(bool, buffer_count)};
    return instance;
}

void replay_instance_unload(ReplayInstance *instance)
{
    g_clear_pointer(&instance->session, session_free);
}

void replay_instance_free(ReplayInstance *instance)
{
    replay_instance_unload(instance);
    replay_free(instance->replay);
    g_free(instance->addresses);
    g_free(instance->is_removed);
    g_free(instance);
}

Device *replay_instance_get_device(const ReplayInstance *instance)
{
    return instance->session
               ? device_from_executor(session_get_executor(instance->session, instance->kind))
               : NULL;
}

double replay_instance_get_transfer_seconds(const ReplayInstance *instance)
{
    return instance->transfer_seconds;
}

static ExecutorOutcome build_program(const ReplayInstance *instance, const ReplayProgram *program,
                                     GError **error)
{
    const BuildCommand command = {.device_source = program->compiled->device_source,
                                  .compiled = program->compiled,
                                  .options = (const char *const *)program->options,
                                  .modules = program->modules};
    Executor *executor = session_get_executor(instance->session, instance->kind);
    if (executor ? !executor->ops->build(executor, &command, error)
                 : !session_build_program(instance->session, instance->kind, instance->device,
                                          &command, error))
        return EXECUTOR_INTERNAL_ERROR;
    executor = session_get_executor(instance->session, instance->kind);
    return executor->ops->synchronize(executor, error);
}

static ExecutorOutcome unload_after_failure(ReplayInstance *instance, ExecutorOutcome outcome)
{
    if (outcome != EXECUTOR_OK)
        replay_instance_unload(instance);
    return outcome;
}

ExecutorOutcome replay_instance_load(ReplayInstance *instance, GError **error)
{
    const Replay *replay = instance->replay;
    replay_instance_unload(instance);
    memset(instance->addresses, 0, replay->plan->buffers->len * sizeof *instance->addresses);
    if (!device_can_allocate_plan(instance->device, replay->plan, error))
        return EXECUTOR_FAILED;
    ExecutorOutcome outcome =
        (instance->session = session_new(error)) &&
                session_allocate_buffers(instance->session, replay->plan, error)
            ? EXECUTOR_OK
            : EXECUTOR_INTERNAL_ERROR;
    for (guint i = 0; outcome == EXECUTOR_OK && i < replay->programs->len; i++)
        outcome =
            build_program(instance, &g_array_index(replay->programs, ReplayProgram, i), error);
    if (outcome == EXECUTOR_OK)
        outcome = session_load_plan(instance->session, instance->kind, replay->plan, error);
    return unload_after_failure(instance, outcome);
}

static ExecutorOutcome relocate_pointers(const ReplayInstance *instance, GError **error)
{
    Replay *replay = instance->replay;
    Device *device = replay_instance_get_device(instance);
    const guint count = replay->plan->buffers->len;
    g_autofree uint64_t *addresses = g_new(uint64_t, count + 1);
    const ExecutorOutcome outcome =
        device_locate_buffers(device, count, addresses, instance->is_removed, error);
    if (outcome != EXECUTOR_OK || replay->pointers->len == 0 ||
        memcmp(addresses, instance->addresses, count * sizeof *addresses) == 0)
        return outcome;
    memcpy(instance->addresses, addresses, count * sizeof *addresses);
    replay_relocate(replay, addresses);
    return device_replace_launches(device, replay->plan, error);
}

static const Buffer *get_buffer(const ReplayInstance *instance, const ReplayRange *range)
{
    return instance->replay->plan->buffers->pdata[range->buffer];
}

static uint8_t *get_shared_bytes(const ReplayInstance *instance, const ReplayRange *range)
{
    return session_get_memory(instance->session) + get_buffer(instance, range)->offset +
           range->offset;
}

static ExecutorOutcome check_outputs(ReplayInstance *instance, const ReplaySegment *segment,
                                     GError **error)
{
    const ExecutorOutcome outcome =
        device_transfer_ranges(replay_instance_get_device(instance), COPY_FROM_DEVICE,
                               segment->outputs, &instance->transfer_seconds, error);
    for (guint i = 0; outcome == EXECUTOR_OK && i < segment->outputs->len; i++) {
        const ReplayRange *range = &g_array_index(segment->outputs, ReplayRange, i);
        const Buffer *buffer = get_buffer(instance, range);
        if (instance->is_removed[range->buffer] ||
            replay_range_matches(range, buffer->type, get_shared_bytes(instance, range)))
            continue;
        g_autofree char *subject = buffer->name[0]
                                       ? g_strdup_printf("the memory of '%s'", buffer->name)
                                       : g_strdup("an allocation");
        error_set(error, ERROR_DEVICE, "after launch %u, %s differs from the sanitizer's",
                  segment->end_launch, subject);
        return EXECUTOR_FAILED;
    }
    return outcome;
}

static ExecutorOutcome run_segment(ReplayInstance *instance, const ReplaySegment *segment,
                                   bool flushes_caches, double *seconds, GError **error)
{
    for (guint i = 0; i < segment->inputs->len; i++) {
        const ReplayRange *range = &g_array_index(segment->inputs, ReplayRange, i);
        memcpy(get_shared_bytes(instance, range), range->bytes, range->size);
    }
    ExecutorOutcome outcome =
        device_transfer_ranges(replay_instance_get_device(instance), COPY_TO_DEVICE,
                               segment->inputs, &instance->transfer_seconds, error);
    // A CPU's flush takes too long to repeat for each segment.
    const DeviceRun run = {segment->first_launch, segment->end_launch, .inputs_are_loaded = true,
                           .is_timed = flushes_caches &&
                                       (segment->first_launch == 0 || !instance->device->is_cpu)};
    if (outcome == EXECUTOR_OK)
        outcome = session_launch_plan(instance->session, instance->kind,
                                      &(LaunchCommand){.run = run, .seconds = seconds}, error);
    return outcome == EXECUTOR_OK ? check_outputs(instance, segment, error) : outcome;
}

ExecutorOutcome replay_instance_run(ReplayInstance *instance, bool flushes_caches, double *seconds,
                                    GError **error)
{
    const GArray *segments = instance->replay->segments;
    *seconds = instance->transfer_seconds = 0;
    ExecutorOutcome outcome = relocate_pointers(instance, error);
    for (guint i = 0; outcome == EXECUTOR_OK && i < segments->len; i++) {
        double segment_seconds = 0;
        outcome = run_segment(instance, &g_array_index(segments, ReplaySegment, i), flushes_caches,
                              &segment_seconds, error);
        *seconds += segment_seconds;
    }
    return unload_after_failure(instance, outcome);
}
