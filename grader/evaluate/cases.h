// Runs a public or hidden case: the sanitizer runs all of it, and then the device must agree.
// A function returns false, with `error`, only for an internal error. Errors in the kernel go to
// the findings and the verdict of `case_result`.
#pragma once

#include "evaluate/state.h"
#include "executor/command.h"
#include "model/plan.h"

#include <glib.h>

// Sets the student's plan to that of the case, or to NULL if the kernel does not fit the case.
bool case_prepare(Evaluation *evaluation, CaseResult *case_result, GError **error);
// Gives each finding that has no source location or launch those of the student's plan.
void case_locate_findings(Evaluation *evaluation, const CaseResult *case_result);
// Runs the case under the sanitizer, also in the reverse schedule if the order may matter.
bool case_sanitize(Evaluation *evaluation, CaseResult *case_result, GError **error);
// Like case_sanitize(), with `base` instead of the case's own plan.
bool case_sanitize_plan(Evaluation *evaluation, CaseResult *case_result, const Plan *base,
                        GError **error);
// Fails the case with a crash or timeout finding, or sets `error` if the host caused `outcome`.
bool case_report_device_failure(Evaluation *evaluation, CaseResult *case_result,
                                ExecutorOutcome outcome, const GError *device_error,
                                GError **error);
// Runs a sanitized case on the device after case_prepare(), and sets VERDICT_REVIEW if the device
// disagrees.
bool case_confirm_on_device(Evaluation *evaluation, CaseResult *case_result, GError **error);
