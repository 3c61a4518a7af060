#include "executor/virtual_device.h"
#include "executor/arena.h"
#include "executor/device_protocol.h"
#include "executor/forecast_cache.h"
#include "model/device_address.h"
#include "model/finding.h"
#include "sandbox/process.h"
#include "serialize/complete_profile.h"
#include "serialize/counts.h"
#include "serialize/finding.h"
#include "serialize/program.h"
#include "serialize/sources.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"

#define ALLOCATION_ALIGNMENT 256
#define MIN_CALL_SECONDS 5 // so that a nearly spent budget is not taken for a starved worker
#define MAX_PENDING_BYTES (1 * MIB)
// When every region id is in use, allocations get addresses in a part of region 0 that no host
// uses.
#define FIRST_OVERFLOW_ADDRESS REGION_MIDDLE
#define OVERFLOW_GAP_BYTES (256 * KIB)

static const WorkerLimit build_limit = {.seconds = 120};
// The step budget ends an infinite loop long before this.
static const WorkerLimit launch_limit = {.seconds = 24 * 3600};

typedef struct {
    DeviceAllocation public;
    size_t region_id;    // 0 if it has none
    bool is_initialized; // every byte is known to be, so the worker has no shadow to update
} AllocationRecord;

typedef struct {
    BuiltProgram public;
    ForecastCache *forecasts;
} ProgramRecord;

struct VirtualDevice {
    const Gpu *gpu;
    double max_cpu_seconds;
    Arena arena;
    Worker *worker;
    GHashTable *allocations; // maps an id to its AllocationRecord
    GHashTable *programs;    // maps an id to its ProgramRecord
    AllocationId last_allocation_id;
    ProgramId last_program_id;
    size_t next_unused_region_id;
    GQueue released_region_ids; // the oldest is reused first
    uint64_t next_overflow_address;
    GByteArray *request; // the commands that are not sent yet
    GByteArray *reply;
    GError *deferred_error; // from sending commands that have no result
    GString *printed;
    GArray *accesses;
};

static void clear_variable(void *data)
{
    g_free(((DeviceVariable *)data)->symbol);
}

static void free_program_record(void *data)
{
    ProgramRecord *record = data;
    g_clear_pointer(&record->public.program, program_free);
    g_array_unref(record->public.variables);
    g_ptr_array_unref(record->public.findings);
    g_free(record->public.log);
    forecast_cache_free(record->forecasts);
    g_free(record);
}

static AllocationRecord *get_allocation(const VirtualDevice *device, AllocationId id)
{
    return g_hash_table_lookup(device->allocations, GUINT_TO_POINTER(id));
}

static void append_command(VirtualDevice *device, DeviceCommand command, const void *data,
                           size_t size)
{
    command.data_size = (uint32_t)size;
    device_message_append(device->request, &command, sizeof command);
    device_message_append(device->request, data, size);
}

static void read_accesses(VirtualDevice *device, const uint8_t *bytes, uint32_t count)
{
    g_array_set_size(device->accesses, 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *element = bytes + i * sizeof(AccessedRange);
        AccessedRange range;
        memcpy(&range, element, sizeof range);
        range.is_write = element[offsetof(AccessedRange, is_write)];
        range.is_atomic = element[offsetof(AccessedRange, is_atomic)];
        const AllocationRecord *record = get_allocation(device, range.allocation);
        if (record && range.start < range.end && range.end <= record->public.size)
            g_array_append_val(device->accesses, range);
    }
}

// Sets `*json` to NULL if the reply has none.
static const DeviceReply *parse_reply(VirtualDevice *device, json_t **json)
{
    DeviceMessageReader reader = {device->reply->data, device->reply->len};
    // A worker that could not start replies in JSON.
    if (reader.size_left > 0 && reader.next[0] == '{') {
        *json = json_loadb((const char *)reader.next, reader.size_left, 0, NULL);
        return NULL;
    }
    const DeviceReply *reply = device_message_read(&reader, sizeof *reply);
    if (!reply)
        return NULL;
    const AllocationState *states =
        device_message_read(&reader, reply->state_count * sizeof *states);
    const uint8_t *accesses =
        device_message_read(&reader, reply->access_count * sizeof(AccessedRange));
    const char *printed = device_message_read(&reader, reply->printed_size);
    const char *text = device_message_read(&reader, reply->json_size);
    if (!states || !accesses || !printed || !text)
        return NULL;
    for (uint32_t i = 0; i < reply->state_count; i++) {
        AllocationRecord *record = get_allocation(device, states[i].allocation);
        if (record)
            record->is_initialized = states[i].is_initialized;
    }
    if (reply->access_count > 0)
        read_accesses(device, accesses, reply->access_count);
    g_string_append_len(device->printed, printed, reply->printed_size);
    *json = reply->json_size ? json_loadb(text, reply->json_size, 0, NULL) : NULL;
    return reply;
}

// Sends the commands, within `limit` and what is left of `device->max_cpu_seconds`.
static bool exchange_messages(VirtualDevice *device, WorkerLimit limit, GError **error)
{
    const double seconds_left =
        device->max_cpu_seconds > 0
            ? device->max_cpu_seconds - worker_get_cpu_seconds(device->worker)
            : limit.seconds;
    const bool is_budget_nearer = seconds_left < limit.seconds;
    limit.seconds = MIN(limit.seconds, MAX(seconds_left, MIN_CALL_SECONDS));
    const WorkerOutcome outcome =
        !worker_is_running(device->worker) ? WORKER_DIED
        : seconds_left <= 0
            ? WORKER_TIMED_OUT
            : worker_call_with_bytes(device->worker, device->request, limit, device->reply, error);
    g_byte_array_set_size(device->request, 0);
    if (outcome == WORKER_TIMED_OUT && is_budget_nearer)
        return error_set(error, ERROR_LIMIT,
                         "the kernels take more than %g s of processor time under the sanitizer",
                         device->max_cpu_seconds);
    if (outcome == WORKER_TIMED_OUT || outcome == WORKER_DIED)
        return error_set(error, ERROR_WORKER, "the sanitizer stopped: %s",
                         worker_get_exit_description(device->worker));
    return outcome == WORKER_REPLIED;
}

// Sends the commands, and adds the findings of the reply, which is valid until the next call. The
// caller owns `*json`, which may be NULL.
static const DeviceReply *call_worker(VirtualDevice *device, WorkerLimit limit, json_t **json,
                                      GPtrArray *findings, GError **error)
{
    if (device->deferred_error) {
        g_propagate_error(error, g_steal_pointer(&device->deferred_error));
        return NULL;
    }
    if (!exchange_messages(device, limit, error))
        return NULL;
    const DeviceReply *reply = parse_reply(device, json);
    if (!reply || json_object_get(*json, "internal_error")) {
        error_set(error, ERROR_WORKER, "%.1000s",
                  *json ? json_get_string(*json, "internal_error")
                        : "the sanitizer sent an invalid reply");
        return NULL;
    }
    const json_t *new_findings = json_object_get(*json, "findings");
    return !findings || !new_findings || findings_from_json(new_findings, findings, error) ? reply
                                                                                           : NULL;
}

// For a command without a reply, which is sent with the next one that has.
static void defer_command(VirtualDevice *device, DeviceCommand command)
{
    append_command(device, command, NULL, 0);
    if (device->request->len < MAX_PENDING_BYTES || device->deferred_error)
        return;
    append_command(device, (DeviceCommand){DEVICE_SYNCHRONIZE}, NULL, 0);
    g_autoptr(json_t) json = NULL;
    call_worker(device, launch_limit, &json, NULL, &device->deferred_error);
}

VirtualDevice *virtual_device_start(const VirtualDeviceOptions *options, GError **error)
{
    VirtualDevice *device = g_new(VirtualDevice, 1);
    *device = (VirtualDevice){
        .gpu = options->gpu,
        .allocations = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .programs = g_hash_table_new_full(NULL, NULL, NULL, free_program_record),
        .next_unused_region_id = FIRST_ALLOCATION_REGION,
        .next_overflow_address = FIRST_OVERFLOW_ADDRESS,
        .request = g_byte_array_new(),
        .reply = g_byte_array_new(),
        .printed = g_string_new(NULL),
        .accesses = g_array_new(FALSE, FALSE, sizeof(AccessedRange)),
    };
    const char *const arguments[] = {DEVICE_WORKER_ARGUMENT, NULL};
    Parallelism parallelism;
    if (!parallelism_read_environment(&parallelism, error) ||
        !arena_open(&device->arena, DEVICE_ARENA_BYTES, error) ||
        !(device->worker = worker_start("sanitizer", arguments, &device->arena.memory, error))) {
        virtual_device_free(device);
        return NULL;
    }
    device->max_cpu_seconds = parallelism_scale_cpu_limit(&parallelism, options->max_cpu_seconds);
    append_command(
        device,
        (DeviceCommand){DEVICE_CONFIGURE, .checks_all_groups = options->checks_all_groups,
                        .tolerated_kinds = options->tolerated_kinds, .parallelism = parallelism},
        options->gpu, sizeof *options->gpu);
    return device;
}

void virtual_device_free(VirtualDevice *device)
{
    g_clear_pointer(&device->worker, worker_free);
    arena_close(&device->arena);
    g_hash_table_unref(device->programs);
    g_hash_table_unref(device->allocations);
    g_queue_clear(&device->released_region_ids);
    g_byte_array_unref(device->request);
    g_byte_array_unref(device->reply);
    g_clear_error(&device->deferred_error);
    g_string_free(device->printed, TRUE);
    g_array_unref(device->accesses);
    g_free(device);
}

int virtual_device_get_arena_fd(const VirtualDevice *device)
{
    return device->arena.memory.fd;
}

uint8_t *virtual_device_get_arena(const VirtualDevice *device)
{
    return device->arena.memory.bytes;
}

// An id is reused as late as possible, so that a use after free is still recognized.
static void assign_address(VirtualDevice *device, AllocationRecord *record)
{
    record->region_id = device->next_unused_region_id < END_ALLOCATION_REGION
                            ? device->next_unused_region_id++
                            : GPOINTER_TO_SIZE(g_queue_pop_head(&device->released_region_ids));
    if (record->region_id) {
        record->public.address = region_get_address(record->region_id);
        return;
    }
    record->public.address = device->next_overflow_address;
    device->next_overflow_address +=
        round_up(record->public.size, ALLOCATION_ALIGNMENT) + OVERFLOW_GAP_BYTES;
}

static void defer_allocation_command(VirtualDevice *device, DeviceCommandKind kind,
                                     const DeviceAllocation *allocation)
{
    defer_command(device, (DeviceCommand){kind, .allocation = {allocation->id, allocation->size,
                                                               allocation->arena_offset,
                                                               allocation->address}});
}

const DeviceAllocation *virtual_device_allocate(VirtualDevice *device, uint64_t size,
                                                bool is_mappable)
{
    uint64_t offset;
    if (!arena_allocate(&device->arena, size, is_mappable ? BUFFER_ALIGNMENT : ALLOCATION_ALIGNMENT,
                        &offset))
        return NULL;
    AllocationRecord *record = g_new(AllocationRecord, 1);
    *record = (AllocationRecord){{++device->last_allocation_id, size, offset}};
    assign_address(device, record);
    g_hash_table_insert(device->allocations, GUINT_TO_POINTER(record->public.id), record);
    defer_allocation_command(device, DEVICE_ALLOCATE, &record->public);
    return &record->public;
}

void virtual_device_set_host_address(VirtualDevice *device, AllocationId id, uint64_t address)
{
    AllocationRecord *record = get_allocation(device, id);
    if (address >> REGION_SHIFT) // the host program chooses it
        return;
    record->public.address = address;
    record->is_initialized = true;
    defer_allocation_command(device, DEVICE_SET_HOST_ADDRESS, &record->public);
}

void virtual_device_release(VirtualDevice *device, AllocationId id)
{
    const AllocationRecord *record = get_allocation(device, id);
    if (!record)
        return;
    if (record->region_id)
        g_queue_push_tail(&device->released_region_ids, GSIZE_TO_POINTER(record->region_id));
    arena_release(&device->arena, record->public.arena_offset);
    defer_allocation_command(device, DEVICE_RELEASE, &record->public);
    g_hash_table_remove(device->allocations, GUINT_TO_POINTER(id));
}

void virtual_device_mark_initialized(VirtualDevice *device, BoxOrigin origin, BoxExtent extent)
{
    AllocationRecord *record = get_allocation(device, origin.allocation);
    if (record->is_initialized)
        return;
    record->is_initialized = extent.width == record->public.size;
    defer_command(device, (DeviceCommand){DEVICE_MARK_INITIALIZED, .box = {origin, extent}});
}

void virtual_device_copy(VirtualDevice *device, BoxOrigin to, BoxOrigin from, BoxExtent extent)
{
    AllocationRecord *target = get_allocation(device, to.allocation);
    const AllocationRecord *source = get_allocation(device, from.allocation);
    uint8_t *arena = device->arena.memory.bytes;
    for (uint64_t row = 0; row < extent.height * extent.depth; row++)
        memmove(arena + target->public.arena_offset + box_get_row_offset(to, extent, row),
                arena + source->public.arena_offset + box_get_row_offset(from, extent, row),
                extent.width);
    if (source->is_initialized) {
        virtual_device_mark_initialized(device, to, extent);
        return;
    }
    target->is_initialized = false;
    defer_command(device, (DeviceCommand){DEVICE_COPY, .box = {to, extent, from}});
}

bool virtual_device_check_read(VirtualDevice *device, BoxOrigin origin, BoxExtent extent,
                               GPtrArray *findings, GError **error)
{
    if (get_allocation(device, origin.allocation)->is_initialized)
        return true;
    append_command(device, (DeviceCommand){DEVICE_CHECK_READ, .box = {origin, extent}}, NULL, 0);
    g_autoptr(json_t) json = NULL;
    return call_worker(device, launch_limit, &json, findings, error) != NULL;
}

static bool allocate_variables(VirtualDevice *device, BuiltProgram *built, const json_t *variables,
                               GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(AllocationId));
    size_t index;
    const json_t *item;
    json_array_foreach (variables, index, item) {
        const DeviceAllocation *allocation =
            virtual_device_allocate(device, json_get_unsigned(item, "size"), true);
        if (!allocation) {
            findings_add(built->findings, FINDING_LIMIT,
                         "the program's variables do not fit in device memory");
            g_clear_pointer(&built->program, program_free);
            return true;
        }
        get_allocation(device, allocation->id)->is_initialized = true;
        g_array_append_val(
            built->variables,
            ((DeviceVariable){g_strdup(json_get_string(item, "symbol")), allocation}));
        g_array_append_val(ids, allocation->id);
    }
    if (ids->len == 0)
        return true;
    // The worker writes the initial values, which the host may read at once.
    append_command(device, (DeviceCommand){DEVICE_SET_VARIABLES, .program = built->id}, ids->data,
                   ids->len * sizeof(AllocationId));
    append_command(device, (DeviceCommand){DEVICE_SYNCHRONIZE}, NULL, 0);
    g_autoptr(json_t) json = NULL;
    return call_worker(device, build_limit, &json, NULL, error) != NULL;
}

const BuiltProgram *virtual_device_build(VirtualDevice *device, const GPtrArray *units,
                                         GError **error)
{
    ProgramRecord *record = g_new(ProgramRecord, 1);
    *record = (ProgramRecord){{.id = ++device->last_program_id,
                               .variables = g_array_new(FALSE, FALSE, sizeof(DeviceVariable)),
                               .findings = findings_new()},
                              forecast_cache_new(device->gpu)};
    BuiltProgram *built = &record->public;
    g_array_set_clear_func(built->variables, clear_variable);
    g_hash_table_insert(device->programs, GUINT_TO_POINTER(built->id), record);

    g_autoptr(json_t) sources = json_array();
    for (guint i = 0; i < units->len; i++)
        json_array_append_new(sources, sources_to_json(units->pdata[i]));
    g_autofree char *text = json_dumps(sources, JSON_COMPACT);
    append_command(device, (DeviceCommand){DEVICE_BUILD, .program = built->id}, text, strlen(text));
    g_autoptr(json_t) json = NULL;
    if (!call_worker(device, build_limit, &json, built->findings, error))
        return NULL;
    built->log = g_strdup(json_get_string(json, "log"));
    if (json_object_get(json, "program"))
        built->program = program_from_json(json_object_get(json, "program"));
    if (!built->program && !findings_have_error(built->findings)) {
        error_set(error, ERROR_WORKER, "the compiler gave no result");
        return NULL;
    }
    return allocate_variables(device, built, json_object_get(json, "variables"), error) ? built
                                                                                        : NULL;
}

void virtual_device_release_program(VirtualDevice *device, ProgramId id)
{
    const ProgramRecord *record = g_hash_table_lookup(device->programs, GUINT_TO_POINTER(id));
    if (!record)
        return;
    const GArray *variables = record->public.variables;
    for (guint i = 0; i < variables->len; i++)
        virtual_device_release(device, g_array_index(variables, DeviceVariable, i).allocation->id);
    defer_command(device, (DeviceCommand){DEVICE_RELEASE_PROGRAM, .program = id});
    g_hash_table_remove(device->programs, GUINT_TO_POINTER(id));
}

static void append_launch(VirtualDevice *device, DeviceCommand command)
{
    const KernelLaunch *launch = &command.launch.kernel;
    const guint start = device->request->len;
    append_command(device, command, launch->bindings, launch->binding_count * sizeof(Binding));
    for (unsigned i = 0; i < launch->binding_count; i++) {
        if (launch->bindings[i].kind == BINDING_VALUE)
            device_message_append(device->request, launch->bindings[i].value,
                                  launch->bindings[i].size);
    }
    ((DeviceCommand *)(device->request->data + start))->data_size =
        device->request->len - start - (guint)sizeof command;
}

static Profile *parse_profile(const json_t *json)
{
    g_autoptr(Profile) profile = profile_from_json(json_object_get(json, "profile"));
    return profile->launches->len == 1 ? g_steal_pointer(&profile) : NULL;
}

bool virtual_device_launch(VirtualDevice *device, const KernelLaunch *launch, bool records_accesses,
                           LaunchResult *result, GPtrArray *findings, GError **error)
{
    const ProgramRecord *program =
        g_hash_table_lookup(device->programs, GUINT_TO_POINTER(launch->program));
    DeviceCommand command = {DEVICE_LAUNCH, .launch = {*launch, records_accesses}};
    const LaunchForecast *forecast =
        forecast_cache_find(program->forecasts, launch, &command.launch.profile_log_words);
    append_launch(device, command);
    g_string_truncate(device->printed, 0);
    g_array_set_size(device->accesses, 0);

    const guint first_finding = findings->len;
    g_autoptr(json_t) json = NULL;
    const DeviceReply *reply = call_worker(device, launch_limit, &json, findings, error);
    if (!reply)
        return false;
    if (!forecast)
        forecast = forecast_cache_add(program->forecasts, launch, parse_profile(json));
    *result = (LaunchResult){
        .finished = reply->finished,
        .has_failed_assertion = reply->has_failed_assertion,
        .checked_groups = MIN(reply->checked_groups, range_get_group_count(&launch->range)),
        .seconds = forecast->seconds,
        .profile = forecast->profile,
        .printed = device->printed->str,
        .accesses = records_accesses ? device->accesses : NULL,
    };
    for (guint i = first_finding; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        result->has_fault |= finding->kind == FINDING_OUT_OF_BOUNDS && !finding->is_note;
    }
    return true;
}

Profile *virtual_device_profile_launch(VirtualDevice *device, const KernelLaunch *launch,
                                       const CompleteProfileOptions *options,
                                       CompleteProfileUsage *usage, GArray *accesses,
                                       GError **error)
{
    append_launch(
        device, (DeviceCommand){DEVICE_PROFILE, .launch = {*launch, .complete_profile = *options}});
    g_array_set_size(device->accesses, 0);
    g_autoptr(json_t) json = NULL;
    if (!call_worker(device, launch_limit, &json, NULL, error))
        return NULL;
    g_array_append_vals(accesses, device->accesses->data, device->accesses->len);
    *usage = complete_profile_usage_from_json(json_object_get(json, "usage"));
    return parse_profile(json);
}
