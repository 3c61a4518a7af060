#include "sanitizer/worker/run.h"
#include "frontend/positions.h"
#include "frontend/unit.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "model/struct_type.h"
#include "sandbox/serve.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/store_watch.h"
#include "sanitizer/runtime/uninitialized.h"
#include "sanitizer/worker/buffers.h"
#include "sanitizer/worker/loaded_program.h"
#include "sanitizer/worker/sample.h"
#include "sanitizer/worker/unchecked_launch.h"
#include "serialize/finding.h"
#include "serialize/plan.h"
#include "util/json.h"

// A step is about a loop iteration or a memory access, and takes a few nanoseconds.
#define BASE_ITEM_STEPS ((int64_t)1 << 25)
#define UNLIMITED_ITEM_STEPS ((int64_t)1 << 28) // a launch file declares no amount of work
#define ITEM_STEPS_PER_WORK 32
#define GROUP_FACTOR 8
#define UNLIMITED_GROUP_FACTOR 4
#define BASE_LAUNCH_STEPS ((int64_t)1 << 29)
#define LAUNCH_STEPS_PER_WORK 2048
#define SAMPLE_STEPS ((int64_t)1 << 25)
#define MAX_STEPS ((int64_t)1 << 58)
#define MAX_COUNTED_WORK ((int64_t)1 << 40)

static Budget compute_budget(const Plan *plan, const json_t *request)
{
    if (json_get_bool(request, "is_fast"))
        return (Budget){MAX_STEPS, MAX_STEPS, INT64_MAX};
    const int64_t work = (int64_t)MIN(plan->work, MAX_COUNTED_WORK);
    const int64_t requested = (int64_t)MIN(json_get_unsigned(request, "steps"), MAX_STEPS);
    const bool is_unlimited = json_get_bool(request, "unlimited_launch");
    Budget budget = {
        .item = requested ? requested
                          : (is_unlimited ? UNLIMITED_ITEM_STEPS : BASE_ITEM_STEPS) +
                                ITEM_STEPS_PER_WORK * work,
        .launch = BASE_LAUNCH_STEPS + LAUNCH_STEPS_PER_WORK * work,
        .is_soft_limit = json_get_bool(request, "is_sample"),
    };
    budget.group = (is_unlimited ? UNLIMITED_GROUP_FACTOR : GROUP_FACTOR) * budget.item;
    if (is_unlimited)
        budget.launch = INT64_MAX;
    if (budget.is_soft_limit)
        budget.launch = SAMPLE_STEPS;
    return budget;
}

static json_t *list_uncovered_lines(const RunState *run)
{
    json_t *lines = json_array();
    for (guint line = 1; line <= run->compiled->unit->lines->len; line++) {
        const LineOrigin *origin = unit_get_line_origin(run->compiled->unit, line);
        if (run->compiled->line_states[line] == LINE_NOT_RUN)
            json_array_append_new(lines, json_pack("{so si}", "file", json_new_string(origin->file),
                                                   "line", (int)origin->line));
    }
    return lines;
}

static bool run_launch(RunState *run, const KernelCode *code, const LaunchRequest *launch,
                       const json_t *request)
{
    g_autoptr(GArray) sample =
        json_get_bool(request, "is_sample")
            ? sample_select_groups(launch->range, json_get_unsigned(request, "seed"))
            : NULL;
    GroupList groups = sample ? group_list_from_indices((const uint64_t *)sample->data, sample->len)
                              : group_list_from_range(0, range_get_group_count(launch->range));
    groups.is_reversed = run->reverse_schedule;
    return launch_run(run, code, launch, &groups.source);
}

// A kernel's struct may have members where the harness has padding.
static void check_struct_output(RunState *run, const Region *region, const StructType *type)
{
    for (uint64_t element = 0; region->origin_site_ids && element < region->size;
         element += type->size) {
        for (guint i = 0; i < type->fields->len; i++) {
            const StructField *field = &g_array_index(type->fields, StructField, i);
            const uint64_t start = element + field->offset;
            uninitialized_check_output(run, region, start,
                                       start + field->count * scalar_get_size(field->type));
        }
    }
}

static void check_outputs(RunState *run, const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Region *region = buffers_get_region(run->address_map->heap, i);
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_output && buffer->struct_type)
            check_struct_output(run, region, buffer->struct_type);
        else if (buffer->is_output)
            uninitialized_check_output(run, region, 0, region->size);
    }
}

static json_t *watch_to_json(const RunState *run, const StoreWatch *watch)
{
    g_auto(SourceLocation) location = report_locate_site(run, watch->site);
    return json_pack("{so si si ss si sI sI}", "file", json_new_string(location.file), "line",
                     (int)location.line, "column", (int)location.column, "item", watch->item,
                     "launch", (int)watch->site_launch_index, "offset", (json_int_t)watch->offset,
                     "count", (json_int_t)watch->count);
}

static json_t *run_launches(LoadedProgram *program, RunState *run, const Plan *plan,
                            const json_t *request, StoreWatch *watch, GError **error)
{
    const bool is_sample = json_get_bool(request, "is_sample");
    const guint first = (guint)json_get_unsigned(request, "launch");
    const bool is_fast = json_get_bool(request, "is_fast");
    const guint requested_end = (guint)json_get_unsigned(request, "end_launch");
    const guint end = is_sample ? first + 1 : requested_end ? requested_end : G_MAXUINT;
    bool finished = true;
    bool order_matters = false;
    for (guint i = first; finished && i < MIN(end, plan->launches->len); i++) {
        const LaunchRequest launch =
            buffers_make_request(plan, program->unit->program, plan->launches->pdata[i]);
        g_autofree const Binding *bindings = launch.bindings;
        watch->launch_index = i;
        if (is_fast && unchecked_launch_is_possible(program, run, &launch)) {
            const UncheckedGroups groups = {.end = range_get_group_count(launch.range)};
            finished = unchecked_launch_run(program, run, &launch, groups);
            continue;
        }
        const KernelCode *code = loaded_program_get_code(program, run, launch.kernel, error);
        if (!code && run->findings->len == 0)
            return NULL;
        finished = code && run_launch(run, code, &launch, request);
        order_matters |= code && code->order_matters;
    }
    if (finished && !is_sample)
        check_outputs(run, plan);

    run_state_drop_notes_after_error(run);
    const StepUsage usage = run->step_usage;
    return json_pack(
        "{sI sI sI sb so sb sb so so}", "parallel_groups", (json_int_t)usage.parallel_group_count,
        "peak_group_steps", (json_int_t)usage.peak_group_steps, "exhausted_step_limit",
        (json_int_t)usage.exhausted_limit, "made_progress", usage.made_progress, "findings",
        findings_to_json(run->findings), "finished", finished, "order_matters", order_matters,
        "printed", json_new_string(run->printed->str), "unrun_lines", list_uncovered_lines(run));
}

json_t *run_plan(LoadedProgram *program, const json_t *request, GError **error)
{
    g_autoptr(Plan) plan = plan_from_json(json_object_get(request, "plan"), error);
    if (!plan)
        return NULL;
    uint8_t *shared_memory = buffers_map(plan, !json_get_bool(request, "is_sample"), error);
    if (!shared_memory)
        return NULL;
    const bool marks_uninitialized =
        json_get_unsigned(request, "launch") == 0 && !json_get_bool(request, "assumes_initialized");
    g_autoptr(Heap) heap =
        buffers_to_heap(plan, program->compiled, shared_memory, marks_uninitialized);
    g_autoptr(AddressMap) address_map =
        address_map_new(heap, ADDRESS_MAP_DIRECT, WORKER_SHARED_MEMORY_FD);
    g_autoptr(RunState) run = run_state_new(program->compiled);
    run->address_map = address_map;
    run->budget = compute_budget(plan, request);

    run->tolerated_kinds = json_get_unsigned(request, "tolerated_kinds");
    run->reverse_schedule = json_get_bool(request, "second_schedule");
    const json_t *watched = json_object_get(request, "watch");
    run->parallelism = (Parallelism){watched ? 1 : (unsigned)json_get_unsigned(request, "threads"),
                                     (int64_t)json_get_unsigned(request, "thread_steps"),
                                     json_get_unsigned(request, "extra_bytes")};
    StoreWatch watch = {.target = json_get_unsigned(watched, "offset")};
    if (watched)
        buffers_get_region(heap, (guint)json_get_unsigned(watched, "buffer"))->watch = &watch;
    json_t *reply = run_launches(program, run, plan, request, &watch, error);
    if (reply && watch.site)
        json_object_set_new(reply, "store", watch_to_json(run, &watch));
    g_free(watch.item);
    buffers_unmap(plan, shared_memory);
    return reply;
}
