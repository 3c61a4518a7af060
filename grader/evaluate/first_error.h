// Reports a public case's error while the other cases still run.
#pragma once

#include "evaluate/state.h"

// Passes the first error of `case_result` to the options' `on_first_error`, if there is one.
void evaluation_report_first_error(const Evaluation *evaluation, const CaseResult *case_result);
