#include "model/parallelism.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/memory_limit.h"
#include "util/threads.h"

// About half a millisecond, which is several times the cost of starting a thread.
#define DEFAULT_THREAD_STEPS 250000
// Threads may use this part of the memory limit, up to a size far below the worker's RLIMIT_DATA.
#define EXTRA_MEMORY_DIVISOR 8
#define MAX_EXTRA_BYTES (4 * GIB)
// For a thread's stack and tables, and a group's local memory with its shadows.
#define THREAD_OVERHEAD_BYTES MIB

// Leaves `*value` unchanged if `variable` is unset or empty.
static bool read_variable(const char *variable, guint64 min, guint64 max, guint64 *value,
                          GError **error)
{
    const char *text = g_getenv(variable);
    return !text || !text[0] || g_ascii_string_to_unsigned(text, 10, min, max, value, NULL) ||
           error_set(error, ERROR_USAGE,
                     "%s must be an integer from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                     ", not '%s'",
                     variable, min, max, text);
}

bool parallelism_read_environment(Parallelism *parallelism, GError **error)
{
    guint64 thread_count = get_core_count();
    guint64 steps = DEFAULT_THREAD_STEPS;
    if (!read_variable(THREADS_VARIABLE, 1, MAX_THREAD_COUNT, &thread_count, error) ||
        !read_variable(THREAD_STEPS_VARIABLE, 0, G_MAXINT32, &steps, error))
        return false;
    *parallelism = (Parallelism){(unsigned)MIN(thread_count, MAX_THREAD_COUNT), (int64_t)steps,
                                 MIN(memory_get_limit() / EXTRA_MEMORY_DIVISOR, MAX_EXTRA_BYTES)};
    return true;
}

unsigned parallelism_count_threads(const Parallelism *parallelism, size_t shared_bytes,
                                   size_t thread_bytes)
{
    const size_t available_bytes =
        parallelism->max_extra_bytes - MIN(shared_bytes, parallelism->max_extra_bytes);
    const size_t fitting_count = available_bytes / (thread_bytes + THREAD_OVERHEAD_BYTES);
    return (unsigned)MAX(MIN(fitting_count, parallelism->thread_count), 1);
}

void parallelism_share_cores(unsigned process_count)
{
    const char *requested = g_getenv(THREADS_VARIABLE);
    if (requested && requested[0])
        return;
    const unsigned share = get_core_count() / process_count;
    g_autofree char *text = g_strdup_printf("%u", CLAMP(share, 1, MAX_THREAD_COUNT));
    g_setenv(THREADS_VARIABLE, text, TRUE);
}

double parallelism_scale_cpu_limit(const Parallelism *parallelism, double seconds)
{
    const unsigned max_overhead = 4;
    return seconds * CLAMP(parallelism->thread_count, 1, max_overhead);
}
