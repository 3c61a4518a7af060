#include "session/profiler.h"
#include "executor/virtual_device.h"
#include "model/memory_box.h"
#include "profile/program_profile.h"
#include "profile/transfer.h"
#include "session/allocations.h"
#include "session/event.h"
#include "session/migration.h"
#include "session/programs.h"

#include <math.h>

struct Profiler {
    SessionState *state;
    ProgramProfile *profile;
    ManagedMemory *managed_memory;
    GHashTable *unread_outputs; // the AllocationIds that a kernel has written since their download

    // Of the current command.
    GArray *accesses;       // of AccessedRange, sorted by allocation
    double delay_seconds;   // of the implicit transfers before it
    double kernel_seconds;  // 0 unless it is a launch
    double overlap_seconds; // 0 unless it is a transfer that can overlap with kernels
};

Profiler *profiler_new(SessionState *state, ProgramProfile *profile)
{
    Profiler *profiler = g_new(Profiler, 1);
    *profiler =
        (Profiler){state, profile, managed_memory_new(state->host, &state->allocations),
                   g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(AccessedRange))};
    return profiler;
}

void profiler_free(Profiler *profiler)
{
    managed_memory_free(profiler->managed_memory);
    g_hash_table_unref(profiler->unread_outputs);
    g_array_unref(profiler->accesses);
    g_free(profiler);
}

static bool has_residence(const Profiler *profiler, AllocationId id, Residence residence)
{
    const Allocation *allocation = allocations_find(&profiler->state->allocations, id);
    return allocation && allocation->residence == residence;
}

// Returns the transfer's duration.
static double add_transfer(Profiler *profiler, TransferKind kind, bool is_upload, uint64_t size)
{
    if (size == 0)
        return 0;
    const double seconds =
        forecast_transfer(&profiler->state->settings->gpu, size, kind == TRANSFER_PINNED);
    program_profile_add_transfer(profiler->profile,
                                 &(Transfer){kind, is_upload, size, seconds, .count = 1});
    return seconds;
}

static AccessedRange make_range(BoxOrigin origin, BoxExtent extent, bool is_write)
{
    return (AccessedRange){origin.allocation, origin.offset,
                           origin.offset + box_get_span(origin, extent), is_write};
}

static void profile_launch(Profiler *profiler, const KernelLaunch *launch)
{
    SessionState *state = profiler->state;
    const char *kernel = programs_get_kernel(&state->programs, launch)->name;
    CompleteProfileOptions options;
    if (!program_profile_begin_launch(profiler->profile, kernel, &options))
        return;
    CompleteProfileUsage usage = {};
    g_autoptr(Profile) profile = virtual_device_profile_launch(
        state->device, launch, &options, &usage, profiler->accesses, &state->error);
    profiler->kernel_seconds = program_profile_add_launch(profiler->profile, profile, &usage);
}

static void add_managed_box(Profiler *profiler, BoxOrigin origin, BoxExtent extent, bool is_write)
{
    const AccessedRange range = make_range(origin, extent, is_write);
    if (has_residence(profiler, origin.allocation, RESIDENCE_MANAGED))
        g_array_append_val(profiler->accesses, range);
}

// Adds one transfer in each direction for the allocation of the accesses from `*index` on, and
// advances `*index` past them.
static void transfer_implicitly(Profiler *profiler, guint *index, bool discards_contents)
{
    const GArray *accesses = profiler->accesses;
    const AllocationId id = g_array_index(accesses, AccessedRange, *index).allocation;
    const bool is_managed = has_residence(profiler, id, RESIDENCE_MANAGED);
    MigratedBytes total = {};
    for (; *index < accesses->len; ++*index) {
        const AccessedRange *range = &g_array_index(accesses, AccessedRange, *index);
        if (range->allocation != id)
            break;
        if (is_managed) {
            const MigratedBytes moved = managed_memory_move_to_device(
                profiler->managed_memory, range, discards_contents && range->is_write);
            total.to_device += moved.to_device;
            total.to_host += moved.to_host;
        } else if (has_residence(profiler, id, RESIDENCE_PINNED_HOST)) {
            total.to_device += !range->is_write || range->is_atomic ? range->end - range->start : 0;
            total.to_host += range->is_write ? range->end - range->start : 0;
        } else if (range->is_write) {
            g_hash_table_add(profiler->unread_outputs, GUINT_TO_POINTER(id));
        }
    }
    const TransferKind kind = is_managed ? TRANSFER_ON_DEMAND : TRANSFER_PINNED;
    profiler->delay_seconds += add_transfer(profiler, kind, true, total.to_device) +
                               add_transfer(profiler, kind, false, total.to_host);
}

void profiler_begin_command(Profiler *profiler, const Command *command)
{
    g_array_set_size(profiler->accesses, 0);
    profiler->delay_seconds = profiler->kernel_seconds = profiler->overlap_seconds = 0;
    if (profiler->state->error)
        return;
    if (command->kind == COMMAND_LAUNCH) {
        profile_launch(profiler, &command->launch);
    } else if (command->kind != COMMAND_PREFETCH && box_get_size(command->extent) > 0) {
        add_managed_box(profiler, command->from, command->extent, false);
        add_managed_box(profiler, command->to, command->extent, true);
    }
    for (guint index = 0; index < profiler->accesses->len;)
        transfer_implicitly(profiler, &index, command->kind != COMMAND_LAUNCH);
}

static void add_explicit_transfer(Profiler *profiler, const Command *command)
{
    const Allocations *allocations = &profiler->state->allocations;
    const bool is_upload = allocations_is_on_host(allocations, command->from);
    if (is_upload == allocations_is_on_host(allocations, command->to))
        return;
    const bool is_pinned = command_is_pinned(command);
    const double seconds = add_transfer(profiler, is_pinned ? TRANSFER_PINNED : TRANSFER_PAGEABLE,
                                        is_upload, box_get_size(command->extent));
    profiler->overlap_seconds = is_pinned ? seconds : 0;
    g_hash_table_remove(profiler->unread_outputs, GUINT_TO_POINTER(command->from.allocation));
}

static Execution prefetch_memory(Profiler *profiler, const Command *command)
{
    const bool is_upload = command->to.allocation != 0;
    const AccessedRange range =
        make_range(is_upload ? command->to : command->from, command->extent, false);
    uint64_t size = 0;
    if (!has_residence(profiler, range.allocation, RESIDENCE_MANAGED)) {
        // A mapping for writing shows the host what the kernels wrote.
        if (g_hash_table_contains(profiler->unread_outputs, GUINT_TO_POINTER(range.allocation)))
            size = box_get_size(command->extent);
    } else if (is_upload) {
        size = managed_memory_move_to_device(profiler->managed_memory, &range, false).to_device;
    } else {
        size = managed_memory_move_to_host(profiler->managed_memory, &range);
    }
    profiler->overlap_seconds = add_transfer(profiler, TRANSFER_PINNED, is_upload, size);
    return (Execution){.engine = is_upload ? ENGINE_UPLOAD : ENGINE_DOWNLOAD,
                       profiler->overlap_seconds};
}

void profiler_end_command(Profiler *profiler, const Command *command, Execution *execution)
{
    if (command->kind == COMMAND_LAUNCH)
        execution->seconds = profiler->kernel_seconds;
    else if (command->kind == COMMAND_PREFETCH)
        *execution = prefetch_memory(profiler, command);
    else if (command->kind != COMMAND_FILL)
        add_explicit_transfer(profiler, command);
    execution->seconds += profiler->delay_seconds;
    for (guint i = 0; i < profiler->accesses->len; i++) {
        const AccessedRange *range = &g_array_index(profiler->accesses, AccessedRange, i);
        if (range->is_write && has_residence(profiler, range->allocation, RESIDENCE_MANAGED))
            managed_memory_record_write(profiler->managed_memory, range);
    }
    managed_memory_update_watches(profiler->managed_memory);
}

void profiler_record_start(Profiler *profiler, double start_seconds)
{
    const bool is_kernel = profiler->kernel_seconds > 0;
    program_profile_add_interval(profiler->profile, is_kernel,
                                 start_seconds + profiler->delay_seconds,
                                 is_kernel ? profiler->kernel_seconds : profiler->overlap_seconds);
}

bool profiler_report_host_access(Profiler *profiler, uint64_t tag)
{
    if (!managed_memory_owns_tag(tag))
        return false;
    bool is_first;
    const uint64_t size = managed_memory_report_access(profiler->managed_memory, tag, &is_first);
    if (size == 0)
        return true;
    const double seconds = forecast_transfer(&profiler->state->settings->gpu, size, false);
    program_profile_add_transfer(profiler->profile,
                                 &(Transfer){TRANSFER_ON_DEMAND, false, size, seconds, is_first});
    profiler->state->scheduler.host_seconds += seconds;
    return true;
}

void profiler_finish(Profiler *profiler)
{
    const SessionState *state = profiler->state;
    for (guint i = 0; i < state->programs.records->len; i++) {
        const ProgramRecord *program = state->programs.records->pdata[i];
        if (program->kernel_count > 0)
            program_profile_add_sources(profiler->profile, program->sources, program->language);
    }
    program_profile_end_process(
        profiler->profile, fmax(state->scheduler.host_seconds, state->scheduler.completed_seconds));
}
