#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"

const char *verdict_get_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_SKIPPED] = "skipped",
                                        [VERDICT_PASSED] = "passed",
                                        [VERDICT_FAILED] = "failed",
                                        [VERDICT_REVIEW] = "review"};
    return names[verdict];
}

void provenance_copy(Provenance *target, const Provenance *source)
{
    *target = (Provenance){
        .grader_version = g_strdup(source->grader_version),
        .assignment_version = g_strdup(source->assignment_version),
        .commit = g_strdup(source->commit),
        .device_name = g_strdup(source->device_name),
        .device_kind = g_strdup(source->device_kind),
        .device_platform = g_strdup(source->device_platform),
        .device_driver = g_strdup(source->device_driver),
        .language = source->language,
    };
}

void provenance_clear(Provenance *provenance)
{
    g_free(provenance->grader_version);
    g_free(provenance->assignment_version);
    g_free(provenance->commit);
    g_free(provenance->device_name);
    g_free(provenance->device_kind);
    g_free(provenance->device_platform);
    g_free(provenance->device_driver);
}

static void free_uncovered_line(void *data)
{
    UncoveredLine *line = data;
    g_free(line->file);
    g_free(line);
}

GPtrArray *uncovered_lines_new(void)
{
    return g_ptr_array_new_with_free_func(free_uncovered_line);
}

static void free_case(void *data)
{
    CaseEvidence *test = data;
    g_free(test->name);
    g_ptr_array_unref(test->findings);
    g_free(test->printed);
    g_free(test);
}

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new0(Evidence, 1);
    evidence->findings = findings_new();
    evidence->cases = g_ptr_array_new_with_free_func(free_case);
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_free(evidence->assignment);
    provenance_clear(&evidence->provenance);
    g_free(evidence->error);
    g_ptr_array_unref(evidence->findings);
    g_ptr_array_unref(evidence->cases);
    g_clear_pointer(&evidence->uncovered_lines, g_ptr_array_unref);
    profile_summary_unref(evidence->profile);
    g_free(evidence);
}

CaseEvidence *evidence_add_case(Evidence *evidence)
{
    CaseEvidence *test = g_new0(CaseEvidence, 1);
    test->findings = findings_new();
    g_ptr_array_add(evidence->cases, test);
    return test;
}

CaseEvidence *evidence_get_last_case(const Evidence *evidence)
{
    return evidence->cases->len > 0 ? evidence->cases->pdata[evidence->cases->len - 1] : NULL;
}

bool evidence_has_internal_error(const Evidence *evidence)
{
    return evidence->error && evidence->error[0];
}

bool case_evidence_has_error(const CaseEvidence *test, FindingKindSet kinds)
{
    return findings_get_first_fatal_error(test->findings, ~kinds) != NULL;
}

bool evidence_has_visible_error(const Evidence *evidence, FindingKindSet kinds)
{
    for (guint i = 0; i < evidence->cases->len; i++) {
        const CaseEvidence *test = evidence->cases->pdata[i];
        if (test->role != CASE_HIDDEN && case_evidence_has_error(test, kinds))
            return true;
    }
    return false;
}
