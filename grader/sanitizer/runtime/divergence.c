#include "sanitizer/runtime/divergence.h"
#include "model/finding.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

static bool is_converged(const WorkItem *a, const WorkItem *b)
{
    return a->state == b->state &&
           (a->state == ITEM_FINISHED ||
            (a->waits_at == b->waits_at && a->signature == b->signature && a->fences == b->fences));
}

static char *format_item(const ThreadState *thread, const WorkItem *item)
{
    return report_format_item(thread, thread->group_start | (ShadowWord)(item - thread->items)
                                                                << SHADOW_ITEM_SHIFT);
}

static void report_divergence(ThreadState *thread, const WorkItem *waiting, const WorkItem *other)
{
    Site site = {.position = thread_get_site(thread, waiting->waits_at)->position};
    const bool is_at_other_barrier =
        other->state == ITEM_WAITING && other->waits_at != waiting->waits_at;
    Site other_site = {.position = is_at_other_barrier
                                       ? thread_get_site(thread, other->waits_at)->position
                                       : site.position};
    if (is_at_other_barrier && site.position.line == other_site.position.line) {
        // One barrier in a helper, reached through two calls.
        site.position = thread_get_site(thread, waiting->waits_at)->caller;
        other_site.position = thread_get_site(thread, other->waits_at)->caller;
    }
    const FindingKey key = {FINDING_BARRIER_DIVERGENCE, .at = &site,
                            .other = is_at_other_barrier ? &other_site : NULL};
    if (!report_is_new(thread->run, key))
        return;
    size_t arrived = 0;
    for (size_t i = 0; i < thread->launch->item_count; i++)
        arrived += is_converged(waiting, &thread->items[i]);
    Finding *finding = report_add(
        thread->run, key,
        report_expand_terms(thread->run, "only %zu of a {group}'s %zu {item}s get here together"),
        arrived, thread->launch->item_count);
    g_autofree char *first = format_item(thread, waiting);
    g_autofree char *second = format_item(thread, other);
    if (is_at_other_barrier) {
        finding->at.label = g_strdup_printf("%s waits here", first);
        finding->other.label = g_strdup_printf("%s waits here", second);
    } else {
        finding->at.label = g_strdup_printf(
            "%s waits here, but %s %s", first, second,
            other->state == ITEM_FINISHED
                ? "has finished"
                : report_expand_terms(thread->run,
                                      "is in another iteration{ or has other arguments|}"));
    }
    finding->detail = g_strdup(report_expand_terms(
        thread->run,
        "{A barrier or an async copy|__syncthreads()} needs every {item} of the {group}, at the "
        "same "
        "call and in the same iteration. Otherwise a GPU can hang or give wrong results."));
    finding->hint = g_strdup(report_expand_terms(
        thread->run, "move it out of any if, loop or early return that depends on the "
                     "{item}, and guard only the memory accesses"));
}

bool divergence_check(ThreadState *thread)
{
    const WorkItem *first = &thread->items[0];
    for (const WorkItem *item = first + 1; item < first + thread->launch->item_count; item++) {
        if (is_converged(first, item))
            continue;
        if (first->state == ITEM_WAITING)
            report_divergence(thread, first, item);
        else
            report_divergence(thread, item, first);
        return run_tolerates(thread->run, FINDING_BARRIER_DIVERGENCE);
    }
    return true;
}

static void report_exited_threads(ThreadState *thread, const WorkItem *waiting,
                                  const WorkItem *exited, size_t exited_count)
{
    const FindingKey key = {FINDING_BARRIER_DIVERGENCE, true,
                            thread_get_site(thread, waiting->waits_at)};
    if (!report_is_new(thread->run, key))
        return;
    Finding *finding =
        report_add(thread->run, key, "%zu of a block's %zu threads exit before this barrier",
                   exited_count, thread->launch->item_count);
    g_autofree char *first = format_item(thread, waiting);
    g_autofree char *second = format_item(thread, exited);
    finding->at.label = g_strdup_printf("%s waits here, but %s has exited", first, second);
    finding->detail = g_strdup("__syncthreads() does not wait for threads that have exited, so "
                               "this is no error. They do none of the work that follows it.");
}

bool divergence_check_block(ThreadState *thread)
{
    const WorkItem *waiting = NULL;
    const WorkItem *exited = NULL;
    size_t exited_count = 0;
    for (const WorkItem *item = thread->items; item < thread->items + thread->launch->item_count;
         item++) {
        if (item->state == ITEM_FINISHED) {
            exited = exited_count++ ? exited : item;
        } else if (!waiting) {
            waiting = item;
        } else if (!is_converged(waiting, item)) {
            report_divergence(thread, waiting, item);
            return run_tolerates(thread->run, FINDING_BARRIER_DIVERGENCE);
        }
    }
    if (waiting && exited)
        report_exited_threads(thread, waiting, exited, exited_count);
    return true;
}

void divergence_report_warp_call(ThreadState *thread, size_t caller_index, size_t other_index)
{
    const WorkItem *caller = &thread->items[caller_index];
    const WorkItem *other = &thread->items[other_index];
    const LaneMask mask = thread->block->lanes[caller_index].call.mask;
    const LaneMask other_mask = thread->block->lanes[other_index].call.mask;
    const bool has_other_mask = other->state == ITEM_WAITING_FOR_WARP && other_mask != mask;
    const FindingKey key = {
        FINDING_BARRIER_DIVERGENCE, .at = thread_get_site(thread, caller->waits_at),
        .other = caller == other ? NULL : thread_get_site(thread, other->waits_at)};
    if (!report_is_new(thread->run, key))
        return;
    Finding *finding = report_add(thread->run, key, "the mask 0x%08x %s lane %zu, which %s", mask,
                                  caller == other ? "leaves out" : "names", other_index % WARP_SIZE,
                                  caller == other  ? "makes this call"
                                  : has_other_mask ? "passes another mask"
                                                   : "does not make this call");
    g_autofree char *first = format_item(thread, caller);
    g_autofree char *second = format_item(thread, other);
    finding->at.label =
        g_strdup_printf("%s %s", first, caller == other ? "calls it" : "waits here");
    if (has_other_mask)
        finding->other.label =
            g_strdup_printf("%s waits here with the mask 0x%08x", second, other_mask);
    else if (caller != other)
        finding->other.label = g_strdup_printf("%s waits here", second);
    finding->detail = g_strdup(
        "Each caller must be in the mask, and every lane in it that has not exited must call the "
        "same function with the same mask. Otherwise a GPU can hang or give wrong results.");
    finding->hint = g_strdup("call it outside the branch, or compute the mask before the branch "
                             "with __ballot_sync(0xffffffff, condition)");
}
