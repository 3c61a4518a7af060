#include "session/programs.h"
#include "executor/virtual_device.h"
#include "model/counts.h"
#include "model/kernel_launch.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/run_summary.h"
#include "model/sources.h"
#include "model/value.h"
#include "profile/merge.h"
#include "session/allocations.h"

static void free_record(void *data)
{
    ProgramRecord *record = data;
    for (unsigned i = 0; i < record->kernel_count; i++)
        g_clear_pointer(&record->kernels[i].longest, profile_free);
    g_free(record->kernels);
    sources_free(record->sources);
    g_free(record);
}

void programs_init(Programs *programs, Allocations *allocations)
{
    *programs = (Programs){allocations, g_ptr_array_new_with_free_func(free_record),
                           g_hash_table_new(NULL, NULL)};
}

void programs_clear(Programs *programs)
{
    g_ptr_array_unref(programs->records);
    g_hash_table_unref(programs->by_id);
}

void programs_add(Programs *programs, const BuiltProgram *built, const GPtrArray *units)
{
    ProgramRecord *record = g_new(ProgramRecord, 1);
    *record = (ProgramRecord){built, 1, .sources = sources_copy(units->pdata[0])};
    g_ptr_array_add(programs->records, record);
    g_hash_table_insert(programs->by_id, GUINT_TO_POINTER(built->id), record);
    if (!built->program)
        return;
    for (guint i = 1; i < units->len; i++)
        sources_merge_files(record->sources, units->pdata[i]);
    record->language = built->program->language;
    record->kernel_count = built->program->kernels->len;
    record->kernels = g_new0(KernelRecord, record->kernel_count);
    for (unsigned i = 0; i < record->kernel_count; i++) {
        const Kernel *kernel = built->program->kernels->pdata[i];
        record->kernels[i].name = g_intern_string(kernel->name);
    }
    for (guint i = 0; built->variables && i < built->variables->len; i++)
        allocations_add(programs->allocations,
                        g_array_index(built->variables, DeviceVariable, i).allocation, true);
}

ProgramRecord *programs_get(const Programs *programs, ProgramId id)
{
    ProgramRecord *record = g_hash_table_lookup(programs->by_id, GUINT_TO_POINTER(id));
    g_assert(record);
    return record;
}

KernelRecord *programs_get_kernel(const Programs *programs, const KernelLaunch *launch)
{
    const ProgramRecord *record = programs_get(programs, launch->program);
    g_assert(launch->kernel_index < record->kernel_count);
    return &record->kernels[launch->kernel_index];
}

void programs_unref(Programs *programs, ProgramId id)
{
    ProgramRecord *record = g_hash_table_lookup(programs->by_id, GUINT_TO_POINTER(id));
    if (!record || --record->reference_count > 0)
        return;
    const BuiltProgram *built = g_steal_pointer(&record->built);
    for (guint i = 0; built->variables && i < built->variables->len; i++)
        allocations_release(programs->allocations,
                            g_array_index(built->variables, DeviceVariable, i).allocation->id);
    g_hash_table_remove(programs->by_id, GUINT_TO_POINTER(id));
    virtual_device_release_program(programs->allocations->device, id);
}

void kernel_record_add_launch(KernelRecord *kernel, const Range *range, const LaunchResult *result)
{
    KernelRuns *runs = &kernel->runs;
    runs->launch_count++;
    runs->seconds += number_or_zero(result->seconds);
    const uint64_t group_count = range_get_group_count(range);
    const bool is_sampled = result->finished && result->checked_groups < group_count;
    if (is_sampled) {
        if (runs->sampled_launch_count++ == 0)
            runs->first_sampled_launch = runs->launch_count;
        runs->last_sampled_launch = runs->launch_count;
        runs->sampled_checked_groups += (int64_t)result->checked_groups;
        runs->sampled_total_groups += (int64_t)group_count;
    }
    if (result->profile && result->profile->launches->len > 0 &&
        result->seconds > kernel->longest_seconds) {
        g_clear_pointer(&kernel->longest, profile_free);
        kernel->longest = profile_new();
        profile_add_launch_copy(kernel->longest, profile_get_launch(result->profile, 0));
        kernel->longest_seconds = result->seconds;
        kernel->is_longest_sampled = is_sampled;
    }
}
