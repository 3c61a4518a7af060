#include "sandbox/landlock.h"
#include "sandbox/confinement.h"
#include "sandbox/drivers.h"
#include "util/error.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Newer than some supported systems' headers.
#define ACCESS_REFER (1ULL << 13)    // ABI 2
#define ACCESS_TRUNCATE (1ULL << 14) // ABI 3
#define ALL_TCP 3ULL                 // ABI 4: bind and connect
#define ALL_SCOPES 3ULL              // ABI 6: abstract sockets and signals

typedef struct {
    uint64_t handled_access_fs;
    uint64_t handled_access_net;
    uint64_t scoped;
} Ruleset;

#define READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define EXECUTE (READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define WRITE (READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)
#define SCRATCH                                                                                    \
    (WRITE | ACCESS_REFER | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |            \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR)
#define FILE_ACCESS_MASK                                                                           \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |   \
     ACCESS_TRUNCATE)

typedef enum {
    SCOPE_ALL,
    SCOPE_DEVICE,
    SCOPE_GPU,
    SCOPE_PROGRAM
} RuleScope; // which workers a rule applies to

// A rule on a symbolic link applies to its target.
static const struct {
    const char *pattern;
    uint64_t access;
    RuleScope scope;
} rules[] = {
    {".", SCRATCH, SCOPE_ALL},
    // Libraries, clang, the ld that PoCL runs, and WSL 2's drivers in /usr/lib/wsl.
    {"/{usr/,}{lib,lib64,bin}", EXECUTE, SCOPE_ALL},
    {"/etc/ld.so.cache", READ, SCOPE_ALL},
    {"/usr/share/pocl", READ, SCOPE_ALL}, // headers and built-in functions
    {"/dev/null", WRITE, SCOPE_ALL},
    {"/dev/urandom", READ, SCOPE_ALL},
    {"/proc/{self,cpuinfo,meminfo}", READ, SCOPE_ALL},
    {".", SCRATCH | LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_MAKE_SYM, SCOPE_PROGRAM},
    {"/usr/{include,libexec}", EXECUTE, SCOPE_PROGRAM},
    // The compiler searches these, and fails on a file that exists but cannot be read.
    {"/usr/local/{include,cuda*/{include,lib64}}", READ, SCOPE_PROGRAM},
    {"/usr/share/{cmake*,pkgconfig,zoneinfo}", READ, SCOPE_PROGRAM},
    {"/{sys/devices/system/cpu,etc/os-release,etc/debian_version,dev/zero}", READ, SCOPE_PROGRAM},
    {"/usr/libexec/gcc", EXECUTE, SCOPE_DEVICE},
    {"/sys/devices/system", READ, SCOPE_DEVICE}, // PoCL counts cores and caches there
    {"/etc/OpenCL", READ, SCOPE_GPU},
    {GPU_DEVICE_FILES, WRITE, SCOPE_GPU},
    {"/dev/{dri,random}", READ, SCOPE_GPU},
    {"/proc/{driver/nvidia*,devices,modules,sys/vm,sys/dev/i915}", READ, SCOPE_GPU},
    {"/proc/self/task", WRITE, SCOPE_GPU},               // NVIDIA's driver names its threads
    {"/sys/devices/virtual/{kfd,drm}", READ, SCOPE_GPU}, // ROCm's topology
    // libdrm and Intel's runtime read the PCI attributes of each GPU.
    {"/sys/class/drm{,/*/device}", READ, SCOPE_GPU},
    {"/sys/bus/pci/{devices,drivers/{nvidia,amdgpu}/*:*}", READ, SCOPE_GPU},
    {"/sys/module/{nvidia*,amdgpu,i915,xe}", READ, SCOPE_GPU},
    // Drivers outside /usr/lib.
    {"/usr/local/{nvidia,cuda*}", READ, SCOPE_GPU},
    {"/opt/{rocm*,amdgpu*,intel/{oneapi,opencl*}}", READ, SCOPE_GPU},
    {"/usr/local/lib/lib{igc,igdfcl,iga64,opencl-clang}*.so*", READ, SCOPE_GPU}, // Intel's compiler
    // AMD's device names, and Mesa's configuration and built-in functions.
    {"/{usr/share/{libdrm,drirc.d,clc},usr/include/clc,etc/drirc}", READ, SCOPE_GPU},
};

int landlock_get_version(void)
{
    const long version =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return (int)MAX(version, 0);
}

// A path that is missing or cannot be granted stays denied.
static void allow_path(int ruleset, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {.allowed_access = access,
                                              .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    struct stat status;
    if (fstat(rule.parent_fd, &status) != 0 || !S_ISDIR(status.st_mode))
        rule.allowed_access &= FILE_ACCESS_MASK;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    // /proc makes new inodes for entries that are not open, and a rule binds to the old one.
    if (!g_str_has_prefix(path, "/proc"))
        close(rule.parent_fd);
}

static void allow_glob(int ruleset, const char *pattern, uint64_t access)
{
    glob_t matches = {};
    glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        allow_path(ruleset, matches.gl_pathv[i], access);
    globfree(&matches);
}

static void allow_if_driver_file(int ruleset, const char *path)
{
    const bool is_driver_name = g_str_has_suffix(path, ".icd") || g_str_has_suffix(path, ".so") ||
                                fnmatch("*.so.[0-9]*", strrchr(path, '/'), 0) == 0;
    if (is_driver_name && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        allow_path(ruleset, path, LANDLOCK_ACCESS_FS_READ_FILE);
}

// Allows the shared libraries and ICD files that are, or are directly in, the entries of
// `search_path`, which may be NULL. Never the directory itself, which could contain a course.
static void allow_driver_files(int ruleset, const char *search_path)
{
    g_auto(GStrv) entries = g_strsplit(search_path ? search_path : "", ":", -1);
    for (GStrv entry = entries; *entry; entry++) {
        if (!g_path_is_absolute(*entry))
            continue;
        allow_if_driver_file(ruleset, *entry);
        g_autoptr(GDir) directory = g_dir_open(*entry, 0, NULL);
        for (const char *name; directory && (name = g_dir_read_name(directory));) {
            g_autofree char *path = g_build_filename(*entry, name, NULL);
            allow_if_driver_file(ruleset, path);
        }
    }
}

// The ICD loader lists the directory that `variable` names, and reads the ICD files in it.
static void allow_vendor_directory(int ruleset, const char *variable)
{
    const char *path = g_getenv(variable);
    allow_driver_files(ruleset, path);
    if (path)
        allow_path(ruleset, path, LANDLOCK_ACCESS_FS_READ_DIR);
}

// Allows the tools, and the program, modules and libraries of the cmake that they link to. Never
// its whole prefix, which could be a home directory.
static void allow_tools(int ruleset, const char *directory)
{
    allow_path(ruleset, directory, EXECUTE);
    g_autofree char *link = g_build_filename(directory, "bin", "cmake", NULL);
    g_autofree char *cmake = realpath(link, NULL);
    if (!cmake)
        return;
    allow_path(ruleset, cmake, EXECUTE);
    g_autofree char *modules = g_canonicalize_filename("../../share/cmake*", cmake);
    allow_glob(ruleset, modules, READ);
    g_autofree char *libraries = g_canonicalize_filename("../../lib", cmake);
    if (!g_str_equal(libraries, "/usr/lib"))
        allow_driver_files(ruleset, libraries);
}

bool landlock_enforce(int version, const Confinement *confinement, GError **error)
{
    const Ruleset handled = {
        .handled_access_fs = (ACCESS_REFER - 1) | (version >= 2 ? ACCESS_REFER : 0) |
                             (version >= 3 ? ACCESS_TRUNCATE : 0),
        .handled_access_net = version >= 4 ? ALL_TCP : 0,
        .scoped = version >= 6 ? ALL_SCOPES : 0,
    };
    const int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return error_set_errno(error, "cannot create a Landlock ruleset");
    const bool is_in_scope[] = {[SCOPE_ALL] = true,
                                [SCOPE_DEVICE] = confinement->uses_device,
                                [SCOPE_GPU] = confinement->uses_gpu,
                                [SCOPE_PROGRAM] = confinement->tools_directory != NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (is_in_scope[rules[i].scope])
            allow_glob(ruleset, rules[i].pattern, rules[i].access & handled.handled_access_fs);
    }
    if (confinement->tools_directory)
        allow_tools(ruleset, confinement->tools_directory);
    allow_driver_files(ruleset, g_getenv("LD_LIBRARY_PATH"));
    allow_driver_files(ruleset, confinement->library_path);
    if (confinement->uses_gpu) {
        allow_vendor_directory(ruleset, "OCL_ICD_VENDORS");
        allow_vendor_directory(ruleset, "OPENCL_VENDOR_PATH");
        // An entry of /etc/OpenCL/vendors can be a symbolic link to another directory.
        allow_driver_files(ruleset, "/etc/OpenCL/vendors");
    }
    const bool enforced = syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ||
                          error_set_errno(error, "cannot enforce Landlock");
    close(ruleset);
    return enforced;
}
