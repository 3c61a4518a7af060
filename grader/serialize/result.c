#include "model/result.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/rubric.h"
#include "serialize/evidence.h"
#include "serialize/fields.h"
#include "serialize/finding.h"
#include "serialize/profile_summary.h"
#include "serialize/result.h"
#include "util/json.h"

static const Field rule_fields[] = {
    FIELD(RuleScore, score, "score"),
    FIELD(RuleScore, max_score, "max_score"),
    OPTIONAL_FIELD(RuleScore, failure_reason, "reason"),
    OPTIONAL_FIELD(RuleScore, deduction, "deduction"),
    {},
};

static const Field adjustment_fields[] = {
    FIELD(Adjustment, kind, "kind"),
    FIELD(Adjustment, marks, "marks"),
    FIELD(Adjustment, reason, "reason"),
    {},
};

static const Field manual_fields[] = {
    FIELD(ManualScore, name, "name"),
    FIELD(ManualScore, max_score, "max_score"),
    OPTIONAL_FIELD(ManualScore, comment, "comment"),
    {},
};

static const Field total_fields[] = {
    FIELD(Result, max_score, "max_score"),
    OPTIONAL_FIELD(Result, error, "error"),
    {},
};

static const Field digest_fields[] = {
    OPTIONAL_FIELD(Result, seed_digest, "seed"),
    OPTIONAL_FIELD(Result, source_digest, "sources"),
    {},
};

static json_t *score_to_json(bool is_graded, double score)
{
    return is_graded ? json_real(score) : json_null();
}

static json_t *case_to_json(const void *element)
{
    const CaseScore *test = element;
    return json_pack("{ss ss sb ss ss* sf sf ss* ss*}", "name", test->name, "role",
                     case_role_get_name(test->role), "secret", test->is_secret, "status",
                     item_status_get_name(test->verdict, test->deduction), "printed", test->printed,
                     "score", test->score, "max_score", test->max_score, "kind",
                     test->has_error ? finding_kind_get_name(test->error_kind) : NULL, "deduction",
                     test->deduction);
}

static void *case_from_json(const json_t *json)
{
    CaseScore *test = g_new(CaseScore, 1);
    *test = (CaseScore){
        .name = g_strdup(json_get_string(json, "name")),
        .role = case_role_from_json(json),
        .is_secret = json_get_bool(json, "secret"),
        .verdict = json_object_get(json, "deduction") ? VERDICT_PASSED : verdict_from_json(json),
        .deduction = json_dup_string(json, "deduction"),
        .printed = json_dup_string(json, "printed"),
        .score = json_get_number(json, "score"),
        .max_score = json_get_number(json, "max_score"),
    };
    test->has_error = finding_kind_parse(json_get_string(json, "kind"), &test->error_kind);
    return test;
}

static json_t *rule_to_json(const void *element)
{
    const RuleScore *rule = element;
    const Verdict verdict = rule->failure_reason ? VERDICT_FAILED : VERDICT_PASSED;
    return fields_write(json_pack("{ss ss}", "name", rule->name, "status",
                                  item_status_get_name(verdict, rule->deduction)),
                        rule_fields, rule);
}

static void *rule_from_json(const json_t *json)
{
    RuleScore *rule = g_new0(RuleScore, 1);
    rule->name = g_strdup(json_get_string(json, "name"));
    fields_read(json, rule_fields, rule);
    return rule;
}

static json_t *adjustment_to_json(const void *adjustment)
{
    return fields_write(json_object(), adjustment_fields, adjustment);
}

static void *adjustment_from_json(const json_t *json)
{
    Adjustment *adjustment = g_new0(Adjustment, 1);
    fields_read(json, adjustment_fields, adjustment);
    return adjustment;
}

static json_t *manual_score_to_json(const void *element)
{
    const ManualScore *part = element;
    json_t *json = fields_write(json_object(), manual_fields, part);
    json_object_set_new(json, "score", score_to_json(part->is_graded, part->score));
    return json;
}

static void *manual_score_from_json(const json_t *json)
{
    ManualScore *part = g_new0(ManualScore, 1);
    fields_read(json, manual_fields, part);
    part->is_graded = json_is_number(json_object_get(json, "score"));
    part->score = json_get_number(json, "score");
    return part;
}

static void write_timing(json_t *json, const CaseTiming *timing)
{
    if (timing->has_solution)
        json_object_update_new(json,
                               json_pack("{s[ff] sf sf si sf}", "interval", timing->ratio_low,
                                         timing->ratio_high, "seconds", timing->seconds,
                                         "solution_seconds", timing->solution_seconds, "pairs",
                                         (int)timing->pair_count, "timed_ratio", timing->ratio));
    else if (timing->is_measured)
        json_object_update_new(json, json_pack("{sf si}", "seconds", timing->seconds, "pairs",
                                               (int)timing->pair_count));
}

static json_t *speed_to_json(const SpeedScore *speed)
{
    json_t *json =
        json_pack("{ss so so sf}", "basis", basis_get_name(speed->basis), "ratio",
                  speed->ratio > 0 ? json_real(speed->ratio) : json_null(), "score",
                  score_to_json(speed->is_graded, speed->score), "max_score", speed->max_score);
    write_timing(json, &speed->timing);
    if (speed->baseline_ratio > 0)
        json_object_update_new(json, json_pack("{sf sf}", "full_marks_at", speed->full_marks_at,
                                               "baseline_ratio", speed->baseline_ratio));
    if (speed->reason)
        json_object_set_new(json, "reason", json_string(speed->reason));
    if (speed->deduction)
        json_object_set_new(json, "deduction", json_string(speed->deduction));
    return json;
}

static SpeedScore speed_from_json(const json_t *json)
{
    Basis basis = 0;
    while (basis != BASIS_NONE &&
           !g_str_equal(json_get_string(json, "basis"), basis_get_name(basis)))
        basis++;
    return (SpeedScore){
        .basis = basis,
        .ratio = json_get_number(json, "ratio"),
        .is_graded = json_is_number(json_object_get(json, "score")),
        .score = json_get_number(json, "score"),
        .max_score = json_get_number(json, "max_score"),
        .timing = case_timing_from_json(json, "timed_ratio"),
        .full_marks_at = json_get_number(json, "full_marks_at"),
        .baseline_ratio = json_get_number(json, "baseline_ratio"),
        .reason = json_dup_string(json, "reason"),
        .deduction = json_dup_string(json, "deduction"),
    };
}

static json_t *part_to_json(const void *part)
{
    return result_to_json(part);
}

static void write_homework(json_t *json, const Result *result)
{
    json_object_set_new(
        json, "performance",
        json_pack("{ss sn si si}", "basis", "none", "ratio", "score", 0, "max_score", 0));
    json_object_set_new(json, "parts", list_to_json(result->parts, part_to_json));
    if (result->manual_parts->len > 0)
        json_object_set_new(json, "manual",
                            list_to_json(result->manual_parts, manual_score_to_json));
    provenance_write(json, &result->provenance);
    json_object_del(json, "assignment_version");
}

static void write_assignment(json_t *json, const Result *result)
{
    json_object_set_new(json, "performance", speed_to_json(&result->speed));
    json_object_set_new(json, "cases", list_to_json(result->cases, case_to_json));
    json_object_set_new(json, "rules", list_to_json(result->rules, rule_to_json));
    json_object_set_new(json, "profile", profile_summary_to_json(result->profile));
    json_object_set_new(json, "unrun_lines", uncovered_lines_to_json(result->uncovered_lines));
    provenance_write(json, &result->provenance);
}

json_t *result_to_json(const Result *result)
{
    json_t *json = json_pack("{si ss ss so}", "format", RESULT_FORMAT, "assignment",
                             result->assignment, "status", result_status_get_name(result->status),
                             "score", score_to_json(result->is_graded, result->score));
    fields_write(json, total_fields, result);
    json_object_set_new(json, "findings", findings_to_json(result->findings));
    if (result_is_homework(result))
        write_homework(json, result);
    else
        write_assignment(json, result);
    if (result->adjustments->len > 0)
        json_object_set_new(json, "adjustments",
                            list_to_json(result->adjustments, adjustment_to_json));
    fields_write(json, digest_fields, result);
    if (result->is_part)
        json_object_set_new(json, "weight", json_real(result->weight));
    if (result->pseudonym)
        json_object_set_new(json, "pseudonym", json_string(result->pseudonym));
    return json;
}

Result *result_from_json(const json_t *json)
{
    g_autoptr(Result) result = result_new();
    if (!findings_from_stored_json(json_object_get(json, "findings"), result->findings))
        return NULL;
    const json_t *parts = json_object_get(json, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        Result *part = result_from_json(json_array_get(parts, i));
        if (!part)
            return NULL;
        g_ptr_array_add(result->parts, part);
    }
    list_from_json(json_object_get(json, "manual"), result->manual_parts, manual_score_from_json);
    result->assignment = g_strdup(json_get_string(json, "assignment"));
    while (result->status != RESULT_ERROR &&
           !g_str_equal(json_get_string(json, "status"), result_status_get_name(result->status)))
        result->status++;
    result->is_graded = json_is_number(json_object_get(json, "score"));
    result->score = json_get_number(json, "score");
    fields_read(json, total_fields, result);
    result->speed = speed_from_json(json_object_get(json, "performance"));
    list_from_json(json_object_get(json, "cases"), result->cases, case_from_json);
    list_from_json(json_object_get(json, "rules"), result->rules, rule_from_json);
    result->profile = profile_summary_from_json(json_object_get(json, "profile"));
    result->uncovered_lines = uncovered_lines_from_json(json_object_get(json, "unrun_lines"));
    provenance_read(json, &result->provenance);
    list_from_json(json_object_get(json, "adjustments"), result->adjustments, adjustment_from_json);
    fields_read(json, digest_fields, result);
    result->is_part = json_object_get(json, "weight") != NULL;
    result->weight = json_get_number(json, "weight");
    result->pseudonym = json_dup_string(json, "pseudonym");
    return g_steal_pointer(&result);
}
