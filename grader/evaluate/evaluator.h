// Runs a submission on both executors, compares and times it, and records what happened as
// evidence. It knows nothing of marks.
// One evaluator serves a class: it caches the cases and the solution's worker.
#pragma once

#include "course/assignment.h"
#include "course/recorder.h"
#include "course/recording.h"
#include "evaluate/options.h"
#include "evaluate/program_expected.h"
#include "executor/opencl/info.h"
#include "model/evidence.h"
#include "model/params.h"
#include "model/plan.h"
#include "model/rubric.h"

#include <glib.h>
#include <stdint.h>

Evaluator *evaluator_new(const Assignment *assignment, const DeviceInfo *device, GError **error);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)
// Returns the evaluator whose cases suit `device`, which is that of `evaluator` or the emulator.
// `evaluator` owns it. Returns NULL on failure.
Evaluator *evaluator_select_for_device(Evaluator *evaluator, const DeviceInfo *device,
                                       GError **error);
// Borrowed; NULL for a kernel assignment.
ProgramExpected *evaluator_get_program_expected(const Evaluator *evaluator);
// Returns the case's inputs and expected outputs, which `evaluator` owns, or NULL on failure.
const Plan *evaluator_get_plan(Evaluator *evaluator, const Case *test, GError **error);
// Whether marks for speed would come from times on this evaluator's device.
bool evaluator_uses_times(const Evaluator *evaluator);
// Returns the size in bytes of the largest case recorded so far.
size_t evaluator_get_largest_case_size(const Evaluator *evaluator);
void evaluator_stop_solution(Evaluator *evaluator); // ends the solution's worker

uint64_t evaluator_make_seed(const Evaluator *evaluator, CaseRole role, const char *name);
// Returns the input with the seed and the data files of `test`, at the size of `params`.
HarnessInput evaluator_make_input(const Evaluator *evaluator, const Case *test,
                                  const Params *params);
Plan *evaluator_record_plan(const Evaluator *evaluator, HarnessInput input, GError **error);
Plan *evaluator_finish_recording(const Evaluator *evaluator, Recording *recording, GError **error);
// Frees the cached cases and stops the solution's worker.
void evaluator_release_cases(Evaluator *evaluator);
// Returns the parts of the scoring baseline that have been loaded so far.
ScoringBaseline evaluator_get_scoring_baseline(const Evaluator *evaluator);
bool evaluator_can_time(const Evaluator *evaluator); // it has a GPU and the solution

// Returns the timed case's plan at its gpu size, without data. `evaluator` owns it.
Plan *evaluator_get_gpu_plan(Evaluator *evaluator, GError **error);
