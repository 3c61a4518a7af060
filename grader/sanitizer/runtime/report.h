// Creates the detectors' findings, and names the work-items and elements in them.
#pragma once

#include "model/finding.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    FindingKind kind;
    bool is_note;
    const Site *at;
    const Site *other; // may be NULL
} FindingKey;

// Whether `key` needs a finding. Each kind is reported once for a line, or for a race's pair of
// lines; a repeat increments the count of the existing finding.
bool report_is_new(RunState *run, FindingKey key);
// The caller clears the result.
SourceLocation report_locate_site(const RunState *run, const Site *site);
// `run` owns the result.
Finding *report_add(RunState *run, FindingKey key, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Adds the findings of `later` to `run`, as if it had reported them next. Returns false, and adds
// nothing, if they might not all fit.
bool report_merge(RunState *run, const RunState *later);

// The work-group that made the access `record`. The result is valid until the next group begins.
const GroupStart *report_find_group(const ThreadState *thread, ShadowWord record);
// terms_expand() in the language of `run`.
const char *report_expand_terms(const RunState *run, const char *pattern) G_GNUC_FORMAT(2);
// Returns text such as "work-item (3, 4)" or "thread 3 of block 1", which the caller frees.
char *report_format_item(const ThreadState *thread, ShadowWord record);
// Returns text such as "bins[17]", which the caller frees.
char *report_format_element(const Region *region, int64_t offset);
// The start, in the preprocessed text, of the operand that `site` accesses.
const char *report_find_operand(const RunState *run, const Site *site);
