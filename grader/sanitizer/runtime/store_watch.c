#include "sanitizer/runtime/store_watch.h"
#include "sanitizer/runtime/report.h"

static uint64_t get_distance(uint64_t left, uint64_t right)
{
    return MAX(left, right) - MIN(left, right);
}

void store_watch_record(StoreWatch *watch, const ThreadState *thread, const Site *site,
                        uint64_t offset, uint64_t size)
{
    const uint64_t nearest = CLAMP(watch->target, offset, offset + size - 1);
    if (watch->site &&
        get_distance(nearest, watch->target) > get_distance(watch->offset, watch->target))
        return;
    const bool is_repeat =
        watch->site && nearest == watch->offset && watch->site_launch_index == watch->launch_index;
    watch->count = is_repeat ? watch->count + 1 : 1;
    watch->site = site;
    watch->site_launch_index = watch->launch_index;
    watch->offset = nearest;
    g_free(watch->item);
    watch->item = report_format_item(thread, thread->shadow_bits);
}
