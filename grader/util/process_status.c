#include "util/process_status.h"

#include <glib.h>
#include <sys/wait.h>
#include <unistd.h>

// The numbers of fields of /proc/PID/stat, as in proc(5).
enum {
    FIELD_STATE = 3,
    FIELD_USER_TIME = 14,
    FIELD_CHILD_SYSTEM_TIME = 17,
    FIELD_THREADS = 20,
    FIELD_RESIDENT_PAGES = 24
};

static ProcessStatus read_status_file(const char *path)
{
    g_autofree char *text = NULL;
    // The field before the state is the program's name, in parentheses.
    char *next = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    if (!next || strlen(next) < strlen(") R"))
        return (ProcessStatus){};
    ProcessStatus status = {next[strlen(") ")]};
    next += strlen(") R");
    gint64 fields[FIELD_RESIDENT_PAGES + 1] = {};
    for (size_t i = FIELD_STATE + 1; i < G_N_ELEMENTS(fields); i++)
        fields[i] = g_ascii_strtoll(next, &next, 10);
    for (size_t i = FIELD_USER_TIME; i <= FIELD_CHILD_SYSTEM_TIME; i++)
        status.cpu_seconds += (double)fields[i] / (double)sysconf(_SC_CLK_TCK);
    status.thread_count = (unsigned)fields[FIELD_THREADS];
    status.memory_bytes = (size_t)(fields[FIELD_RESIDENT_PAGES] * sysconf(_SC_PAGESIZE));
    return status;
}

ProcessStatus process_read_status(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    return read_status_file(path);
}

// The fields of /proc/PID/statm are the total, resident and shared pages.
static size_t read_shared_bytes(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return 0;
    char *next = text;
    guint64 page_count = 0;
    for (unsigned i = 0; i < 3; i++)
        page_count = g_ascii_strtoull(next, &next, 10);
    return page_count * (size_t)sysconf(_SC_PAGESIZE);
}

static bool has_runnable_thread(pid_t pid)
{
    g_autofree char *tasks = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) directory = g_dir_open(tasks, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(tasks, name, "stat", NULL);
        const char state = read_status_file(path).state;
        if (state == 'R' || state == 'D')
            return true;
    }
    return false;
}

GroupUsage process_group_read_usage(pid_t group)
{
    GroupUsage usage = {};
    g_autoptr(GDir) directory = g_dir_open("/proc", 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        const pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (pid <= 0 || getpgid(pid) != group)
            continue;
        const ProcessStatus status = process_read_status(pid);
        usage.task_count += status.thread_count - (status.state == 'Z' && status.thread_count > 0);
        usage.memory_bytes += status.memory_bytes;
        usage.shared_bytes += MIN(read_shared_bytes(pid), status.memory_bytes);
        usage.is_runnable = usage.is_runnable || has_runnable_thread(pid);
        usage.cpu_seconds += status.cpu_seconds;
    }
    return usage;
}

bool process_has_exited(pid_t child)
{
    siginfo_t details = {};
    return waitid(P_PID, (id_t)child, &details, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           details.si_pid != 0;
}
