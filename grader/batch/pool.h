// Runs indexed tasks in forked processes, and shows their progress.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    const char *label;
    size_t count;
    unsigned processes;
    void (*start)(void *data);                             // in each process, before its first task
    bool (*run)(size_t index, void *data, GError **error); // false cancels the remaining tasks
    void (*finish)(void *data);
    void *data;
    FILE *report;
} Pool;

// A process that crashes loses only its current task. Fails with ERROR_WORKER, and that task's
// message, if a task fails.
bool pool_run(const Pool *pool, GError **error);
