// The state that the stages of an evaluation share.
#pragma once

#include "course/assignment.h"
#include "course/recorder.h"
#include "course/recording.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/program_expected.h"
#include "evaluate/replay_instance.h"
#include "executor/opencl/info.h"
#include "model/calibration.h"
#include "model/evidence.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "model/profile_summary.h"
#include "submission/read_result.h"

#include <glib.h>
#include <stdint.h>

struct Evaluator {
    const Assignment *assignment;
    const DeviceInfo *given_device;
    const DeviceInfo *device; // `given_device`, or the emulator if that cannot run the solution
    Gpu gpu;                  // the course's, with the model of the assignment's stored forecast
    Harness harness;
    ProgramExpected *program_expected; // instead of `harness`, for a program assignment
    char *secret;                      // NULL where there is no reference
    GHashTable *plans;
    ProgramInstance solution;        // loaded with the timed case once it is needed
    ReplayInstance *solution_replay; // the same for a program assignment; may be NULL
    double solution_seconds;         // on a CPU whose times are not marked; 0 until measured
    double copy_rate;
    double baseline_ratio;
    ReferenceForecast *reference_forecast; // NULL where none are stored or needed
    Plan *gpu_plan;                        // the timed case at its size for a GPU, with no data
    // For checking that size on a CPU: the case with its data, or the harness that is making it.
    Plan *gpu_case;
    Recording *gpu_recording;
    // On a GPU, the evaluator for the languages that it cannot run; NULL until one is needed.
    Evaluator *without_gpu;
    bool serves_many; // more than one submission is evaluated, so cases are cached
};

typedef struct {
    const Case *test;
    Verdict verdict;
    bool depends_on_order; // it fails only in the second schedule
    GPtrArray *findings;
    char *printed;
    // The timeout finding of a kernel that may only be slow; see slow_case.h. Otherwise NULL.
    GPtrArray *deferred_timeout;
    bool made_progress;
} CaseResult;

typedef struct {
    uint64_t work;
    uint64_t peak_group_steps;
} StepSample;

// The state of the evaluation of one submission.
typedef struct {
    Evaluator *evaluator;
    const EvaluationOptions *options;
    const Submission *submission;
    const DeviceInfo *device; // that runs the submission: the evaluator's, or the emulator
    ProgramInstance student;
    GPtrArray *findings; // those that belong to no case
    GPtrArray *case_results;
    CaseTiming timing;
    bool is_untimed; // a program that cannot be replayed, so its speed is forecast
    ProfileSummary *profile;
    // The other outputs of profiling, which are reported only if the kernel is correct.
    GPtrArray *profile_findings;
    GError *profile_error;
    bool is_profiled;
    GPtrArray *uncovered_lines; // of UncoveredLine; NULL before the first public case
    GpuSizeMethod gpu_size_method;
    bool is_at_gpu_size; // the student's plan is the gpu size, on a CPU
    StepSample largest_finished_case;
    uint64_t timed_out_work; // of the smallest slow case that timed out on the device; 0 if none
} Evaluation;

// Returns the timeout in seconds for one run of the student's plan.
double evaluation_get_device_timeout(const Evaluation *evaluation);
// Fails if the device cannot run a known-good kernel, in which case a failure is not the student's.
bool evaluation_check_device_health(const Evaluation *evaluation, GError **error);
// Restarts the student's sanitizer worker if it has stopped.
bool evaluation_restart_stopped_sanitizer(Evaluation *evaluation, GError **error);
// Whether the options leave out cases or speed.
bool evaluation_is_partial(const Evaluation *evaluation);
// Returns the last case that is not hidden, if all such cases passed and no case needs review.
CaseResult *evaluation_find_profiled_result(const Evaluation *evaluation);
