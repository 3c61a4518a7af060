#include "model/evidence.h"
#include "model/rubric.h"
#include "serialize/evidence.h"
#include "serialize/fields.h"
#include "serialize/finding.h"
#include "serialize/language.h"
#include "serialize/profile_summary.h"
#include "util/json.h"

#define EVIDENCE_FORMAT 1

static const Field device_fields[] = {
    FIELD(Provenance, device_name, "name"),
    FIELD(Provenance, device_kind, "kind"),
    FIELD(Provenance, device_platform, "platform"),
    FIELD(Provenance, device_driver, "driver"),
    {},
};

static const Field version_fields[] = {
    FIELD(Provenance, assignment_version, "assignment_version"),
    FIELD(Provenance, grader_version, "clgrade"),
    {},
};

static const Field line_fields[] = {
    FIELD(UncoveredLine, file, "file"),
    FIELD(UncoveredLine, line, "line"),
    {},
};

static const Field cost_fields[] = {
    FIELD(ReferenceCost, seconds, "seconds"),
    FIELD(ReferenceCost, active_lanes, "active_lanes"),
    OPTIONAL_FIELD(ReferenceCost, flops, "flops"),
    OPTIONAL_FIELD(ReferenceCost, data_sectors, "data_sectors"),
    OPTIONAL_FIELD(ReferenceCost, total_seconds, "total_seconds"),
    {},
};

static const Field evidence_fields[] = {
    FIELD(Evidence, assignment, "assignment"),
    FIELD(Evidence, error, "error"),
    FIELD(Evidence, is_partial, "is_partial"),
    FIELD(Evidence, can_time, "can_time"),
    {},
};

void provenance_write(json_t *json, const Provenance *provenance)
{
    json_object_set_new(json, "commit", json_new_string(provenance->commit));
    json_object_set_new(json, "device",
                        provenance->device_name
                            ? fields_write(json_object(), device_fields, provenance)
                            : json_null());
    fields_write(json, version_fields, provenance);
    language_write(json, provenance->language);
}

void provenance_read(const json_t *json, Provenance *provenance)
{
    provenance->commit = json_dup_string(json, "commit");
    fields_read(json_object_get(json, "device"), device_fields, provenance);
    fields_read(json, version_fields, provenance);
    provenance->language = language_read(json);
}

static json_t *line_to_json(const void *line)
{
    return fields_write(json_object(), line_fields, line);
}

static void *line_from_json(const json_t *json)
{
    UncoveredLine *line = g_new0(UncoveredLine, 1);
    fields_read(json, line_fields, line);
    return line;
}

json_t *uncovered_lines_to_json(const GPtrArray *lines)
{
    return lines ? list_to_json(lines, line_to_json) : json_null();
}

GPtrArray *uncovered_lines_from_json(const json_t *json)
{
    if (!json_is_array(json))
        return NULL;
    GPtrArray *lines = uncovered_lines_new();
    list_from_json(json, lines, line_from_json);
    return lines;
}

CaseRole case_role_from_json(const json_t *json)
{
    CaseRole role = CASE_TIMED;
    while (role != CASE_PUBLIC &&
           !g_str_equal(json_get_string(json, "role"), case_role_get_name(role)))
        role--;
    return role;
}

Verdict verdict_from_json(const json_t *json)
{
    Verdict verdict = VERDICT_REVIEW;
    while (verdict != VERDICT_SKIPPED &&
           !g_str_equal(json_get_string(json, "status"), verdict_get_name(verdict)))
        verdict--;
    return verdict;
}

static json_t *case_to_json(const void *element)
{
    const CaseEvidence *test = element;
    return json_pack("{ss ss sb ss so ss*}", "name", test->name, "role",
                     case_role_get_name(test->role), "secret", test->is_secret, "status",
                     verdict_get_name(test->verdict), "findings", findings_to_json(test->findings),
                     "printed", test->printed);
}

static bool read_case(const json_t *json, CaseEvidence *test)
{
    test->name = g_strdup(json_get_string(json, "name"));
    test->role = case_role_from_json(json);
    test->is_secret = json_get_bool(json, "secret");
    test->verdict = verdict_from_json(json);
    test->printed = json_dup_string(json, "printed");
    return findings_from_stored_json(json_object_get(json, "findings"), test->findings);
}

static json_t *timing_to_json(const CaseTiming *timing)
{
    if (!timing->is_measured)
        return json_null();
    json_t *json =
        json_pack("{sf si}", "seconds", timing->seconds, "pairs", (int)timing->pair_count);
    if (timing->has_solution)
        json_object_update_new(json, json_pack("{sf sf s[ff] sb sb}", "solution_seconds",
                                               timing->solution_seconds, "ratio", timing->ratio,
                                               "interval", timing->ratio_low, timing->ratio_high,
                                               "stable", timing->is_stable, "under_floor",
                                               timing->is_below_minimum));
    return json;
}

CaseTiming case_timing_from_json(const json_t *json, const char *ratio_key)
{
    const json_t *interval = json_object_get(json, "interval");
    const bool has_solution = json_object_get(json, ratio_key) != NULL;
    return (CaseTiming){
        .is_measured = has_solution || json_object_get(json, "seconds"),
        .seconds = json_get_number(json, "seconds"),
        .pair_count = (unsigned)json_get_unsigned(json, "pairs"),
        .has_solution = has_solution,
        .solution_seconds = json_get_number(json, "solution_seconds"),
        .ratio = json_get_number(json, ratio_key),
        .ratio_low = json_number_value(json_array_get(interval, 0)),
        .ratio_high = json_number_value(json_array_get(interval, 1)),
        .is_stable = json_get_bool(json, "stable"),
        .is_below_minimum = json_get_bool(json, "under_floor"),
    };
}

json_t *reference_cost_to_json(const ReferenceCost *cost)
{
    return cost->is_known ? fields_write(json_object(), cost_fields, cost) : NULL;
}

ReferenceCost reference_cost_from_json(const json_t *json)
{
    ReferenceCost cost = {.is_known = json != NULL};
    fields_read(json, cost_fields, &cost);
    return cost;
}

json_t *scoring_baseline_to_json(const ScoringBaseline *baseline)
{
    return json_pack("{sf s{so* so*}}", "baseline_ratio", baseline->timed_ratio, "figures",
                     "solution", reference_cost_to_json(&baseline->solution), "baseline",
                     reference_cost_to_json(&baseline->baseline));
}

void scoring_baseline_read(const json_t *json, ScoringBaseline *baseline)
{
    const json_t *costs = json_object_get(json, "figures");
    if (costs)
        *baseline = (ScoringBaseline){json_get_number(json, "baseline_ratio"),
                                      reference_cost_from_json(json_object_get(costs, "solution")),
                                      reference_cost_from_json(json_object_get(costs, "baseline"))};
}

json_t *evidence_to_json(const Evidence *evidence)
{
    json_t *json =
        fields_write(json_pack("{si}", "format", EVIDENCE_FORMAT), evidence_fields, evidence);
    provenance_write(json, &evidence->provenance);
    json_object_set_new(json, "findings", findings_to_json(evidence->findings));
    json_object_set_new(json, "cases", list_to_json(evidence->cases, case_to_json));
    json_object_set_new(json, "unrun_lines", uncovered_lines_to_json(evidence->uncovered_lines));
    json_object_set_new(json, "timing", timing_to_json(&evidence->timing));
    json_object_set_new(json, "profile", profile_summary_to_json(evidence->profile));
    json_object_update_new(json, scoring_baseline_to_json(&evidence->baseline));
    return json;
}

Evidence *evidence_from_json(const json_t *json)
{
    g_autoptr(Evidence) evidence = evidence_new();
    if (!findings_from_stored_json(json_object_get(json, "findings"), evidence->findings))
        return NULL;
    const json_t *cases = json_object_get(json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (!read_case(json_array_get(cases, i), evidence_add_case(evidence)))
            return NULL;
    }
    fields_read(json, evidence_fields, evidence);
    provenance_read(json, &evidence->provenance);
    evidence->uncovered_lines = uncovered_lines_from_json(json_object_get(json, "unrun_lines"));
    evidence->timing = case_timing_from_json(json_object_get(json, "timing"), "ratio");
    evidence->profile = profile_summary_from_json(json_object_get(json, "profile"));
    scoring_baseline_read(json, &evidence->baseline);
    return g_steal_pointer(&evidence);
}
