// Decides whether the correct output of a program comes from its kernels. The solution is the
// control: a submission must show only what the solution shows in the same case. docs/security.md
// describes the tests.
#pragma once

#include "evaluate/program_checks.h"
#include "model/reference_run.h"
#include "session/audit.h"

#include <glib.h>

// How well a case can show dependence, in ascending order.
typedef enum {
    STRENGTH_NONE,  // the output is correct without the kernels, or they write only zeros
    STRENGTH_SMALL, // so little work that a correct program may leave it to the host
    STRENGTH_COPY,  // the kernels only return the input, as a sort does for sorted data
    STRENGTH_FULL,
} CaseStrength;

// `reference` is NULL if the solution's run is unknown.
CaseStrength dependence_get_strength(const ReferenceRun *reference);

// Whether a case needs its own test, when a case of `shown_strength` has shown dependence.
bool dependence_needs_test(const ReferenceRun *reference, const DeviceActivity *activity,
                           CaseStrength shown_strength);

typedef enum {
    DEPENDENCE_SHOWN,
    DEPENDENCE_DOUBTED,     // it is refuted, unless another case shows it
    DEPENDENCE_REFUTED,     // with a `kernels-unused`
    DEPENDENCE_IMPLAUSIBLE, // with an `unverified`
} Dependence;

// Reruns a case that has passed under `audit`. Unless `*dependence` is DEPENDENCE_SHOWN, adds an
// error to `findings`. Returns false only with `error`, for an internal error.
bool dependence_test(const ProgramCase *program_case, const ReferenceRun *reference,
                     const Audit *audit, Dependence *dependence, GPtrArray *findings,
                     GError **error);
