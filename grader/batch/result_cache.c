#include "batch/result_cache.h"
#include "batch/options.h"
#include "batch/state.h"
#include "batch/store.h"
#include "course/assignment.h"
#include "course/fingerprint.h"
#include "course/reference_forecast.h"
#include "course/timings.h"
#include "evaluate/evaluation.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "evaluate/preload.h"
#include "model/calibration.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/roster.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "model/value.h"
#include "serialize/calibration.h"
#include "serialize/evidence.h"
#include "util/build_id.h"
#include "util/error.h"
#include "util/json.h"

#define BUILD_RECORD "build"

static json_t *compute_case_digests(const Assignment *assignment, GError **error)
{
    g_autoptr(json_t) digests = json_object();
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        g_autofree char *digest = fingerprint_compute_case(assignment, test, error);
        if (!digest) {
            g_prefix_error(error, "case '%s' of %s: ", test->name, assignment->name);
            return NULL;
        }
        json_object_set_new(digests, test->name, json_string(digest));
    }
    return g_steal_pointer(&digests);
}

// A Slurm task stores its evidence under the build of the run that queued it, which must find that
// evidence even if the nodes' packages differ by a patch level.
static char *get_build_id(const BatchOptions *options, GError **error)
{
    if (options->is_queued) {
        g_autoptr(json_t) queued = store_get(options->out, "", BUILD_RECORD);
        if (queued)
            return g_strdup(json_get_string(queued, "id"));
    }
    const char *id = build_id_get(error);
    g_autoptr(json_t) record = json_pack("{ss?}", "id", id);
    return id && store_put(options->out, "", BUILD_RECORD, record, error) ? g_strdup(id) : NULL;
}

static char *compute_key(json_t *fields)
{
    g_autoptr(json_t) owned = fields;
    return json_compute_digest(owned);
}

// CPUs of any model give the same verdicts and forecasts, and differ only in their times.
static bool make_keys(ResultCache *cache, const char *name, GError **error)
{
    const Assignment *assignment = cache->assignment;
    const char *secret = assignment->course->secret;
    const Basis basis = assignment_get_basis(assignment, cache->is_gpu);
    g_autofree char *setup = fingerprint_compute_setup(assignment, error);
    g_autofree char *reference = setup ? timings_compute_fingerprint(assignment, error) : NULL;
    ReferenceTimings timings = {};
    g_autoptr(ReferenceForecast) reference_forecast = NULL;
    if (!reference || !reference_forecast_load(assignment, &reference_forecast, error) ||
        (basis == BASIS_TIMED && !timings_load(assignment, name, &timings, error)))
        return false;
    cache->run_key = compute_key(json_pack("[ssissb]", cache->build_id, setup,
                                           (int)reference_forecast_get_model(assignment), secret,
                                           cache->is_gpu ? name : "cpu", cache->skips_speed));
    cache->timing_key =
        compute_key(json_pack("[sssb]", reference, secret, name, basis == BASIS_TIMED));
    cache->baseline_key = compute_key(
        json_pack("[sssibfo?]", cache->run_key, reference, basis == BASIS_TIMED ? name : "",
                  (int)basis, assignment->rules->len > 0, timings.baseline_ratio,
                  reference_forecast ? reference_forecast_to_json(reference_forecast) : NULL));
    return true;
}

ResultCache *result_cache_new(const Batch *batch, const Assignment *assignment, GError **error)
{
    const bool is_gpu = !batch->pinned.is_cpu;
    const bool skips_speed = batch->options->skips_speed;
    ResultCache *cache = g_new(ResultCache, 1);
    *cache = (ResultCache){
        .out = batch->options->out,
        .assignment = assignment,
        .skips_speed = skips_speed,
        .is_gpu = is_gpu,
        .is_timed_exclusively = !skips_speed && assignment_get_timed_case(assignment) &&
                                (is_gpu || assignment_get_basis(assignment, false) == BASIS_TIMED),
    };
    if (!(cache->build_id = get_build_id(batch->options, error)) ||
        !(cache->cases = compute_case_digests(assignment, error)) ||
        !make_keys(cache, batch->pinned.name, error))
        g_clear_pointer(&cache, result_cache_free);
    return cache;
}

void result_cache_free(void *data)
{
    ResultCache *cache = data;
    g_clear_pointer(&cache->evaluator, evaluator_free);
    json_decref(cache->cases);
    g_free(cache->baseline_key);
    g_free(cache->timing_key);
    g_free(cache->run_key);
    g_free(cache->build_id);
    g_free(cache);
}

static char *make_record_name(const char *key, const char *digest)
{
    return g_strconcat(digest, "-", key, NULL);
}

static json_t *load_record(const ResultCache *cache, const char *kind, const char *key,
                           const char *digest)
{
    g_autofree char *name = make_record_name(key, digest);
    return store_get(cache->out, kind, name);
}

// Evidence stays valid when a case is removed or changed, unless that case failed, which may have
// prevented others from running. Sets `*ran_alone` unless it is NULL.
static Evidence *load_evidence(const ResultCache *cache, const char *digest, bool *ran_alone)
{
    g_autoptr(json_t) record = load_record(cache, "evidence", cache->run_key, digest);
    g_autoptr(Evidence) evidence = evidence_from_json(record);
    if (!evidence)
        return NULL;
    const json_t *case_digests = json_object_get(record, "case_digests");
    for (guint i = evidence->cases->len; i-- > 0;) {
        const CaseEvidence *test = evidence->cases->pdata[i];
        if (json_equal(json_object_get(cache->cases, test->name),
                       json_object_get(case_digests, test->name)))
            continue;
        if (test->verdict != VERDICT_PASSED)
            return NULL;
        g_ptr_array_remove_index(evidence->cases, i);
    }
    if (ran_alone)
        *ran_alone = json_get_bool(record, "ran_alone");
    return evidence->cases->len == json_object_size(cache->cases) ? g_steal_pointer(&evidence)
                                                                  : NULL;
}

// Other processes on the machine can cause these outcomes, by exhausting memory or using the GPU.
static bool may_be_caused_by_contention(const ResultCache *cache, const Evidence *evidence)
{
    for (guint i = 0; i < evidence->cases->len; i++) {
        const CaseEvidence *test = evidence->cases->pdata[i];
        if (test->verdict == VERDICT_REVIEW)
            return true;
    }
    const CaseEvidence *last = evidence_get_last_case(evidence);
    return last &&
           (findings_have_error_of_kind(last->findings, FINDING_CRASH) ||
            (cache->is_gpu && findings_have_error_of_kind(last->findings, FINDING_TIMEOUT)));
}

static bool needs_timing(const ResultCache *cache, const Evidence *evidence)
{
    // A kernel in a language that the GPU cannot run has been evaluated as on a CPU, and one with a
    // tolerated error never runs on the device.
    return cache->is_timed_exclusively && evidence->profile &&
           (evidence->can_time || !cache->is_gpu) &&
           !evidence_has_visible_error(evidence, cache->assignment->deductions.kinds);
}

// A measured time stays valid under another build, but a failure may have been that build's bug.
static Evidence *load_timing(const ResultCache *cache, const char *digest)
{
    g_autoptr(json_t) record = load_record(cache, "timings", cache->timing_key, digest);
    g_autoptr(Evidence) timed = evidence_from_json(record);
    const bool is_current =
        timed && (timed->timing.is_measured ||
                  g_str_equal(json_get_string(record, "build"), cache->build_id));
    return is_current ? g_steal_pointer(&timed) : NULL;
}

PendingWork result_cache_get_pending_work(const ResultCache *cache, const char *digest)
{
    bool ran_alone = false;
    g_autoptr(Evidence) evidence = load_evidence(cache, digest, &ran_alone);
    if (!evidence)
        return PENDING_RUN;
    if (evidence_has_internal_error(evidence) ||
        (!ran_alone && may_be_caused_by_contention(cache, evidence)))
        return PENDING_EXCLUSIVE_RUN;
    if (!needs_timing(cache, evidence))
        return PENDING_NONE;
    g_autoptr(Evidence) timed = load_timing(cache, digest);
    if (!timed || evidence_has_internal_error(timed))
        return PENDING_TIMING;
    const bool is_unstable =
        assignment_get_basis(cache->assignment, cache->is_gpu) == BASIS_TIMED &&
        timed->timing.has_solution && !timed->timing.is_stable;
    return is_unstable ? PENDING_TIMING : PENDING_NONE;
}

bool result_cache_has_baseline(const ResultCache *cache)
{
    g_autoptr(json_t) record = store_get(cache->out, "scales", cache->baseline_key);
    return record != NULL;
}

bool result_cache_fill_baseline(const ResultCache *cache, GError **error)
{
    if (!cache->skips_speed && !evaluator_load_scoring_baseline(cache->evaluator, error))
        return false;
    const ScoringBaseline baseline = evaluator_get_scoring_baseline(cache->evaluator);
    g_autoptr(json_t) record =
        cache->skips_speed ? json_object() : scoring_baseline_to_json(&baseline);
    return store_put(cache->out, "scales", cache->baseline_key, record, error);
}

bool result_cache_fill(const ResultCache *cache, const char *digest, PendingWork work,
                       bool *had_internal_error, GError **error)
{
    g_autoptr(Sources) sources = store_read_sources(cache->out, digest);
    if (!sources && !g_str_equal(digest, NO_SOURCES))
        return error_set(error, ERROR_INPUT, "the store in %s has lost the sources %s", cache->out,
                         digest);
    const bool is_timing = work == PENDING_TIMING;
    g_autoptr(Evidence) untimed = is_timing ? load_evidence(cache, digest, NULL) : NULL;
    const EvaluationOptions options = {
        .only_case = is_timing ? assignment_get_timed_case(cache->assignment)->name : NULL,
        .skip_speed = cache->skips_speed,
        .defers_timing = cache->is_timed_exclusively && !is_timing,
        .profile = untimed ? untimed->profile : NULL,
    };
    g_autoptr(Evidence) evidence = evaluate_sources(cache->evaluator, sources, &options);
    if (is_timing)
        g_clear_pointer(&evidence_get_last_case(evidence)->printed, g_free);
    *had_internal_error = evidence_has_internal_error(evidence);
    g_autoptr(json_t) record = evidence_to_json(evidence);
    json_object_update_new(record, json_pack("{ss sO sb}", "build", cache->build_id, "case_digests",
                                             cache->cases, "ran_alone", work != PENDING_RUN));
    g_autofree char *name =
        make_record_name(is_timing ? cache->timing_key : cache->run_key, digest);
    return store_put(cache->out, is_timing ? "timings" : "evidence", name, record, error);
}

static void set_interrupted_error(Evidence *evidence)
{
    string_assign(&evidence->error, "the run that was to grade this was cut off; grade again");
}

// Moves the timed case, its time and its measurement from the timing record into `evidence`.
static void add_timing(const ResultCache *cache, const char *digest, Evidence *evidence)
{
    g_autoptr(Evidence) timed = load_timing(cache, digest);
    if (!timed || timed->cases->len == 0) {
        set_interrupted_error(evidence);
        return;
    }
    evidence->timing = timed->timing;
    // A program that cannot be replayed is marked by its forecast, and has a note that says so.
    if (evidence->can_time && !timed->can_time) {
        evidence->can_time = false;
        findings_add_copies(evidence->findings, timed->findings);
    }
    string_assign(&evidence->error, timed->error);
    g_ptr_array_remove_index(evidence->cases, evidence->cases->len - 1);
    g_ptr_array_add(evidence->cases, g_ptr_array_steal_index(timed->cases, timed->cases->len - 1));
    if (evidence_get_last_case(evidence)->verdict != VERDICT_PASSED) {
        g_clear_pointer(&evidence->profile, profile_summary_unref);
    } else if (timed->profile && timed->profile->measurement) {
        measurement_free(evidence->profile->measurement);
        evidence->profile->measurement = g_steal_pointer(&timed->profile->measurement);
    }
}

Evidence *result_cache_get_evidence(const ResultCache *cache, const StoredPart *part)
{
    const char *digest = part ? part->sources_digest : "";
    Evidence *evidence = load_evidence(cache, digest, NULL);
    if (!evidence) {
        evidence = evidence_new();
        evidence->can_time = cache->is_gpu;
        set_interrupted_error(evidence);
    } else if (needs_timing(cache, evidence)) {
        add_timing(cache, digest, evidence);
    }
    g_autoptr(json_t) baseline = store_get(cache->out, "scales", cache->baseline_key);
    if (!baseline)
        set_interrupted_error(evidence);
    scoring_baseline_read(baseline, &evidence->baseline);
    string_assign(&evidence->provenance.assignment_version, cache->assignment->version);
    if (!part)
        return evidence;
    findings_add_copies(evidence->findings, part->findings);
    if (part->commit)
        string_assign(&evidence->provenance.commit, part->commit);
    if (part->error)
        string_assign(&evidence->error, part->error);
    return evidence;
}
