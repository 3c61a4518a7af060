// Reads the `program` section of assignment.yaml.
#pragma once

#include "course/program_spec.h"
#include "model/sources.h"
#include "util/yaml.h"

// Reads the section of `root` for the assignment `manifest->name` of the course at `course_root`,
// and fills in `manifest`. Errors go to `reader`. Whether or not there is one, the caller frees the
// result and calls manifest_clear().
ProgramSpec *program_spec_read(YamlReader *reader, YamlNode root, const char *course_root,
                               Manifest *manifest);

// Removes from `spec->staff_files` `run`'s dataset and what it reads, writes, executes or is
// compared with, so that no other run can read it and no stale file can pass for the program's. A
// file that `staff` names is kept.
void program_spec_remove_run_files(ProgramSpec *spec, const ProgramRun *run);
