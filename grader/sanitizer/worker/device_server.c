#include "sanitizer/worker/device_server.h"
#include "executor/device_protocol.h"
#include "frontend/compiler.h"
#include "model/finding.h"
#include "sandbox/protocol.h"
#include "sandbox/serve.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/worker/accessed_ranges.h"
#include "sanitizer/worker/complete_profile.h"
#include "sanitizer/worker/launch_profile.h"
#include "sanitizer/worker/loaded_program.h"
#include "sanitizer/worker/module_variables.h"
#include "sanitizer/worker/sampled_launch.h"
#include "sanitizer/worker/transfers.h"
#include "serialize/complete_profile.h"
#include "serialize/counts.h"
#include "serialize/finding.h"
#include "serialize/program.h"
#include "serialize/sources.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"

#include <stdlib.h>
#include <sys/mman.h>

#define RETAINED_CELL_BYTES (512 * MIB)
#define MAX_PRINTED_BYTES (8 * MIB)
// A step takes a few nanoseconds, so these end an infinite loop within seconds.
#define ITEM_STEPS ((int64_t)1 << 31)
#define GROUP_STEPS ((int64_t)1 << 32)

typedef struct {
    LoadedProgram *loaded;
    RunState *run; // of all its launches; NULL if it did not compile
} DeviceProgram;

typedef struct {
    Jit *jit;
    Gpu gpu;
    uint8_t *arena;
    Heap *heap;
    AddressMap *address_map;
    GHashTable *programs; // maps an id to its DeviceProgram
    CheckBudget *check_budget;
    FindingKindSet tolerated_kinds;
    Parallelism parallelism;

    // The reply to the current request.
    DeviceReply reply;
    GArray *states;
    GArray *accesses;
    const GString *printed; // may be NULL
    json_t *json;           // may be NULL
} Server;

// `data` follows `command`.
typedef bool (*CommandHandler)(Server *server, const DeviceCommand *command,
                               DeviceMessageReader data, GError **error);

static void free_program(void *data)
{
    DeviceProgram *program = data;
    g_clear_pointer(&program->run, run_state_free);
    loaded_program_free(program->loaded);
    g_free(program);
}

// Takes ownership of `value`.
static void add_to_reply(Server *server, const char *key, json_t *value)
{
    if (!server->json)
        server->json = json_object();
    json_object_set_new(server->json, key, value);
}

static void add_findings_to_reply(Server *server, const GPtrArray *findings)
{
    if (findings->len > 0)
        add_to_reply(server, "findings", findings_to_json(findings));
}

static void add_state_to_reply(Server *server, const Allocation *allocation)
{
    g_array_append_val(server->states,
                       ((AllocationState){allocation->id, allocation_is_initialized(allocation)}));
}

static bool handle_configure(Server *server, const DeviceCommand *command, DeviceMessageReader data,
                             GError **error)
{
    memcpy(&server->gpu, data.next, sizeof server->gpu);
    server->check_budget = command->checks_all_groups ? NULL : check_budget_new();
    server->tolerated_kinds = command->tolerated_kinds;
    server->parallelism = command->parallelism;
    server->arena = mmap(NULL, DEVICE_ARENA_BYTES, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_NORESERVE, WORKER_SHARED_MEMORY_FD, 0);
    return server->arena != MAP_FAILED ||
           error_set_errno(error, "the sanitizer cannot map the device's memory");
}

static bool handle_allocate(Server *server, const DeviceCommand *command, DeviceMessageReader,
                            GError **)
{
    Region *region = region_new("memory", SPACE_GLOBAL, command->allocation.size);
    region->bytes = server->arena + command->allocation.arena_offset;
    Allocation *allocation =
        heap_add(server->heap, command->allocation.id, command->allocation.address, region);
    allocation->file_offset = command->allocation.arena_offset;
    allocation->is_fresh = true;
    return true;
}

static bool handle_set_host_address(Server *server, const DeviceCommand *command,
                                    DeviceMessageReader, GError **)
{
    Allocation *allocation = heap_get(server->heap, command->allocation.id);
    if (!allocation)
        return true;
    allocation_drop_shadow(allocation);
    allocation->is_host_mapped = true;
    heap_move(server->heap, allocation, command->allocation.address);
    return true;
}

static bool handle_release(Server *server, const DeviceCommand *command, DeviceMessageReader,
                           GError **)
{
    Allocation *allocation = heap_get(server->heap, command->allocation.id);
    if (allocation)
        heap_release(server->heap, allocation);
    return true;
}

static bool handle_mark_initialized(Server *server, const DeviceCommand *command,
                                    DeviceMessageReader, GError **)
{
    transfer_mark_initialized(server->heap, command->box.origin, command->box.extent);
    return true;
}

static bool handle_copy(Server *server, const DeviceCommand *command, DeviceMessageReader,
                        GError **)
{
    transfer_copy_state(server->heap, command->box.origin, command->box.source,
                        command->box.extent);
    return true;
}

static bool handle_check_read(Server *server, const DeviceCommand *command, DeviceMessageReader,
                              GError **)
{
    g_autoptr(GPtrArray) findings = findings_new();
    transfer_check_read(server->heap, command->box.origin, command->box.extent, findings);
    add_findings_to_reply(server, findings);
    const Allocation *allocation = heap_get(server->heap, command->box.origin.allocation);
    if (allocation)
        add_state_to_reply(server, allocation);
    return true;
}

static DeviceProgram *get_program(const Server *server, ProgramId id)
{
    return g_hash_table_lookup(server->programs, GUINT_TO_POINTER(id));
}

static bool handle_build(Server *server, const DeviceCommand *command, DeviceMessageReader data,
                         GError **error)
{
    g_autoptr(json_t) json = json_loadb((const char *)data.next, command->data_size, 0, NULL);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)sources_free);
    for (size_t i = 0; i < json_array_size(json); i++)
        g_ptr_array_add(units, sources_from_json(json_array_get(json, i)));
    DeviceProgram *program = g_new0(DeviceProgram, 1);
    program->loaded = loaded_program_new(server->jit);
    g_hash_table_insert(server->programs, GUINT_TO_POINTER(command->program), program);

    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GString) log = g_string_new(NULL);
    Unit *unit =
        unit_build(units, jit_library_get_context(program->loaded->library), findings, log, error);
    if (!unit)
        return false;
    loaded_program_set_unit(program->loaded, unit);
    add_findings_to_reply(server, findings);
    add_to_reply(server, "log", json_new_string(log->str));
    if (!unit->program)
        return true;
    program->run = run_state_new(program->loaded->compiled);
    program->run->address_map = server->address_map;
    program->run->gpu = &server->gpu;
    program->run->tolerated_kinds = server->tolerated_kinds;
    program->run->parallelism = server->parallelism;
    program->run->budget = (Budget){ITEM_STEPS, GROUP_STEPS, INT64_MAX};
    program->run->max_printed_bytes = MAX_PRINTED_BYTES;
    add_to_reply(server, "program", program_to_json(unit->program));
    add_to_reply(server, "variables", module_variables_to_json(unit));
    return true;
}

static bool handle_set_variables(Server *server, const DeviceCommand *command,
                                 DeviceMessageReader data, GError **)
{
    module_variables_initialize(get_program(server, command->program)->loaded->compiled,
                                server->heap, (const AllocationId *)data.next);
    return true;
}

// A program stays if a later finding can need the location of one of its stores.
static bool handle_release_program(Server *server, const DeviceCommand *command,
                                   DeviceMessageReader, GError **)
{
    const DeviceProgram *program = get_program(server, command->program);
    check_budget_forget_program(server->check_budget, program->loaded);
    if (!heap_has_origin_in(server->heap, program->run))
        g_hash_table_remove(server->programs, GUINT_TO_POINTER(command->program));
    return true;
}

static Binding *read_bindings(const KernelLaunch *launch, DeviceMessageReader data)
{
    const size_t size = launch->binding_count * sizeof(Binding);
    Binding *bindings = g_memdup2(device_message_read(&data, size), size);
    for (unsigned i = 0; i < launch->binding_count; i++)
        bindings[i].value =
            bindings[i].kind == BINDING_VALUE ? device_message_read(&data, bindings[i].size) : NULL;
    return bindings;
}

static void add_launch_to_reply(Server *server, RunState *run)
{
    AddressMap *map = server->address_map;
    for (guint i = 0; i < map->mappings->len; i++) {
        const Mapping *mapping = map->mappings->pdata[i];
        if (mapping->allocation->is_host_mapped)
            allocation_drop_shadow(mapping->allocation);
        add_state_to_reply(server, mapping->allocation);
        accessed_ranges_append(server->accesses, mapping);
    }
    address_map_clear(map);
    run_state_drop_notes_after_error(run);
    add_findings_to_reply(server, run->findings);
    server->printed = run->printed;
    server->reply.has_failed_assertion = run->has_failed_assertion;
}

static bool make_request(const DeviceProgram *program, const KernelLaunch *launch,
                         const Binding *bindings, LaunchRequest *request, GError **error)
{
    *request = (LaunchRequest){program->loaded->unit->program->kernels->pdata[launch->kernel_index],
                               &launch->range, bindings, launch->dynamic_local_bytes,
                               launch->is_cooperative};
    return launch->binding_count == request->kernel->parameters->len ||
           error_set(error, ERROR_INTERNAL, "a launch has %u arguments for %u parameters",
                     launch->binding_count, request->kernel->parameters->len);
}

static bool handle_launch(Server *server, const DeviceCommand *command, DeviceMessageReader data,
                          GError **error)
{
    const KernelLaunch *launch = &command->launch.kernel;
    const DeviceProgram *program = get_program(server, launch->program);
    RunState *run = program->run;
    g_autofree Binding *bindings = read_bindings(launch, data);
    LaunchRequest request;
    if (!make_request(program, launch, bindings, &request, error))
        return false;
    run_state_clear(run);
    server->reply.checked_groups = range_get_group_count(&launch->range);
    if (!loaded_program_get_code(program->loaded, run, request.kernel, error)) {
        add_findings_to_reply(server, run->findings);
        return run->findings->len > 0;
    }
    g_auto(LaunchSample) sample = {};
    if (command->launch.profile_log_words)
        launch_profile_sample(program->loaded, run, &request, command->launch.profile_log_words,
                              &sample);
    server->address_map->records_accesses = command->launch.records_accesses;
    const SampledLaunch result =
        sampled_launch_run(program->loaded, run, &request, server->check_budget);
    server->reply.finished = result.finished;
    server->reply.checked_groups = result.checked_groups;
    if (launch_profile_complete(&sample, run->step_usage.peak_group_steps))
        add_to_reply(server, "profile", profile_to_json(sample.profile));
    add_launch_to_reply(server, run);
    return true;
}

static bool handle_profile(Server *server, const DeviceCommand *command, DeviceMessageReader data,
                           GError **error)
{
    const KernelLaunch *launch = &command->launch.kernel;
    const DeviceProgram *program = get_program(server, launch->program);
    g_autofree Binding *bindings = read_bindings(launch, data);
    LaunchRequest request;
    if (!make_request(program, launch, bindings, &request, error))
        return false;
    CompleteProfileUsage usage;
    g_autoptr(Profile) profile =
        complete_profile_run(program->loaded, program->run, &request,
                             &command->launch.complete_profile, &usage, server->accesses);
    add_to_reply(server, "usage", complete_profile_usage_to_json(&usage));
    if (profile)
        add_to_reply(server, "profile", profile_to_json(profile));
    return true;
}

static bool handle_synchronize(Server *, const DeviceCommand *, DeviceMessageReader, GError **)
{
    return true;
}

static bool handle_request(Server *server, const GByteArray *request, GError **error)
{
    static const CommandHandler handlers[DEVICE_COMMAND_COUNT] = {
        [DEVICE_CONFIGURE] = handle_configure,
        [DEVICE_ALLOCATE] = handle_allocate,
        [DEVICE_SET_HOST_ADDRESS] = handle_set_host_address,
        [DEVICE_RELEASE] = handle_release,
        [DEVICE_MARK_INITIALIZED] = handle_mark_initialized,
        [DEVICE_COPY] = handle_copy,
        [DEVICE_SET_VARIABLES] = handle_set_variables,
        [DEVICE_RELEASE_PROGRAM] = handle_release_program,
        [DEVICE_BUILD] = handle_build,
        [DEVICE_CHECK_READ] = handle_check_read,
        [DEVICE_LAUNCH] = handle_launch,
        [DEVICE_PROFILE] = handle_profile,
        [DEVICE_SYNCHRONIZE] = handle_synchronize,
    };
    DeviceMessageReader reader = {request->data, request->len};
    for (const DeviceCommand *command; (command = device_message_read(&reader, sizeof *command));) {
        const DeviceMessageReader data = reader;
        device_message_read(&reader, command->data_size);
        if (!handlers[command->kind](server, command, data, error))
            return false;
    }
    return true;
}

// Uses `message` as its buffer.
static bool send_reply(Server *server, GByteArray *message)
{
    g_autofree char *text = server->json ? json_dumps(server->json, JSON_COMPACT) : NULL;
    DeviceReply *reply = &server->reply;
    reply->state_count = server->states->len;
    reply->access_count = server->accesses->len;
    reply->printed_size = server->printed ? (uint32_t)server->printed->len : 0;
    reply->json_size = text ? (uint32_t)strlen(text) : 0;
    device_message_append(g_byte_array_set_size(message, 0), reply, sizeof *reply);
    device_message_append(message, server->states->data,
                          reply->state_count * sizeof(AllocationState));
    device_message_append(message, server->accesses->data,
                          reply->access_count * sizeof(AccessedRange));
    device_message_append(message, server->printed ? server->printed->str : NULL,
                          reply->printed_size);
    device_message_append(message, text, reply->json_size);
    *reply = (DeviceReply){};
    g_array_set_size(server->states, 0);
    g_array_set_size(server->accesses, 0);
    server->printed = NULL;
    json_decref(g_steal_pointer(&server->json));
    return channel_send_bytes(WORKER_SOCKET_FD, message->data, message->len);
}

static bool receive_request(GByteArray *request, SpinState *spin_state)
{
    g_byte_array_set_size(request, 0);
    channel_spin_until_readable(WORKER_SOCKET_FD, spin_state);
    ChannelState state;
    while ((state = channel_read_bytes(WORKER_SOCKET_FD, request)) == CHANNEL_MORE)
        continue;
    return state == CHANNEL_DONE;
}

int device_serve(Jit *jit)
{
    g_autoptr(Heap) heap = heap_new();
    heap->retainable_cell_bytes = RETAINED_CELL_BYTES;
    g_autoptr(AddressMap) address_map =
        address_map_new(heap, ADDRESS_MAP_DIRECT, WORKER_SHARED_MEMORY_FD);
    g_autoptr(GHashTable) programs = g_hash_table_new_full(NULL, NULL, NULL, free_program);
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(AllocationState));
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(AccessedRange));
    Server server = {jit,
                     .heap = heap,
                     .address_map = address_map,
                     .programs = programs,
                     .states = states,
                     .accesses = accesses};
    g_autoptr(GByteArray) message = g_byte_array_new();
    SpinState spin_state = {};
    bool is_connected = true;
    while (is_connected && receive_request(message, &spin_state)) {
        g_autoptr(GError) error = NULL;
        if (!handle_request(&server, message, &error))
            add_to_reply(&server, "internal_error", json_new_string(error->message));
        is_connected = send_reply(&server, message);
    }
    g_clear_pointer(&server.check_budget, check_budget_free);
    return is_connected ? EXIT_SUCCESS : EXIT_FAILURE;
}
