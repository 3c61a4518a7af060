#include "sanitizer/runtime/group_runner.h"
#include "sanitizer/runtime/budget.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/resident_blocks.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/scheduler.h"
#include "sanitizer/runtime/shadow_word.h"

static void configure_race_detector(ThreadState *thread)
{
    const KernelCode *code = thread->launch->code;
    for (Space space = 0; space < SPACE_COUNT; space++) {
        // In local memory, a barrier already orders every access that it could release.
        const bool has_edges =
            thread->launch->sync_graph && (code->has_fence || space == SPACE_GLOBAL);
        // One reader can represent all, unless it runs again with no fence in between.
        const unsigned fence_flag = space == SPACE_LOCAL ? FENCE_LOCAL : FENCE_GLOBAL;
        const bool interleaves = thread->run->reverse_schedule ||
                                 code->omitted_fences & fence_flag || code->has_warp_calls ||
                                 code->has_polls || code->scoped_fences & fence_flag;
        thread->max_peers[space] = has_edges || (code->has_block_scope && space == SPACE_GLOBAL)
                                       ? MAX_SYNCHRONIZING_PEERS
                                   : code->has_warp_barrier ? MAX_WARP_PEERS
                                   : interleaves            ? 2
                                                            : 1;
        thread->is_simple[space] = !has_edges && !code->has_copies && !code->has_warp_barrier &&
                                   !(code->scoped_fences & fence_flag);
        // This makes an empty cell dead, and one from an earlier launch.
        thread->expired_before[space] = (ShadowWord)(thread->launch->first_epoch + 1)
                                        << SHADOW_EPOCH_SHIFT;
    }
}

static void run_groups(ThreadState *thread, GroupSource *groups)
{
    int64_t steps_left = thread->run->budget.launch;
    for (uint64_t index;
         groups->get_next(groups, thread->run->budget.launch - steps_left, &index);) {
        budget_grant_group_steps(thread, thread->run->budget.launch - steps_left);
        const int64_t granted = thread->group_steps_left;
        StepUsage *usage = &thread->run->step_usage;
        scheduler_run_group(thread, index);
        const int64_t used = granted - thread->group_steps_left;
        usage->peak_group_steps = MAX(usage->peak_group_steps, used);
        steps_left -= used;
    }
}

// `blocks` is NULL unless the kernel is CUDA and its threads can suspend.
static bool run_until_stopped(ThreadState *thread, GroupSource *groups, ResidentBlocks *blocks)
{
    if (setjmp(thread->stop))
        return false;
    if (blocks)
        resident_blocks_run(blocks);
    else
        run_groups(thread, groups);
    return true;
}

bool group_runner_run(ThreadState *thread, GroupSource *groups)
{
    configure_race_detector(thread);
    g_autoptr(ResidentBlocks) blocks =
        thread->block && thread->launch->code->resume ? resident_blocks_new(thread, groups) : NULL;
    return run_until_stopped(thread, groups, blocks);
}
