#include "evaluate/wrong_store.h"
#include "evaluate/compare.h"
#include "evaluate/instance.h"
#include "executor/command.h"
#include "model/plan.h"
#include "model/terms.h"
#include "util/string.h"

// Returns the finding of an earlier case that has the store to the same buffer, or NULL.
static const Finding *find_located_duplicate(const Evaluation *evaluation, const Finding *finding)
{
    for (guint i = 0; i < evaluation->case_results->len; i++) {
        const GPtrArray *findings =
            ((const CaseResult *)evaluation->case_results->pdata[i])->findings;
        for (guint j = 0; j < findings->len; j++) {
            const Finding *other = findings->pdata[j];
            if (other->wrong_element.buffer && other->at.label &&
                other->wrong_element.buffer == finding->wrong_element.buffer)
                return other;
        }
    }
    return NULL;
}

static bool is_too_large_to_repeat(const Evaluation *evaluation, const CaseResult *case_result)
{
    return case_result->deferred_timeout ||
           (case_result->test->role == CASE_TIMED &&
            (evaluation->is_at_gpu_size || !evaluation->evaluator->device->is_cpu));
}

// The location only improves a finding, so a failure here is no error of the evaluation.
static void run_with_watch(Evaluation *evaluation, const SanitizeOptions *options,
                           SanitizeOutcome *outcome)
{
    ProgramInstance *student = &evaluation->student;
    g_autoptr(GPtrArray) ignored = findings_new();
    g_autoptr(GError) error = NULL;
    if (!evaluation_restart_stopped_sanitizer(evaluation, &error) ||
        (!options->is_sample && !instance_fill_buffers(student, student->plan, &error)) ||
        !instance_sanitize_plan(student, student->plan, options, outcome, ignored, &error))
        g_debug("the store of a wrong output was not found: %s", error->message);
    evaluation_restart_stopped_sanitizer(evaluation, NULL);
}

static char *describe_store(const Buffer *buffer, const WatchedStore *store, uint64_t target,
                            bool is_complete)
{
    const size_t element_size = buffer->size / buffer_get_element_count(buffer);
    g_autofree char *written = compare_format_element(buffer, store->offset / element_size);
    g_autofree char *wrong = compare_format_element(buffer, target / element_size);
    g_autofree char *count = string_format_count(store->count);
    if (store->offset == target && store->count > 1 && is_complete)
        return g_strdup_printf("%s was written %s times, last here by %s", wrong, count,
                               store->item);
    if (store->offset == target)
        return g_strdup_printf("%s wrote %s here", store->item, wrong);
    if (!is_complete)
        return g_strdup_printf("'%s' is written here", buffer->name);
    return g_strdup_printf("%s wrote %s here, but nothing wrote %s", store->item, written,
                           g_str_equal(written, wrong) ? "its wrong field" : wrong);
}

static void locate_at_store(const Plan *plan, const Buffer *buffer, WatchedStore *store,
                            bool is_complete, Finding *finding)
{
    const uint64_t target = finding->wrong_element.offset;
    g_autofree char *label = describe_store(buffer, store, target, is_complete);
    finding->at = store->at;
    finding->at.label = plan->launches->len == 1
                            ? g_steal_pointer(&label)
                            : g_strdup_printf("%s (launch %u of %u)", label,
                                              store->launch_index + 1, plan->launches->len);
    store->at = (SourceLocation){};
    finding->launches_back = plan->launches->len - 1 - store->launch_index;
    if (is_complete && store->offset != target && !finding->hint)
        finding->hint = g_strdup(terms_expand(
            plan->language, "find the {item} that should write that element, and check its index "
                            "and the conditions around this store"));
}

void wrong_store_locate(Evaluation *evaluation, const CaseResult *case_result, Finding *finding)
{
    // A result shows only the first of them, so the others are not worth a run.
    const Finding *duplicate = find_located_duplicate(evaluation, finding);
    if (duplicate) {
        finding->at = (SourceLocation){g_strdup(duplicate->at.file), duplicate->at.line};
        return;
    }
    const Plan *plan = evaluation->student.plan;
    const Buffer *buffer = plan->buffers->pdata[finding->wrong_element.buffer_index];
    const bool is_sample = is_too_large_to_repeat(evaluation, case_result);
    const SanitizeOptions options = {
        .reverse_schedule = case_result->depends_on_order,
        .is_sample = is_sample,
        .launch = is_sample ? plan->launches->len - 1 - finding->launches_back : 0,
        .assumes_initialized = true,
        .has_watch = true,
        .watched_buffer = finding->wrong_element.buffer_index,
        .watched_offset = finding->wrong_element.offset,
    };
    g_auto(SanitizeOutcome) outcome = {};
    run_with_watch(evaluation, &options, &outcome);
    const bool is_complete = outcome.finished && !is_sample;
    WatchedStore *store = &outcome.store;
    if (store->at.file && store->at.line && store->item &&
        store->launch_index < plan->launches->len) {
        locate_at_store(plan, buffer, store, is_complete, finding);
    } else if (is_complete && !store->item) {
        g_free(finding->hint);
        finding->hint = g_strdup_printf("store the results in '%s'; in this case no statement "
                                        "wrote to it at all",
                                        buffer->name);
    }
}
