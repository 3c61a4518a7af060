#include "hostapi/opencl/object.h"
#include "hostapi/opencl/state.h"

#include <inttypes.h>

#define MAX_LEAK_LINES 6

static const struct {
    const char *noun;
    const char *parameter; // of the release function
    const char *release_function;
    cl_int status; // of a call with an invalid handle
} kinds[OBJECT_KIND_COUNT] = {
    [OBJECT_PLATFORM] = {"platform", "platform", NULL, CL_INVALID_PLATFORM},
    [OBJECT_DEVICE] = {"device", "device", NULL, CL_INVALID_DEVICE},
    [OBJECT_CONTEXT] = {"context", "context", "clReleaseContext", CL_INVALID_CONTEXT},
    [OBJECT_QUEUE] = {"command queue", "command_queue", "clReleaseCommandQueue",
                      CL_INVALID_COMMAND_QUEUE},
    [OBJECT_MEMORY] = {"memory object", "memobj", "clReleaseMemObject", CL_INVALID_MEM_OBJECT},
    [OBJECT_SAMPLER] = {"sampler", "sampler", "clReleaseSampler", CL_INVALID_SAMPLER},
    [OBJECT_PROGRAM] = {"program", "program", "clReleaseProgram", CL_INVALID_PROGRAM},
    [OBJECT_KERNEL] = {"kernel", "kernel", "clReleaseKernel", CL_INVALID_KERNEL},
    [OBJECT_EVENT] = {"event", "event", "clReleaseEvent", CL_INVALID_EVENT},
};

// An entry outlives its object. The first two are the platform and the device.
typedef struct {
    OpenclObject *object; // NULL once it is destroyed
    ObjectKind kind;
    HostSite release_site; // of the release of the program's last reference
} Entry;

static Entry *find_entry(const OpenclState *state, uint64_t handle)
{
    const uint64_t offset = handle - state->table_address;
    if (!handle || offset % OPENCL_HANDLE_BYTES ||
        offset / OPENCL_HANDLE_BYTES >= state->objects->len)
        return NULL;
    return &g_array_index(state->objects, Entry, offset / OPENCL_HANDLE_BYTES);
}

static OpenclObject *add_object(OpenclState *state, ObjectKind kind, size_t size)
{
    OpenclObject *object = g_malloc0(size);
    object->kind = kind;
    object->handle = state->table_address + state->objects->len * OPENCL_HANDLE_BYTES;
    object->reference_count = 1;
    g_array_append_vals(state->objects, &(Entry){object, kind}, 1);
    return object;
}

void opencl_create_object_table(OpenclState *state)
{
    state->objects = g_array_new(FALSE, FALSE, sizeof(Entry));
    add_object(state, OBJECT_PLATFORM, sizeof(OpenclObject));
    add_object(state, OBJECT_DEVICE, sizeof(OpenclObject));
}

uint64_t opencl_get_root_handle(const OpenclState *state, ObjectKind kind)
{
    return state->table_address + kind * OPENCL_HANDLE_BYTES;
}

void *opencl_create_object(OpenclCall *call, ObjectKind kind, size_t size, OpenclObject *context,
                           OpenclDestructor destroy)
{
    if (call->state->objects->len >= OPENCL_MAX_HANDLES) {
        opencl_fail(call, CL_OUT_OF_HOST_MEMORY,
                    "a process can create at most %" PRIu64 " objects under clgrade",
                    OPENCL_MAX_HANDLES);
        return NULL;
    }
    OpenclObject *object = add_object(call->state, kind, size);
    object->context = context;
    object->creation = call->api;
    object->destroy = destroy;
    if (context)
        opencl_hold_object(context);
    opencl_return_pointer(call, object->handle);
    return object;
}

OpenclObject *opencl_find_object(const OpenclState *state, uint64_t handle)
{
    const Entry *entry = find_entry(state, handle);
    OpenclObject *object = entry ? entry->object : NULL;
    return object && (object->reference_count > 0 || !object->needs_reference) ? object : NULL;
}

static bool fail_after_release(OpenclCall *call, const Entry *entry, const char *name)
{
    opencl_fail(call, kinds[entry->kind].status, "%s was already released", name);
    call->other_site = entry->release_site;
    call->other_label = "released here";
    return opencl_set_hint(call, "call %s once, after the object's last use",
                           kinds[entry->kind].release_function);
}

void *opencl_get_object(OpenclCall *call, ObjectKind kind, uint64_t handle, const char *name)
{
    OpenclObject *object = opencl_find_object(call->state, handle);
    if (object && object->kind == kind)
        return object;
    const Entry *entry = find_entry(call->state, handle);
    const cl_int status = kinds[kind].status;
    if (entry && entry->kind == kind)
        fail_after_release(call, entry, name);
    else if (entry)
        opencl_fail(call, status, "%s is a handle of kind '%s', expected '%s'", name,
                    kinds[entry->kind].noun, kinds[kind].noun);
    else if (handle)
        opencl_fail(call, status, "%s is not the handle of any %s", name, kinds[kind].noun);
    else
        opencl_fail(call, status, "%s is NULL", name);
    if (!entry)
        opencl_set_hint(call, "check that the call that creates this %s ran and succeeded",
                        kinds[kind].noun);
    return NULL;
}

void *opencl_get_object_in(OpenclCall *call, const OpenclObject *context, ObjectKind kind,
                           uint64_t handle, const char *name)
{
    OpenclObject *object = opencl_get_object(call, kind, handle, name);
    if (!object || !context || object->context == context)
        return object;
    opencl_fail(call, CL_INVALID_CONTEXT, "%s belongs to another context", name);
    opencl_set_hint(call, "create the queue, the program and the buffers in one context");
    call->other_site = object->creation.site;
    call->other_label = "created here";
    return NULL;
}

static void destroy_if_unused(OpenclState *state, OpenclObject *object)
{
    if (object->reference_count > 0 || object->hold_count > 0)
        return;
    find_entry(state, object->handle)->object = NULL;
    if (object->destroy)
        object->destroy(state, object);
    if (object->context)
        opencl_drop_object(state, object->context);
    g_free(object);
}

void opencl_hold_object(OpenclObject *object)
{
    object->hold_count++;
}

void opencl_drop_object(OpenclState *state, OpenclObject *object)
{
    g_assert(object->hold_count > 0);
    object->hold_count--;
    destroy_if_unused(state, object);
}

cl_uint opencl_get_reference_count(const OpenclObject *object)
{
    return MAX(object->reference_count, 1);
}

bool opencl_check_device_list(OpenclCall *call, unsigned word_index, unsigned blob_index,
                              bool is_required)
{
    const uint64_t count = call->words[word_index];
    if (!is_required && count == 0 && !call->words[word_index + 1])
        return true;
    const uint64_t *devices = opencl_get_array(call, blob_index, count, sizeof *devices);
    if (!devices)
        return opencl_fail(call, CL_INVALID_VALUE,
                           "num_devices is %" PRIu64 " and the list of devices is %s", count,
                           call->words[word_index + 1] ? "not NULL" : "NULL");
    for (uint64_t i = 0; i < count; i++) {
        if (!opencl_get_object(call, OBJECT_DEVICE, devices[i], "an element of the device list"))
            return false;
    }
    return true;
}

void opencl_set_other_location(OpenclState *state, Finding *finding, HostSite site,
                               const char *label)
{
    g_auto(SourceLocation) location = state->host->ops->locate(state->host, site);
    if (!location.file || finding->other.file)
        return;
    finding->other = location;
    finding->other.label = g_strdup(label);
    location = (SourceLocation){.label = location.label};
}

static ObjectKind get_counted_kind(OpenclFunction function)
{
    switch (function) {
    case OPENCL_clRetainContext:
    case OPENCL_clReleaseContext:
        return OBJECT_CONTEXT;
    case OPENCL_clRetainCommandQueue:
    case OPENCL_clReleaseCommandQueue:
        return OBJECT_QUEUE;
    case OPENCL_clRetainMemObject:
    case OPENCL_clReleaseMemObject:
        return OBJECT_MEMORY;
    case OPENCL_clRetainSampler:
    case OPENCL_clReleaseSampler:
        return OBJECT_SAMPLER;
    case OPENCL_clRetainProgram:
    case OPENCL_clReleaseProgram:
        return OBJECT_PROGRAM;
    case OPENCL_clRetainKernel:
    case OPENCL_clReleaseKernel:
        return OBJECT_KERNEL;
    default:
        return OBJECT_EVENT;
    }
}

static OpenclObject *get_counted_object(OpenclCall *call)
{
    const ObjectKind kind = get_counted_kind(call->host->function);
    return opencl_get_object(call, kind, call->words[0], kinds[kind].parameter);
}

static bool retain_object(OpenclCall *call)
{
    OpenclObject *object = get_counted_object(call);
    if (object)
        object->reference_count++;
    return object != NULL;
}

static bool release_object(OpenclCall *call)
{
    OpenclObject *object = get_counted_object(call);
    if (!object)
        return false;
    Entry *entry = find_entry(call->state, object->handle);
    if (object->reference_count == 0)
        return fail_after_release(call, entry, kinds[entry->kind].parameter);
    if (--object->reference_count == 0)
        entry->release_site = call->api.site;
    destroy_if_unused(call->state, object);
    return true;
}

// A root device has no reference count.
static bool check_device(OpenclCall *call)
{
    return opencl_get_object(call, OBJECT_DEVICE, call->words[0], "device") != NULL;
}

const OpenclHandler opencl_object_handlers[OPENCL_FUNCTION_COUNT] = {
    [OPENCL_clRetainDevice] = check_device,        [OPENCL_clReleaseDevice] = check_device,
    [OPENCL_clRetainContext] = retain_object,      [OPENCL_clReleaseContext] = release_object,
    [OPENCL_clRetainCommandQueue] = retain_object, [OPENCL_clReleaseCommandQueue] = release_object,
    [OPENCL_clRetainMemObject] = retain_object,    [OPENCL_clReleaseMemObject] = release_object,
    [OPENCL_clRetainSampler] = retain_object,      [OPENCL_clReleaseSampler] = release_object,
    [OPENCL_clRetainProgram] = retain_object,      [OPENCL_clReleaseProgram] = release_object,
    [OPENCL_clRetainKernel] = retain_object,       [OPENCL_clReleaseKernel] = release_object,
    [OPENCL_clRetainEvent] = retain_object,        [OPENCL_clReleaseEvent] = release_object,
};

// The leaked objects of one kind that one call site created.
typedef struct {
    ObjectKind kind;
    ApiCall creation;
    unsigned count;
} LeakGroup;

// Returns false if `object` belongs to none of `groups`, and there is no room for another.
static bool add_to_leak_group(GArray *groups, const OpenclObject *object)
{
    for (guint i = 0; i < groups->len; i++) {
        LeakGroup *group = &g_array_index(groups, LeakGroup, i);
        if (group->kind == object->kind && group->creation.site == object->creation.site &&
            group->creation.function == object->creation.function) {
            group->count++;
            return true;
        }
    }
    if (groups->len == MAX_LEAK_LINES)
        return false;
    g_array_append_vals(groups, &(LeakGroup){object->kind, object->creation, 1}, 1);
    return true;
}

// Several call stacks can end at one line.
static void merge_leak_groups(OpenclState *state, GArray *groups)
{
    for (guint i = groups->len; i-- > 1;) {
        const LeakGroup *group = &g_array_index(groups, LeakGroup, i);
        g_auto(SourceLocation) location =
            state->host->ops->locate(state->host, group->creation.site);
        for (guint j = 0; location.file && j < i; j++) {
            LeakGroup *earlier = &g_array_index(groups, LeakGroup, j);
            g_auto(SourceLocation) other =
                state->host->ops->locate(state->host, earlier->creation.site);
            if (earlier->creation.function == group->creation.function &&
                other.line == location.line && g_strcmp0(other.file, location.file) == 0) {
                earlier->count += group->count;
                g_array_remove_index(groups, i);
                break;
            }
        }
    }
}

static void describe_leak_group(OpenclState *state, Finding *finding, const LeakGroup *group)
{
    g_auto(SourceLocation) location = state->host->ops->locate(state->host, group->creation.site);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u %s%s from %s", group->count, kinds[group->kind].noun,
                    group->count == 1 ? "" : "s", group->creation.function);
    if (location.file)
        g_string_append_printf(text, " at %s:%u", location.file, location.line);
    finding_append_detail(finding, text->str);
}

void opencl_report_leaks(OpenclState *state)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(LeakGroup));
    unsigned total_count = 0;
    unsigned unlisted_count = 0;
    // Memory objects come first, since they are the leaks that exhaust a GPU.
    for (unsigned pass = 0; pass < 2; pass++) {
        for (guint i = OBJECT_CONTEXT; i < state->objects->len; i++) {
            const OpenclObject *object = g_array_index(state->objects, Entry, i).object;
            if (!object || object->reference_count == 0 ||
                (object->kind == OBJECT_MEMORY) != (pass == 0))
                continue;
            total_count++;
            unlisted_count += !add_to_leak_group(groups, object);
        }
    }
    if (total_count == 0)
        return;
    merge_leak_groups(state, groups);
    const LeakGroup *first = &g_array_index(groups, LeakGroup, 0);
    Finding *finding = session_add_finding(state->session, first->creation, FINDING_LEAK,
                                           "%u OpenCL %s never released", total_count,
                                           total_count == 1 ? "object was" : "objects were");
    finding->is_note = true;
    for (guint i = 0; i < groups->len; i++)
        describe_leak_group(state, finding, &g_array_index(groups, LeakGroup, i));
    g_autofree char *rest = g_strdup_printf("and %u more", unlisted_count);
    if (unlisted_count > 0)
        finding_append_detail(finding, rest);
    finding->hint = g_strdup_printf("release each object after its last use, here with %s",
                                    kinds[first->kind].release_function);
}

void opencl_free_object_table(OpenclState *state)
{
    // The extra hold keeps each object allocated while the others' destructors refer to it.
    for (guint i = 0; i < state->objects->len; i++) {
        OpenclObject *object = g_array_index(state->objects, Entry, i).object;
        if (object)
            opencl_hold_object(object);
    }
    for (guint i = state->objects->len; i-- > 0;) {
        OpenclObject *object = g_array_index(state->objects, Entry, i).object;
        if (object && object->destroy)
            object->destroy(state, object);
    }
    for (guint i = 0; i < state->objects->len; i++)
        g_free(g_array_index(state->objects, Entry, i).object);
    g_array_unref(state->objects);
}
