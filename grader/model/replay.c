#include "model/replay.h"
#include "model/plan.h"
#include "model/program.h"

static void clear_program(void *data)
{
    ReplayProgram *program = data;
    program_free(program->compiled);
    g_strfreev(program->options);
    g_ptr_array_unref(program->modules);
}

static void clear_range(void *data)
{
    g_free(((ReplayRange *)data)->bytes);
}

static void clear_segment(void *data)
{
    ReplaySegment *segment = data;
    g_array_unref(segment->inputs);
    g_array_unref(segment->outputs);
}

static GArray *create_array(guint element_size, GDestroyNotify clear_element)
{
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear_element);
    return array;
}

Replay *replay_new(void)
{
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){.programs = create_array(sizeof(ReplayProgram), clear_program),
                       .plan = plan_new(),
                       .segments = create_array(sizeof(ReplaySegment), clear_segment),
                       .pointers = create_array(sizeof(ReplayPointer), NULL)};
    return replay;
}

void replay_free(Replay *replay)
{
    g_array_unref(replay->programs);
    plan_free(replay->plan);
    g_array_unref(replay->segments);
    g_array_unref(replay->pointers);
    g_free(replay);
}

const char *replay_find_obstacle(const Replay *replay)
{
    return replay->obstacle || replay->plan->buffers->len > 0
               ? replay->obstacle
               : "it launches no kernel that accesses memory";
}

ReplaySegment *replay_add_segment(Replay *replay)
{
    const ReplaySegment segment = {create_array(sizeof(ReplayRange), clear_range),
                                   replay->plan->launches->len, replay->plan->launches->len,
                                   create_array(sizeof(ReplayRange), clear_range)};
    g_array_append_val(replay->segments, segment);
    return &g_array_index(replay->segments, ReplaySegment, replay->segments->len - 1);
}

void replay_relocate(Replay *replay, const uint64_t *addresses)
{
    for (guint i = 0; i < replay->pointers->len; i++) {
        const ReplayPointer *pointer = &g_array_index(replay->pointers, ReplayPointer, i);
        const uint64_t address = addresses[pointer->buffer] + pointer->offset;
        memcpy(pointer->location, &address, sizeof address);
    }
}
