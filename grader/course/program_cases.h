// Reads the cases of a program assignment as runs.
#pragma once

#include "course/program_spec.h"
#include "course/run_settings.h"
#include "model/program_manifest.h"
#include "util/yaml.h"

#include <glib.h>

// What the cases of one YAML file share. Errors go to `reader`, or to the reader of the default
// that is invalid.
typedef struct {
    const ProgramSpec *spec;
    const ProgramManifest *manifest;
    YamlReader *reader;
    Setting hidden_defaults; // of hidden.yaml; absent for assignment.yaml
    Setting defaults;
    bool is_hidden;
} CaseReader;

// Returns the `defaults` mapping of the file with `root`.
Setting program_cases_read_defaults(YamlReader *reader, YamlNode root);

// Returns the runs of one `entry` of `cases`: one for each match of its `for_each`, or else one.
// The array does not own them.
GPtrArray *program_cases_read_entry(const CaseReader *cases, YamlNode entry);

// Sets `*run` to the cpu size of `timed`, and `*gpu_run` to its gpu size, or to NULL if it has one
// size. The caller frees them.
void program_cases_read_timed(const CaseReader *cases, YamlNode timed, const char *name,
                              ProgramRun **run, ProgramRun **gpu_run);
