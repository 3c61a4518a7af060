// The child allocates buffer contents in one memory file and writes the plan's description to a
// second. The parent then maps the contents, so nothing is copied.
#include "course/recording.h"
#include "course/recorder.h"
#include "model/plan.h"
#include "serialize/plan.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/json.h"
#include "util/memory_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct Recording {
    pid_t pid; // 0 once the child has been reaped
    int contents_fd;
    int description_fd;
    uint64_t seed;
    // Used only in the child.
    size_t contents_size;
    GHashTable *offsets; // of each allocation in the contents file, by address
};

static void *map_contents(const Recording *recording, size_t offset, size_t size, GError **error)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                       recording->contents_fd, (off_t)offset);
    if (pages != MAP_FAILED)
        return pages;
    error_set_errno(error, "cannot map %zu MiB for the harness's buffers", size / MIB);
    return NULL;
}

static void *allocate_contents(void *context, size_t size, GError **error)
{
    Recording *recording = context;
    const size_t offset = recording->contents_size;
    recording->contents_size += round_up(size, BUFFER_ALIGNMENT);
    if (!memory_file_allocate(recording->contents_fd, offset, size)) {
        error_set_errno(error, "cannot allocate %zu MiB for the harness's buffers", size / MIB);
        return NULL;
    }
    void *pages = map_contents(recording, offset, size, error);
    g_hash_table_insert(recording->offsets, pages, GSIZE_TO_POINTER(offset));
    return pages;
}

static json_t *describe_offset(const Recording *recording, const void *pages)
{
    return pages ? json_integer((json_int_t)g_hash_table_lookup(recording->offsets, pages))
                 : json_null();
}

static json_t *describe_plan(const Recording *recording, const Plan *plan)
{
    json_t *contents = json_array();
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const OutputTolerance *tolerance = &buffer->output_tolerance;
        json_array_append_new(
            contents,
            json_pack("{s[fff] sI sI so so so}", "output_tolerance", tolerance->wrong_fraction,
                      tolerance->mean_error, tolerance->max_error, "columns",
                      (json_int_t)buffer->columns, "fill", (json_int_t)buffer->series.start,
                      "initial", describe_offset(recording, buffer->initial), "expected",
                      describe_offset(recording, buffer->expected), "tolerance",
                      describe_offset(recording, buffer->tolerance)));
    }
    return json_pack("{so so}", "plan", plan_to_json(plan), "contents", contents);
}

// Keeps exit() in a harness from running the parent's exit handlers.
static void exit_immediately(int status, void *)
{
    _exit(status);
}

static void prepare_child(void)
{
    static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        (void)signal(crash_signals[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    setrlimit(RLIMIT_CPU, &(struct rlimit){HARNESS_TIMEOUT_SECONDS, HARNESS_TIMEOUT_SECONDS + 1});
    on_exit(exit_immediately, NULL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

G_GNUC_NORETURN static void run_child(Recording *recording, Harness harness,
                                      const HarnessInput *input)
{
    prepare_child();
    recording->offsets = g_hash_table_new(NULL, NULL);
    GError *error = NULL;
    const Plan *plan = recorder_run_harness(harness, input, allocate_contents, recording, &error);
    const json_t *description = plan ? describe_plan(recording, plan)
                                     : json_pack("{so}", "error", json_new_string(error->message));
    FILE *stream = fdopen(recording->description_fd, "w");
    const bool is_written = stream && json_dumpf(description, stream, JSON_COMPACT) == 0;
    _exit(fflush(NULL) == 0 && is_written ? EXIT_SUCCESS : EXIT_FAILURE);
}

Recording *recording_start(Harness harness, const HarnessInput *input, GError **error)
{
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording = (Recording){
        .contents_fd = memfd_create("clgrade-case", MFD_CLOEXEC),
        .description_fd = memfd_create("clgrade-plan", MFD_CLOEXEC),
        .seed = input->seed,
    };
    (void)fflush(NULL); // or the child would write the same buffered output again
    const pid_t pid = recording->contents_fd >= 0 && recording->description_fd >= 0 ? fork() : -1;
    if (pid == 0)
        run_child(recording, harness, input);
    if (pid < 0) {
        error_set_errno(error, "cannot start the harness");
        return NULL;
    }
    recording->pid = pid;
    return g_steal_pointer(&recording);
}

static int wait_for_child(Recording *recording)
{
    int status = 0;
    while (waitpid(recording->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    recording->pid = 0;
    return status;
}

static json_t *read_description(const Recording *recording, int status, GError **error)
{
    size_t size = (size_t)lseek(recording->description_fd, 0, SEEK_END);
    g_autofree char *text = g_malloc(size + 1);
    json_t *description = pread(recording->description_fd, text, size, 0) == (ssize_t)size
                              ? json_loadb(text, size, 0, NULL)
                              : NULL;
    if (description)
        return description;
    if (!WIFSIGNALED(status))
        error_set(error, ERROR_COURSE, "the harness exited with status %d instead of returning",
                  WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGXCPU)
        error_set(error, ERROR_COURSE, "the harness did not return within %d s",
                  HARNESS_TIMEOUT_SECONDS);
    else
        error_set(error, ERROR_COURSE, "the harness crashed (%s%s)", strsignal(WTERMSIG(status)),
                  WTERMSIG(status) == SIGKILL ? "; the machine may be out of memory" : "");
    return NULL;
}

// Leaves `pages` NULL if `offset` is null.
static bool map_array(const Recording *recording, const json_t *offset, size_t size, void **pages,
                      GError **error)
{
    return json_is_null(offset) ||
           (*pages = map_contents(recording, (size_t)json_integer_value(offset), size, error));
}

static bool map_buffer(const Recording *recording, const json_t *contents, Buffer *buffer,
                       GError **error)
{
    OutputTolerance *tolerance = &buffer->output_tolerance;
    json_unpack(json_object_get(contents, "output_tolerance"), "[fff]", &tolerance->wrong_fraction,
                &tolerance->mean_error, &tolerance->max_error);
    buffer->columns = json_get_unsigned(contents, "columns");
    buffer->series.start = (uint64_t)json_integer_value(json_object_get(contents, "fill"));
    return map_array(recording, json_object_get(contents, "initial"), buffer->size,
                     &buffer->initial, error) &&
           map_array(recording, json_object_get(contents, "expected"), buffer->size,
                     &buffer->expected, error) &&
           map_array(recording, json_object_get(contents, "tolerance"),
                     buffer_get_tolerance_size(buffer), (void **)&buffer->tolerance, error);
}

Plan *recording_finish(Recording *recording, GError **error)
{
    g_autoptr(json_t) description = read_description(recording, wait_for_child(recording), error);
    if (!description ||
        (json_object_get(description, "error") &&
         !error_set(error, ERROR_COURSE, "%s", json_get_string(description, "error"))))
        return NULL;
    g_autoptr(Plan) plan = plan_from_json(json_object_get(description, "plan"), error);
    if (!plan)
        return NULL;
    plan->seed = recording->seed;
    const json_t *contents = json_object_get(description, "contents");
    for (guint i = 0; i < plan->buffers->len; i++) {
        if (!map_buffer(recording, json_array_get(contents, i), plan->buffers->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&plan);
}

void recording_free(Recording *recording)
{
    if (recording->pid > 0) {
        kill(recording->pid, SIGKILL);
        wait_for_child(recording);
    }
    close(recording->contents_fd);
    close(recording->description_fd);
    g_free(recording);
}

Plan *plan_record(Harness harness, const HarnessInput *input, GError **error)
{
    g_autoptr(Recording) recording = recording_start(harness, input, error);
    return recording ? recording_finish(recording, error) : NULL;
}
