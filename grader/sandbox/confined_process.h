// Runs an untrusted native program, such as a student's build, in a workspace and within limits.
#pragma once

#include "sandbox/workspace.h"

#include <glib.h>
#include <stddef.h>
#include <sys/types.h>

// The descriptor under which a command gets `ConfinedCommand.inherited_fd`.
#define CONFINED_INHERITED_FD 5

// Each applies to all processes of a command together.
typedef struct {
    double cpu_seconds;  // also limits the time in which all of its threads are blocked
    double wall_seconds; // only a backstop, since it depends on the machine's load
    size_t memory_bytes;
    unsigned task_count; // processes and threads
    size_t output_bytes; // of stdout and stderr
    size_t disk_bytes;
} CommandLimits;

typedef enum {
    LIMIT_NONE,
    LIMIT_CPU_TIME,
    LIMIT_BLOCKED_TIME,
    LIMIT_WALL_TIME,
    LIMIT_MEMORY,
    LIMIT_TASKS,
    LIMIT_OUTPUT,
    LIMIT_DISK,
} ExceededLimit;

typedef struct {
    const Workspace *workspace;
    const char *const *arguments;
    const char *const *environment; // additions, as "NAME=VALUE"; may be NULL
    const char *subdirectory;       // of the workspace, to run in; may be NULL
    CommandLimits limits;
    int inherited_fd; // 0 for none
    GBytes *input;    // its stdin; may be NULL
} ConfinedCommand;

typedef struct {
    ExceededLimit exceeded_limit;
    int wait_status; // an exit status of 126 or 127 can mean that the program did not start
    GBytes *output;  // stdout, up to the limit
    GBytes *diagnostics;
} CommandResult;

void command_result_clear(CommandResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandResult, command_result_clear)

typedef struct ConfinedProcess ConfinedProcess;

// Returns once the sandbox is in force. Fails with ERROR_SYSTEM. Borrows `command->workspace`.
ConfinedProcess *confined_process_start(const ConfinedCommand *command, GError **error);
// The ID of the command's first process, and of its process group.
pid_t confined_process_get_pid(const ConfinedProcess *process);
// Counts the pages of the memory file `fd` as the command's memory, even if it has not mapped them.
void confined_process_add_memory_file(ConfinedProcess *process, int fd);
// While the caller serves the command, the time for which it is blocked does not count.
void confined_process_set_served(ConfinedProcess *process, bool is_served);
// A command that exceeds a limit is killed; over its CPU or blocked time it gets SIGXCPU first.
ExceededLimit confined_process_get_exceeded_limit(const ConfinedProcess *process);
// Kills every process of the command, waits until they are gone, and frees `process`.
CommandResult confined_process_finish(ConfinedProcess *process);

// Runs `command` until its first process exits or it exceeds a limit.
bool confined_command_run(const ConfinedCommand *command, CommandResult *result, GError **error);
// Returns text such as "uses more than 512 MiB of memory". The caller frees it.
char *exceeded_limit_describe(ExceededLimit limit, const CommandLimits *limits);
