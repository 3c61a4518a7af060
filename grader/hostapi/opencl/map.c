#include "hostapi/opencl/map.h"
#include "hostapi/opencl/mapping.h"
#include "util/arithmetic.h"

#include <inttypes.h>
#include <unistd.h>

static const cl_map_flags write_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

static bool check_map_flags(OpenclCall *call, const OpenclMemory *memory, cl_map_flags flags)
{
    if (flags & ~(write_flags | CL_MAP_READ) ||
        (flags & CL_MAP_WRITE_INVALIDATE_REGION && flags != CL_MAP_WRITE_INVALIDATE_REGION))
        return opencl_fail(call, CL_INVALID_VALUE, "map_flags is 0x%" PRIX64, flags);
    return (!(flags & CL_MAP_READ) || opencl_check_host_access(call, memory, false)) &&
           (!(flags & write_flags) || opencl_check_host_access(call, memory, true));
}

static BoxOrigin get_host_origin(const Mapping *mapping)
{
    return (BoxOrigin){0, mapping->address, mapping->origin.row_pitch, mapping->origin.slice_pitch};
}

static bool open_window(OpenclCall *call, const OpenclMemory *memory, Mapping *mapping)
{
    const uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t start = memory->allocation->arena_offset + mapping->origin.offset;
    const uint64_t padding = start % page_size;
    mapping->window_size =
        round_up(padding + box_get_span(mapping->origin, mapping->extent), page_size);
    mapping->window_address = host_call_map(call->host, start - padding, mapping->window_size);
    mapping->address = mapping->window_address + padding;
    return mapping->window_address ||
           opencl_fail(call, CL_MAP_FAILURE, "the process cannot map %" PRIu64 " more bytes",
                       mapping->window_size);
}

// Returns the command that brings the mapped bytes to the host.
static Command make_map_command(OpenclMemory *memory, const Mapping *mapping, cl_map_flags flags)
{
    const OpenclMemory *root = opencl_get_root_memory(memory);
    if (root->needs_upload)
        return (Command){.kind = COMMAND_MARKER};
    Command command = {COMMAND_PREFETCH, .from = mapping->origin, .is_pinned = true};
    if (flags & CL_MAP_WRITE_INVALIDATE_REGION)
        return memory->host_pointer ? (Command){.kind = COMMAND_MARKER} : command;
    if (memory->host_pointer) {
        command.kind = COMMAND_COPY;
        command.to = get_host_origin(mapping);
        return command;
    }
    // Programs map a new buffer for both reading and writing in order to fill it.
    if (mapping->is_writable && (flags == CL_MAP_WRITE || !root->is_used))
        return command;
    command.kind = COMMAND_HOST_ACCESS;
    return command;
}

bool opencl_enqueue_map(OpenclCall *call, OpenclQueue *queue, cl_command_type type, OpenclBox box,
                        BoxExtent extent, cl_map_flags flags, bool is_blocking)
{
    OpenclMemory *memory = box.memory;
    if (!opencl_check_box(call, box, extent) || !check_map_flags(call, memory, flags))
        return false;
    Mapping mapping = {.handle = memory->object.handle,
                       .address = memory->host_pointer + box.origin.offset,
                       .origin = opencl_resolve_box(box),
                       .extent = extent,
                       .is_writable = flags != CL_MAP_READ,
                       .call = call->api};
    if (!memory->host_pointer && !open_window(call, memory, &mapping))
        return false;
    Command command = make_map_command(memory, &mapping, flags);
    command.is_blocking = is_blocking;
    command.extent = extent;
    if (command.kind != COMMAND_COPY)
        command.mapping = get_host_origin(&mapping);
    g_autoptr(Event) event = opencl_enqueue(call, queue, type, &command);
    if (!event) {
        if (mapping.window_size > 0)
            host_call_unmap(call->host, mapping.window_address, mapping.window_size);
        return false;
    }
    opencl_record_memory_use(memory, event);
    opencl_add_mapping(call->state, &mapping);
    opencl_record_download(call->state);
    return opencl_return_pointer(call, mapping.address);
}

static bool map_buffer(OpenclCall *call)
{
    OpenclQueue *queue = opencl_get_queue(call);
    const OpenclBox box = {
        queue ? opencl_get_buffer(call, queue->object.context, call->words[1], "buffer") : NULL,
        {.offset = call->words[4]}};
    return box.memory && opencl_enqueue_map(call, queue, CL_COMMAND_MAP_BUFFER, box,
                                            box_make_linear_extent(call->words[5]), call->words[3],
                                            call->words[2] != 0);
}

// Returns the command that brings the host's writes to the device.
static Command make_unmap_command(OpenclMemory *memory, const Mapping *mapping)
{
    if (!mapping->is_writable || opencl_get_root_memory(memory)->needs_upload)
        return (Command){.kind = COMMAND_MARKER};
    // Programs free the memory of a released object without waiting for its last unmap.
    return (Command){.kind = memory->host_pointer ? COMMAND_COPY : COMMAND_HOST_ACCESS,
                     .to = mapping->origin,
                     .from = memory->host_pointer ? get_host_origin(mapping) : (BoxOrigin){},
                     .extent = mapping->extent,
                     .is_pinned = true,
                     .captures_source = true};
}

static bool unmap_memory(OpenclCall *call)
{
    OpenclQueue *queue = opencl_get_queue(call);
    OpenclMemory *memory = queue ? opencl_get_object_in(call, queue->object.context, OBJECT_MEMORY,
                                                        call->words[1], "memobj")
                                 : NULL;
    if (!memory)
        return false;
    Mapping *mapping = opencl_find_mapping(call->state, call->words[1], call->words[2]);
    if (!mapping) {
        opencl_fail(call, CL_INVALID_VALUE, "mapped_ptr is not a present mapping of memobj");
        return opencl_set_hint(call, "pass the pointer that the map returned, and unmap it once");
    }
    Command command = make_unmap_command(memory, mapping);
    g_autoptr(Event) event = opencl_enqueue(call, queue, CL_COMMAND_UNMAP_MEM_OBJECT, &command);
    if (!event)
        return false;
    opencl_record_memory_use(memory, event);
    opencl_add_mapping_user(mapping, event);
    opencl_remove_mapping(call->state, mapping, call->api);
    return true;
}

const OpenclHandler opencl_map_handlers[OPENCL_FUNCTION_COUNT] = {
    [OPENCL_clEnqueueMapBuffer] = map_buffer,
    [OPENCL_clEnqueueUnmapMemObject] = unmap_memory,
};
