#include "util/memory_file.h"
#include "util/arithmetic.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 * MIB)

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 // since Linux 6.1; the C library declares it from glibc 2.37
#endif

// Most systems give a memory file huge pages only through MADV_COLLAPSE. It needs a mapping with
// the alignment of the file offset, and one page in each huge page's range. Any step may fail
// harmlessly.
static void collapse_range(int fd, size_t start, size_t end)
{
    const size_t reserved_size = end - start + HUGE_PAGE_BYTES;
    uint8_t *reserved =
        mmap(NULL, reserved_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED)
        return;
    uint8_t *aligned = reserved + (-(uintptr_t)reserved & (HUGE_PAGE_BYTES - 1));
    bool succeeded = mmap(aligned, end - start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd,
                          (off_t)start) != MAP_FAILED;
    for (size_t offset = start; succeeded && offset < end; offset += HUGE_PAGE_BYTES)
        succeeded = fallocate(fd, 0, (off_t)(offset + HUGE_PAGE_BYTES - 1), 1) == 0 &&
                    madvise(aligned + (offset - start), HUGE_PAGE_BYTES, MADV_COLLAPSE) == 0;
    munmap(reserved, reserved_size);
}

bool memory_file_allocate(int fd, size_t offset, size_t size)
{
    const size_t start = round_up(offset, HUGE_PAGE_BYTES);
    const size_t end = (offset + size) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (start < end)
        collapse_range(fd, start, end);
    return fallocate(fd, 0, (off_t)offset, (off_t)size) == 0;
}
