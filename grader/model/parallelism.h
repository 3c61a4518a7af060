// How the sanitizer divides a launch among threads. No result depends on it.
#pragma once

#include <glib.h>
#include <stdint.h>

#define MAX_THREAD_COUNT 256
#define THREADS_VARIABLE "CLGRADE_THREADS"
// For tests: 0 runs even the smallest launch on several threads.
#define THREAD_STEPS_VARIABLE "CLGRADE_THREAD_STEPS"

typedef struct {
    unsigned thread_count;    // at most; 0 means 1
    int64_t min_thread_steps; // the expected work that justifies each thread
    size_t max_extra_bytes;   // that several threads may need in addition to one
} Parallelism;

// Returns false with ERROR_USAGE if one of the two variables has an invalid value.
bool parallelism_read_environment(Parallelism *parallelism, GError **error);
// Returns the number of threads, at least 1, that fit in `max_extra_bytes` if they need
// `shared_bytes` together and `thread_bytes` each.
unsigned parallelism_count_threads(const Parallelism *parallelism, size_t shared_bytes,
                                   size_t thread_bytes);
// Returns the processor time that corresponds to `seconds` on one thread. Threads that share a
// core, and groups that are repeated, add to it.
double parallelism_scale_cpu_limit(const Parallelism *parallelism, double seconds);
// Limits this process and its children to their share of the cores, as one of `process_count`
// processes. It has no effect if THREADS_VARIABLE is set.
void parallelism_share_cores(unsigned process_count);
