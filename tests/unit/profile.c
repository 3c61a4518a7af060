// `clgrade profile` on one warp, where every count can be computed by hand.
#include "executor/opencl/build_log.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"
#include "model/terms.h"
#include "serialize/gpu.h"
#include "support.h"
#include "util/arithmetic.h"
#include "util/json.h"

#define WARP "32 1 1 32 1 1"

// The statement is on line 6.
static Run run_profile(const char *statement, const char *range, const char *course)
{
    g_autofree char *source = g_strdup_printf(
        "kernel void k(global float *g, constant float *c, local float *l, global int *n)\n{\n"
        "    const int i = get_global_id(0);\n"
        "    for (int j = get_local_id(0); j < 2048; j += get_local_size(0)) l[j] = c[0];\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n    %s\n}\n",
        statement);
    g_autofree char *sim = g_strdup_printf(
        "k.cl k %s <size=262144 fill=1> <size=256 fill=2> <size=8192> <size=256 fill=0>", range);
    write_file("k.cl", source);
    return CLGRADE("profile", write_file("k.sim", sim), "--json", "--device", "pocl", "--course",
                   course);
}

static const json_t *get_statement_line(const Run *run)
{
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(json_object_get(run->json, "profile"), "lines"), index,
                        line) {
        if (json_get_unsigned(line, "line") == 6)
            return line;
    }
    ck_abort_msg("line 6 is missing: %.1000s%s", run->out, run->err);
    return NULL;
}

static double get_count(const Run *run, const char *key)
{
    return json_get_number(json_object_get(get_statement_line(run), "counts"), key);
}

static const struct {
    const char *statement;
    const char *key;
    double count;
} counts[] = {
    {"g[i] = 0;", "sectors", 4},
    {"g[i + 1] = 0;", "sectors", 5},
    {"g[i * 1024] = 0;", "sectors", 32},
    {"((global float4 *)g)[i] = 0;", "sectors", 16},
    {"vstore4((float4)0, i, g);", "sectors", 64},
    {"g[i] = g[64] + g[64] * g[64];", "global_requests", 2},
    {"g[i] = l[i];", "bank_conflicts", 0},
    {"g[i] = l[7];", "bank_conflicts", 0},
    {"g[i] = l[i * 32];", "bank_conflicts", 31},
    {"g[i] = l[i * 33];", "bank_conflicts", 0},
    {"((global float4 *)g)[i] = ((local float4 *)l)[i];", "local_passes", 4},
    {"((global float4 *)g)[i] = ((local float4 *)l)[2 * i];", "bank_conflicts", 4},
    {"g[i] = c[i % 8];", "constant_passes", 8},
    {"g[i] = c[3];", "constant_passes", 1},
    {"if (i % 4 == 0) for (int j = 0; j < 99; j++) g[i / 4] *= g[9];", "sectors", 199},
    // Lanes that skip an iteration stay in lockstep with the others.
    {"for (int j = 0, m = n[0]; j < m + 4; j++) if (i % 4 == j) g[i] = 0;", "sectors", 17},
    {"for (int j = 0; j < i % 4; j++) g[32 * j + i] = 0;", "global_requests", 3},
    {"atomic_inc(n + i % 4);", "atomic_collisions", 28},
    {"atomic_inc((local int *)l);", "local_atomics", 32},
    {"float a[4] = {g[i], 2, 3, 4}; for (int j = 0; j < 4; j++) g[i] *= a[j];", "private_passes",
     0},
    {"float a[4]; for (int j = 0; j < 4; j++) a[j] = g[i] + j; g[i] = a[i % 4];", "private_passes",
     8},
    {"g[i] = g[i] * g[i] + 1;", "flops", 64},
    {"for (int j = 0; j < 5; j++) barrier(CLK_LOCAL_MEM_FENCE);", "barriers", 5},
    {"event_t e = async_work_group_copy(l, g, 64, 0); wait_group_events(1, &e);", "sectors", 8},
};

START_TEST(lines_get_their_counts)
{
    g_auto(Run) run = run_profile(counts[_i].statement, WARP, ".");
    ck_assert_msg(get_count(&run, counts[_i].key) == counts[_i].count, "%s: %g %s",
                  counts[_i].statement, get_count(&run, counts[_i].key), counts[_i].key);
}
END_TEST

START_TEST(the_description_sets_warps_and_sectors)
{
    run_shell("mkdir -p assignments devices; echo 'gpu: {device: wide}' > course.yaml;"
              "sed 's/\"warp\": 32/\"warp\": 64/; s/\"sector_bytes\": 32/\"sector_bytes\": 64/' "
              "\"$ROOT\"/devices/" GPU_BUILTIN_NAME ".json > devices/wide.json");
    g_auto(Run) run = run_profile("g[i] = 0;", "128 1 1 128 1 1", make_test_path(""));
    ck_assert_double_eq(get_count(&run, "global_requests"), 2);
    ck_assert_double_eq(get_count(&run, "sectors"), 8);
    run_shell("sed -i 's/\"banks\": 32/\"banks\": 0/' devices/wide.json");
    g_auto(Run) broken = run_profile("", WARP, make_test_path(""));
    ASSERT_CONTAINS(broken.err, "wide.json: 'banks' in 'sizes' must be a positive number");
}
END_TEST

START_TEST(an_incorrect_kernel_gets_findings_and_no_profile)
{
    g_auto(Run) run = run_profile("g[0] += i;", WARP, ".");
    require_error(run.json, "data-race");
    ck_assert(json_is_null(json_object_get(run.json, "profile")));
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(a_long_launch_is_sampled)
{
    g_auto(Run) run =
        run_profile("float x = 0; for (int j = 0; j < 4096; j++) x += g[j]; if (x < 0) n[0] = 1;",
                    "1048576 1 1 32 1 1", ".");
    ck_assert_str_eq(json_get_string(json_object_get(run.json, "profile"), "method"), "sample");
    ck_assert_double_eq(get_count(&run, "global_requests"), 4096 * 32768);
}
END_TEST

START_TEST(occupancy_follows_the_scarcest_resource)
{
    const Gpu gpu = gpu_get_builtin();
    static const struct {
        LaunchProfile launch;
        unsigned groups;
        const char *limit;
    } launches[] = {
        {{.group_size = 256, .registers = 20}, 8, "work-items"},
        {{.group_size = 32, .registers = 20}, 32, "work-groups"},
        {{.group_size = 256, .registers = 65}, 3, "registers"},
        {{.group_size = 64, .registers = 20, .local_bytes = 48 * KIB}, 4, "local memory"},
    };
    const char *limit;
    ck_assert_uint_eq(launch_count_resident_groups(&gpu, &launches[_i].launch, &limit),
                      launches[_i].groups);
    ck_assert_str_eq(terms_expand(LANGUAGE_OPENCL, limit), launches[_i].limit);
}
END_TEST

START_TEST(the_drivers_log_gives_registers_and_spills)
{
    g_autoptr(json_t) kernels = device_read_build_log(
        "ptxas info    : Compiling entry function 'first' for 'sm_90'\n"
        "ptxas         .     96 bytes stack frame, 40 bytes spill stores, 56 bytes spill loads\n"
        "ptxas info    : Used 255 registers, used 1 barriers, 8192 bytes smem\n"
        "ptxas info    : Compiling entry function 'second' for 'sm_90'\nptxas info    : Used 12 "
        "registers\n");
    g_autoptr(json_t) expected =
        json_pack("{s{si si si} s{si si si}}", "first", "registers", 255, "spill_bytes", 40,
                  "stack_bytes", 96, "second", "registers", 12, "spill_bytes", 0, "stack_bytes", 0);
    ck_assert(json_equal(kernels, expected));
}
END_TEST

void add_profile_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lines_get_their_counts, 0, G_N_ELEMENTS(counts));
    tcase_add_test(tests, the_description_sets_warps_and_sectors);
    tcase_add_test(tests, an_incorrect_kernel_gets_findings_and_no_profile);
    tcase_add_test(tests, a_long_launch_is_sampled);
    tcase_add_loop_test(tests, occupancy_follows_the_scarcest_resource, 0, 4);
    tcase_add_test(tests, the_drivers_log_gives_registers_and_spills);
}
