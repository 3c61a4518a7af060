// What a student's build and program can do in a workspace, tried on the test's own files.
#include "support.h"

#include "course/course.h"
#include "hostapi/server.h"
#include "hostapi/toolchain.h"
#include "model/finding.h"
#include "sandbox/confined_process.h"
#include "sandbox/workspace.h"
#include "serialize/gpu.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/process_status.h"

#define FIXED_CLOCK 1700000000

static const CommandLimits loose_limits = {60, 300, 512 * MIB, 16, MIB, 16 * MIB};

static Workspace *make_workspace(void)
{
    g_autoptr(GError) error = NULL;
    Workspace *workspace = workspace_new(&error);
    ASSERT_SUCCEEDS(workspace && toolchain_install(workspace, &error));
    return workspace;
}

static CommandResult run_script(const Workspace *workspace, const char *script,
                                CommandLimits limits)
{
    g_autoptr(GError) error = NULL;
    CommandResult result = {};
    const ConfinedCommand command = {workspace, (const char *const[]){"sh", "-c", script, NULL},
                                     .limits = limits};
    ASSERT_SUCCEEDS(confined_command_run(&command, &result, &error));
    return result;
}

static void assert_script_passes(const Workspace *workspace, const char *script)
{
    g_auto(CommandResult) result = run_script(workspace, script, loose_limits);
    ck_assert_msg(result.wait_status == 0, "%s: %s", script,
                  (const char *)g_bytes_get_data(result.diagnostics, NULL));
}

static void write_text(const Workspace *workspace, const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    ASSERT_SUCCEEDS(workspace_write_file(workspace, path, bytes, false, &error));
}

static const struct {
    const char *script;
    ExceededLimit limit;
} excesses[] = {
    {"while :; do :; done", LIMIT_CPU_TIME},
    {"sleep 100", LIMIT_BLOCKED_TIME},
    {"sleep 100", LIMIT_WALL_TIME},
    {"for i in 1 2 3 4; do (head -c 20000000 /dev/zero; sleep 100) | tail & done; wait",
     LIMIT_MEMORY},
    {"for i in $(seq 30); do sleep 100 & done; wait", LIMIT_TASKS},
    {"head -c 2000000 /dev/zero", LIMIT_OUTPUT},
    {"for i in 1 2 3; do head -c 6000000 /dev/zero >$i; done", LIMIT_DISK},
};

START_TEST(each_limit_ends_a_command)
{
    g_autoptr(Workspace) workspace = make_workspace();
    CommandLimits limits = loose_limits;
    const ExceededLimit expected = excesses[_i].limit;
    limits.cpu_seconds =
        expected == LIMIT_CPU_TIME || expected == LIMIT_BLOCKED_TIME ? 0.1 : limits.cpu_seconds;
    limits.wall_seconds = expected == LIMIT_WALL_TIME ? 0.1 : limits.wall_seconds;
    limits.memory_bytes = expected == LIMIT_MEMORY ? 48 * MIB : limits.memory_bytes;
    limits.task_count = expected == LIMIT_MEMORY ? 32 : limits.task_count;
    g_auto(CommandResult) result = run_script(workspace, excesses[_i].script, limits);
    ck_assert_int_eq(result.exceeded_limit, expected);
}
END_TEST

START_TEST(no_process_outlives_a_command)
{
    g_autoptr(Workspace) workspace = make_workspace();
    g_auto(CommandResult) result =
        run_script(workspace, "setsid sleep 100 & sleep 100 & echo $$", loose_limits);
    const pid_t group = (pid_t)g_ascii_strtoll(g_bytes_get_data(result.output, NULL), NULL, 10);
    ck_assert_int_gt(group, 1);
    ck_assert_uint_eq(process_group_read_usage(group).task_count, 0);
    assert_script_passes(workspace, "! setsid --wait true");
}
END_TEST

START_TEST(files_outside_the_workspace_are_out_of_reach)
{
    g_autoptr(Workspace) workspace = make_workspace();
    g_autoptr(Workspace) other = make_workspace();
    write_text(other, "main.c", "another student's");
    const char *secret = write_file("reference/solution.c", "secret");
    g_autofree char *directory = g_path_get_dirname(secret);
    g_autofree char *script =
        g_strdup_printf("! cat %s && ! cat %s/main.c && ! chmod 777 %s && ! touch ../tools/x && "
                        "ln -s %s file && ln -s %s directory",
                        secret, other->directory, secret, secret, directory);
    assert_script_passes(workspace, script);
    const char *const links[] = {"file", "directory/solution.c", "../tools/clgrade.icd"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        ck_assert_ptr_null(workspace_read_file(workspace, links[i], MIB));
    write_text(workspace, "file", "data");
    write_text(workspace, "directory/solution.c", "data");
    g_autofree char *text = read_file(secret);
    ck_assert_str_eq(text, "secret");
    assert_script_passes(workspace, "[ $(cat file directory/solution.c) = datadata ]");
}
END_TEST

START_TEST(a_run_cannot_pass_data_to_the_next)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace = make_workspace();
    assert_script_passes(workspace, "echo built >state");
    ASSERT_SUCCEEDS(workspace_save(workspace, &error));
    for (int run = 0; run < 2; run++) {
        ASSERT_SUCCEEDS(workspace_restore(workspace, &error));
        assert_script_passes(
            workspace,
            "[ $(cat state) = built ] && echo run >state && mkdir -p a/b && chmod 500 a");
    }
}
END_TEST

typedef struct {
    DeviceSettings settings;
    ProgramSandbox sandbox;
    HostServer *server;
} ConfinedRun;

static const ProgramOutcome *run_confined(ConfinedRun *run, const char *program,
                                          const char *argument)
{
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&run->server, host_server_free);
    ASSERT_SUCCEEDS((run->server = host_server_new(&run->settings, &run->sandbox, &error)));
    const ProgramOutcome *outcome =
        host_server_run(run->server, (const char *const[]){program, argument, NULL}, 60, &error);
    ASSERT_SUCCEEDS(!error);
    return outcome;
}

START_TEST(a_confined_program_is_built_and_checked)
{
    g_autoptr(Workspace) workspace = make_workspace();
    g_autofree char *source = read_file("tests/data/programs/scale.c");
    write_text(workspace, "src/scale.c", source);
    write_text(workspace, "Makefile",
               "all: scale clock\nscale: src/scale.c\n\tgcc -o $@ $< -lOpenCL\n");
    write_text(
        workspace, "clock.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld\", time(0)); }\n");
    assert_script_passes(workspace, "make");
    g_autoptr(Sources) sources = sources_new("src/scale.c");
    ConfinedRun run = {{gpu_get_builtin(), course_default_limits},
                       {workspace, NULL, loose_limits, FIXED_CLOCK, sources}};

    const ProgramOutcome *outcome = run_confined(&run, "./clock", NULL);
    ck_assert_str_eq(g_bytes_get_data(outcome->output, NULL), G_STRINGIFY(FIXED_CLOCK));
    outcome = run_confined(&run, "./scale", NULL);
    ck_assert_str_eq(g_bytes_get_data(outcome->output, NULL), "values[5] = 10\n");
    ck_assert_int_eq(outcome->exit_status, 0);
    ck_assert_uint_eq(outcome->findings->len, 0);

    run.settings.max_cpu_seconds = 1e-9;
    g_autoptr(GError) error = NULL;
    g_autoptr(HostServer) server = host_server_new(&run.settings, &run.sandbox, NULL);
    host_server_run(server, (const char *const[]){"./scale", NULL}, 60, &error);
    ck_assert(error_has_code(error, ERROR_LIMIT));
    run.settings.max_cpu_seconds = 0;

    run.sandbox.limits.cpu_seconds = 0.3;
    outcome = run_confined(&run, "./scale", "hang");
    const Finding *finding = findings_get_first_error(outcome->findings);
    ck_assert(finding && finding->kind == FINDING_TIMEOUT);
    ck_assert_str_eq(finding->at.file, "src/scale.c");
    ck_assert_ptr_null(finding->at.source);
    host_server_free(run.server);
}
END_TEST

void add_confined_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_limit_ends_a_command, 0, G_N_ELEMENTS(excesses));
    tcase_add_test(tests, no_process_outlives_a_command);
    tcase_add_test(tests, files_outside_the_workspace_are_out_of_reach);
    tcase_add_test(tests, a_run_cannot_pass_data_to_the_next);
    tcase_add_test(tests, a_confined_program_is_built_and_checked);
}
