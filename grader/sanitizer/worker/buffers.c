#include "sanitizer/worker/buffers.h"
#include "frontend/unit.h"
#include "model/plan.h"
#include "model/program.h"
#include "sandbox/serve.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/worker/module_variables.h"
#include "util/error.h"

#include <sys/mman.h>

#define MAX_REPEATS 1024 // each is a mapping, and the mappings of a process are limited

static uint8_t *map_shared_memory(void *address, size_t size, int flags, size_t offset,
                                  GError **error)
{
    void *bytes = mmap(address, MAX(size, 1), PROT_READ | PROT_WRITE, flags,
                       WORKER_SHARED_MEMORY_FD, (off_t)offset);
    if (bytes != MAP_FAILED)
        return bytes;
    error_set_errno(error, "the sanitizer cannot map the buffers");
    return NULL;
}

uint8_t *buffers_map(const Plan *plan, bool is_shared, GError **error)
{
    return map_shared_memory(NULL, plan->shared_memory_size,
                             is_shared ? MAP_SHARED | MAP_POPULATE : MAP_PRIVATE, 0, error);
}

void buffers_unmap(const Plan *plan, uint8_t *shared_memory)
{
    munmap(shared_memory, MAX(plan->shared_memory_size, 1));
}

static bool repeat_buffer(uint8_t *bytes, size_t size, const Buffer *stored, GError **error)
{
    // The least common multiple of the alignment and the element size.
    const size_t element_size = buffer_get_element_size(stored);
    const size_t unit = BUFFER_ALIGNMENT * (element_size >> __builtin_ctzl(element_size));
    const size_t aligned_size = stored->size / unit * unit;
    const bool can_map = size > stored->size && size < aligned_size * MAX_REPEATS;
    const size_t period = can_map ? aligned_size : stored->size;
    for (size_t done = 0; done < size; done += period) {
        const size_t length = MIN(period, size - done);
        if (done > 0 && !can_map)
            memcpy(bytes + done, bytes, length);
        else if (!map_shared_memory(bytes + done, length, MAP_PRIVATE | MAP_FIXED, stored->offset,
                                    error))
            return false;
    }
    return true;
}

uint8_t *buffers_repeat(const Plan *plan, const Plan *stored, GError **error)
{
    uint8_t *shared_memory = map_shared_memory(
        NULL, plan->shared_memory_size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, 0, error);
    for (guint i = 0; shared_memory && i < MIN(plan->buffers->len, stored->buffers->len); i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!repeat_buffer(shared_memory + buffer->offset, buffer->size, stored->buffers->pdata[i],
                           error)) {
            buffers_unmap(plan, shared_memory);
            return NULL;
        }
    }
    return shared_memory;
}

// Ids start at 1.
static AllocationId get_allocation_id(guint buffer_index)
{
    return buffer_index + 1;
}

static AllocationId get_first_variable_id(const Plan *plan)
{
    return get_allocation_id(plan->buffers->len);
}

Region *buffers_get_constant_region(const Heap *heap, const Plan *plan, const Unit *unit,
                                    guint buffer_index)
{
    // Every launch of a plan has the same constants.
    const GArray *constants =
        plan->launches->len > 0 ? ((const Launch *)plan->launches->pdata[0])->constants : NULL;
    for (guint i = 0; constants && i < constants->len; i++) {
        const Argument *constant = &g_array_index(constants, Argument, i);
        for (guint j = 0; constant->buffer == buffer_index && j < unit->variables->len; j++) {
            if (g_str_equal(g_array_index(unit->variables, UnitVariable, j).symbol, constant->name))
                return heap_get(heap, get_first_variable_id(plan) + j)->region;
        }
    }
    return NULL;
}

// A CUDA pointer parameter gets its space from its argument, before the kernel is instrumented. The
// client gives each parameter one kind of argument in all plans.
static void set_local_parameters(const Plan *plan, const Program *program)
{
    for (guint i = 0; i < plan->launches->len; i++) {
        const Launch *launch = plan->launches->pdata[i];
        GArray *parameters = program_find_kernel(program, launch->kernel)->parameters;
        for (guint j = 0; j < launch->arguments->len; j++) {
            if (g_array_index(launch->arguments, Argument, j).kind == ARGUMENT_LOCAL)
                g_array_index(parameters, Parameter, j).space = SPACE_LOCAL;
        }
    }
}

Heap *buffers_to_heap(const Plan *plan, CompiledUnit *compiled, uint8_t *shared_memory,
                      bool marks_uninitialized)
{
    Heap *heap = heap_new();
    // The variables come first, because their addresses are the same for every plan.
    const size_t first_region =
        module_variables_add_to_plan(compiled, heap, get_first_variable_id(plan));
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        Region *region = region_new(buffer->name, SPACE_GLOBAL, buffer->size);
        region->bytes = shared_memory + buffer->offset;
        Allocation *allocation =
            heap_add(heap, get_allocation_id(i), region_get_address(first_region + i), region);
        allocation->file_offset = buffer->offset;
        allocation->is_fresh = buffer->starts_undefined && marks_uninitialized;
        const Region *constant = buffers_get_constant_region(heap, plan, compiled->unit, i);
        if (constant)
            memcpy(constant->bytes, region->bytes, MIN(constant->size, buffer->size));
    }
    set_local_parameters(plan, compiled->unit->program);
    return heap;
}

Region *buffers_get_region(const Heap *heap, guint buffer_index)
{
    return heap_get(heap, get_allocation_id(buffer_index))->region;
}

static Binding make_binding(const Plan *plan, const Argument *argument)
{
    if (argument->kind == ARGUMENT_NULL)
        return (Binding){BINDING_BUFFER};
    if (argument->kind != ARGUMENT_BUFFER)
        return (Binding){argument->kind == ARGUMENT_LOCAL ? BINDING_LOCAL : BINDING_VALUE,
                         argument->size, argument->value};
    const Buffer *buffer = plan->buffers->pdata[argument->buffer];
    return (Binding){BINDING_BUFFER, buffer->size,
                     .allocation = get_allocation_id(argument->buffer), .access = buffer->access};
}

LaunchRequest buffers_make_request(const Plan *plan, const Program *program, const Launch *launch)
{
    Binding *bindings = g_new(Binding, launch->arguments->len);
    for (guint i = 0; i < launch->arguments->len; i++)
        bindings[i] = make_binding(plan, &g_array_index(launch->arguments, Argument, i));
    return (LaunchRequest){program_find_kernel(program, launch->kernel), &launch->range, bindings,
                           launch->dynamic_local_bytes};
}
