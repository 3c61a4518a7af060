#include "session/commands.h"
#include "executor/virtual_device.h"
#include "model/finding.h"
#include "session/allocations.h"
#include "session/finding_log.h"
#include "session/host.h"
#include "session/launch_recorder.h"
#include "session/profiler.h"
#include "session/programs.h"
#include "session/queue.h"
#include "session/races.h"
#include "session/scheduler.h"
#include "session/session.h"
#include "session/state.h"
#include "session/transfer_log.h"
#include "session/watches.h"

static void free_state(void *data)
{
    SessionState *state = data;
    g_clear_pointer(&state->profiler, profiler_free);
    g_clear_pointer(&state->recorder, launch_recorder_free);
    g_hash_table_unref(state->queues);
    scheduler_clear(&state->scheduler);
    access_history_clear(&state->history);
    watches_clear(&state->watches);
    transfer_log_clear(&state->transfers);
    programs_clear(&state->programs);
    allocations_clear(&state->allocations);
    finding_log_free(state->findings);
    virtual_device_free(state->device);
    g_clear_error(&state->error);
    g_free(state);
}

bool session_attach_host(Session *session, Host *host, const DeviceSettings *settings,
                         GError **error)
{
    const VirtualDeviceOptions options = {&settings->gpu, settings->checks_all_groups,
                                          settings->tolerated_kinds, settings->max_cpu_seconds};
    VirtualDevice *device = virtual_device_start(&options, error);
    if (!device)
        return false;
    SessionState *state = g_new0(SessionState, 1);
    state->host = host;
    state->settings = settings;
    state->device = device;
    state->findings = finding_log_new(host);
    state->queues = queue_set_new();
    allocations_init(&state->allocations, device);
    programs_init(&state->programs, &state->allocations);
    scheduler_init(&state->scheduler);
    watches_init(&state->watches, host, &state->allocations);
    transfer_log_init(&state->transfers, &state->allocations);
    if (settings->measurement.profile)
        state->profiler = profiler_new(state, settings->measurement.profile);
    if (settings->measurement.replay)
        state->recorder = launch_recorder_new(state, settings->measurement.replay);
    session_set_state(session, state, free_state);
    return true;
}

const DeviceSettings *session_get_settings(const Session *session)
{
    return session_get_state(session)->settings;
}

VirtualDevice *session_get_device(const Session *session)
{
    return session_get_state(session)->device;
}

const GError *session_get_error(const Session *session)
{
    return session_get_state(session)->error;
}

Finding *session_add_finding(Session *session, ApiCall call, FindingKind kind, const char *format,
                             ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return finding_log_add(session_get_state(session)->findings, call, 0, kind, format, message);
}

GPtrArray *session_get_findings(const Session *session)
{
    return finding_log_get_findings(session_get_state(session)->findings);
}

void session_report_host_access(Session *session, uint64_t tag, bool is_write, HostSite site)
{
    SessionState *state = session_get_state(session);
    if (state->profiler && profiler_report_host_access(state->profiler, tag))
        return;
    if (watches_is_coarse(&state->watches, tag))
        scheduler_refine_watches(state);
    else
        watches_report_access(&state->watches, tag, is_write, site, state->findings);
}

const DeviceAllocation *session_allocate(Session *session, ApiCall, uint64_t size, bool is_mappable)
{
    SessionState *state = session_get_state(session);
    if (size > session_get_free_bytes(session))
        return NULL;
    const DeviceAllocation *allocation = virtual_device_allocate(state->device, size, is_mappable);
    if (allocation)
        allocations_add(&state->allocations, allocation, false);
    return allocation;
}

void session_release_allocation(Session *session, AllocationId id)
{
    allocations_release(&session_get_state(session)->allocations, id);
}

void session_share_allocation(Session *session, AllocationId id, uint64_t address,
                              Residence residence)
{
    SessionState *state = session_get_state(session);
    allocations_share(&state->allocations, id, address, residence);
    if (state->scheduler.pending_launch_count > 0) {
        watches_remove_coarse(&state->watches);
        watches_add_coarse(&state->watches);
    }
}

uint64_t session_get_free_bytes(const Session *session)
{
    return DEVICE_MEMORY_BYTES -
           MIN(session_get_state(session)->allocations.live_bytes, DEVICE_MEMORY_BYTES);
}

const BuiltProgram *session_try_build(Session *session, const GPtrArray *units)
{
    SessionState *state = session_get_state(session);
    const BuiltProgram *built =
        state->error ? NULL : virtual_device_build(state->device, units, &state->error);
    if (built)
        programs_add(&state->programs, built, units);
    return built;
}

const BuiltProgram *session_build(Session *session, const GPtrArray *units)
{
    const BuiltProgram *built = session_try_build(session, units);
    for (guint i = 0; built && !built->program && i < built->findings->len; i++)
        finding_log_merge(session_get_state(session)->findings, built->findings->pdata[i]);
    return built;
}

void session_release_program(Session *session, ProgramId id)
{
    programs_unref(&session_get_state(session)->programs, id);
}

DeviceStatus session_take_device_status(Session *session)
{
    SessionState *state = session_get_state(session);
    const DeviceStatus status = state->device_status;
    state->device_status = DEVICE_OK;
    return status;
}

// A kernel that runs before an unordered upload reads uninitialized memory. The race between the
// two commands is the cause, but it is found later.
static void move_command_races_forward(GPtrArray *findings)
{
    guint target = findings->len;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_UNINITIALIZED)
            target = MIN(target, i);
        else if (finding->kind == FINDING_DATA_RACE && !finding->launch && target < i)
            g_ptr_array_insert(findings, (int)target++, g_ptr_array_steal_index(findings, i));
    }
}

void session_finish(Session *session)
{
    SessionState *state = session_get_state(session);
    if (state->has_program_ended)
        return;
    state->has_program_ended = true;
    watches_report_unfinished(&state->watches, state->findings);
    scheduler_run_all(state);
    move_command_races_forward(finding_log_get_findings(state->findings));
    if (state->profiler)
        profiler_finish(state->profiler);
    if (state->recorder)
        launch_recorder_finish(state->recorder);
}
