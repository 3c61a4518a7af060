// The messages between a VirtualDevice and its worker. They are binary, because a host program can
// make a launch every few microseconds.
//
// A request is a sequence of commands, of which only the last has a reply.
#pragma once

#include "model/complete_profile.h"
#include "model/finding.h"
#include "model/kernel_launch.h"
#include "model/memory_box.h"
#include "model/parallelism.h"

#include <glib.h>
#include <stdint.h>

// Makes the sanitizer's worker serve a VirtualDevice.
#define DEVICE_WORKER_ARGUMENT "device"
// The size of the sparse memory file that contains every allocation.
#define DEVICE_ARENA_BYTES ((uint64_t)32 << 30)
// Every part of a message is padded to a multiple of this size.
#define DEVICE_MESSAGE_ALIGNMENT 8

typedef enum {
    DEVICE_CONFIGURE, // its data is a Gpu
    DEVICE_ALLOCATE,
    DEVICE_SET_HOST_ADDRESS,
    DEVICE_RELEASE,
    DEVICE_MARK_INITIALIZED,
    DEVICE_COPY,          // only the initialized state; the client has copied the bytes
    DEVICE_SET_VARIABLES, // its data is an AllocationId for each variable of the program
    DEVICE_RELEASE_PROGRAM,
    DEVICE_BUILD, // its data is a JSON array of sources
    DEVICE_CHECK_READ,
    DEVICE_LAUNCH,  // its data is the Bindings, and then the bytes of each BINDING_VALUE
    DEVICE_PROFILE, // its data is that of a launch
    DEVICE_SYNCHRONIZE,
    DEVICE_COMMAND_COUNT
} DeviceCommandKind;

// Pointers in a command or its data have no meaning.
typedef struct {
    DeviceCommandKind kind;
    uint32_t data_size; // of the data that follows
    union {
        struct {
            bool checks_all_groups;
            FindingKindSet tolerated_kinds;
            Parallelism parallelism;
        };
        ProgramId program;
        struct {
            AllocationId id;
            uint64_t size;
            uint64_t arena_offset;
            uint64_t address;
        } allocation;
        struct {
            BoxOrigin origin;
            BoxExtent extent;
            BoxOrigin source; // of a copy
        } box;
        struct {
            KernelLaunch kernel;
            bool records_accesses;
            uint64_t profile_log_words; // the size of the sample to profile; 0 for no profile
            CompleteProfileOptions complete_profile; // for DEVICE_PROFILE
        } launch;
    };
} DeviceCommand;

typedef struct {
    AllocationId allocation;
    uint32_t is_initialized;
} AllocationState;

typedef struct {
    AllocationId allocation;
    uint64_t start;
    uint64_t end;
    bool is_write;
    bool is_atomic;
} AccessedRange;

// Its four arrays follow it, in the order of their sizes.
typedef struct {
    uint32_t finished;
    uint32_t has_failed_assertion;
    uint64_t checked_groups;
    uint32_t state_count;  // AllocationStates
    uint32_t access_count; // AccessedRanges
    uint32_t printed_size;
    uint32_t json_size; // an object with everything that is rare or large; may be 0
} DeviceReply;

// Appends `size` bytes and their padding.
static inline void device_message_append(GByteArray *message, const void *bytes, size_t size)
{
    static const uint8_t padding[DEVICE_MESSAGE_ALIGNMENT];
    g_byte_array_append(message, bytes, (guint)size);
    g_byte_array_append(message, padding, (guint)(-size % DEVICE_MESSAGE_ALIGNMENT));
}

typedef struct {
    const uint8_t *next;
    size_t size_left;
} DeviceMessageReader;

// Returns the next `size` bytes and skips their padding, or returns NULL if there are too few.
static inline const void *device_message_read(DeviceMessageReader *reader, size_t size)
{
    const size_t padded_size = size + -size % DEVICE_MESSAGE_ALIGNMENT;
    if (padded_size > reader->size_left)
        return NULL;
    reader->next += padded_size;
    reader->size_left -= padded_size;
    return reader->next - padded_size;
}
