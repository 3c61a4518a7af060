#include "sanitizer/runtime/local_dependence.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/trace/trace.h"

#include <glib.h>

struct FrozenByte {
    uint16_t writer;
    uint8_t value;
    bool is_frozen;
};

void local_dependence_apply(const ThreadState *thread, Region *region, uint64_t offset,
                            uint64_t size, bool is_write)
{
    if (!region->frozen)
        region->frozen = g_new0(struct FrozenByte, region->size);
    const uint16_t item = (uint16_t)shadow_word_get_item(thread->shadow_bits);
    for (uint64_t index = offset; index < offset + size; index++) {
        struct FrozenByte *byte = &region->frozen[index];
        if (is_write) {
            byte->writer = item;
        } else if (byte->writer != item) {
            byte->value = byte->is_frozen ? byte->value : region->bytes[index];
            if (!byte->is_frozen)
                trace_record_local_exchange(thread->run->trace);
            byte->is_frozen = true;
            region->bytes[index] = byte->value;
        }
    }
}
