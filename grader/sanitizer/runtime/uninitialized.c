#include "sanitizer/runtime/uninitialized.h"
#include "model/finding.h"
#include "model/program.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/arithmetic.h"
#include "util/pages.h"

void uninitialized_record_read(ThreadState *thread, Site *site, const Region *region,
                               uint64_t offset, uint64_t size)
{
    if (site->is_component || site->uninitialized_element)
        return;
    for (const uint64_t last = offset + size - 1; offset < last && !region->uninitialized[offset];)
        offset++;
    const uint16_t writer = region->origin_site_ids ? region->origin_site_ids[offset] : 0;
    if (!writer || !site->uninitialized_writer)
        thread_require_serial_order(thread);
    if (!writer)
        site->uninitialized_element = report_format_element(region, (int64_t)offset);
    else if (!site->uninitialized_writer)
        site->uninitialized_writer = thread->run->compiled->access_sites->pdata[writer];
}

void uninitialized_record_write(ThreadState *thread, const Site *site, Region *region,
                                uint64_t offset, uint64_t size, const uint8_t *uninitialized)
{
    if (!region->uninitialized) {
        thread_require_serial_order(thread);
        region->uninitialized = pages_new(region->size, false);
        thread_clear_checked_windows(thread);
    }
    region->has_new_uninitialized = true;
    for (uint64_t i = 0; i < size; i++) {
        if (!uninitialized[i] || (site->may_copy_bit_fields && uninitialized[i] != UINT8_MAX) ||
            (site->padding_mask && site->padding_mask->data[i % site->padding_mask->len]))
            continue;
        thread_require_serial_order(thread);
        region_create_origins(region);
        region->origin_site_ids[offset + i] = (uint16_t)(site->shadow_bits >> SHADOW_SITE_SHIFT);
    }
}

// How likely `source` is the declaration that made a value at `user` uninitialized; 0 if it is
// none. Every array and struct is a source of what is read from it, even if it has an initializer.
static unsigned rank_declaration(const Site *user, const Site *source)
{
    if (!source->variable)
        return 0;
    const bool had_uninitialized_condition = user->uninitialized_writer == user;
    return had_uninitialized_condition ? 2 + !source->is_aggregate : 1;
}

// A load that read uninitialized memory, or else a variable that may have been uninitialized.
static const Site *find_origin(const Site *use)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    g_ptr_array_add(users, (void *)use);
    const Site *declaration = NULL;
    unsigned best_rank = 0;
    for (guint next = 0; next < users->len; next++) {
        const Site *user = users->pdata[next];
        const GPtrArray *sources = user->sources;
        for (guint i = 0; sources && i < sources->len; i++) {
            const Site *source = sources->pdata[i];
            if (source->uninitialized_element)
                return source;
            if (rank_declaration(user, source) > best_rank) {
                declaration = source;
                best_rank = rank_declaration(user, source);
            }
            if (source->uninitialized_writer &&
                !g_ptr_array_find(users, source->uninitialized_writer, NULL))
                g_ptr_array_add(users, (void *)source->uninitialized_writer);
        }
    }
    return declaration;
}

static void explain_origin(const RunState *run, Finding *finding, const Site *origin)
{
    if (collective_is_shuffle(origin->collective)) {
        finding->other.label = g_strdup_printf("%s, which is not in the mask or has exited",
                                               origin->uninitialized_element);
        finding->hint =
            g_strdup("let every lane of the warp take part, with a neutral value if it has no "
                     "data, or ignore the result when the source lane is inactive");
    } else if (origin->uninitialized_element) {
        finding->other.label =
            g_strdup_printf("%s has no value yet", origin->uninitialized_element);
        finding->hint = g_strdup(
            origin->space == SPACE_LOCAL
                ? report_expand_terms(run,
                                      "write every element before {the barrier|__syncthreads()}; "
                                      "{local} memory does not start as zeros")
                : "write the element before reading it; this buffer does not start as zeros");
    } else if (g_str_equal(origin->variable, "retval")) {
        g_clear_pointer(&finding->other.file, g_free);
        finding->hint = g_strdup("make every path through the function return a value");
    } else {
        finding->other.label = g_strdup_printf("'%s' starts with no value", origin->variable);
        finding->hint = g_strdup_printf("give '%s' a value where it is declared", origin->variable);
    }
}

static Finding *report_uninitialized(RunState *run, const Site *site, const char *consequence)
{
    const Site *origin = find_origin(site);
    const FindingKey key = {FINDING_UNINITIALIZED, .at = site, .other = origin};
    Finding *finding = report_add(run, key, "an uninitialized value %s", consequence);
    finding->detail = g_strdup("It can be anything, and it can change from one run to the next.");
    if (origin)
        explain_origin(run, finding, origin);
    return finding;
}

static bool is_new_finding(RunState *run, const Site *site)
{
    return report_is_new(run, (FindingKey){FINDING_UNINITIALIZED, .at = site});
}

void uninitialized_report_use(ThreadState *thread, SiteIndex site_index, uint64_t use)
{
    const Site *site = thread_get_site(thread, site_index);
    static const char *const consequences[] = {
        [USE_BRANCH] = "decides a branch",
        [USE_ADDRESS] = "is used in an address",
        [USE_PRINT] = "is printed",
        [USE_ARGUMENT] = "is passed to a built-in function",
        [USE_EVENT] = "is waited for as an event",
    };
    if (!is_new_finding(thread->run, site))
        return;
    g_autofree char *item = report_format_item(thread, thread->shadow_bits);
    report_uninitialized(thread->run, site, consequences[use])->at.label =
        g_strdup_printf("%s uses it", item);
}

void uninitialized_record_condition(ThreadState *thread, SiteIndex branch_index)
{
    Site *branch = thread_get_site(thread, branch_index);
    if (branch->uninitialized_writer == branch)
        return;
    thread_require_serial_order(thread);
    branch->uninitialized_writer = branch;
}

void uninitialized_check_output(RunState *run, const Region *region, uint64_t start, uint64_t end)
{
    if (!region->origin_site_ids)
        return;
    for (uint64_t offset = start; offset < end; offset++) {
        if (!region->uninitialized[offset] || !region->origin_site_ids[offset])
            continue;
        const Site *site = run->compiled->access_sites->pdata[region->origin_site_ids[offset]];
        if (is_new_finding(run, site)) {
            g_autofree char *element = report_format_element(region, (int64_t)offset);
            g_autofree char *consequence = g_strconcat("ends up in ", element, NULL);
            report_uninitialized(run, site, consequence)->at.label = g_strdup("stored here");
        }
        offset = round_up(offset + 1, region->element_size) - 1;
    }
}
