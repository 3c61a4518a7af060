// Adds the finding for an invalid access.
#pragma once

#include "sanitizer/runtime/access_window.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

void bounds_report(ThreadState *thread, SiteIndex site_index, uint64_t address, uint64_t size);
// Reports an `index` outside a row of `extent` elements: an error if the access leaves the struct
// member that contains the row, and otherwise a note. bounds_report() covers leaving the region.
void bounds_report_index(ThreadState *thread, SiteIndex site_index, int64_t index, uint64_t extent,
                         uint64_t leaves_member);
void bounds_report_dangling(ThreadState *thread, const Site *site, const Region *region);

static inline bool region_matches_site(const Region *region, const Site *site)
{
    return region->space == site->space || site->space == SPACE_GENERIC;
}

// bounds_find() for an address that the table does not have.
Region *bounds_find_slow_path(const ThreadState *thread, const Site *site, uint64_t address,
                              uint64_t size, uint64_t *offset);

// For an `address` that bounds_find() has just found at `offset` in `region`. The window ends with
// the view that it is in, if any.
AccessWindow bounds_make_window(const Region *region, const Site *site, uint64_t address,
                                uint64_t offset);

// Returns the region that contains all of the access, and sets `offset`; or returns NULL.
static inline Region *bounds_find(const ThreadState *thread, const Site *site, uint64_t address,
                                  uint64_t size, uint64_t *offset)
{
    const uint64_t id = address >> REGION_SHIFT;
    Region *region = thread->regions[id];
    *offset = address - region_get_address(id);
    if (G_UNLIKELY(!region)) {
        uint64_t resolved_offset; // so that `*offset` can stay in a register
        region = bounds_find_slow_path(thread, site, address, size, &resolved_offset);
        *offset = resolved_offset;
        return region;
    }
    const bool fits = *offset < region->size && size <= region->size - *offset;
    return fits && !(address & site->misalignment) && region_matches_site(region, site) ? region
                                                                                        : NULL;
}
