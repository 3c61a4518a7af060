#include "evaluate/program_measurement.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "course/rules.h"

// Enough for a profile to exhaust its steps on a slow machine.
#define MEASUREMENT_SECONDS 600
// A profile watches managed memory, which slows the host's accesses near it.
#define HOST_TIME_FACTOR 2

ProgramProfile *program_profile_new_for_assignment(const Assignment *assignment, const char *secret)
{
    const bool is_marked = program_profile_is_marked(assignment);
    const ProgramProfileOptions options = {
        secret && is_marked ? assignment_make_seed(assignment, secret, "sample") : 0,
        rules_have_condition(assignment->rules, CONDITION_LOCAL_MEMORY), .is_optional = !is_marked};
    return program_profile_new(&assignment->course->gpu, options);
}

ProgramResult *program_measure_case(const ProgramBuild *build, const ProgramRunOptions *options,
                                    RunMeasurement measurement, GError **error)
{
    if (!measurement.profile && !measurement.replay)
        return program_run_case(build, options, error);
    ProgramRun run = *options->run;
    run.limits.wall_seconds += MEASUREMENT_SECONDS;
    run.limits.cpu_seconds *= HOST_TIME_FACTOR;
    ProgramRunOptions measured = *options;
    measured.run = &run;
    measured.settings.max_cpu_seconds += MEASUREMENT_SECONDS;
    measured.settings.measurement = measurement;
    return program_run_case(build, &measured, error);
}
