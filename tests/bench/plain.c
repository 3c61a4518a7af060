// The host program of a typical grading script: one fresh process builds a kernel, runs it on each
// case and compares the output. Its cases are made beforehand and only mapped, to its advantage.
//
//   plain prepare NAME KERNEL.cl DIRECTORY  writes the cases, the launches and the full source
//   plain ROLES DIRECTORY KERNEL.cl         runs the cases in ROLES, such as public,hidden
#include "course/assignment.h"
#include "course/course.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/reference.h"
#include "executor/opencl/info.h"
#include "model/plan.h"
#include "model/rubric.h"
#include "serialize/plan.h"
#include "submission/read_result.h"
#include "util/fs.h"
#include "util/json.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>

static void require_success(bool condition, const char *what)
{
    if (!condition)
        g_error("cannot %s", what);
}

static void save_bytes(const char *directory, guint index, const char *kind, const void *data,
                       size_t size)
{
    g_autofree char *path = g_strdup_printf("%s/%u.%s", directory, index, kind);
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    require_success(file_save_bytes(path, bytes, NULL), "write a case");
}

static void prepare(const char *name, const char *kernel, const char *directory)
{
    g_autoptr(Course) course = course_open(".", NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, name, NULL);
    g_autoptr(Evaluator) evaluator = evaluator_new(assignment, &(DeviceInfo){.is_cpu = true}, NULL);
    g_auto(ProgramInstance) instance = {};
    g_autoptr(Submission) submission = reference_compile(evaluator, kernel, &instance, NULL);
    require_success(submission, "compile the kernel");
    g_autoptr(json_t) cases = json_array();
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        g_autoptr(Plan) plan =
            instance_shape_plan(&instance, evaluator_get_plan(evaluator, test, NULL),
                                &course->limits, submission->findings);
        g_autofree uint8_t *shared_memory = g_malloc0(plan->shared_memory_size);
        plan_fill(plan, shared_memory, false);
        save_bytes(directory, i, "before", shared_memory, plan->shared_memory_size);
        for (guint j = 0; j < plan->buffers->len; j++) {
            const Buffer *buffer = plan->buffers->pdata[j];
            if (buffer->expected)
                memcpy(shared_memory + buffer->offset, buffer->expected, buffer->size);
        }
        save_bytes(directory, i, "after", shared_memory, plan->shared_memory_size);
        json_array_append_new(cases, json_pack("{ss so}", "role", case_role_get_name(test->role),
                                               "plan", plan_to_json(plan)));
    }
    g_autofree char *source = g_build_filename(directory, "kernel.cl", NULL);
    require_success(file_save(source, instance.program->device_source, NULL), "write the kernel");
    g_autofree char *path = g_build_filename(directory, "cases.json", NULL);
    require_success(json_save(cases, path, NULL), "write the cases");
}

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    const char *directory;
} PlainHost;

static GMappedFile *map_case(const PlainHost *host, size_t index, const char *kind)
{
    g_autofree char *path = g_strdup_printf("%s/%zu.%s", host->directory, index, kind);
    return g_mapped_file_new(path, FALSE, NULL);
}

static void launch(const PlainHost *host, const Launch *call, const cl_mem *memory)
{
    cl_kernel kernel = clCreateKernel(host->program, call->kernel, NULL);
    for (cl_uint i = 0; i < call->arguments->len; i++) {
        const Argument *argument = &g_array_index(call->arguments, Argument, i);
        const bool is_buffer = argument->kind == ARGUMENT_BUFFER;
        clSetKernelArg(kernel, i, is_buffer ? sizeof(cl_mem) : argument->size,
                       is_buffer ? &memory[argument->buffer] : argument->value);
    }
    require_success(clEnqueueNDRangeKernel(host->queue, kernel, call->range.dimensions, NULL,
                                           call->range.global, call->range.local, 0, NULL,
                                           NULL) == CL_SUCCESS,
                    "launch");
    clReleaseKernel(kernel);
}

static bool is_close(const Buffer *buffer, const void *actual, const void *expected)
{
    if (buffer->type != CLG_FLOAT)
        return memcmp(actual, expected, buffer->size) == 0;
    size_t wrong = 0;
    for (size_t i = 0; i < buffer->size / sizeof(float); i++)
        wrong += !(fabsf(((const float *)actual)[i] - ((const float *)expected)[i]) <=
                   0.01F * (1 + fabsf(((const float *)expected)[i])));
    return wrong == 0;
}

static bool run_case(const PlainHost *host, size_t index, const Plan *plan)
{
    g_autoptr(GMappedFile) before = map_case(host, index, "before");
    g_autoptr(GMappedFile) after = map_case(host, index, "after");
    g_autofree cl_mem *memory = g_new(cl_mem, plan->buffers->len);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        memory[i] = clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR, buffer->size,
                                   g_mapped_file_get_contents(before) + buffer->offset, NULL);
    }
    for (guint i = 0; i < plan->launches->len; i++)
        launch(host, plan->launches->pdata[i], memory);
    bool is_correct = true;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_output) {
            g_autofree void *actual = g_malloc(buffer->size);
            clEnqueueReadBuffer(host->queue, memory[i], CL_TRUE, 0, buffer->size, actual, 0, NULL,
                                NULL);
            is_correct &=
                is_close(buffer, actual, g_mapped_file_get_contents(after) + buffer->offset);
        }
        clReleaseMemObject(memory[i]);
    }
    return is_correct;
}

static bool run(const char *roles, const char *directory, const char *kernel)
{
    cl_platform_id platform;
    cl_device_id device = NULL;
    g_autofree char *source = NULL;
    require_success(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ==
                            CL_SUCCESS &&
                        g_file_get_contents(kernel, &source, NULL, NULL),
                    "start");
    PlainHost host = {clCreateContext(NULL, 1, &device, NULL, NULL, NULL), .directory = directory};
    host.queue = clCreateCommandQueue(host.context, device, 0, NULL);
    host.program = clCreateProgramWithSource(host.context, 1, (const char **)&source, NULL, NULL);
    require_success(clBuildProgram(host.program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL) ==
                        CL_SUCCESS,
                    "build");
    g_autofree char *path = g_build_filename(directory, "cases.json", NULL);
    g_autoptr(json_t) cases = json_load_file(path, 0, NULL);
    bool is_correct = json_array_size(cases) > 0;
    size_t index;
    const json_t *test;
    json_array_foreach (cases, index, test) {
        g_autoptr(Plan) plan = plan_from_json(json_object_get(test, "plan"), NULL);
        if (strstr(roles, json_get_string(test, "role")))
            is_correct &= run_case(&host, index, plan);
    }
    return is_correct;
}

int main(int argc, char **argv)
{
    require_success(argc == 4 || argc == 5, "understand the arguments");
    if (argc == 5)
        prepare(argv[2], argv[3], argv[4]);
    else
        g_print("%s\n", run(argv[1], argv[2], argv[3]) ? "correct" : "wrong");
    return 0;
}
