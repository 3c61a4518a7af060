#include "kernels/thread_counts.h"
#include "model/finding.h"
#include "model/parallelism.h"
#include "serialize/finding.h"
#include "support.h"
#include "util/arithmetic.h"
#include "util/cgroup.h"
#include "util/json.h"

static char *describe_result(const Sanitizer *sanitizer, const uint8_t *memory, const Plan *plan,
                             const SanitizeOutcome *outcome, const GPtrArray *findings)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, memory, plan->shared_memory_size);
    g_autoptr(json_t) result =
        json_pack("[s b b I I o o o]", digest, outcome->finished, outcome->made_progress,
                  (json_int_t)outcome->peak_group_steps, (json_int_t)outcome->exhausted_step_limit,
                  findings_to_json(findings), json_new_string(outcome->printed),
                  sanitizer_get_uncovered_lines(sanitizer));
    return json_dumps(result, JSON_COMPACT);
}

uint64_t sanitize_on_each_thread_count(Sanitizer *sanitizer, uint8_t *memory, const Plan *plan,
                                       const SanitizeOptions *options, SanitizeOutcome *outcome,
                                       GPtrArray *findings)
{
    // With 0 steps even the first group runs concurrently, and with 8 only the later ones.
    static const char *const settings[][2] = {{"16", "8"}, {"16", "0"}, {"2", "0"}, {"1", "0"}};
    g_autofree uint8_t *initial = g_memdup2(memory, plan->shared_memory_size);
    g_autofree char *first_result = NULL;
    uint64_t parallel_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(GError) error = NULL;
        g_setenv(THREADS_VARIABLE, settings[i][0], TRUE);
        g_setenv(THREAD_STEPS_VARIABLE, settings[i][1], TRUE);
        if (initial)
            memcpy(memory, initial, plan->shared_memory_size);
        g_ptr_array_set_size(findings, 0);
        ASSERT_SUCCEEDS(sanitizer_run(sanitizer, plan, options, outcome, findings, &error));
        g_autofree char *result = describe_result(sanitizer, memory, plan, outcome, findings);
        if (i == 0) {
            first_result = g_strdup(result);
            parallel_count = outcome->parallel_group_count;
        }
        ck_assert_msg(g_str_equal(result, first_result), "%s: %s threads give\n%.900s\nnot\n%.900s",
                      ((const Launch *)plan->launches->pdata[0])->kernel, settings[i][0], result,
                      first_result);
    }
    g_unsetenv(THREADS_VARIABLE);
    g_unsetenv(THREAD_STEPS_VARIABLE);
    return parallel_count;
}

// Each kernel follows a line with its expected mode, its number of findings and its launch.
START_TEST(threads_do_not_change_the_result)
{
    static const char *const paths[] = {"tests/kernels/threads.cl", "tests/kernels/threads.cu"};
    g_autofree char *source = read_file(paths[_i]);
    g_auto(Compiled) compiled = {};
    compiled_open_file(&compiled, strrchr(paths[_i], '/') + 1, source);
    g_autoptr(GRegex) pattern = g_regex_new(
        "^// (parallel|serial|either) \\| (\\d+) \\| (.*)\\n(?:kernel|__global__) void (\\w+)",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    ck_assert(g_regex_match(pattern, source, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *launch = g_strjoin(" ", parts[4], parts[3], NULL);
        g_autoptr(Plan) plan = compiled_make_plan(&compiled, launch);
        g_autoptr(GPtrArray) findings = findings_new();
        g_auto(SanitizeOutcome) outcome = {};
        const uint64_t parallel_count =
            sanitize_on_each_thread_count(compiled.sanitizer, compiled.shared_memory.bytes, plan,
                                          &(SanitizeOptions){.steps = 100000}, &outcome, findings);
        ck_assert_msg(!g_str_equal(parts[1], parallel_count > 0 ? "serial" : "parallel") &&
                          findings->len == g_ascii_strtoull(parts[2], NULL, 10),
                      "%s has %u findings and %u concurrent groups", parts[4], findings->len,
                      (unsigned)parallel_count);
    }
}
END_TEST

START_TEST(thread_count_comes_from_the_environment)
{
    g_autoptr(GError) error = NULL;
    Parallelism parallelism;
    g_unsetenv(THREADS_VARIABLE);
    parallelism_share_cores(UINT_MAX);
    ck_assert(parallelism_read_environment(&parallelism, NULL) && parallelism.thread_count == 1);
    g_setenv(THREADS_VARIABLE, "5", TRUE);
    parallelism_share_cores(UINT_MAX);
    ck_assert(parallelism_read_environment(&parallelism, NULL) && parallelism.thread_count == 5);
    g_setenv(THREADS_VARIABLE, "0", TRUE);
    ck_assert(!parallelism_read_environment(&parallelism, &error));
    ck_assert_str_eq(error->message, "CLGRADE_THREADS must be an integer from 1 to 256, not '0'");
}
END_TEST

START_TEST(threads_fit_in_memory)
{
    const Parallelism parallelism = {.thread_count = 64, .max_extra_bytes = 96 * MIB};
    ck_assert_uint_eq(parallelism_count_threads(&parallelism, 16 * MIB, KIB), 64);
    ck_assert_uint_eq(parallelism_count_threads(&parallelism, 0, 31 * MIB), 3);
    ck_assert_uint_eq(parallelism_count_threads(&parallelism, 32 * MIB, 31 * MIB), 2);
    ck_assert_uint_eq(parallelism_count_threads(&parallelism, 200 * MIB, 0), 1);
    ck_assert_uint_eq(parallelism_count_threads(&(Parallelism){}, 0, 0), 1);
}
END_TEST

START_TEST(cgroup_limits_are_inherited)
{
    g_autofree char *root = g_path_get_dirname(write_file("root/empty", ""));
    size_t limit;
    ck_assert(!cgroup_get_memory_limit(root, &limit));
    ck_assert_uint_eq(cgroup_get_cpu_quota(root), SIZE_MAX);

    write_file("root/proc/self/cgroup", "0::/job/step\n");
    write_file("root/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    write_file("root/sys/fs/cgroup/job/step/memory.max", "max\n");
    ck_assert_uint_eq(cgroup_get_cpu_quota(root), SIZE_MAX);
    write_file("root/sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    write_file("root/sys/fs/cgroup/job/memory.max", "805306368\n");
    ck_assert_uint_eq(cgroup_get_cpu_quota(root), 3);
    ck_assert(cgroup_get_memory_limit(root, &limit) && limit == 768 * MIB);

    // Version 1 in a container, where only the hierarchy's root exists.
    write_file("root/proc/self/cgroup", "5:cpuset:/a/b\n4:cpu,cpuacct:/a/b\n3:memory:/a/b\n");
    write_file("root/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    write_file("root/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    ck_assert_uint_eq(cgroup_get_cpu_quota(root), SIZE_MAX);
    write_file("root/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    write_file("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
    ck_assert_uint_eq(cgroup_get_cpu_quota(root), 1);
    ck_assert(cgroup_get_memory_limit(root, &limit) && limit == GIB);
}
END_TEST

void add_thread_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_do_not_change_the_result, 0, 2);
    tcase_add_test(tests, thread_count_comes_from_the_environment);
    tcase_add_test(tests, threads_fit_in_memory);
    tcase_add_test(tests, cgroup_limits_are_inherited);
}
