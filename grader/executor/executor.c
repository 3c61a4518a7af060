#include "executor/executor.h"
#include "executor/command.h"
#include "model/plan.h"

ExecutorOutcome executor_load_plan(Executor *executor, const Plan *plan, GError **error)
{
    const ExecutorOps *ops = executor->ops;
    const ExecutorOutcome outcome =
        ops->synchronize ? ops->synchronize(executor, error) : EXECUTOR_OK;
    return outcome == EXECUTOR_OK && ops->allocate ? ops->allocate(executor, plan, error) : outcome;
}

static ExecutorOutcome copy_buffers(Executor *executor, CopyDirection direction, DeviceRun run,
                                    GError **error)
{
    return executor->ops->copy ? executor->ops->copy(executor, direction, run, error) : EXECUTOR_OK;
}

ExecutorOutcome executor_run_plan(Executor *executor, const LaunchCommand *command, GError **error)
{
    ExecutorOutcome outcome = copy_buffers(executor, COPY_TO_DEVICE, command->run, error);
    if (outcome == EXECUTOR_OK)
        outcome = executor->ops->launch(executor, command, error);
    if (outcome == EXECUTOR_OK)
        outcome = copy_buffers(executor, COPY_FROM_DEVICE, command->run, error);
    return outcome;
}
