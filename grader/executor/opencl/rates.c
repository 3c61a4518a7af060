#include "executor/opencl/rates.h"
#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "sandbox/shared_memory.h"
#include "util/arithmetic.h"
#include "util/error.h"

#include <math.h>

#define REPETITION_COUNT 5
#define DATA_BYTES (256 * MIB)
#define TRANSFER_BYTES (64 * MIB)
#define GROUP_SIZE 256
#define WAVE_COUNT 4 // of groups that fill the GPU

static const char benchmarks_source[] = {
#include "embed/grader/executor/opencl/rates.cl.inc"
};

typedef struct {
    const char *kernel;
    double *result;
    size_t items;
    size_t group;
    size_t words; // in the working set
    size_t rounds;
    double events;   // in one round
    bool is_latency; // the result is seconds per event, not events per second
} Benchmark;

static GArray *list_benchmarks(Gpu *gpu)
{
    const size_t warp = gpu->size.warp;
    const size_t resident = (size_t)gpu->size.multiprocessors * gpu->size.resident_items;
    const size_t item_count = round_up(WAVE_COUNT * resident, GROUP_SIZE);
    const double items = (double)item_count;
    const double warps = items / (double)warp;
    const double sectors = items * sizeof(uint32_t) / gpu->size.sector_bytes;
    const size_t line = gpu->size.line_bytes / sizeof(uint32_t);
    const size_t l2_words = ((size_t)1 << g_bit_storage(gpu->size.l2_bytes)) / 8 / sizeof(uint32_t);
    const size_t data_words = DATA_BYTES / sizeof(uint32_t);
    const size_t group_count = 1 << 16;
    const Benchmark benchmarks[] = {
        {"empty", &gpu->latency.launch, warp, warp, 1, 1, 1, true},
        {"empty", &gpu->rate.groups, group_count * 2 * warp, 2 * warp, 1, 1, (double)group_count},
        {"empty", &gpu->latency.group, 256 * resident, gpu->size.resident_items / 2, 1, 1, 256,
         true},
        {"copy", &gpu->rate.memory_bytes, DATA_BYTES / 2 / 16, GROUP_SIZE, 1, 1, DATA_BYTES},
        {"read_lines", &gpu->rate.l2_reads, item_count, GROUP_SIZE, l2_words, 128, sectors},
        {"read_words", &gpu->rate.l2_read_lines, item_count, GROUP_SIZE, l2_words, 128, items},
        {"write_lines", &gpu->rate.l2_writes, item_count, GROUP_SIZE, l2_words, 128, sectors},
        {"write_words", &gpu->rate.l2_write_lines, item_count, GROUP_SIZE, l2_words, 128, items},
        {"read_words", &gpu->rate.stray_reads, item_count, GROUP_SIZE, data_words, 128, items},
        {"write_words", &gpu->rate.stray_writes, item_count, GROUP_SIZE, data_words, 128, items},
        {"atomic_lines", &gpu->rate.atomic_sectors, item_count, GROUP_SIZE, l2_words, 64, sectors},
        {"atomic_leaders", &gpu->rate.hot_atomics, item_count, GROUP_SIZE, line, 16, warps},
        {"swap_leaders", &gpu->rate.hot_swaps, item_count, GROUP_SIZE, line, 16, warps},
        {"private_writes", &gpu->rate.private_writes, item_count, GROUP_SIZE, 8, 256, sectors},
        {"local_passes", &gpu->rate.passes, item_count, GROUP_SIZE, 1, 128, items},
        {"local_atomics", &gpu->rate.local_atomic_passes, item_count, GROUP_SIZE,
         gpu->size.banks + 1, 128, items},
        {"constant_passes", &gpu->rate.constant_passes, item_count, GROUP_SIZE, warp, 128, items},
        {"floats", &gpu->rate.operations, item_count, GROUP_SIZE, 1, 8192, warps},
        {"integers", &gpu->rate.integers, item_count, GROUP_SIZE, 8, 2048, 2 * warps},
        {"conversions", &gpu->rate.conversions, item_count, GROUP_SIZE, 1, 1024, 2 * warps},
        {"doubles", &gpu->rate.doubles, item_count, GROUP_SIZE, 1, 1024, warps},
        {"divisions", &gpu->rate.divisions, item_count, GROUP_SIZE, 1, 1024, warps},
        {"functions", &gpu->rate.functions, item_count, GROUP_SIZE, 1, 1024, warps},
        {"barriers", &gpu->rate.barriers, item_count, GROUP_SIZE, 1, 1024, warps},
        {"chase", &gpu->latency.memory, warp, warp, data_words, 8192, 1, true},
        {"chase", &gpu->latency.l2, warp, warp, l2_words / 4, 262144, 1, true},
        {"chase", &gpu->latency.l1, warp, warp, line, 65536, 1, true},
        // finish_optional_values() subtracts the time of one read.
        {"group_chase", &gpu->latency.spread, GROUP_SIZE, GROUP_SIZE, data_words, 2048, 1, true},
        {"local_chase", &gpu->latency.local, warp, warp, 1, 65536, 1, true},
        {"floats", &gpu->latency.operation, warp, warp, 1, 65536, 1, true},
        {"barriers", &gpu->latency.barrier, GROUP_SIZE, GROUP_SIZE, 1, 65536, 1, true},
    };
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Benchmark)), benchmarks,
                               G_N_ELEMENTS(benchmarks));
}

static void add_value_argument(Launch *launch, uint32_t value)
{
    const Argument argument = {ARGUMENT_VALUE, .size = sizeof value,
                               .value = g_memdup2(&value, sizeof value)};
    g_array_append_val(launch->arguments, argument);
}

static Plan *make_plan(const GArray *benchmarks)
{
    Plan *plan = plan_new();
    // The kernels write only zeros, so there is nothing to send again or to fetch.
    plan_add_buffer(plan, "data", CLG_UINT, DATA_BYTES, NULL)->access = ACCESS_READ_ONLY;
    for (guint i = 0; i < benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(benchmarks, Benchmark, i);
        Launch *launch = plan_add_launch(plan, benchmark->kernel);
        launch->range = (Range){1, {benchmark->items, 1, 1}, {benchmark->group, 1, 1}, {0}};
        g_array_append_val(launch->arguments, ((Argument){.kind = ARGUMENT_BUFFER}));
        add_value_argument(launch, (uint32_t)benchmark->words - 1);
        add_value_argument(launch, (uint32_t)benchmark->rounds);
    }
    return plan;
}

// Takes the minimum time, which has the lowest interference.
static bool time_launch(Device *device, unsigned launch, double *min_seconds, GError **error)
{
    *min_seconds = INFINITY;
    for (unsigned repetition = 0; repetition < REPETITION_COUNT; repetition++) {
        const DeviceRun run = {launch, launch + 1, .inputs_are_loaded = launch + repetition > 0,
                               .is_timed = true};
        double seconds;
        if (device_run(device, run, &seconds, error) != EXECUTOR_OK)
            return false;
        *min_seconds = fmin(*min_seconds, seconds);
    }
    return true;
}

static bool measure_transfers(Device *device, Gpu *gpu, GError **error)
{
    double latency;
    double pageable_seconds;
    double pinned_seconds;
    if (device_time_transfer(device, sizeof(uint32_t), true, &latency, error) != EXECUTOR_OK ||
        device_time_transfer(device, TRANSFER_BYTES, false, &pageable_seconds, error) !=
            EXECUTOR_OK ||
        device_time_transfer(device, TRANSFER_BYTES, true, &pinned_seconds, error) != EXECUTOR_OK)
        return false;
    // A driver that does not time its transfers leaves the defaults in effect.
    if (latency > 0 && fmin(pageable_seconds, pinned_seconds) > latency) {
        gpu->transfer.latency = latency;
        gpu->transfer.pageable_bytes = TRANSFER_BYTES / (pageable_seconds - latency);
        gpu->transfer.pinned_bytes = TRANSFER_BYTES / (pinned_seconds - latency);
    }
    return true;
}

// The slowest of n reads takes ln(n) times the spread longer than one read.
static void finish_optional_values(Gpu *gpu)
{
#define SET_MEASURED(key, fallback) gpu->is_measured.key = true;
    GPU_OPTIONAL_RATES(SET_MEASURED)
    const double excess = gpu->latency.spread - gpu->latency.memory - gpu->latency.barrier;
    gpu->latency.spread = excess / log((double)GROUP_SIZE / gpu->size.warp);
    gpu->is_measured.spread = excess > 0;
    gpu_derive_unmeasured(gpu);
}

bool device_measure_rates(const DeviceInfo *info, Gpu *gpu, GError **error)
{
    g_strlcpy(gpu->name, info->name, sizeof gpu->name);
    gpu->size.multiprocessors = info->compute_units;
    g_autoptr(GArray) benchmarks = list_benchmarks(gpu);
    g_autoptr(Plan) plan = make_plan(benchmarks);
    g_autofree char *source =
        g_strdup_printf("#define WARP %u\n#define LINE %u\n#define BANKS %u\n%s", gpu->size.warp,
                        gpu->size.line_bytes, gpu->size.banks, benchmarks_source);
    g_auto(SharedMemory) shared_memory = {};
    if (!shared_memory_create(&shared_memory, error) ||
        !shared_memory_reserve(&shared_memory, plan->shared_memory_size, error))
        return false;
    g_autoptr(Device) device = device_start(info, &shared_memory, source, error);
    if (!device || device_load(device, plan, error) != EXECUTOR_OK)
        return false;
    gpu->latency.launch = 0; // the first benchmark measures it, and the others subtract it
    for (guint i = 0; i < benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(benchmarks, Benchmark, i);
        double seconds;
        if (!time_launch(device, i, &seconds, error))
            return false;
        const double seconds_per_event =
            (seconds - gpu->latency.launch) / (benchmark->events * (double)benchmark->rounds);
        if (seconds_per_event <= 0)
            return error_set(error, ERROR_DEVICE,
                             "the micro-benchmark '%s' took no time that could be measured",
                             benchmark->kernel);
        *benchmark->result = benchmark->is_latency ? seconds_per_event : 1 / seconds_per_event;
    }
    finish_optional_values(gpu);
    return measure_transfers(device, gpu, error);
}
