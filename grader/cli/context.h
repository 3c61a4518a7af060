// What several commands share: finding the course and the device, sandbox checks, and output.
#pragma once

#include "cli/commands.h"
#include "course/assignment.h"
#include "course/course.h"
#include "evaluate/options.h"
#include "executor/opencl/info.h"
#include "model/result.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    Course *course;
    GPtrArray *devices;
    const DeviceInfo *device;
} CommandContext;

char *find_bundled_course(void); // that clgrade was built in or installed with; NULL if none
// Opens --course, or else the current directory if it is a course, or else the course that the
// repository at `path` was started from, or else the bundled one.
Course *find_course_of(const CommandOptions *options, const char *path, GError **error);
// The same for the current directory.
Course *find_course(const CommandOptions *options, GError **error);
// Sets the GPU of that course, but the built-in GPU instead of the bundled course's.
bool find_course_gpu(const CommandOptions *options, Gpu *gpu, GpuLimits *limits, GError **error);
bool command_context_open(CommandContext *context, const CommandOptions *options, GError **error);
void command_context_clear(CommandContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandContext, command_context_clear)
const char *get_missing_sandbox_layer(void); // NULL if no layer is missing
void warn_of_missing_sandbox_layer(void);
// Fails unless a kernel can be kept from the network and from those paths.
bool require_sandbox(const char *const *secrets, GError **error);
bool require_output_path(const CommandOptions *options, GError **error);
ExitStatus get_exit_status(const Result *result);
ExitStatus print_result(const CommandOptions *options, const Result *result);
void print_json(const json_t *value);
// Runs `job` for the named assignment, or for each, and returns the worst status.
ExitStatus for_each_assignment(const CommandOptions *options,
                               ExitStatus (*job)(const Assignment *, Evaluator *,
                                                 const DeviceInfo *, GError **),
                               GError **error);
