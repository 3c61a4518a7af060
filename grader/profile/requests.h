// Models how the hardware splits one warp's request into sectors and bank passes.
#pragma once

#include "model/gpu.h"

#include <stdint.h>

typedef struct {
    unsigned count; // of active lanes, and of elements in `lanes` and `addresses`
    unsigned width; // bytes for each lane; a power of two that the addresses are multiples of
    uint8_t lanes[GPU_MAX_WARP];
    uint64_t addresses[GPU_MAX_WARP];
} WarpRequest;

typedef struct {
    uint64_t address; // of its start
    unsigned bytes;   // that the request uses
    unsigned max_on_one_address;
} SectorUse;

typedef struct {
    unsigned passes;
    unsigned ideal; // the number of passes without bank conflicts
} BankUse;

typedef enum { REQUEST_READ, REQUEST_WRITE, REQUEST_ATOMIC } RequestKind;

// Fills `sectors`, which needs `request->count` elements, in order of address. Returns their count.
unsigned request_find_sectors(const Gpu *gpu, const WarpRequest *request, SectorUse *sectors);

// Returns the number of distinct addresses.
unsigned request_count_addresses(const WarpRequest *request);

BankUse request_count_bank_passes(const Gpu *gpu, const WarpRequest *request, RequestKind kind);
