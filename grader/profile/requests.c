#include "profile/requests.h"
#include "model/gpu.h"

// Lanes are nearly always in order already, which makes an insertion sort the quickest.
static void sort_addresses(const uint64_t *addresses, unsigned count, uint64_t *sorted)
{
    for (unsigned i = 0; i < count; i++) {
        unsigned index = i;
        for (; index > 0 && sorted[index - 1] > addresses[i]; index--)
            sorted[index] = sorted[index - 1];
        sorted[index] = addresses[i];
    }
}

unsigned request_find_sectors(const Gpu *gpu, const WarpRequest *request, SectorUse *sectors)
{
    uint64_t sorted[GPU_MAX_WARP];
    sort_addresses(request->addresses, request->count, sorted);
    const uint64_t mask = ~(uint64_t)(gpu->size.sector_bytes - 1);
    unsigned count = 0;
    for (unsigned i = 0, repeats = 0; i < request->count; i++) {
        repeats = i > 0 && sorted[i] == sorted[i - 1] ? repeats + 1 : 1;
        if (count == 0 || sectors[count - 1].address != (sorted[i] & mask))
            sectors[count++] = (SectorUse){.address = sorted[i] & mask};
        SectorUse *sector = &sectors[count - 1];
        sector->bytes += repeats == 1 ? request->width : 0;
        sector->max_on_one_address = MAX(sector->max_on_one_address, repeats);
    }
    return count;
}

unsigned request_count_addresses(const WarpRequest *request)
{
    uint64_t sorted[GPU_MAX_WARP];
    sort_addresses(request->addresses, request->count, sorted);
    unsigned count = 0;
    for (unsigned i = 0; i < request->count; i++)
        count += i == 0 || sorted[i] != sorted[i - 1];
    return count;
}

static bool has_bank_conflict(const Gpu *gpu, const uint64_t *addresses, unsigned count,
                              RequestKind kind)
{
    const int shift = __builtin_ctz(gpu->size.bank_bytes);
    uint64_t words[GPU_MAX_BANKS];
    uint64_t used_banks = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t word = addresses[i] >> shift;
        const uint64_t bank = word & (gpu->size.banks - 1);
        if (used_banks >> bank & 1 && (kind == REQUEST_ATOMIC || words[bank] != word))
            return true;
        used_banks |= (uint64_t)1 << bank;
        words[bank] = word;
    }
    return false;
}

// A bank serves one word per pass. A word is broadcast to all its lanes, except for atomics.
static unsigned count_busiest_bank_passes(const Gpu *gpu, const uint64_t *addresses, unsigned count,
                                          RequestKind kind)
{
    if (!has_bank_conflict(gpu, addresses, count, kind)) // the usual case, which needs no sort
        return 1;
    uint64_t sorted[GPU_MAX_WARP];
    sort_addresses(addresses, count, sorted);
    const int shift = __builtin_ctz(gpu->size.bank_bytes);
    uint8_t words[GPU_MAX_BANKS] = {};
    unsigned max = 0;
    // Wide accesses are aligned, so two of them conflict exactly if their first banks do.
    for (unsigned i = 0; i < count; i++) {
        if (i == 0 || kind == REQUEST_ATOMIC || sorted[i] >> shift != sorted[i - 1] >> shift) {
            const unsigned depth = ++words[sorted[i] >> shift & (gpu->size.banks - 1)];
            max = MAX(max, depth);
        }
    }
    return max;
}

// Whether each lane has the same address as the lane at XOR `distance`, if that is active.
static bool are_lanes_paired(const WarpRequest *request, unsigned distance)
{
    for (unsigned i = 0; i < request->count; i++) {
        for (unsigned j = i + 1; j < MIN(i + distance + 1, request->count); j++) {
            if ((request->lanes[i] ^ request->lanes[j]) == distance &&
                request->addresses[i] != request->addresses[j])
                return false;
        }
    }
    return true;
}

// A wide request is split into phases of as many lanes as the banks can serve. Paired reads double
// that number.
BankUse request_count_bank_passes(const Gpu *gpu, const WarpRequest *request, RequestKind kind)
{
    const unsigned words = MAX(request->width / gpu->size.bank_bytes, 1);
    const bool in_pairs = words > 1 && kind == REQUEST_READ &&
                          (are_lanes_paired(request, 1) || are_lanes_paired(request, 2));
    const unsigned phase = MAX(gpu->size.banks / words, 1) * (in_pairs ? 2 : 1);
    BankUse use = {};
    for (unsigned first = 0, end = 0; first < request->count; first = end) {
        while (end < request->count && (request->lanes[end] ^ request->lanes[first]) < phase)
            end++;
        use.passes += count_busiest_bank_passes(gpu, request->addresses + first, end - first, kind);
        use.ideal++;
    }
    return use;
}
