#include "util/hash.h"

#include <string.h>

#define HASH_LANE_COUNT 4
#define HASH_MULTIPLIER 0x9e3779b97f4a7c15

static uint64_t mix_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * HASH_MULTIPLIER;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, uint64_t size)
{
    uint64_t lanes[HASH_LANE_COUNT] = {};
    uint64_t offset = 0;
    for (; offset + sizeof lanes <= size; offset += sizeof lanes) {
        uint64_t words[HASH_LANE_COUNT];
        memcpy(words, bytes + offset, sizeof words);
        for (unsigned lane = 0; lane < HASH_LANE_COUNT; lane++)
            lanes[lane] = mix_word(lanes[lane] + 1, words[lane]);
    }
    for (; offset < size; offset++)
        hash = mix_word(hash + 1, bytes[offset]);
    for (unsigned lane = 0; lane < HASH_LANE_COUNT; lane++)
        hash = mix_word(hash + 1, lanes[lane]);
    return hash;
}
