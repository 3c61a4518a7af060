// Gives physical memory to a file from memfd_create().
#pragma once

#include <stddef.h>

// Like fallocate() for `size` bytes at `offset`, but with huge pages where the kernel has them,
// which are several times cheaper to allocate, map and free. Keeps the contents. Sets errno on
// failure.
bool memory_file_allocate(int fd, size_t offset, size_t size);
