// The sanitizer as a GPU whose programs and memory persist between launches: the executor of whole
// programs. This is the trusted client of a confined worker. A mistake in a kernel is a finding; a
// GError is an internal error. The caller has already checked each range against its allocation.
#pragma once

#include "executor/device_protocol.h"
#include "model/complete_profile.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/kernel_launch.h"
#include "model/memory_box.h"
#include "model/program.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

typedef struct VirtualDevice VirtualDevice;

typedef struct {
    const Gpu *gpu;
    bool checks_all_groups; // otherwise launches past a budget are checked on a sample of groups
    FindingKindSet tolerated_kinds; // errors that are reported, but do not end a launch
    double
        max_cpu_seconds; // of the worker, after which each call fails with ERROR_LIMIT; 0 for none
} VirtualDeviceOptions;

// Starts the worker without waiting for it. `options->gpu` must outlive the result.
VirtualDevice *virtual_device_start(const VirtualDeviceOptions *options, GError **error);
void virtual_device_free(VirtualDevice *device);
// The arena's file descriptor and its mapping in this process. Both are borrowed and never change.
int virtual_device_get_arena_fd(const VirtualDevice *device);
uint8_t *virtual_device_get_arena(const VirtualDevice *device);

// An allocation of device memory. The device owns it.
typedef struct {
    AllocationId id;
    uint64_t size;
    uint64_t arena_offset; // a multiple of BUFFER_ALIGNMENT if the allocation is mappable
    uint64_t address;      // of its first byte, as kernels see it; a multiple of 256
} DeviceAllocation;

// The contents start uninitialized. Returns NULL if the device's memory is exhausted.
const DeviceAllocation *virtual_device_allocate(VirtualDevice *device, uint64_t size,
                                                bool is_mappable);
// Lets kernels reach an allocation at `address`, where the host program has mapped it, and makes
// that its `address`. The host's writes are not observed, so its contents count as initialized.
void virtual_device_set_host_address(VirtualDevice *device, AllocationId id, uint64_t address);
// A kernel's later access through an address in the allocation is a use after free.
void virtual_device_release(VirtualDevice *device, AllocationId id);

// Records that the caller has written a box through the arena.
void virtual_device_mark_initialized(VirtualDevice *device, BoxOrigin origin, BoxExtent extent);
// Copies a box between allocations, with its initialized state.
void virtual_device_copy(VirtualDevice *device, BoxOrigin to, BoxOrigin from, BoxExtent extent);
// For a box that the host is about to read. Adds an error at the store if a kernel stored an
// uninitialized value there, and a note without a location if bytes were never written.
bool virtual_device_check_read(VirtualDevice *device, BoxOrigin origin, BoxExtent extent,
                               GPtrArray *findings, GError **error);

// A `__device__`, `__constant__` or `__managed__` variable, which the build allocates and
// initializes.
typedef struct {
    char *symbol;
    const DeviceAllocation *allocation;
} DeviceVariable;

// The device owns it.
typedef struct {
    ProgramId id;
    Program *program;  // NULL if `findings` has an error
    GArray *variables; // of DeviceVariable
    GPtrArray *findings;
    char *log; // the compiler's errors and warnings
} BuiltProgram;

// Compiles and links the translation units in `units`, an array of Sources. Returns NULL only with
// `error`.
const BuiltProgram *virtual_device_build(VirtualDevice *device, const GPtrArray *units,
                                         GError **error);
void virtual_device_release_program(VirtualDevice *device, ProgramId id);

typedef struct {
    bool finished;  // false after a failed assertion, a timeout or another fatal error
    bool has_fault; // an invalid address, on which a GPU can abort the launch
    bool has_failed_assertion;
    uint64_t checked_groups; // fewer than the range's groups if the launch was sampled
    double seconds;          // the forecast
    const Profile *profile;  // of this launch, scaled to all groups; borrowed; may be NULL
    const char *printed;     // the output of printf
    const GArray *accesses;  // of AccessedRange; NULL unless it was requested
} LaunchResult;

// Runs `launch` to its end, and adds its findings, with their source lines, to `findings`.
// `*result` is valid until the next call.
bool virtual_device_launch(VirtualDevice *device, const KernelLaunch *launch, bool records_accesses,
                           LaunchResult *result, GPtrArray *findings, GError **error);

// Profiles every group of `launch` on a copy of memory, and sets `*usage`. Returns a profile with
// one launch, which the caller owns. Returns NULL if the launch does not finish within its steps,
// or with `error`. Appends to `accesses` the AccessedRanges in allocations that have a host
// address, and the buffer arguments that the kernel may write.
Profile *virtual_device_profile_launch(VirtualDevice *device, const KernelLaunch *launch,
                                       const CompleteProfileOptions *options,
                                       CompleteProfileUsage *usage, GArray *accesses,
                                       GError **error);
