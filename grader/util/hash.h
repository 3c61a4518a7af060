// A fast hash of memory. It is not cryptographic; GLib's checksums take several times as long as
// a copy.
#pragma once

#include <stdint.h>

// Returns `hash` updated with `size` bytes.
uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, uint64_t size);
