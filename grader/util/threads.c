#include "util/threads.h"
#include "util/cgroup.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

#define THREAD_COUNT 8 // enough to hide network latency, and few enough for a git server

typedef struct {
    void (*job)(size_t index, void *data);
    void *data;
    size_t count;
    atomic_size_t next_index;
} JobQueue;

unsigned get_core_count(void)
{
    cpu_set_t allowed; // a scheduler may allow only some of the host's cores
    const unsigned count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? (unsigned)CPU_COUNT(&allowed)
                               : g_get_num_processors();
    const size_t quota = cgroup_get_cpu_quota("/");
    return (unsigned)MIN(count, quota);
}

static void *run_jobs(void *data)
{
    JobQueue *queue = data;
    for (size_t index; (index = queue->next_index++) < queue->count;)
        queue->job(index, queue->data);
    return NULL;
}

void threads_for_each(size_t count, void (*job)(size_t index, void *data), void *data)
{
    JobQueue queue = {job, data, count};
    GThread *threads[THREAD_COUNT];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("clgrade", run_jobs, &queue);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
}
