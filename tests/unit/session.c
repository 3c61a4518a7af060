// The commands of a session, on the real virtual device and a mock host in this process. A call's
// site is its line in this file.
#include "evaluate/replay_compare.h"
#include "evaluate/replay_instance.h"
#include "executor/opencl/info.h"
#include "model/finding.h"
#include "model/memory_box.h"
#include "model/replay.h"
#include "model/run_summary.h"
#include "profile/program_profile.h"
#include "report/run_summary.h"
#include "serialize/gpu.h"
#include "serialize/run_summary.h"
#include "session/commands.h"
#include "session/host.h"
#include "session/state.h"
#include "session/summary.h"
#include "support.h"
#include "util/arithmetic.h"
#include "util/json.h"

#define LENGTH ((size_t)256)
#define SIZE (LENGTH * sizeof(int))
#define CALL ((ApiCall){"call", __LINE__})

enum { KERNEL_INCREMENT, KERNEL_COUNT, KERNEL_OVERRUN, KERNEL_REPEAT };

static const char kernel_source[] =
    "kernel void increment(global int *x) { x[get_global_id(0)]++; }\n"
    "kernel void count(global int *x) { atomic_inc(x); }\n"
    "kernel void overrun(global int *x) { printf(\"%d;\", (int)get_global_id(0)); x[256] = 1; }\n"
    "kernel void repeat(global int *x) {\n"
    "    for (int i = 0; get_group_id(0) == x[0] && i < x[1]; i++) atomic_inc(x + 2);\n"
    "}\n";

typedef struct {
    uint64_t start;
    uint64_t end;
    HostRestriction restriction;
    uint64_t tag;
} MockWatch;

static struct {
    Host host;
    DeviceSettings settings;
    Session *session;
    Queue *queues[2];
    ProgramId program;
    GArray *watches;
    GString *printed;
} mock;

static uint8_t *get_arena(void)
{
    return virtual_device_get_arena(session_get_device(mock.session));
}

static uint8_t *get_host_row(BoxOrigin origin, BoxExtent extent, uint64_t row)
{
    return GSIZE_TO_POINTER(box_get_row_offset(origin, extent, row));
}

static void copy_to_arena(Host *, BoxOrigin arena, BoxOrigin memory, BoxExtent extent)
{
    for (uint64_t row = 0; row < extent.height * extent.depth; row++)
        memcpy(get_arena() + box_get_row_offset(arena, extent, row),
               get_host_row(memory, extent, row), extent.width);
}

static void copy_from_arena(Host *, BoxOrigin memory, BoxOrigin arena, BoxExtent extent)
{
    for (uint64_t row = 0; row < extent.height * extent.depth; row++)
        memcpy(get_host_row(memory, extent, row),
               get_arena() + box_get_row_offset(arena, extent, row), extent.width);
}

static void print_text(Host *, const char *text)
{
    g_string_append(mock.printed, text);
}

static void add_watch(Host *, BoxOrigin memory, BoxExtent extent, HostRestriction restriction,
                      uint64_t tag)
{
    const MockWatch watch = {memory.offset, memory.offset + box_get_span(memory, extent),
                             restriction, tag};
    g_array_append_val(mock.watches, watch);
}

static void remove_watch(Host *, uint64_t tag)
{
    for (guint i = mock.watches->len; i-- > 0;) {
        if (g_array_index(mock.watches, MockWatch, i).tag == tag)
            g_array_remove_index(mock.watches, i);
    }
}

static SourceLocation locate_site(Host *, HostSite site)
{
    return (SourceLocation){g_strdup("main.c"), site};
}

// Reports an access as the shim does: until no watch forbids it.
static void access_memory(const void *pointer, bool is_write, HostSite site)
{
    for (guint i = 0; i < mock.watches->len;) {
        const MockWatch watch = g_array_index(mock.watches, MockWatch, i++);
        if ((uintptr_t)pointer >= watch.start && (uintptr_t)pointer < watch.end &&
            (is_write || watch.restriction == HOST_FORBID_ACCESSES)) {
            session_report_host_access(mock.session, watch.tag, is_write, site);
            i = 0;
        }
    }
}

static void open_session(void)
{
    static const HostOps ops = {copy_to_arena, copy_from_arena, print_text,
                                add_watch,     remove_watch,    locate_site};
    mock.host.ops = &ops;
    mock.settings.gpu = gpu_get_builtin();
    mock.watches = g_array_new(FALSE, FALSE, sizeof(MockWatch));
    mock.printed = g_string_new(NULL);
    mock.session = session_new(NULL);
    ck_assert(session_attach_host(mock.session, &mock.host, &mock.settings, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(mock.queues); i++)
        mock.queues[i] = session_create_queue(mock.session, false);
}

static void build_kernels(void)
{
    g_autoptr(Sources) sources = sources_new("kernels.cl");
    sources_add(sources, "kernels.cl", kernel_source, strlen(kernel_source));
    sources->options = g_new0(char *, 1);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, sources);
    const BuiltProgram *built = session_build(mock.session, units);
    ck_assert(built && built->program);
    mock.program = built->id;
}

static void close_session(void)
{
    const GError *error = session_get_error(mock.session);
    ck_assert_msg(!error, "%s", error ? error->message : "");
    session_free(mock.session);
    g_array_unref(mock.watches);
    g_string_free(mock.printed, TRUE);
}

// The buffer starts as zeros.
static AllocationId allocate_buffer(void)
{
    const DeviceAllocation *allocation = session_allocate(mock.session, CALL, SIZE, true);
    memset(get_arena() + allocation->arena_offset, 0, SIZE);
    virtual_device_mark_initialized(session_get_device(mock.session), (BoxOrigin){allocation->id},
                                    box_make_linear_extent(SIZE));
    return allocation->id;
}

static Command make_upload(ApiCall call, AllocationId buffer, const void *data)
{
    return (Command){COMMAND_COPY, call, .to = {buffer}, .from = {0, (uintptr_t)data},
                     .extent = box_make_linear_extent(SIZE)};
}

static Command make_download(ApiCall call, AllocationId buffer, void *data)
{
    return (Command){COMMAND_COPY, call, .to = {0, (uintptr_t)data}, .from = {buffer},
                     .extent = box_make_linear_extent(SIZE)};
}

// The launch covers `count` elements from `first`. It is valid until the next call.
static Command make_launch(ApiCall call, unsigned kernel, AllocationId buffer, size_t first,
                           size_t count)
{
    static Binding binding;
    binding = (Binding){BINDING_BUFFER, SIZE, .allocation = buffer};
    return (Command){COMMAND_LAUNCH, call,
                     .launch = {mock.program,
                                kernel,
                                {1, {count, 1, 1}, {count, 1, 1}, {first}},
                                .bindings = &binding,
                                .binding_count = 1}};
}

// `wait` may be NULL.
static Event *enqueue_after(Queue *queue, Command command, Event *wait)
{
    command.waits = &wait;
    command.wait_count = wait ? 1 : 0;
    return session_enqueue(mock.session, queue, &command);
}

static void enqueue_command(Queue *queue, Command command)
{
    event_unref(enqueue_after(queue, command, NULL));
}

static void run_command(Command command)
{
    command.is_blocking = true;
    enqueue_command(mock.queues[0], command);
    ck_assert(session_wait_for_queue(mock.session, mock.queues[0]));
}

// Waits for the device, and returns the last finding, or NULL.
static const Finding *assert_finding_count(guint expected_count)
{
    ck_assert(session_wait_for_device(mock.session));
    const GPtrArray *findings = session_get_findings(mock.session);
    const Finding *last = findings->len ? findings->pdata[findings->len - 1] : NULL;
    ck_assert_msg(findings->len == expected_count, "%u findings, expected %u; the last is: %s",
                  findings->len, expected_count, last ? last->message : "");
    return last;
}

START_TEST(commands_run_when_the_host_waits)
{
    open_session();
    const AllocationId buffer = allocate_buffer();
    int input[LENGTH] = {7};
    int output[LENGTH] = {};
    Command upload = make_upload(CALL, buffer, input);
    upload.captures_source = true;
    enqueue_command(mock.queues[0], upload);
    input[0] = 8;
    g_autoptr(Event) gate = session_create_user_event(mock.session, CALL);
    g_autoptr(Event) download =
        enqueue_after(mock.queues[0], make_download(CALL, buffer, output), gate);
    session_release_allocation(mock.session, buffer);
    ck_assert_uint_eq(session_get_free_bytes(mock.session), DEVICE_MEMORY_BYTES);
    ck_assert(!session_wait_for_event(mock.session, download));
    session_complete_event(mock.session, gate, false);
    ck_assert(!session_poll_event(mock.session, download));
    ck_assert_int_eq(output[0], 0);
    ck_assert(session_poll_event(mock.session, download));
    ck_assert_int_eq(output[0], 7);

    g_autoptr(Event) function =
        enqueue_after(mock.queues[0], (Command){COMMAND_HOST_FUNCTION}, NULL);
    g_autoptr(Event) dependent = enqueue_after(mock.queues[1], (Command){COMMAND_MARKER}, function);
    g_autoptr(Event) next = enqueue_after(mock.queues[0], (Command){COMMAND_MARKER}, NULL);
    ck_assert(!session_wait_for_device(mock.session));
    ck_assert_int_eq(event_get_state(function), EVENT_RUNNING);
    session_complete_event(mock.session, function, true);
    assert_finding_count(0);
    ck_assert_int_eq(event_get_state(dependent), EVENT_FAILED);
    ck_assert_int_eq(event_get_state(next), EVENT_COMPLETE);
    ck_assert_ptr_null(session_allocate(mock.session, CALL, DEVICE_MEMORY_BYTES + 1, false));
    close_session();
}
END_TEST

START_TEST(many_commands_stay_ordered)
{
    open_session();
    const AllocationId buffer = allocate_buffer();
    Queue *unordered = session_create_queue(mock.session, true);
    g_autoptr(Event) gate = session_create_user_event(mock.session, CALL);
    g_autoptr(Event) last = event_ref(gate);
    for (int i = 0; i < 100000; i++) {
        const Command fill = {COMMAND_FILL,   CALL,
                              .to = {buffer}, .extent = box_make_linear_extent(SIZE),
                              .pattern = &i,  .pattern_size = sizeof i};
        g_autoptr(Event) previous = last;
        last = enqueue_after(i % 3 == 2 ? unordered : mock.queues[i % 3], fill, previous);
        if (i == 50000)
            session_complete_event(mock.session, gate, false);
    }
    ck_assert(session_wait_for_queue(mock.session, unordered));
    int output[LENGTH];
    run_command(make_download(CALL, buffer, output));
    ck_assert_int_eq(output[LENGTH - 1], 99999);
    assert_finding_count(0);
    close_session();
}
END_TEST

START_TEST(unordered_commands_race)
{
    open_session();
    build_kernels();
    const AllocationId buffer = allocate_buffer();
    Queue *const *queues = mock.queues;
    for (size_t i = 0; i < 2; i++)
        enqueue_command(queues[i], make_launch(CALL, KERNEL_INCREMENT, buffer, 128 * i, 128));
    assert_finding_count(0);
    for (size_t i = 0; i < 2; i++)
        enqueue_command(queues[i], make_launch(CALL, KERNEL_COUNT, buffer, 0, 32));
    assert_finding_count(0);
    g_autoptr(Event) first =
        enqueue_after(queues[0], make_launch(CALL, KERNEL_INCREMENT, buffer, 0, 32), NULL);
    event_unref(enqueue_after(queues[1], make_launch(CALL, KERNEL_COUNT, buffer, 0, 32), first));
    assert_finding_count(0);

    // The wait comes too late for the download, although it makes the launch run first.
    int output[LENGTH];
    const ApiCall launch_call = CALL;
    const ApiCall download_call = CALL;
    for (unsigned i = 0; i < 3; i++) {
        enqueue_command(queues[0], make_launch(launch_call, KERNEL_INCREMENT, buffer, 8, 8));
        enqueue_command(queues[1], make_download(download_call, buffer, output));
        ck_assert(session_wait_for_queue(mock.session, queues[0]));
        assert_finding_count(1);
    }
    const Finding *race = assert_finding_count(1);
    ck_assert(race->kind == FINDING_DATA_RACE && race->count == 3 && race->hint);
    ck_assert(race->at.line == download_call.site && race->other.line == launch_call.site);
    ck_assert_str_eq(race->message, "call reads memory that the launch of 'increment' writes in "
                                    "another queue, and no event orders them");
    ck_assert_ptr_nonnull(strstr(race->detail, "bytes 32 to 63"));

    Queue *unordered = session_create_queue(mock.session, true);
    enqueue_command(unordered, make_upload(CALL, buffer, output));
    enqueue_command(unordered, (Command){COMMAND_BARRIER});
    enqueue_command(unordered, make_launch(CALL, KERNEL_COUNT, buffer, 0, 1));
    assert_finding_count(1);
    enqueue_command(unordered, make_launch(CALL, KERNEL_COUNT, buffer, 0, 1));
    enqueue_command(unordered, make_launch(CALL, KERNEL_INCREMENT, buffer, 0, 1));
    ck_assert_ptr_nonnull(strstr(assert_finding_count(2)->message, "same out-of-order queue"));
    close_session();
}
END_TEST

START_TEST(host_accesses_need_a_wait)
{
    open_session();
    build_kernels();
    const AllocationId buffer = allocate_buffer();
    int data[LENGTH] = {};
    enqueue_command(mock.queues[0], make_upload(CALL, buffer, data));
    access_memory(data, false, 1);
    assert_finding_count(0);
    access_memory(data, true, 1);
    const ApiCall download_call = CALL;
    enqueue_command(mock.queues[0], make_download(download_call, buffer, data));
    access_memory(data + 5, false, 2);
    const Finding *finding = assert_finding_count(1);
    ck_assert(finding->kind == FINDING_API_ERROR && !finding->is_note);
    ck_assert(finding->at.line == 2 && finding->other.line == download_call.site);

    // The host may use the half of a managed allocation that the kernel does not.
    session_share_allocation(mock.session, buffer, (uintptr_t)data, RESIDENCE_MANAGED);
    enqueue_command(mock.queues[0], make_launch(CALL, KERNEL_INCREMENT, buffer, 0, 128));
    access_memory(data + 128, true, 3);
    ck_assert_uint_eq(session_get_findings(mock.session)->len, 1);
    access_memory(data + 127, false, 4);
    ck_assert_uint_eq(assert_finding_count(2)->at.line, 4);
    ck_assert_uint_eq(mock.watches->len, 0);

    // Of the commands that are pending at the end, a launch without its input does not run.
    int output[LENGTH];
    const AllocationId other = allocate_buffer();
    enqueue_command(mock.queues[0], make_download(CALL, allocate_buffer(), output));
    enqueue_command(mock.queues[1], make_upload(CALL, other, data));
    enqueue_command(mock.queues[1], make_launch(CALL, KERNEL_OVERRUN, other, 0, 1));
    session_finish(mock.session);
    ck_assert(assert_finding_count(3)->is_note);
    close_session();
}
END_TEST

START_TEST(findings_are_counted)
{
    open_session();
    build_kernels();
    const AllocationId buffer = allocate_buffer();
    for (size_t i = 0; i < 3; i++)
        enqueue_command(mock.queues[0],
                        make_launch((ApiCall){"call", 9}, KERNEL_OVERRUN, buffer, i, 1));
    session_release_program(mock.session, mock.program);
    const Finding *finding = assert_finding_count(1);
    ck_assert(finding->kind == FINDING_OUT_OF_BOUNDS && finding->count == 3);
    ck_assert(g_str_has_suffix(finding->launch, "launch 1 of 'overrun' at main.c:9"));
    ck_assert_str_eq(mock.printed->str, "0;1;2;");

    // A note does not hide an error at the same site.
    for (int i = 0; i < 4; i++)
        session_add_finding(mock.session, CALL, FINDING_API_ERROR, "%d", i)->is_note = i == 0;
    finding = assert_finding_count(3);
    ck_assert(!finding->is_note && finding->count == 3);

    int output[LENGTH];
    run_command(make_download((ApiCall){"call", 10},
                              session_allocate(mock.session, CALL, SIZE, false)->id, output));
    finding = assert_finding_count(4);
    ck_assert(finding->kind == FINDING_UNINITIALIZED && finding->at.line == 10);
    close_session();
}
END_TEST

START_TEST(engines_overlap)
{
    open_session();
    mock.settings.gpu.transfer = (typeof(mock.settings.gpu.transfer)){1, SIZE / 4.0, SIZE};
    int data[3][LENGTH] = {};
    Command pinned = make_upload(CALL, allocate_buffer(), data[0]);
    pinned.is_pinned = true;
    Event *events[] = {
        enqueue_after(mock.queues[0], make_download(CALL, allocate_buffer(), data[1]), NULL),
        enqueue_after(mock.queues[0], make_upload(CALL, allocate_buffer(), data[2]), NULL),
        enqueue_after(mock.queues[1], pinned, NULL),
    };
    ck_assert(session_wait_for_queue(mock.session, mock.queues[0]));
    assert_finding_count(0);
    const double expected[][2] = {{0, 5}, {5, 10}, {0, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        ck_assert_double_eq(event_get_times(events[i]).start, expected[i][0]);
        ck_assert_double_eq(event_get_times(events[i]).end, expected[i][1]);
        event_unref(events[i]);
    }

    // Measured transfers are stored, and change no forecast's fingerprint.
    const Gpu builtin = gpu_get_builtin();
    g_autoptr(json_t) description = gpu_to_description(&mock.settings.gpu);
    Gpu loaded;
    ck_assert(gpu_from_json(description, &loaded, NULL));
    ck_assert_double_eq(loaded.transfer.pinned_bytes, SIZE);
    g_autoptr(json_t) loaded_model = gpu_to_json(&loaded);
    g_autoptr(json_t) builtin_model = gpu_to_json(&builtin);
    ck_assert(json_equal(loaded_model, builtin_model));
    close_session();
}
END_TEST

START_TEST(summary_names_needless_transfers)
{
    open_session();
    build_kernels();
    const AllocationId buffer = allocate_buffer();
    const AllocationId unchanged = allocate_buffer();
    int data[LENGTH] = {};
    const int zeros[LENGTH] = {};
    for (int i = 0; i < 3; i++) {
        run_command(make_upload((ApiCall){"call", 1}, unchanged, zeros));
        run_command(make_upload((ApiCall){"call", 2}, buffer, data));
        run_command(make_launch(CALL, KERNEL_INCREMENT, buffer, 0, LENGTH));
        run_command(make_download((ApiCall){"call", 3}, buffer, data));
        data[9] += i == 1;
    }
    // Resetting what a kernel has changed is no needless transfer.
    for (int i = 0; i < 2; i++) {
        run_command(make_upload(CALL, buffer, zeros));
        run_command(make_launch(CALL, KERNEL_COUNT, buffer, 0, 1));
    }
    session_finish(mock.session);
    g_autoptr(RunSummary) summary = session_summarize(mock.session);
    g_autoptr(json_t) json = run_summary_to_json(summary);
    ck_assert_uint_eq(json_get_unsigned(json_object_get(json, "to_device"), "bytes"), 8 * SIZE);
    ck_assert_uint_eq(json_array_size(json_object_get(json, "needless_transfers")), 2);
    const KernelRuns *slowest = summary->kernels->pdata[0];
    ck_assert_uint_eq(((const LineSummary *)slowest->profile->lines->pdata[0])->line, 1);
    ck_assert(!json_get_bool(json, "read_event_times"));
    g_autofree char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    report_run_summary(stream, summary);
    (void)fclose(stream);
    static const char *const expected[] = {
        "kernel increment: 3 launches",
        "device to host: 3.1 kB in 3 transfers",
        "main.c:1: needless transfer: data that was sent to the device at main.c:1",
        "main.c:2: needless round trip: data that was read back from the device at main.c:3",
        "(1.0 kB in 1 transfer,",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        ck_assert_msg(strstr(text, expected[i]), "'%s' is missing from: %s", expected[i], text);
    close_session();
}
END_TEST

static void open_profiled_session(void)
{
    mock.settings.measurement.profile =
        program_profile_new(&mock.settings.gpu, (ProgramProfileOptions){});
    open_session();
    build_kernels();
}

static ProfileSummary *close_profiled_session(void)
{
    session_finish(mock.session);
    close_session();
    g_autoptr(ProgramProfile) profile = g_steal_pointer(&mock.settings.measurement.profile);
    return program_profile_summarize(profile, NULL);
}

// Returns the host's address of `buffer`.
static int *share_buffer(AllocationId buffer, Residence residence)
{
    const Allocations *allocations = &session_get_state(mock.session)->allocations;
    uint8_t *bytes = get_arena() + allocations_to_arena(allocations, (BoxOrigin){buffer}).offset;
    session_share_allocation(mock.session, buffer, (uintptr_t)bytes, residence);
    return (int *)bytes;
}

// The launches differ only in memory, and the work is in one group of many.
START_TEST(profile_counts_every_launch_and_group)
{
    open_profiled_session();
    const AllocationId buffer = allocate_buffer();
    Command launch = make_launch(CALL, KERNEL_REPEAT, buffer, 0, 32);
    launch.launch.range.global[0] = (size_t)32 * 1000;
    run_command(launch);
    run_command(make_upload(CALL, buffer, (int[LENGTH]){777, 100000}));
    run_command(launch);
    g_autoptr(ProfileSummary) summary = close_profiled_session();
    ck_assert_int_eq(summary->method, PROFILE_METHOD_SAMPLED);
    ck_assert_double_eq_tol(summary->totals->global_atomics, 32 * 100000, 1);
    ck_assert_double_eq(summary->totals->program.launch_count, 2);
    ck_assert_double_eq(summary->totals->program.pageable_bytes, SIZE);
    ck_assert_uint_eq(((const LineSummary *)summary->lines->pdata[0])->line, 5);
}
END_TEST

START_TEST(profile_counts_implicit_transfers)
{
    open_profiled_session();
    const AllocationId managed = allocate_buffer();
    const AllocationId pinned = allocate_buffer();
    const AllocationId device = allocate_buffer();
    int *elements = share_buffer(managed, RESIDENCE_MANAGED);
    share_buffer(pinned, RESIDENCE_PINNED_HOST);
    const BoxExtent extent = box_make_linear_extent(SIZE);

    // Managed memory moves when the other side uses it, also after a write that no watch reports.
    elements[0] = 1;
    run_command(make_launch(CALL, KERNEL_INCREMENT, managed, 0, LENGTH));
    run_command(make_launch(CALL, KERNEL_INCREMENT, managed, 0, LENGTH));
    access_memory(elements, false, __LINE__);
    run_command((Command){COMMAND_PREFETCH, CALL, .to = {managed}, .extent = extent});
    run_command(make_launch(CALL, KERNEL_INCREMENT, managed, 0, LENGTH));
    elements[0] = 0;
    run_command(make_launch(CALL, KERNEL_INCREMENT, managed, 0, LENGTH));
    // Each launch reads and writes a quarter of the pinned memory across the bus.
    run_command(make_launch(CALL, KERNEL_INCREMENT, pinned, 0, LENGTH / 4));
    run_command(make_launch(CALL, KERNEL_INCREMENT, pinned, 0, LENGTH / 4));
    // A mapping for writing is a download only once a kernel has written the buffer.
    const Command map = {COMMAND_PREFETCH, CALL, .from = {device}, .extent = extent};
    run_command(map);
    run_command(make_launch(CALL, KERNEL_INCREMENT, device, 0, LENGTH));
    run_command(map);
    assert_finding_count(0);

    g_autoptr(ProfileSummary) summary = close_profiled_session();
    const ProgramTotals *totals = &summary->totals->program;
    ck_assert_double_eq(totals->upload_count, 5);
    ck_assert_double_eq(totals->upload_bytes, 3.5 * SIZE);
    ck_assert_double_eq(totals->download_count, 5);
    ck_assert_double_eq(totals->download_bytes, 3.5 * SIZE);
    ck_assert_double_eq(totals->migrated_bytes, 4 * SIZE);
    ck_assert_double_eq(totals->pageable_bytes, 0);
    ck_assert_double_eq(totals->overlap, 0);
    ck_assert_double_eq_tol(totals->total_seconds,
                            totals->transfer_seconds + summary->forecast.seconds, 1e-12);
}
END_TEST

START_TEST(recorded_launches_replay_on_a_device)
{
    Replay *replay = mock.settings.measurement.replay = replay_new();
    open_session();
    build_kernels();
    const AllocationId first = allocate_buffer();
    const AllocationId second = allocate_buffer();
    run_command(make_launch(CALL, KERNEL_INCREMENT, first, 0, LENGTH));
    build_kernels();
    run_command(make_launch(CALL, KERNEL_COUNT, second, 0, LENGTH));
    run_command(make_upload(CALL, first, (int[LENGTH]){5}));
    run_command(make_launch(CALL, KERNEL_INCREMENT, first, 0, LENGTH));
    session_finish(mock.session);
    close_session();
    ck_assert_ptr_null(replay_find_obstacle(replay));
    ck_assert_uint_eq(replay->programs->len, 2);
    ck_assert_uint_eq(replay->segments->len, 2);

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) devices = device_list_pocl(&error);
    g_autoptr(ReplayInstance) instance = replay_instance_new(replay, devices->pdata[0]);
    ASSERT_SUCCEEDS(replay_instance_load(instance, &error) == EXECUTOR_OK);
    double seconds;
    for (unsigned i = 0; i < 2; i++)
        ASSERT_SUCCEEDS(replay_instance_run(instance, false, &seconds, &error) == EXECUTOR_OK);
    const GArray *outputs = g_array_index(replay->segments, ReplaySegment, 0).outputs;
    g_array_index(outputs, ReplayRange, 1).bytes[0]++;
    ck_assert_int_eq(replay_instance_run(instance, false, &seconds, &error), EXECUTOR_FAILED);
    ck_assert_str_eq(error->message,
                     "after launch 2, the memory of 'x' differs from the sanitizer's");
}
END_TEST

START_TEST(replay_allows_for_rounding_and_order)
{
    float expected[] = {1, 2, 0, 4};
    const ReplayRange range = {.size = sizeof expected, .bytes = (uint8_t *)expected, 4};
    const uint8_t *rounded = (const uint8_t *)(const float[]){1.0001F, 2, 1e-6F, 4};
    ck_assert(replay_range_matches(&range, CLG_FLOAT, rounded));
    ck_assert(replay_range_matches(&range, CLG_ULONG, rounded));
    ck_assert(!replay_range_matches(&range, CLG_INT, rounded));
    ck_assert(replay_range_matches(&range, CLG_INT, (const uint8_t *)(const float[]){4, 0, 2, 1}));
    ck_assert(
        !replay_range_matches(&range, CLG_FLOAT, (const uint8_t *)(const float[]){1, 2, 0, 4.1F}));
    const ReplayRange integers = {
        .size = 2 * sizeof(int), .bytes = (uint8_t *)(int[]){5000, 6000}, 2};
    ck_assert(
        !replay_range_matches(&integers, CLG_ULONG, (const uint8_t *)(const int[]){5001, 6000}));
}
END_TEST

void add_session_tests(TCase *tests)
{
    tcase_add_test(tests, commands_run_when_the_host_waits);
    tcase_add_test(tests, many_commands_stay_ordered);
    tcase_add_test(tests, unordered_commands_race);
    tcase_add_test(tests, host_accesses_need_a_wait);
    tcase_add_test(tests, findings_are_counted);
    tcase_add_test(tests, engines_overlap);
    tcase_add_test(tests, summary_names_needless_transfers);
    tcase_add_test(tests, profile_counts_every_launch_and_group);
    tcase_add_test(tests, profile_counts_implicit_transfers);
    tcase_add_test(tests, recorded_launches_replay_on_a_device);
    tcase_add_test(tests, replay_allows_for_rounding_and_order);
}
