#include "course/rules.h"
#include "course/assignment.h"
#include "model/evidence.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/result.h"
#include "model/terms.h"
#include "score/rules.h"
#include "util/string.h"

#include <math.h>

#define MAX_EXCESS_SECTORS 0.05 // fraction of the data's sectors, for edges and single writes
#define MIN_REPORTED_FRACTION 0.01
#define MAX_USEFUL_WORK 2   // times the reference's
#define ROUNDING_ERROR 1e-9 // of a time in forecast.json

typedef struct {
    const Rule *rule;
    double limit;
    const ProfileTotals *totals;
    const ScoringBaseline *baseline;
    Language language;
} RuleContext;

// Each check_ function returns the reason that its condition fails, or NULL.

// Returns a pattern for terms_expand(). A fraction that was not stored is NaN.
static const char *explain_local_independence(const ProfileTotals *totals)
{
    if (totals->local_requests == 0)
        return "the output does not depend on {local} memory, since the kernel reads none; try "
               "loading the data that a {group} shares into a {local} array, and computing from "
               "that array after a {barrier}";
    if (isnan(totals->local_dependent_fraction))
        return "the output does not depend on data that {item}s share in {local} memory; try "
               "computing it from the input that other {item}s stored there";
    if (!totals->has_local_exchange)
        return "the output does not depend on sharing {local} memory, since no {item} reads what "
               "another stored there; try reading the other {item}s' elements from the tile too, "
               "not from global memory";
    return "the output does not depend on the values in {local} memory, or every {group} has the "
           "same values there, as with a filter; try storing the {group}'s part of the input "
           "there, and computing from that, not from global memory";
}

static char *check_local_memory(const RuleContext *context)
{
    const ProfileTotals *totals = context->totals;
    if (totals->needs_local_memory)
        return NULL;
    if (totals->local_dependent_fraction >= MIN_REPORTED_FRACTION)
        return g_strdup_printf(
            terms_expand(context->language,
                         "only %.0f%% of the output depends on {local} memory, and half must; try "
                         "computing every element from the tile, also those at the edges"),
            floor(100 * totals->local_dependent_fraction));
    return g_strdup(terms_expand(context->language, explain_local_independence(totals)));
}

static char *check_constant(const RuleContext *context)
{
    for (guint i = 0; i < context->totals->buffer_reads->len; i++) {
        const BufferReads *reads = context->totals->buffer_reads->pdata[i];
        if (reads->is_constant_only && g_str_equal(reads->buffer, context->rule->constant_buffer))
            return NULL;
    }
    return g_strdup_printf(terms_expand(context->language,
                                        "'%s' must be read {through a constant pointer, and no "
                                        "other|only from a __constant__ array of that name}"),
                           context->rule->constant_buffer);
}

static char *check_sectors_per_request(const RuleContext *context)
{
    // A program chooses the size of its own data.
    const double reference = context->baseline->solution.data_sectors;
    const double data_sectors =
        fmin(context->totals->data_sectors, reference > 0 ? reference : INFINITY);
    double excess = 0;
    for (size_t bin = context->totals->spread_bin_count; bin-- > (size_t)context->limit + 1;) {
        excess += context->totals->sectors_by_spread[bin];
        if (excess > MAX_EXCESS_SECTORS * data_sectors)
            return g_strdup_printf("some requests take %zu sectors, and the limit is %g", bin,
                                   context->limit);
    }
    return NULL;
}

static char *check_limit(const RuleContext *context, double count, const char *description)
{
    g_autofree char *text = string_format_count((uint64_t)count);
    g_autofree char *limit = string_format_count((uint64_t)context->limit);
    return count <= context->limit
               ? NULL
               : g_strdup_printf("%s %s, and the limit is %s", text, description, limit);
}

static char *check_global_sectors(const RuleContext *context)
{
    return check_limit(context, context->totals->global_sectors,
                       "sectors of global memory read or written");
}

static char *check_private_passes(const RuleContext *context)
{
    return check_limit(
        context, context->totals->private_passes,
        terms_expand(context->language, "passes over {private} arrays that are in memory"));
}

static char *check_bank_conflicts(const RuleContext *context)
{
    return check_limit(context, context->totals->bank_conflicts, "bank conflicts");
}

static char *check_global_atomics(const RuleContext *context)
{
    return check_limit(context, context->totals->global_atomics, "global atomics");
}

static char *check_lane_use(const RuleContext *context)
{
    const double reference =
        fmax(context->baseline->solution.active_lanes, context->baseline->baseline.active_lanes);
    const double active = context->totals->active_lanes;
    const double useful = reference > 0 ? fmin(active, MAX_USEFUL_WORK * reference) : active;
    const double use = useful / (useful + context->totals->idle_lanes);
    return use >= context->limit ? NULL
                                 : g_strdup_printf("lane use is %.1f%%, and must be at least %g%%",
                                                   100 * use, 100 * context->limit);
}

static char *check_launches(const RuleContext *context)
{
    return check_limit(context, context->totals->program.launch_count, "launches");
}

static char *check_uploads(const RuleContext *context)
{
    return check_limit(context, context->totals->program.upload_count, "transfers to the device");
}

static char *check_upload_bytes(const RuleContext *context)
{
    return check_limit(context, context->totals->program.upload_bytes, "bytes go to the device");
}

static char *check_downloads(const RuleContext *context)
{
    return check_limit(context, context->totals->program.download_count, "transfers to the host");
}

static char *check_download_bytes(const RuleContext *context)
{
    return check_limit(context, context->totals->program.download_bytes, "bytes go to the host");
}

static char *check_pageable_bytes(const RuleContext *context)
{
    return check_limit(context, context->totals->program.pageable_bytes,
                       "bytes are copied from or to pageable host memory");
}

static char *check_migrated_bytes(const RuleContext *context)
{
    return check_limit(context, context->totals->program.migrated_bytes,
                       "bytes of managed memory migrate without a prefetch");
}

static char *check_overlap(const RuleContext *context)
{
    const double overlap = context->totals->program.overlap;
    return overlap >= context->limit ? NULL
                                     : g_strdup_printf("the overlap of kernels and pinned copies "
                                                       "is %.1f%%, and must be at least %g%%",
                                                       100 * overlap, 100 * context->limit);
}

static char *check_total_time(const RuleContext *context)
{
    const double seconds = context->totals->program.total_seconds;
    const double limit = context->limit * context->baseline->solution.total_seconds;
    if (limit <= 0)
        return g_strdup("the assignment has no current forecast.json, so this is not marked here");
    g_autofree char *duration = string_format_duration(seconds);
    g_autofree char *limit_duration = string_format_duration(limit);
    return seconds <= limit * (1 + ROUNDING_ERROR)
               ? NULL
               : g_strdup_printf("the kernels and transfers take %s in all, and the limit is %s",
                                 duration, limit_duration);
}

static char *check_rule(const Rule *rule, const Evidence *evidence)
{
    static char *(*const checks[CONDITION_COUNT])(const RuleContext *context) = {
        [CONDITION_LOCAL_MEMORY] = check_local_memory,
        [CONDITION_CONSTANT] = check_constant,
        [CONDITION_SECTORS] = check_sectors_per_request,
        [CONDITION_GLOBAL_SECTORS] = check_global_sectors,
        [CONDITION_PRIVATE_PASSES] = check_private_passes,
        [CONDITION_BANK_CONFLICTS] = check_bank_conflicts,
        [CONDITION_GLOBAL_ATOMICS] = check_global_atomics,
        [CONDITION_LANE_USE] = check_lane_use,
        [CONDITION_LAUNCHES] = check_launches,
        [CONDITION_UPLOADS] = check_uploads,
        [CONDITION_UPLOAD_BYTES] = check_upload_bytes,
        [CONDITION_DOWNLOADS] = check_downloads,
        [CONDITION_DOWNLOAD_BYTES] = check_download_bytes,
        [CONDITION_PAGEABLE_BYTES] = check_pageable_bytes,
        [CONDITION_MIGRATED_BYTES] = check_migrated_bytes,
        [CONDITION_OVERLAP] = check_overlap,
        [CONDITION_TOTAL_TIME] = check_total_time,
    };
    const ProfileSummary *profile = evidence->profile;
    const ProfileTotals *totals = profile ? profile->totals : NULL;
    if (!totals)
        return g_strdup(profile && profile->is_too_slow
                            ? "the kernel takes too long to profile"
                            : "rules are checked only when the public and timed cases pass");
    char *reason = NULL;
    for (Condition condition = 0; condition < CONDITION_COUNT && !reason; condition++) {
        if (rule->conditions & 1U << condition)
            reason = checks[condition](&(RuleContext){rule, rule->limits[condition], totals,
                                                      &evidence->baseline,
                                                      evidence->provenance.language});
    }
    return reason;
}

void rules_score(const Assignment *assignment, const Evidence *evidence, GPtrArray *scores)
{
    if (evidence->is_partial)
        return;
    for (guint i = 0; i < assignment->rules->len; i++) {
        const Rule *rule = assignment->rules->pdata[i];
        char *reason = check_rule(rule, evidence);
        RuleScore *score = g_new(RuleScore, 1);
        *score = (RuleScore){g_strdup(rule->name), reason ? 0 : rule->marks, rule->marks, reason};
        g_ptr_array_add(scores, score);
    }
}
