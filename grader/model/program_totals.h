// The launches and the transfers of a whole program, which rules can limit.
#pragma once

// An upload goes from the host to the device. The transfers include migrations of managed memory,
// and kernels' accesses to pinned memory.
typedef struct {
    double launch_count;
    double flops;
    double upload_count;
    double upload_bytes;
    double download_count;
    double download_bytes;
    double pageable_bytes; // in both directions, as is the next
    double migrated_bytes; // on demand, rather than by a prefetch
    double transfer_seconds;
    double total_seconds; // from the first command to the last, on the simulated clock
    // The time in which a kernel and a pinned transfer both run, as a fraction of the kernels' time
    // or the transfers', whichever is less.
    double overlap;
} ProgramTotals;
