#include "evaluate/first_error.h"
#include "model/finding.h"

void evaluation_report_first_error(const Evaluation *evaluation, const CaseResult *case_result)
{
    const Finding *finding = findings_get_first_error(case_result->findings);
    if (!finding || !evaluation->options->on_first_error)
        return;
    g_autoptr(GPtrArray) copies = findings_new();
    Finding *copy = findings_add_copy(copies, finding);
    copy->case_name = g_strdup(case_result->test->name);
    evaluation->options->on_first_error(copy, evaluation->options->data);
}
