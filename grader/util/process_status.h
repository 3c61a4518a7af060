// The state of other processes. What comes from /proc is zero if it cannot be read.
#pragma once

#include <stddef.h>
#include <sys/types.h>

typedef struct {
    char state; // of its main thread: 'R' if it is running, 'Z' if it has exited
    unsigned thread_count;
    size_t memory_bytes; // resident
    double cpu_seconds;  // with those of the children that it has waited for
} ProcessStatus;

typedef struct {
    unsigned task_count; // threads that have not exited
    size_t memory_bytes;
    size_t shared_bytes; // the part of `memory_bytes` that is in files or shared memory
    double cpu_seconds;
    bool is_runnable; // a thread runs, or waits for a processor or a disk
} GroupUsage;

ProcessStatus process_read_status(pid_t pid);
GroupUsage process_group_read_usage(pid_t group);
// Whether `child`, a child of this process, has exited. It is not reaped.
bool process_has_exited(pid_t child);
