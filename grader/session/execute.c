#include "session/execute.h"
#include "executor/virtual_device.h"
#include "model/finding.h"
#include "model/memory_box.h"
#include "model/plan.h"
#include "model/value.h"
#include "profile/transfer.h"
#include "session/allocations.h"
#include "session/audit.h"
#include "session/command_types.h"
#include "session/event.h"
#include "session/finding_log.h"
#include "session/host.h"
#include "session/programs.h"
#include "session/races.h"
#include "session/state.h"
#include "session/timeline.h"
#include "session/transfer_log.h"
#include "util/error.h"

static uint8_t *get_bytes(const SessionState *state, BoxOrigin arena)
{
    return virtual_device_get_arena(state->device) + arena.offset;
}

// Sets `*arena` to a scratch box without padding.
static bool get_staging_box(SessionState *state, BoxExtent extent, BoxOrigin *arena)
{
    const DeviceAllocation *staging =
        allocations_get_staging(&state->allocations, box_get_size(extent));
    *arena = (BoxOrigin){0, staging ? staging->arena_offset : 0, extent.width,
                         extent.width * extent.height};
    return staging ||
           error_set(&state->error, ERROR_LIMIT, "no device memory is left to stage a transfer");
}

GBytes *execute_capture(SessionState *state, const Command *command)
{
    BoxOrigin staging;
    if (state->error || !get_staging_box(state, command->extent, &staging))
        return NULL;
    state->host->ops->copy_to_arena(state->host, staging, command->from, command->extent);
    return g_bytes_new(get_bytes(state, staging), box_get_size(command->extent));
}

static void fill_row(uint8_t *row, uint64_t size, const void *pattern, size_t pattern_size)
{
    memcpy(row, pattern, MIN(size, pattern_size));
    for (uint64_t filled = pattern_size; filled < size; filled *= 2)
        memcpy(row + filled, row, MIN(filled, size - filled));
}

// Writes the pattern of a fill, or the source of a copy from the host's memory, to `arena`.
static void write_arena(SessionState *state, BoxOrigin arena, const Command *command,
                        GBytes *captured)
{
    const BoxExtent extent = command->extent;
    if (command->kind == COMMAND_COPY && !captured) {
        state->host->ops->copy_to_arena(state->host, arena, command->from, extent);
        return;
    }
    const uint8_t *source = captured ? g_bytes_get_data(captured, NULL) : NULL;
    for (uint64_t row = 0; row < extent.height * extent.depth; row++) {
        uint8_t *bytes =
            virtual_device_get_arena(state->device) + box_get_row_offset(arena, extent, row);
        if (source)
            memcpy(bytes, source + row * extent.width, extent.width);
        else
            fill_row(bytes, extent.width, command->pattern, command->pattern_size);
    }
}

static void write_destination(SessionState *state, const Command *command, GBytes *captured)
{
    BoxOrigin staging;
    if (command->to.allocation) {
        write_arena(state, allocations_to_arena(&state->allocations, command->to), command,
                    captured);
        virtual_device_mark_initialized(state->device, command->to, command->extent);
    } else if (get_staging_box(state, command->extent, &staging)) {
        write_arena(state, staging, command, captured);
        state->host->ops->copy_from_arena(state->host, command->to, staging, command->extent);
    }
}

static void check_host_read(SessionState *state, const Command *command)
{
    g_autoptr(GPtrArray) findings = findings_new();
    if (state->has_program_ended ||
        !virtual_device_check_read(state->device, command->from, command->extent, findings,
                                   &state->error))
        return;
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        const bool is_at_kernel = finding->at.file != NULL;
        if (!is_at_kernel)
            finding->at = finding_log_locate(state->findings, command->call.site, NULL);
        Finding *added = finding_log_merge(state->findings, finding);
        if (!added || (!is_at_kernel && added->at.file))
            continue;
        g_autofree char *site = finding_log_describe_site(state->findings, command->call.site);
        g_autofree char *sentence =
            g_strdup_printf("The host reads it with %s %s.", command->call.function, site);
        finding_append_detail(added, sentence);
    }
}

static void copy_bytes(SessionState *state, const Command *command, GBytes *captured)
{
    const Allocation *destination = allocations_find(&state->allocations, command->to.allocation);
    if (!command->from.allocation) {
        write_destination(state, command, captured);
    } else if (!destination) {
        state->host->ops->copy_from_arena(state->host, command->to,
                                          allocations_to_arena(&state->allocations, command->from),
                                          command->extent);
    } else {
        virtual_device_copy(state->device, command->to, command->from, command->extent);
        if (destination->host_address)
            virtual_device_mark_initialized(state->device, command->to, command->extent);
    }
}

// A copy or a host access.
static Execution execute_transfer(SessionState *state, const Command *command, GBytes *captured)
{
    const bool is_from_host = allocations_is_on_host(&state->allocations, command->from);
    const bool is_to_host = allocations_is_on_host(&state->allocations, command->to);
    const bool is_upload = is_from_host && !is_to_host;
    const bool is_download = is_to_host && !is_from_host;
    const bool is_copy = command->kind == COMMAND_COPY;
    if (is_copy && !command->from.allocation && !captured && state->has_program_ended)
        return (Execution){.has_failed = true};
    if (is_download || (!is_copy && command->from.allocation))
        check_host_read(state, command);
    if (is_download)
        audit_record_download(state->settings->audit, &state->allocations, command->from,
                              command->extent);
    const TransferRecord *original =
        is_upload ? transfer_log_find_original(&state->transfers, command) : NULL;
    if (is_copy)
        copy_bytes(state, command, captured);
    else if (command->to.allocation)
        virtual_device_mark_initialized(state->device, command->to, command->extent);
    if (is_upload)
        audit_record_upload(state->settings->audit, &state->allocations, command->to,
                            command->extent);

    const Gpu *gpu = &state->settings->gpu;
    const uint64_t size = box_get_size(command->extent);
    if (!is_from_host && !is_to_host)
        return (Execution){.engine = ENGINE_COMPUTE, forecast_device_copy(gpu, 2 * size)};
    const double seconds = forecast_transfer(gpu, size, command_is_pinned(command));
    if (is_upload)
        transfer_log_add_upload(&state->transfers, command, original, seconds);
    if (is_download)
        transfer_log_add_download(&state->transfers, command, seconds);
    return (Execution){.engine = is_upload ? ENGINE_UPLOAD : ENGINE_DOWNLOAD, seconds};
}

static void merge_kernel_findings(SessionState *state, const Command *command,
                                  const KernelRecord *kernel, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *added = finding_log_merge(state->findings, findings->pdata[i]);
        if (!added)
            continue;
        g_autofree char *range =
            added->launch ? added->launch
                          : range_describe(&command->launch.range, command->call.language);
        g_auto(SourceLocation) site = finding_log_locate(state->findings, command->call.site, NULL);
        g_autofree char *line =
            site.file ? g_strdup_printf(" at %s:%u", site.file, site.line) : g_strdup("");
        added->launch = g_strdup_printf("%s, first in launch %" G_GINT64_FORMAT " of '%s'%s", range,
                                        kernel->runs.launch_count, kernel->name, line);
    }
}

static DeviceStatus get_launch_status(const LaunchResult *result, const GPtrArray *findings)
{
    if (result->has_failed_assertion)
        return DEVICE_ASSERTED;
    if (result->has_fault)
        return DEVICE_FAULTED;
    if (result->finished)
        return DEVICE_OK;
    return findings_have_error_of_kind(findings, FINDING_TIMEOUT) ||
                   findings_have_error_of_kind(findings, FINDING_TOO_SLOW)
               ? DEVICE_TIMED_OUT
               : DEVICE_FAULTED;
}

static Execution execute_launch(SessionState *state, const Command *command, bool records_accesses)
{
    KernelRecord *kernel = programs_get_kernel(&state->programs, &command->launch);
    // Each further launch of a kernel that does not terminate would take the entire timeout.
    if (kernel->has_timed_out) {
        state->device_status = DEVICE_TIMED_OUT;
        return (Execution){};
    }
    if (!audit_begin_launch(state->settings->audit, &state->allocations, &command->launch,
                            &state->error))
        return (Execution){};
    g_autoptr(GPtrArray) findings = findings_new();
    LaunchResult result = {};
    if (!virtual_device_launch(state->device, &command->launch, records_accesses, &result, findings,
                               &state->error))
        return (Execution){.has_failed = true};
    audit_end_launch(state->settings->audit, &state->allocations, &result);
    kernel_record_add_launch(kernel, &command->launch.range, &result);
    merge_kernel_findings(state, command, kernel, findings);
    const FindingKindSet tolerated_kinds = state->settings->tolerated_kinds;
    kernel->runs.has_error |= findings_get_first_fatal_error(findings, tolerated_kinds) != NULL;
    result.has_fault &= !finding_kind_set_has(tolerated_kinds, FINDING_OUT_OF_BOUNDS);
    const DeviceStatus status = get_launch_status(&result, findings);
    kernel->has_timed_out = status == DEVICE_TIMED_OUT;
    if (state->device_status == DEVICE_OK)
        state->device_status = status;
    if (string_or_empty(result.printed)[0])
        state->host->ops->print(state->host, result.printed);
    Execution execution = {.engine = ENGINE_COMPUTE, number_or_zero(result.seconds)};
    if (result.accesses)
        execution.ranges = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(AccessedRange)),
                                               result.accesses->data, result.accesses->len);
    return execution;
}

Execution execute_command(SessionState *state, const Command *command, GBytes *captured,
                          bool records_accesses)
{
    if (state->error)
        return (Execution){.has_failed = true};
    if (command->kind == COMMAND_LAUNCH)
        return execute_launch(state, command, records_accesses);
    const uint64_t size = box_get_size(command->extent);
    Execution execution = {};
    if (size == 0 || command->kind == COMMAND_PREFETCH)
        return execution;
    if (command->kind == COMMAND_FILL) {
        write_destination(state, command, NULL);
        execution.seconds = forecast_device_copy(&state->settings->gpu, size);
    } else {
        execution = execute_transfer(state, command, captured);
    }
    const bool is_copy = command->kind == COMMAND_COPY;
    execution.ranges = g_array_new(FALSE, FALSE, sizeof(AccessedRange));
    if (command->kind != COMMAND_FILL && (command->from.allocation || (is_copy && !captured)))
        ranges_add_box(execution.ranges, command->from, command->extent, false);
    if (command->to.allocation || command->kind != COMMAND_HOST_ACCESS)
        ranges_add_box(execution.ranges, command->to, command->extent, true);
    return execution;
}
