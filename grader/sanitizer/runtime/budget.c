#include "sanitizer/runtime/budget.h"
#include "model/finding.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/string.h"

// The loop that exhausts the steps may be a short one inside the infinite one. The kernel gets this
// many more iterations, and the outermost loop that iterates during them is reported.
#define MAX_ITERATIONS_PAST_BUDGET 200000

void budget_grant_group_steps(ThreadState *thread, int64_t used_step_count)
{
    const Budget *budget = &thread->run->budget;
    thread->group_steps_left = MIN(budget->group, budget->launch - used_step_count);
    thread->run->step_usage.is_launch_limited = thread->group_steps_left < budget->group;
}

static const char *get_waiting_remark(const ThreadState *thread)
{
    if (thread->block)
        return " A loop that waits for another thread must read an atomic or a volatile variable.";
    return thread->launch->code->reads_atomics ? " If it waits for another work-item, nothing "
                                                 "guarantees that the other one runs meanwhile."
                                               : "";
}

static void report_timeout(ThreadState *thread)
{
    const FindingKey key = {FINDING_TIMEOUT, .at = thread->endless_loop};
    const bool is_item_limited = thread->group_steps_left > thread->run->budget.item;
    Finding *finding =
        report_add(thread->run, key, "this loop does not end, or takes far too long");
    g_autofree char *item = report_format_item(thread, thread->shadow_bits);
    finding->at.label = g_strdup_printf("%s is still in it", item);
    StepUsage *usage = &thread->run->step_usage;
    usage->exhausted_limit = is_item_limited ? thread->run->budget.item : thread->run->budget.group;
    // Work-items that never suspend run one after another, so the earlier ones have finished.
    usage->made_progress =
        !is_item_limited && (usage->is_launch_limited || !thread->launch->code->resume);
    g_autofree char *steps = string_format_count((uint64_t)usage->exhausted_limit);
    finding->detail = g_strdup_printf(
        "It was stopped after at least %s steps (iterations and memory accesses).%s", steps,
        get_waiting_remark(thread));
    finding->hint = g_strdup(report_expand_terms(
        thread->run, "check that the loop's condition can become false for every {item}"));
}

void budget_handle_exhaustion(ThreadState *thread, SiteIndex loop_index)
{
    const Site *loop = thread_get_site(thread, loop_index);
    thread_require_serial_order(thread);
    if (thread->run->budget.is_soft_limit && thread->group_steps_left <= thread->run->budget.item)
        longjmp(thread->stop, 1);
    if (!thread->endless_loop || loop->loop_rank < thread->endless_loop->loop_rank)
        thread->endless_loop = loop;
    if (++thread->iterations_past_budget < MAX_ITERATIONS_PAST_BUDGET)
        return;
    report_timeout(thread);
    longjmp(thread->stop, 1);
}
