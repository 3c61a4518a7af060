#include "sandbox/shared_memory.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

bool shared_memory_create(SharedMemory *shared_memory, GError **error)
{
    *shared_memory =
        (SharedMemory){.fd = memfd_create("clgrade-buffers", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    // A worker that shrank the file would crash the trusted process on its next read.
    if (shared_memory->fd < 0 ||
        fcntl(shared_memory->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0)
        return error_set_errno(error, "cannot create shared memory");
    return true;
}

static void unmap_bytes(SharedMemory *shared_memory)
{
    if (shared_memory->bytes)
        munmap(shared_memory->bytes, shared_memory->size);
    shared_memory->bytes = NULL;
    shared_memory->size = 0;
}

bool shared_memory_reserve(SharedMemory *shared_memory, size_t size, GError **error)
{
    if (size <= shared_memory->size)
        return true;
    unmap_bytes(shared_memory);
    if (!memory_file_allocate(shared_memory->fd, 0, size))
        return error_set_errno(error, "cannot get %zu MiB of shared memory", size / MIB);
    void *bytes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, shared_memory->fd, 0);
    if (bytes == MAP_FAILED)
        return error_set_errno(error, "cannot map %zu MiB of shared memory", size / MIB);
    shared_memory->bytes = bytes;
    shared_memory->size = size;
    return true;
}

void shared_memory_release(SharedMemory *shared_memory)
{
    if (shared_memory->bytes &&
        madvise(shared_memory->bytes, shared_memory->size, MADV_REMOVE) != 0)
        memset(shared_memory->bytes, 0, shared_memory->size);
    unmap_bytes(shared_memory);
}

void shared_memory_close(SharedMemory *shared_memory)
{
    unmap_bytes(shared_memory);
    if (shared_memory->fd > 0)
        close(shared_memory->fd);
    shared_memory->fd = -1;
}
