// The memory file that the trusted process shares with its workers, for a plan's buffers. A
// function that fails sets ERROR_SYSTEM.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    int fd;
    uint8_t *bytes; // NULL until some are reserved
    size_t size;
} SharedMemory;

// Creates an empty file that no process can shrink.
bool shared_memory_create(SharedMemory *shared_memory, GError **error);
// Maps at least `size` bytes. `bytes` may move.
bool shared_memory_reserve(SharedMemory *shared_memory, size_t size, GError **error);
// Zeroes the reserved bytes and returns their pages to the system. None are reserved afterwards.
void shared_memory_release(SharedMemory *shared_memory);
// Accepts a zeroed or already closed `shared_memory`.
void shared_memory_close(SharedMemory *shared_memory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SharedMemory, shared_memory_close)
