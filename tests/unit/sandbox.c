// What a confined process can no longer do, tried on files and processes of the test's own.
#include "support.h"

#include "executor/opencl/health_check.h"
#include "executor/opencl/info.h"
#include "sandbox/confine.h"
#include "sandbox/confinement.h"
#include "sandbox/landlock.h"
#include "sandbox/shared_memory.h"
#include "util/arithmetic.h"
#include "util/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <pthread.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READS_SECRET = 1,
    WRITES_OUTSIDE = 2,
    MAKES_SOCKET = 4,
    SIGNALS = 8,
    IS_ROOT = 16,
    CANNOT_WRITE_SCRATCH = 32,
    UNCONFINED = 64
};

// No Landlock, and each ABI that changes the ruleset.
static const int landlock_versions[] = {0, 1, 2, 3, 4, 6};

static int probe_confined_access(int newest_landlock)
{
    const char *secret = make_test_path("secret");
    if (chdir(make_test_path("scratch")) != 0 ||
        !sandbox_confine(&(Confinement){.memory_bytes = GIB, .newest_landlock = newest_landlock},
                         NULL))
        return UNCONFINED;
    return (open(secret, O_RDONLY) >= 0) * READS_SECRET |
           (open(secret, O_WRONLY) >= 0 || truncate(secret, 0) == 0) * WRITES_OUTSIDE |
           (socket(AF_UNIX, SOCK_STREAM, 0) >= 0) * MAKES_SOCKET |
           (kill(getpid(), 0) == 0) * SIGNALS | (geteuid() == 0) * IS_ROOT |
           (open("own", O_WRONLY | O_CREAT, 0600) < 0) * CANNOT_WRITE_SCRATCH;
}

START_TEST(a_private_directory_excludes_a_worker_without_landlock)
{
    run_shell("mkdir -m 777 scratch; echo answers > secret; chmod 666 secret; chmod 700 .");
    ck_assert(path_is_private(make_test_path("secret")));
    const pid_t child = fork();
    if (child == 0)
        _exit(probe_confined_access(0));
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(WEXITSTATUS(status), geteuid() == 0 ? 0 : READS_SECRET | WRITES_OUTSIDE);
}
END_TEST

START_TEST(each_landlock_version_confines)
{
    run_shell("mkdir -m 777 scratch; echo answers > secret; chmod 666 secret; chmod 755 .");
    const pid_t child = fork();
    if (child == 0)
        _exit(probe_confined_access(landlock_versions[_i]));
    int status;
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status));
    // With no Landlock the files are accessible, which is why `grade` then refuses.
    ck_assert_int_eq(WEXITSTATUS(status),
                     landlock_versions[_i] ? 0 : READS_SECRET | WRITES_OUTSIDE);
}
END_TEST

START_TEST(without_landlock_grade_refuses_and_sanitize_warns)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    ck_assert_int_eq(
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0), 0);
    ck_assert_int_eq(seccomp_load(filter), 0);
    seccomp_release(filter);
    copy_course();
    run_shell("chmod 755 . course course/reference; write_kernel correct class/ada; grade 2 class; "
              "assert_contains 'no "
              "Landlock'");
    // Root's workers are other users, so a private directory excludes them.
    if (geteuid() == 0)
        run_shell("chmod 700 .; grade 0 class --device pocl; assert_scores ada,passed,90");
    g_auto(Run) sanitize = CLGRADE("sanitize", "tests/kernels/cases/inline_helper.sim");
    ck_assert_int_eq(sanitize.status, 0);
    ASSERT_CONTAINS(sanitize.err, "no Landlock");
}
END_TEST

typedef struct {
    int notification_fd;
    int version;
} VersionOverride;

static void *answer_version_queries(void *data)
{
    const VersionOverride *override = data;
    for (;;) {
        struct seccomp_notif request = {};
        if (ioctl(override->notification_fd, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
            continue;
        struct seccomp_notif_resp response = {
            .id = request.id, .val = override->version, .error = override->version ? 0 : -ENOSYS};
        ioctl(override->notification_fd, SECCOMP_IOCTL_NOTIF_SEND, &response);
    }
    return NULL;
}

// Makes landlock_create_ruleset report at most `version` to this process and its descendants, or
// fail with ENOSYS if that is 0. clgrade itself has no option that lowers the version.
static void force_landlock_version(int version)
{
    static VersionOverride override;
    override.version = MIN(version, landlock_get_version());
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    ck_assert_int_eq(seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(landlock_create_ruleset), 1,
                                      SCMP_A2(SCMP_CMP_EQ, LANDLOCK_CREATE_RULESET_VERSION)),
                     0);
    ck_assert_int_eq(seccomp_load(filter), 0);
    override.notification_fd = seccomp_notify_fd(filter);
    seccomp_release(filter);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, answer_version_queries, &override), 0);
    pthread_detach(thread);
    ck_assert_int_eq(landlock_get_version(), override.version);
}

START_TEST(each_landlock_version_runs_a_kernel)
{
    force_landlock_version(landlock_versions[_i]);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) devices = device_list_pocl(&error);
    const DeviceInfo *pocl = devices ? device_choose(devices, "pocl", &error) : NULL;
    ASSERT_SUCCEEDS(pocl && device_is_healthy(pocl, &error));
}
END_TEST

// grade also uses the sanitizer and forked workers.
START_TEST(grade_works_under_landlock_abi_1)
{
    force_landlock_version(1);
    copy_course();
    run_shell("write_kernel correct class/ada; grade 0 class --device pocl --skip-speed; "
              "assert_scores ada,passed,50");
}
END_TEST

START_TEST(a_readable_library_cannot_be_truncated_under_landlock_abi_1)
{
    run_shell(
        "mkdir -m 777 scratch; echo code > libdriver.so; chmod 666 libdriver.so; chmod 755 .");
    const char *library = make_test_path("libdriver.so");
    const Confinement confinement = {
        .library_path = make_test_path("."), .memory_bytes = GIB, .newest_landlock = 1};
    const pid_t child = fork();
    if (child == 0)
        _exit(chdir(make_test_path("scratch")) != 0 || !sandbox_confine(&confinement, NULL) ||
              open(library, O_RDONLY) < 0 || open(library, O_RDONLY | O_TRUNC) >= 0);
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
}
END_TEST

START_TEST(a_worker_cannot_shrink_the_shared_memory)
{
    g_auto(SharedMemory) shared_memory = {};
    ck_assert(shared_memory_create(&shared_memory, NULL) &&
              shared_memory_reserve(&shared_memory, MIB, NULL));
    ck_assert_int_ne(ftruncate(shared_memory.fd, 0), 0);
}
END_TEST

void add_sandbox_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_landlock_version_confines, 0, G_N_ELEMENTS(landlock_versions));
    tcase_add_loop_test(tests, each_landlock_version_runs_a_kernel, 0,
                        G_N_ELEMENTS(landlock_versions));
    tcase_add_test(tests, grade_works_under_landlock_abi_1);
    tcase_add_test(tests, a_readable_library_cannot_be_truncated_under_landlock_abi_1);
    tcase_add_test(tests, without_landlock_grade_refuses_and_sanitize_warns);
    tcase_add_test(tests, a_private_directory_excludes_a_worker_without_landlock);
    tcase_add_test(tests, a_worker_cannot_shrink_the_shared_memory);
}
