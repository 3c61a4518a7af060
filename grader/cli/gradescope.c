// Packs Gradescope's zip: two scripts, this build of clgrade, and the assignment with its secrets.
#include "cli/commands.h"
#include "cli/context.h"
#include "course/course.h"
#include "course/homework.h"
#include "course/policy.h"
#include "evaluate/kit.h"
#include "report/terminal.h"
#include "submission/copy.h"
#include "submission/pack.h"
#include "util/file_copy.h"
#include "util/fs.h"
#include "util/tempdir.h"

static const char setup_script[] = {
#include "embed/docker/gradescope/setup.sh.inc"
};
static const char run_script[] = {
#include "embed/docker/gradescope/run_autograder.inc"
};
static const char deps_script[] = {
#include "embed/scripts/deps.inc"
};
static const char version_script[] = {
#include "embed/scripts/llvm-version.inc"
};

static bool copy_file_into(const char *directory, const char *file, const char *from,
                           GError **error)
{
    g_autofree char *path = g_build_filename(directory, file, NULL);
    return file_copy(from, path, error);
}

// The programs need the host's OS release, so the zip includes its os-release and archive keyring.
static bool add_programs(const char *directory, GError **error)
{
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_ID);
    g_autofree char *keyring_path =
        g_strdup_printf("/usr/share/keyrings/%s-archive-keyring.gpg", system ? system : "");
    g_autofree char *workers = resolve_executable_relative_path("libexec");
    g_autofree char *copies = g_build_filename(directory, "clgrade", "libexec", NULL);
    return copy_file_into(directory, "os-release", "/etc/os-release", error) &&
           copy_file_into(directory, "keyring.gpg", keyring_path, error) &&
           copy_file_into(directory, "clgrade/clgrade", get_executable_path(), error) &&
           directory_copy(workers, copies, NULL, error) &&
           file_save_in(directory, "clgrade/deps", deps_script, error) &&
           file_save_in(directory, "clgrade/llvm-version", version_script, error) &&
           file_save_in(directory, "setup.sh", setup_script, error) &&
           file_save_in(directory, "run_autograder", run_script, error);
}

static bool add_course(const char *directory, const Course *course, const Policy *policy,
                       GError **error)
{
    g_auto(GStrv) names = homework_list_parts(policy);
    g_autofree char *copy = g_build_filename(directory, "course", NULL);
    g_autofree char *grading = g_strdup_printf("grading/%s.yaml", policy->name);
    g_autofree char *secret =
        policy_has_reference(policy, error) ? course_get_secret(course, error) : NULL;
    return secret && file_save_in(copy, "reference/seed", secret, error) &&
           course_copy_for_grading(course, (const char *const *)names, copy, error) &&
           (!policy->path || copy_file_into(copy, grading, policy->path, error)) &&
           file_save_in(directory, "assignment", policy->name, error);
}

ExitStatus command_gradescope(const CommandOptions *options, GError **error)
{
    const char *out = options->out ? options->out : "autograder.zip";
    g_autoptr(Course) course = find_course(options, error);
    g_autoptr(Policy) policy =
        course ? policy_open(course, options->operands[0], NULL, error) : NULL;
    g_autofree char *directory = policy ? tempdir_create(error) : NULL;
    const bool succeeded = directory && add_course(directory, course, policy, error) &&
                           add_programs(directory, error) && archive_pack(directory, out, error);
    path_remove_recursively(directory);
    if (succeeded)
        terminal_print(
            stdout, STYLE_PLAIN,
            "Upload %s as the autograder. It contains the solution, so keep it from students.\n",
            out);
    return succeeded ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
