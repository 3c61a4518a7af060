// The checks that `validate` applies to both kinds of assignment. Each `file` is relative to
// reference/NAME/: a kernel's file, or the directory of a program's variant.
#pragma once

#include "cli/commands.h"
#include "course/assignment.h"
#include "evaluate/options.h"
#include "model/result.h"

typedef struct {
    const Assignment *assignment;
    Evaluator *evaluator;
    ExitStatus status; // the worst so far
} Validation;

// Prints "ok" or "FAIL" and the claim, and updates `validation->status`.
void validation_print_check(Validation *validation, ExitStatus status, const char *subject,
                            const char *claim, const char *failure_message);
void validation_print_result_check(Validation *validation, bool is_satisfied, const char *file,
                                   const char *claim, const Result *result);

// Grades `file` of `part`, which is "reference" or "skeletons". The caller frees the result.
Result *validation_grade(const Validation *validation, const char *part, const char *file,
                         EvaluationOptions options);

// `baseline_file` is NULL unless `file` is the solution that speed is compared with.
void validation_check_solution(Validation *validation, const char *file, const char *baseline_file);
void validation_check_correct(Validation *validation, const char *file);
// `text` is the source that has the comment `// expect: KIND`.
void validation_check_fault(Validation *validation, const char *file, const char *text);
