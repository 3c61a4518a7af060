// The forecast's costs: what the trace counts for them, and how they become a time.
#include "model/counts.h"
#include "model/forecast.h"
#include "model/gpu.h"
#include "profile/forecast.h"
#include "serialize/gpu.h"
#include "support.h"
#include "util/json.h"

#define GROUP_SIZE 256

static const char opencl_source[] =
    "#define KERNEL(name) kernel void name(global int *g)\n"
    "#define ID get_global_id(0)\n"
    "#define UPDATE(p) for (int old = *(p), seen; (seen = atomic_cmpxchg(p, old, old + 1)) != "
    "old;) old = seen\n"
    "KERNEL(k) {\n"
    "    local int l[32];\n"
    "    l[ID] = 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    UPDATE(&g[ID % 4]);\n"
    "    UPDATE(&l[ID % 4]);\n"
    "    volatile int words[32]; words[3] = 1; words[ID] = 2;\n"
    "    g[64 + ID] = as_int((float)(as_float(g[128 + ID]) / 3.1));\n"
    "    g[192 + ID] = g[256 + ID] ^ g[320 + ID] >> 3;\n"
    "}\n";

static const char cuda_source[] =
    "__global__ void k(int *g) {\n"
    "    atomicAdd((float *)&g[64], 1.0f);\n"
    "    atomicAdd(&g[128], 1);\n"
    "    __shared__ float sum;\n"
    "    if (threadIdx.x == 0) sum = 0;\n"
    "    __syncthreads();\n"
    "    atomicAdd(&sum, 1.0f);\n"
    "    if (threadIdx.x > 0) return;\n"
    "    while (blockIdx.x > 0 && atomicAdd(&g[blockIdx.x - 1], 0) == 0) {}\n"
    "    __threadfence();\n"
    "    atomicAdd(&g[blockIdx.x], 1);\n"
    "}\n";

static Run profile_source(const char *file, const char *source, unsigned item_count)
{
    write_file(file, source);
    g_autofree char *sim =
        g_strdup_printf("%s k %u 1 1 32 1 1 <size=4096 fill=0>", file, item_count);
    return CLGRADE("profile", write_file("k.sim", sim), "--json", "--device", "pocl");
}

static double get_line_count(const Run *run, unsigned number, const char *key)
{
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(json_object_get(run->json, "profile"), "lines"), index,
                        line) {
        if (json_get_unsigned(line, "line") == number)
            return json_get_number(json_object_get(line, "counts"), key);
    }
    ck_abort_msg("line %u is missing: %.1000s%s", number, run->out, run->err);
    return 0;
}

START_TEST(an_opencl_warp_gets_its_counts)
{
    g_auto(Run) run = profile_source("k.cl", opencl_source, 32);
    ck_assert_double_eq(get_line_count(&run, 8, "updates"), 32);
    ck_assert_double_eq(get_line_count(&run, 8, "update_sectors"), 8);
    // Eight lanes share each word, so there are eight rounds of eight passes.
    ck_assert_double_eq(get_line_count(&run, 9, "retry_passes"), 64);
    // One word of all lanes is four sectors, and a different word of each is 32.
    ck_assert_double_eq(get_line_count(&run, 10, "private_write_sectors"), 4 + 32);
    ck_assert_double_eq(get_line_count(&run, 11, "conversions"), 2);
    ck_assert_double_gt(get_line_count(&run, 11, "double_steps"), 0);
    ck_assert_double_eq(get_line_count(&run, 12, "integers"), 2);
}
END_TEST

START_TEST(cuda_blocks_get_their_counts)
{
    const unsigned block_count = 8;
    g_auto(Run) run = profile_source("k.cu", cuda_source, block_count * 32);
    // A compiler merges a warp's additions of integers, but not of floats.
    ck_assert_double_eq(get_line_count(&run, 2, "atomic_sectors"), block_count * 32);
    ck_assert_double_eq(get_line_count(&run, 3, "atomic_sectors"), block_count);
    ck_assert_double_eq(get_line_count(&run, 7, "retry_passes"), block_count * 32 * 32);
    ck_assert_double_eq(get_line_count(&run, 9, "handoffs"), block_count - 1);
    ck_assert_double_eq(get_line_count(&run, 10, "fences"), block_count);
}
END_TEST

START_TEST(only_a_group_that_leaves_too_few_registers_spills)
{
    static const char source[] =
        "kernel void k(global int *g) {\n"
        "    int sums[60] = {0};\n"
        "    for (int i = 0; i < g[0] + 2; i++) { int v = g[1 + i]; _Pragma(\"unroll\") for (int j "
        "= 0; j < 60; j++) sums[j] = sums[j] * v + j; }\n"
        "    _Pragma(\"unroll\") for (int j = 0; j < 60; j++) if (sums[j] < 0) g[j] = 1;\n"
        "}\n";
    g_auto(Run) small = profile_source("k.cl", source, 32);
    ck_assert_double_eq(get_line_count(&small, 3, "spills"), 0);
    g_auto(Run) large =
        CLGRADE("profile", write_file("k.sim", "k.cl k 1024 1 1 1024 1 1 <size=4096 fill=0>"),
                "--json", "--device", "pocl");
    ck_assert_double_gt(get_line_count(&large, 3, "spills"), 0);
}
END_TEST

// Each work-item updates one of `address_count` addresses.
static Profile *make_update_profile(double group_count, double address_count)
{
    Profile *profile = profile_new();
    LaunchProfile *launch = profile_add_launch(profile, "k");
    const double updates = group_count * GROUP_SIZE;
    launch->groups = group_count;
    launch->group_size = GROUP_SIZE;
    launch->update_overlap = 1 / address_count;
    const LineProfile line = {.counts = {.swaps = updates,
                                         .updates = updates,
                                         .update_requests = updates / 32,
                                         .update_sectors = updates,
                                         .atomic_sectors = updates}};
    g_array_append_val(launch->lines, line);
    return profile;
}

START_TEST(an_address_takes_one_update_for_each_round_trip)
{
    const Gpu gpu = gpu_get_builtin();
    g_autoptr(Profile) contended = make_update_profile(8192, 16);
    const Forecast forecast = forecast_profile(&gpu, contended);
    ck_assert_double_ge(forecast.seconds, 8192 * GROUP_SIZE / 16.0 * gpu.latency.l2);
    ck_assert_double_eq(forecast_estimate_error(&gpu, contended, &forecast), 2);
    ck_assert_double_gt(forecast_update_retries(&gpu, profile_get_launch(contended, 0)), 1000);
    g_autoptr(Profile) scattered = make_update_profile(8192, 1e8);
    ck_assert_double_lt(forecast_update_retries(&gpu, profile_get_launch(scattered, 0)), 0.01);
}
END_TEST

START_TEST(a_description_stores_only_measured_rates)
{
    const Gpu builtin = gpu_get_builtin();
    g_autoptr(json_t) description = gpu_to_description(&builtin);
    json_t *rates = json_object_get(description, "rates");
    json_object_del(rates, "integers");
    json_object_set_new(rates, "hot_swaps", json_real(123));
    Gpu gpu;
    ck_assert(gpu_from_json(description, &gpu, NULL));
    ck_assert_double_eq(gpu.rate.integers, gpu.rate.operations / 2);
    ck_assert_double_eq(gpu.rate.hot_swaps, 123);
    g_autoptr(json_t) stored = gpu_to_description(&gpu);
    ck_assert(json_equal(stored, description));

    json_object_set_new(rates, "hot_swaps", json_real(0));
    g_autoptr(GError) error = NULL;
    ck_assert(!gpu_from_json(description, &gpu, &error));
    ASSERT_CONTAINS(error->message, "'hot_swaps' in 'rates' must be a positive number");
}
END_TEST

void add_forecast_model_tests(TCase *tests)
{
    tcase_add_test(tests, an_opencl_warp_gets_its_counts);
    tcase_add_test(tests, cuda_blocks_get_their_counts);
    tcase_add_test(tests, only_a_group_that_leaves_too_few_registers_spills);
    tcase_add_test(tests, an_address_takes_one_update_for_each_round_trip);
    tcase_add_test(tests, a_description_stores_only_measured_rates);
}
