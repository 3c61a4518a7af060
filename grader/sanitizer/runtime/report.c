#include "sanitizer/runtime/report.h"
#include "frontend/positions.h"
#include "frontend/unit.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/terms.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/tokens.h"

#include <inttypes.h>

#define MAX_FINDINGS 24

// Only a race is about two lines; anything else is reported once for its first.
static void *make_key(FindingKey key)
{
    const uint64_t first = key.at->position.line;
    const bool is_pair = key.kind == FINDING_DATA_RACE && key.other;
    const uint64_t second = is_pair ? key.other->position.line : first;
    const uint64_t lines = MIN(first, second) << 32 | MAX(first, second) << 8;
    return GSIZE_TO_POINTER(lines | (uint64_t)key.kind << 1 | key.is_note);
}

bool report_is_new(RunState *run, FindingKey key)
{
    Finding *existing = g_hash_table_lookup(run->reported, make_key(key));
    if (existing) {
        existing->count++;
        return false;
    }
    // A full list still accepts the first finding of each kind, so that no verdict is lost.
    for (guint i = MAX_FINDINGS; i <= run->findings->len; i++) {
        const Finding *finding = run->findings->pdata[i - 1];
        if (finding->kind == key.kind && finding->is_note == key.is_note)
            return false;
    }
    return true;
}

SourceLocation report_locate_site(const RunState *run, const Site *site)
{
    if (!site->shadow_bits || !site->position.line)
        return unit_get_location(run->compiled->unit, site->position);
    return unit_get_location(
        run->compiled->unit,
        unit_get_position(run->compiled->unit, report_find_operand(run, site)));
}

Finding *report_add(RunState *run, FindingKey key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Finding *finding = findings_add(run->findings, key.kind, "%s", message);
    finding->is_note = key.is_note;
    finding->count = 1;
    finding->at = report_locate_site(run, key.at);
    if (key.other)
        finding->other = report_locate_site(run, key.other);
    if (run->range)
        finding->launch = range_describe(run->range, run_get_language(run));
    g_hash_table_insert(run->reported, make_key(key), finding);
    return finding;
}

static void *find_key(const RunState *run, const Finding *finding)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, run->reported);
    for (void *key, *value; g_hash_table_iter_next(&iterator, &key, &value);) {
        if (value == finding)
            return key;
    }
    g_assert_not_reached();
}

bool report_merge(RunState *run, const RunState *later)
{
    if (later->findings->len > 0 && run->findings->len + later->findings->len >= MAX_FINDINGS)
        return false;
    for (guint i = 0; i < later->findings->len; i++) {
        const Finding *finding = later->findings->pdata[i];
        void *key = find_key(later, finding);
        Finding *existing = g_hash_table_lookup(run->reported, key);
        if (existing)
            existing->count += finding->count;
        else
            g_hash_table_insert(run->reported, key, findings_add_copy(run->findings, finding));
    }
    return true;
}

const GroupStart *report_find_group(const ThreadState *thread, ShadowWord record)
{
    const GroupStart *groups = &g_array_index(thread->launch->groups, GroupStart, 0);
    guint low = 0;
    for (guint high = thread->launch->groups->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (groups[middle].first <= record)
            low = middle;
        else
            high = middle;
    }
    return &groups[low];
}

// Omits the last dimensions if their `extents` are 1.
static void append_index(GString *text, const size_t index[3], const size_t extents[3])
{
    if (extents[2] > 1)
        g_string_append_printf(text, "(%zu, %zu, %zu)", index[0], index[1], index[2]);
    else if (extents[1] > 1)
        g_string_append_printf(text, "(%zu, %zu)", index[0], index[1]);
    else
        g_string_append_printf(text, "%zu", index[0]);
}

// Gives the values of threadIdx and blockIdx.
static char *format_thread(const ThreadState *thread, const WorkItem *item, uint64_t group)
{
    const size_t *grid = thread->geometry[QUERY_GROUP_COUNT];
    GString *text = g_string_new("thread ");
    append_index(text, item->local_id, thread->geometry[QUERY_LOCAL_SIZE]);
    append_index(g_string_append(text, " of block "),
                 (size_t[]){group % grid[0], group / grid[0] % grid[1], group / grid[0] / grid[1]},
                 grid);
    return g_string_free(text, FALSE);
}

const char *report_expand_terms(const RunState *run, const char *pattern)
{
    return terms_expand(run_get_language(run), pattern);
}

char *report_format_item(const ThreadState *thread, ShadowWord record)
{
    if (shadow_word_get_item(record) >= FIRST_COPY_ITEM)
        return g_strdup("an async copy");
    const Range *range = thread->launch->range;
    const WorkItem *item = &thread->items[shadow_word_get_item(record)];
    uint64_t group = report_find_group(thread, record)->index;
    if (run_get_language(thread->run) == LANGUAGE_CUDA)
        return format_thread(thread, item, group);
    GString *text = g_string_new(range->dimensions > 1 ? "work-item (" : "work-item ");
    for (unsigned d = 0; d < range->dimensions; d++) {
        const size_t groups = thread->geometry[QUERY_GROUP_COUNT][d];
        g_string_append_printf(text, "%s%" PRIu64, d ? ", " : "",
                               range->offset[d] + group % groups * range->local[d] +
                                   item->local_id[d]);
        group /= groups;
    }
    return g_string_free(g_string_append(text, range->dimensions > 1 ? ")" : ""), FALSE);
}

static int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

char *report_format_element(const Region *region, int64_t offset)
{
    if (region->latest_view) {
        offset -= (int64_t)region->latest_view->view_offset;
        region = region->latest_view;
    }
    offset -= (int64_t)region->name_offset;
    GString *text = g_string_new(region->name);
    for (unsigned d = 0; d < region->rank; d++) {
        size_t stride = region->element_size;
        for (unsigned inner = d + 1; inner < region->rank; inner++)
            stride *= MAX(region->extents[inner], 1);
        const int64_t index = divide_down(offset, (int64_t)stride);
        g_string_append_printf(text, "[%" PRId64 "]", index);
        offset -= index * (int64_t)stride;
    }
    return g_string_free(text, FALSE);
}

// clang locates a store at its operator and a member at its name, after the operand's start.
const char *report_find_operand(const RunState *run, const Site *site)
{
    const char *at = unit_get_text_at(run->compiled->unit, site->position);
    const char *cursor = unit_get_text_at(run->compiled->unit, (Position){site->position.line, 1});
    const char *found = at;
    for (Token token; (token = token_next(&cursor)).kind != TOKEN_END && token.start < at;) {
        if (token.kind != TOKEN_WORD && !token_is(token, "*"))
            continue;
        const char *end = token.start + token_get_operand_length(token.start);
        const bool is_target = end + strspn(end, " ") == at && strchr("=+-*/%&|^<>", *at);
        if (found == at && token.start < end &&
            (is_target || (end > at && strchr(".>", at[-1]) &&
                           !memchr(token.start, '(', (size_t)(at - token.start)))))
            found = token.start;
    }
    return found == at && (g_str_has_prefix(at, "++") || g_str_has_prefix(at, "--"))
               ? at + 2 + strspn(at + 2, " ")
               : found;
}
