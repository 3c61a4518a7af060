// What assignment.yaml says about a program assignment, in which students submit host code too.
//
//   program:
//     language: opencl                 # or cuda
//     directory: PA3                   # of skeletons/NAME/; default: its root
//     files: [main.c, "*.cl"]          # submitted; the first is the main file
//     optional_files: ["*.h"]
//     staff: [Makefile, ../helper_lib] # default: the rest of the skeleton, without case data
//     build: make                      # a shell command; default: a compiler command
//     build_limits: {seconds: 120}
//   defaults:                          # each of these keys can be overridden in a case
//     executable: solution
//     arguments: $dir/input0.raw $dir/output.raw output.raw $kernel
//     data: [table.bin]                # besides the files that `arguments` names
//     stdin: $dir/stdin.txt
//     environment: {NAME: VALUE}
//     clock: 1700000000
//     limits: {seconds: 10, memory_mib: 2048, processes: 64, output_mib: 16, disk_mib: 256}
//     exit_status: 0                   # or any
//     stdout: {contains: [CORRECT], excludes: [WRONG], ignore: ["^Time"], expected: reference}
//     outputs:
//       - {file: output.raw, expected: $dir/output.raw, tolerance: {relative: 1e-5}}
//       - {file: image.bin, type: uchar, header_bytes: 16, tolerance: {wrong_fraction: 0.01}}
//     checker: check.c
//   cases:
//     - {name: naive, for_each: Dataset/*, marks: 2, params: {kernel: naive}}
//   timed: {marks: 10, gpu: {arguments: "4096"}, cpu: {arguments: "256"}}
//
// Paths in the file are relative to `program.directory`, and so are those of a submission's
// Sources and of `OutputCheck.file`.
#pragma once

#include "course/program_layout.h"
#include "model/output_tolerance.h"
#include "model/program.h"
#include "sandbox/confined_process.h"

#include <clgrade/harness.h>
#include <glib.h>
#include <stdint.h>

// In `ProgramRun.exit_status`: the program may exit with any status, but not by a signal.
#define ANY_EXIT_STATUS (-1)

typedef enum {
    EXPECTED_NONE,      // only `contains` and `excludes` apply
    EXPECTED_STORED,    // the file `expected_path`
    EXPECTED_REFERENCE, // what the reference solution writes in the same run
} ExpectedSource;

typedef struct {
    char *file;     // that the program writes; NULL for stdout
    GStrv contains; // each text must occur in some line; never NULL
    GStrv excludes; // no text may occur in any line; never NULL
    ExpectedSource expected_source;
    char *expected_path;
    GPtrArray *ignored_lines; // of GRegex: matching lines are removed from both sides
    bool is_binary;           // otherwise it is text, which is compared token by token
    ClgType element_type;     // if `is_binary`
    size_t header_bytes;      // if `is_binary`: a prefix that must be identical
    // A number matches if |actual - expected| <= absolute + relative * |expected|.
    double absolute_tolerance;
    double relative_tolerance;
    OutputTolerance tolerance; // on all numbers together
} OutputCheck;

// One execution of the program, with the defaults applied and the variables replaced.
typedef struct {
    char *name;            // the case's name; "timed-gpu" for a distinct gpu size
    char *executable;      // as a command, such as "./solution"
    GStrv arguments;       // without the executable; never NULL
    GStrv environment;     // "NAME=VALUE"; never NULL
    GPtrArray *data_files; // of CourseFile: in the workspace during this run only
    char *dataset_path;    // the workspace path that `for_each` matched; may be NULL
    char *stdin_path;      // in the course; NULL for an empty stdin
    int64_t clock;         // 0 unless stated; see program_files.h
    CommandLimits limits;
    int exit_status;
    GPtrArray *checks;  // of OutputCheck; that of stdout, if any, is first
    char *checker_path; // a C source file in the course; may be NULL
} ProgramRun;

typedef struct {
    Language language;
    ProgramLayout layout;
    // Of the workspace, where the build and the program run; "" for its root. `layout` owns it.
    const char *directory;
    // Of CourseFile. Written before the build, after the submission's files.
    GPtrArray *staff_files;
    GStrv listed_staff_paths; // the workspace paths under `staff`; never NULL
    char *build_command;      // NULL for the default; see program_files.h
    char *default_executable; // what the default command writes
    CommandLimits build_limits;
} ProgramSpec;

// Each has empty arrays, and no other member is set. `ProgramRun.checks` frees an OutputCheck.
OutputCheck *output_check_new(void);
ProgramRun *program_run_new(const char *name);

void program_run_free(ProgramRun *run);
void program_spec_free(ProgramSpec *spec);
