// A copy of a launch's profile in which an adviser removes one kind of waste. The difference
// between the two forecasts is what that change would save.
#pragma once

#include "model/access_pattern.h"
#include "model/advice.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"

#include <glib.h>

typedef struct {
    const LineProfile *line;
    const AccessPattern *pattern;
    Counts counts; // the part of the line's counts that is due to this access
} LineAccess;

typedef struct {
    const Gpu *gpu;
    Language language;
    bool has_fixed_launches; // see advice_rank_changes()
    unsigned launch_count;   // of this kernel
    const LaunchProfile *launch;
    Counts totals;    // of `launch`
    GArray *accesses; // of LineAccess, for every line of `launch`

    // An adviser changes the remaining members.
    LaunchProfile changed;    // has the lines of `launch`, in the same order
    double path_factor;       // for a group's time; 0 derives it from the counts
    double round_trip_factor; // for a group's waits for memory
    double saved_launches;    // the fraction of the launches that are no longer needed
    double weight;            // of the evidence that `message` describes
    const LineProfile *line;  // of `launch`; NULL if the advice is about the whole launch
    char *message;            // NULL while there is no advice
    char *hint;
} WhatIf;

// Looks for one kind of waste. If there is any, it changes the counts and describes it.
typedef void (*Adviser)(WhatIf *what_if);

#define EACH_ACCESS(access, what_if)                                                               \
    for (const LineAccess *(access) = (const LineAccess *)(what_if)->accesses->data;               \
         (access) != (const LineAccess *)(what_if)->accesses->data + (what_if)->accesses->len;     \
         (access)++)
#define EACH_LINE(line, what_if)                                                                   \
    for (const LineProfile *(line) = (const LineProfile *)(what_if)->launch->lines->data;          \
         (line) !=                                                                                 \
         (const LineProfile *)(what_if)->launch->lines->data + (what_if)->launch->lines->len;      \
         (line)++)

// Fills the members from `launch` on. Borrows `launch` until what_if_clear().
void what_if_begin(WhatIf *what_if, const LaunchProfile *launch);
void what_if_clear(WhatIf *what_if);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WhatIf, what_if_clear)
// Returns the forecast of the changed launch, in seconds.
double what_if_forecast(const WhatIf *what_if);
double forecast_launch_seconds(const Gpu *gpu, const LaunchProfile *launch);

// Returns whether `weight` is the largest so far. If so, the advice is now about `line`, which may
// be NULL, and the caller sets its text.
bool what_if_select(WhatIf *what_if, const LineProfile *line, double weight);
// `format` is also a pattern for terms_expand(). An argument may be the text that is replaced.
void what_if_set_message(WhatIf *what_if, const char *format, ...) G_GNUC_PRINTF(2, 3);
void what_if_set_hint(WhatIf *what_if, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Returns the counts in `what_if->changed` that correspond to `line` of the original launch.
Counts *what_if_get_counts(WhatIf *what_if, const LineProfile *line);
// Replaces the counts of `access` with `counts`.
void what_if_replace_access(WhatIf *what_if, const LineAccess *access, const Counts *counts);
// Multiplies the instructions and requests of `line` by `factor`. The data that it transfers
// between the caches and memory stays the same.
void what_if_scale_instructions(WhatIf *what_if, const LineProfile *line, double factor);

// Returns the totals of the launch's accesses with `role` to the array of `pattern`.
AccessPattern what_if_sum_accesses(const WhatIf *what_if, const AccessPattern *pattern,
                                   AccessRole role);
double what_if_count_warps(const WhatIf *what_if);
// Returns the mean number of distinct elements of its most used buffer that a work-item accesses
// with `role`.
double what_if_count_item_elements(const WhatIf *what_if, AccessRole role);
bool what_if_uses_local_memory(const WhatIf *what_if);
// Returns the fraction of the line's cache traffic that is not due to private arrays.
double line_get_global_share(const LineProfile *line);
// Whether a work-item accesses the same address in most iterations.
bool access_is_repeated(const AccessPattern *pattern);
// Returns "read", "write" or "update".
const char *access_get_verb(const LineAccess *access);
