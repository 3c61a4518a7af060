#include "hostapi/cuda/memory.h"
#include "hostapi/cuda/failure.h"
#include "hostapi/cuda/mirror.h"
#include "hostapi/cuda/stream.h"
#include "util/arithmetic.h"
#include "util/string.h"

#include <unistd.h>

#define PITCH_ALIGNMENT 512
#define MALLOC_HEADER_BYTES 16

static uint64_t get_mapping_size(uint64_t size)
{
    return round_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
}

static void release_block(CudaCall *call, MemoryBlock *block)
{
    cuda_remove_mirror(call->state, block);
    if (block->kind == BLOCK_MANAGED || block->kind == BLOCK_PINNED)
        host_call_unmap(call->host, block->address, get_mapping_size(block->size));
    // A variable's allocation belongs to its program.
    if (block->allocation && block->kind != BLOCK_VARIABLE && block->kind != BLOCK_MANAGED_VARIABLE)
        session_release_allocation(call->session, block->allocation->id);
    block->allocation = NULL;
    g_clear_pointer(&block->pending_free, event_unref);
    if (!block->release.function)
        block->release = call->api;
    if (block->kind == BLOCK_REGISTERED || block->kind == BLOCK_MANAGED_VARIABLE)
        cuda_remove_block(call->state, block);
}

void cuda_release_completed_frees(CudaCall *call)
{
    GPtrArray *blocks = call->state->pending_frees;
    for (guint i = blocks->len; i-- > 0;) {
        if (event_get_state(((MemoryBlock *)blocks->pdata[i])->pending_free) == EVENT_COMPLETE)
            release_block(call, g_ptr_array_remove_index_fast(blocks, i));
    }
}

void cuda_reset_memory(CudaCall *call)
{
    cuda_release_completed_frees(call);
    g_autoptr(GPtrArray) blocks = cuda_get_live_blocks(call->state);
    for (guint i = 0; i < blocks->len; i++)
        release_block(call, blocks->pdata[i]);
}

static bool fail_allocation(CudaCall *call, uint64_t size)
{
    g_autofree char *size_text = string_format_count(size);
    g_autofree char *free_text = string_format_count(session_get_free_bytes(call->session));
    cuda_fail(call, cudaErrorMemoryAllocation, "it needs %s bytes, and %s are free", size_text,
              free_text);
    return (int64_t)size < 0 ? cuda_set_hint(call, "the size is negative, or has overflowed an int")
                             : cuda_set_hint(call, "the simulated device has %" PRIu64 " GiB",
                                             DEVICE_MEMORY_BYTES / GIB);
}

// Stores the address of a new block through the first argument.
static bool allocate_block(CudaCall *call, BlockKind kind, uint64_t size, uint64_t flags)
{
    if (!CUDA_STORE(call, 0, uint64_t, 0) || size == 0)
        return call->status == cudaSuccess;
    if (size > session_get_free_bytes(call->session) && call->state->pending_frees->len > 0) {
        if (!cuda_record_wait(call, session_wait_for_device(call->session)))
            return false;
        cuda_release_completed_frees(call);
    }
    const DeviceAllocation *allocation =
        size <= DEVICE_MEMORY_BYTES
            ? session_allocate(call->session, call->api, size, kind != BLOCK_DEVICE)
            : NULL;
    if (!allocation)
        return fail_allocation(call, size);
    const uint64_t address =
        kind == BLOCK_DEVICE
            ? allocation->address
            : host_call_map(call->host, allocation->arena_offset, get_mapping_size(size));
    if (!address || !cuda_add_block(call->state, (MemoryBlock){kind, address, size, allocation,
                                                               (unsigned)flags, call->api})) {
        session_release_allocation(call->session, allocation->id);
        return fail_allocation(call, size);
    }
    if (kind != BLOCK_DEVICE)
        session_share_allocation(call->session, allocation->id, address,
                                 kind == BLOCK_MANAGED ? RESIDENCE_MANAGED : RESIDENCE_PINNED_HOST);
    return CUDA_STORE(call, 0, uint64_t, address);
}

static bool handle_malloc(CudaCall *call)
{
    return allocate_block(call, BLOCK_DEVICE, call->words[1], 0);
}

static bool handle_malloc_async(CudaCall *call)
{
    return cuda_get_stream(call, call->words[2]) && handle_malloc(call);
}

static bool handle_malloc_managed(CudaCall *call)
{
    return cuda_check_flags(call, call->words[2], cudaMemAttachGlobal | cudaMemAttachHost) &&
           allocate_block(call, BLOCK_MANAGED, call->words[1], call->words[2]);
}

static bool handle_malloc_host(CudaCall *call)
{
    return cuda_check_flags(call, call->words[2],
                            cudaHostAllocPortable | cudaHostAllocMapped |
                                cudaHostAllocWriteCombined) &&
           allocate_block(call, BLOCK_PINNED, call->words[1], call->words[2]);
}

// Returns INT64_MAX after an overflow.
static uint64_t multiply_sizes(uint64_t left, uint64_t right)
{
    uint64_t product;
    return g_uint64_checked_mul(&product, left, right) ? product : INT64_MAX;
}

static uint64_t get_pitch(uint64_t width)
{
    return round_up(MIN(width, INT64_MAX), PITCH_ALIGNMENT);
}

static bool handle_malloc_pitch(CudaCall *call)
{
    const uint64_t pitch = get_pitch(call->words[2]);
    return CUDA_STORE(call, 1, size_t, pitch) &&
           allocate_block(call, BLOCK_DEVICE, multiply_sizes(pitch, call->words[3]), 0);
}

static bool handle_malloc_3d(CudaCall *call)
{
    const struct cudaPitchedPtr pointer = {NULL, get_pitch(call->words[1]), call->words[1],
                                           call->words[2]};
    const uint64_t size =
        multiply_sizes(multiply_sizes(pointer.pitch, pointer.ysize), call->words[3]);
    return cuda_store_bytes(call, 0, &pointer, sizeof pointer) &&
           allocate_block(call, BLOCK_DEVICE, size, 0);
}

static const char *get_free_function(const MemoryBlock *block)
{
    if (block->kind == BLOCK_PINNED)
        return "cudaFreeHost";
    if (block->kind == BLOCK_REGISTERED)
        return "cudaHostUnregister";
    return block->kind == BLOCK_DEVICE || block->kind == BLOCK_MANAGED ? "cudaFree" : NULL;
}

static bool reject_freed_block(CudaCall *call, const MemoryBlock *block)
{
    cuda_fail(call, cudaErrorInvalidValue, "double free: %s has already freed this %s",
              block->release.function, cuda_describe_block(block));
    // A destructor that runs after the final cudaDeviceReset does no harm.
    if (!strstr(block->release.function, "Free"))
        call->failure_kind = FAILURE_PROBE;
    return cuda_set_other_site(call, block->release.site, "freed");
}

// Returns the block of the first argument if `function` can free it, or fails and returns NULL.
static MemoryBlock *get_block_to_free(CudaCall *call, const char *function)
{
    MemoryBlock *block = cuda_find_block(call->state, call->words[0]);
    const bool is_unregister = call->host->function == CALL_cudaHostUnregister;
    const cudaError_t status =
        is_unregister ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    if (!block) {
        cuda_fail(call, status, "%#" PRIx64 " is not memory that CUDA has %s", call->words[0],
                  is_unregister ? "registered" : "allocated");
        if (!is_unregister)
            cuda_set_hint(call, "pass the pointer itself, not its address; release ordinary host "
                                "memory with free or delete");
    } else if (block->release.function) {
        reject_freed_block(call, block);
    } else if (g_strcmp0(get_free_function(block), function) != 0) {
        cuda_fail(call, status, "the pointer is to %s", cuda_describe_block(block));
        if (get_free_function(block))
            cuda_set_hint(call, "use %s", get_free_function(block));
        cuda_set_other_site(call, block->creation.site, "allocated");
    } else if (block->address != call->words[0]) {
        cuda_fail(call, status,
                  "the pointer is at offset %" PRId64 " of its allocation, not at its start",
                  (int64_t)(call->words[0] - block->address));
        cuda_set_other_site(call, block->creation.site, "allocated");
    }
    return call->status == cudaSuccess ? block : NULL;
}

// Each of these functions waits for the whole device.
static bool handle_free(CudaCall *call)
{
    if (!call->words[0] && call->host->function != CALL_cudaHostUnregister)
        return true;
    MemoryBlock *block = get_block_to_free(call, call->api.function);
    if (!block || !cuda_record_wait(call, session_wait_for_device(call->session)))
        return false;
    cuda_merge_mirrors(call);
    release_block(call, block);
    return true;
}

static bool handle_free_async(CudaCall *call)
{
    CudaStream *stream = cuda_get_stream(call, call->words[1]);
    if (!stream || !call->words[0])
        return stream != NULL;
    MemoryBlock *block = get_block_to_free(call, "cudaFree");
    if (!block)
        return false;
    block->release = call->api;
    block->pending_free = event_ref(cuda_enqueue_marker(call, stream, NULL));
    g_ptr_array_add(call->state->pending_frees, block);
    return true;
}

static bool handle_host_register(CudaCall *call)
{
    const uint64_t address = call->words[0];
    const uint64_t size = call->words[1];
    if (!cuda_check_not_null(call, address, "ptr") ||
        !cuda_check_flags(call, call->words[2],
                          cudaHostRegisterPortable | cudaHostRegisterMapped |
                              cudaHostRegisterIoMemory | cudaHostRegisterReadOnly))
        return false;
    if (size == 0 || size > UINT64_MAX - address)
        return cuda_fail(call, cudaErrorInvalidValue, "the size is %" PRIu64, size);
    const MemoryBlock *block = cuda_find_overlapping_block(call->state, address, size);
    if (block) {
        cuda_fail(call,
                  block->kind == BLOCK_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered
                                                  : cudaErrorInvalidValue,
                  "the range overlaps %s", cuda_describe_block(block));
        return cuda_set_other_site(call, block->creation.site, block->creation.function);
    }
    return cuda_add_block(call->state, (MemoryBlock){BLOCK_REGISTERED, address, size, NULL,
                                                     (unsigned)call->words[2], call->api});
}

// Returns the block of the second argument, or fails and returns NULL.
static MemoryBlock *get_pinned_block(CudaCall *call)
{
    MemoryBlock *block = cuda_find_block(call->state, call->words[1]);
    if (block && !cuda_is_device_block(block))
        return cuda_check_block_range(call, block, call->words[1], 1, "pHost") ? block : NULL;
    cuda_fail(call, cudaErrorInvalidValue, "pHost is not pinned host memory");
    cuda_set_hint(call, "allocate it with cudaHostAlloc, or pass it to cudaHostRegister");
    return NULL;
}

static bool handle_get_device_pointer(CudaCall *call)
{
    MemoryBlock *block = get_pinned_block(call);
    return block && cuda_check_flags(call, call->words[2], 0) &&
           cuda_make_block_reachable(call, block) && CUDA_STORE(call, 0, uint64_t, call->words[1]);
}

static bool handle_get_host_flags(CudaCall *call)
{
    const MemoryBlock *block = get_pinned_block(call);
    return block && CUDA_STORE(call, 0, unsigned, block->flags | cudaHostAllocMapped);
}

static bool handle_get_pointer_attributes(CudaCall *call)
{
    const MemoryBlock *block = cuda_find_overlapping_block(call->state, call->words[1], 1);
    void *pointer = GSIZE_TO_POINTER(call->words[1]);
    struct cudaPointerAttributes attributes = {cudaMemoryTypeManaged, 0, pointer, pointer};
    if (!block || block->release.function)
        attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                                    NULL, pointer};
    else if (cuda_is_device_block(block))
        attributes = (struct cudaPointerAttributes){cudaMemoryTypeDevice, 0, pointer};
    else if (cuda_is_host_block(block))
        attributes.type = cudaMemoryTypeHost;
    return cuda_store_bytes(call, 0, &attributes, sizeof attributes);
}

static bool handle_get_memory_info(CudaCall *call)
{
    host_call_write(call->host, call->words[0], &(size_t){session_get_free_bytes(call->session)},
                    sizeof(size_t));
    host_call_write(call->host, call->words[1], &(size_t){DEVICE_MEMORY_BYTES}, sizeof(size_t));
    return true;
}

static bool check_managed_range(CudaCall *call, uint64_t address, uint64_t size)
{
    const MemoryBlock *block = cuda_find_block(call->state, address);
    if (block && !cuda_is_device_block(block) && !cuda_is_host_block(block))
        return cuda_check_block_range(call, block, address, size, "devPtr");
    cuda_fail(call, cudaErrorInvalidValue, "devPtr is %s, not managed memory",
              block ? cuda_describe_block(block) : "a host pointer");
    return cuda_set_hint(call, "allocate it with cudaMallocManaged");
}

static bool check_location(CudaCall *call, uint64_t device)
{
    return (int)device == cudaCpuDeviceId || cuda_check_device(call, device);
}

static bool handle_prefetch(CudaCall *call)
{
    CudaStream *stream = cuda_get_stream(call, call->words[3]);
    if (!stream || !check_managed_range(call, call->words[0], call->words[1]) ||
        !check_location(call, call->words[2]))
        return false;
    const MemoryBlock *block = cuda_find_block(call->state, call->words[0]);
    Command command = {COMMAND_PREFETCH, .extent = box_make_linear_extent(call->words[1])};
    *((int)call->words[2] == cudaCpuDeviceId ? &command.from : &command.to) =
        (BoxOrigin){block->allocation->id, call->words[0] - block->address};
    return cuda_enqueue(call, stream, &command, NULL);
}

// The model of migration ignores advice, so this and the next only check their arguments.
static bool handle_advise(CudaCall *call)
{
    const uint64_t advice = call->words[2];
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
        return cuda_fail(call, cudaErrorInvalidValue, "%d is not a cudaMemoryAdvise", (int)advice);
    return check_managed_range(call, call->words[0], call->words[1]) &&
           (advice <= cudaMemAdviseUnsetReadMostly || check_location(call, call->words[3]));
}

static bool handle_attach(CudaCall *call)
{
    CudaStream *stream = cuda_get_stream(call, call->words[0]);
    return stream && check_managed_range(call, call->words[1], call->words[2]) &&
           cuda_enqueue_marker(call, stream, NULL);
}

void cuda_report_leaks(CudaState *state)
{
    g_autoptr(GPtrArray) blocks = cuda_get_live_blocks(state);
    const MemoryBlock *first = NULL;
    uint64_t count = 0;
    uint64_t size = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const MemoryBlock *block = blocks->pdata[i];
        if (block->kind == BLOCK_REGISTERED || !get_free_function(block))
            continue;
        first = first && first->creation.site <= block->creation.site ? first : block;
        count++;
        size += block->size;
    }
    if (!first)
        return;
    g_autofree char *size_text = string_format_count(size);
    Finding *finding =
        count == 1 ? session_add_finding(state->session, first->creation, FINDING_LEAK,
                                         "this allocation of %s bytes is never freed", size_text)
                   : session_add_finding(state->session, first->creation, FINDING_LEAK,
                                         "%" PRIu64 " allocations, of %s bytes in all, are never "
                                         "freed; this is the first",
                                         count, size_text);
    finding->is_note = true;
    finding->hint = g_strdup_printf("call %s", get_free_function(first));
}

// The page before a mapped block is inaccessible, and free() reads a header there.
static bool explain_header_access(CudaState *state, ApiCall access, uint64_t address)
{
    const MemoryBlock *block = cuda_find_overlapping_block(state, address, MALLOC_HEADER_BYTES + 1);
    if (!block || (block->kind != BLOCK_MANAGED && block->kind != BLOCK_PINNED))
        return false;
    Finding *finding =
        session_add_finding(state->session, access, FINDING_API_ERROR,
                            "the host passes %s to free or delete, or accesses it before its start",
                            cuda_describe_block(block));
    cuda_locate_other(state, finding, block->creation.site, "allocated");
    finding->hint = g_strdup_printf("release it with %s", get_free_function(block));
    return true;
}

bool cuda_explain_host_access(CudaState *state, HostSite site, uint64_t address)
{
    const MemoryBlock *block = cuda_find_block(state, address);
    const ApiCall access = {"host code", site, LANGUAGE_CUDA};
    if (block && cuda_is_device_block(block)) {
        Finding *finding = session_add_finding(state->session, access, FINDING_API_ERROR,
                                               "the host dereferences a device pointer");
        cuda_locate_other(state, finding, block->creation.site, "allocated");
        finding->hint = g_strdup("only kernels can access device memory: copy it with cudaMemcpy, "
                                 "or allocate it with cudaMallocManaged");
        return true;
    }
    if (!block)
        return explain_header_access(state, access, address);
    if (!block->release.function)
        return false;
    Finding *finding = session_add_finding(state->session, access, FINDING_API_ERROR,
                                           "use after free: the host accesses %s that %s has freed",
                                           cuda_describe_block(block), block->release.function);
    cuda_locate_other(state, finding, block->release.site, "freed");
    return true;
}

const CudaHandler cuda_memory_handlers[CUDA_FUNCTION_COUNT] = {
    [CALL_cudaMalloc] = handle_malloc,
    [CALL_cudaMallocAsync] = handle_malloc_async,
    [CALL_cudaMallocManaged] = handle_malloc_managed,
    [CALL_cudaMallocHost] = handle_malloc_host,
    [CALL_cudaHostAlloc] = handle_malloc_host,
    [CALL_cudaMallocPitch] = handle_malloc_pitch,
    [CALL_cudaMalloc3D] = handle_malloc_3d,
    [CALL_cudaFree] = handle_free,
    [CALL_cudaFreeHost] = handle_free,
    [CALL_cudaHostUnregister] = handle_free,
    [CALL_cudaFreeAsync] = handle_free_async,
    [CALL_cudaHostRegister] = handle_host_register,
    [CALL_cudaHostGetDevicePointer] = handle_get_device_pointer,
    [CALL_cudaHostGetFlags] = handle_get_host_flags,
    [CALL_cudaPointerGetAttributes] = handle_get_pointer_attributes,
    [CALL_cudaMemGetInfo] = handle_get_memory_info,
    [CALL_cudaMemPrefetchAsync] = handle_prefetch,
    [CALL_cudaMemAdvise] = handle_advise,
    [CALL_cudaStreamAttachMemAsync] = handle_attach,
};
