#include "session/launch_recorder.h"
#include "executor/virtual_device.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/replay.h"
#include "model/sources.h"
#include "model/value.h"
#include "serialize/program.h"
#include "session/programs.h"
#include "session/recorded_memory.h"
#include "util/arithmetic.h"
#include "util/json.h"

#define MAX_PROGRAMS 64
// The plan must fit in one message to a worker. The other two are generous sizes in that message.
#define MAX_PLAN_BYTES (8 * MIB)
#define LAUNCH_BYTES 256
#define ARGUMENT_BYTES 96

struct LaunchRecorder {
    SessionState *state;
    Replay *replay;
    RecordedMemory *memory;
    GHashTable *program_indices; // maps a ProgramId to its index in the replay, plus 1
    uint64_t plan_bytes;
};

LaunchRecorder *launch_recorder_new(SessionState *state, Replay *replay)
{
    LaunchRecorder *recorder = g_new(LaunchRecorder, 1);
    *recorder = (LaunchRecorder){state, replay, recorded_memory_new(replay, &state->allocations),
                                 g_hash_table_new(NULL, NULL)};
    return recorder;
}

void launch_recorder_free(LaunchRecorder *recorder)
{
    recorded_memory_free(recorder->memory);
    g_hash_table_unref(recorder->program_indices);
    g_free(recorder);
}

static const char *find_obstacle(const LaunchRecorder *recorder, const KernelLaunch *launch,
                                 const Program *program)
{
    const Replay *replay = recorder->replay;
    const Kernel *kernel = program->kernels->pdata[launch->kernel_index];
    if (replay->programs->len > 0 && g_hash_table_size(recorder->program_indices) == 0)
        return "several processes launch kernels";
    if (replay->programs->len > 0 && replay->plan->language != program->language)
        return "it uses both OpenCL and CUDA";
    if (replay->programs->len > MAX_PROGRAMS)
        return "it builds more than " G_STRINGIFY(MAX_PROGRAMS) " programs";
    if (recorder->plan_bytes > MAX_PLAN_BYTES)
        return "it has too many launches";
    if (launch->is_cooperative)
        return "it has a cooperative launch";
    if (launch->synchronizes_with_host)
        return "a kernel has an atomic or a fence of system scope";
    for (unsigned i = 0; i < launch->binding_count; i++) {
        const Binding *binding = &launch->bindings[i];
        if (binding->kind == BINDING_IMAGE ||
            g_array_index(kernel->parameters, Parameter, i).is_sampler)
            return "a kernel takes an image or a sampler";
        if (binding->kind == BINDING_BUFFER && binding->offset > 0)
            return "a kernel takes a sub-buffer";
    }
    return NULL;
}

static unsigned get_program_index(LaunchRecorder *recorder, const ProgramRecord *record)
{
    void *key = GUINT_TO_POINTER(record->built->id);
    GArray *programs = recorder->replay->programs;
    if (!g_hash_table_contains(recorder->program_indices, key)) {
        g_autoptr(json_t) json = program_to_json(record->built->program);
        const ReplayProgram program = {program_from_json(json), g_strdupv(record->sources->options),
                                       g_ptr_array_ref(record->sources->modules)};
        g_array_append_val(programs, program);
        g_hash_table_insert(recorder->program_indices, key, GUINT_TO_POINTER(programs->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(recorder->program_indices, key)) - 1;
}

static void bind_variables(const LaunchRecorder *recorder, const GArray *variables,
                           unsigned program_index)
{
    for (guint i = 0; i < variables->len; i++) {
        const DeviceVariable *variable = &g_array_index(variables, DeviceVariable, i);
        const unsigned index =
            recorded_memory_bind(recorder->memory, variable->allocation->id, NULL);
        if (recorder->replay->obstacle)
            return;
        Buffer *buffer = recorder->replay->plan->buffers->pdata[index];
        string_assign(&buffer->name, variable->symbol);
        buffer->is_variable = true;
        buffer->program_index = program_index;
    }
}

static Argument record_argument(LaunchRecorder *recorder, const Binding *binding,
                                const Parameter *parameter)
{
    recorder->plan_bytes += ARGUMENT_BYTES;
    if (binding->kind == BINDING_LOCAL)
        return (Argument){ARGUMENT_LOCAL, .size = binding->size};
    if (binding->kind == BINDING_BUFFER && !binding->allocation)
        return (Argument){ARGUMENT_NULL};
    if (binding->kind == BINDING_BUFFER)
        return (Argument){ARGUMENT_BUFFER, .buffer = recorded_memory_bind(
                                               recorder->memory, binding->allocation, parameter)};
    const Argument argument = {ARGUMENT_VALUE, .size = binding->size,
                               .value = g_memdup2(binding->value, binding->size)};
    recorder->plan_bytes += 2 * binding->size;
    if (recorder->replay->plan->language == LANGUAGE_CUDA)
        recorded_memory_bind_argument(recorder->memory, argument.value, argument.size, parameter);
    return argument;
}

void launch_recorder_begin_launch(LaunchRecorder *recorder, const KernelLaunch *launch)
{
    Replay *replay = recorder->replay;
    const ProgramRecord *record = programs_get(&recorder->state->programs, launch->program);
    if (replay->obstacle ||
        (replay->obstacle = find_obstacle(recorder, launch, record->built->program)))
        return;
    const Kernel *kernel = record->built->program->kernels->pdata[launch->kernel_index];
    replay->plan->language = record->language;
    const unsigned program_index = get_program_index(recorder, record);
    bind_variables(recorder, record->built->variables, program_index);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    for (unsigned i = 0; i < launch->binding_count; i++) {
        const Argument argument = record_argument(recorder, &launch->bindings[i],
                                                  &g_array_index(kernel->parameters, Parameter, i));
        g_array_append_val(arguments, argument);
    }
    recorded_memory_begin_launch(recorder->memory);
    Launch *recorded = plan_add_launch(replay->plan, kernel->symbol);
    g_array_append_vals(recorded->arguments, arguments->data, arguments->len);
    recorded->range = launch->range;
    recorded->dynamic_local_bytes = launch->dynamic_local_bytes;
    recorded->program_index = program_index;
    recorder->plan_bytes += LAUNCH_BYTES + strlen(kernel->symbol);
}

void launch_recorder_end_launch(LaunchRecorder *recorder)
{
    if (!recorder->replay->obstacle)
        recorded_memory_end_launch(recorder->memory);
}

void launch_recorder_finish(LaunchRecorder *recorder)
{
    if (!recorder->replay->obstacle)
        recorded_memory_end_segment(recorder->memory);
}
