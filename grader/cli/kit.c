#include "evaluate/kit.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "course/course.h"
#include "course/homework.h"
#include "course/policy.h"
#include "report/terminal.h"
#include "util/error.h"
#include "util/file_tree.h"
#include "util/fs.h"
#include "util/tempdir.h"

#define KIT_MARKER_FILE ".clgrade-kit"

// Only an earlier kit is replaced, so that a wrong path cannot delete a course or leave secrets in
// a kit.
static bool remove_old_kit(const char *directory, GError **error)
{
    if (!g_file_test(directory, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) entries = directory_list(directory, error);
    if (!entries || (entries[0] && (!directory_contains(directory, KIT_MARKER_FILE) ||
                                    directory_contains(directory, "reference"))))
        return entries && error_set(error, ERROR_USAGE,
                                    "%s is not empty, and is not a kit to replace", directory);
    static const char *const parts[] = {"assignments", "skeletons",   "devices",
                                        "docs",        "course.yaml", HOMEWORKS_DIRECTORY};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(directory, parts[i], NULL);
        path_remove_recursively(path);
    }
    return true;
}

// Returns the assignments that `names` selects, where a homework stands for its parts.
static GStrv expand_names(const Course *course, GStrv names, GError **error)
{
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    for (GStrv name = names; *name; name++) {
        g_autoptr(Policy) policy = homework_or_assignment_open(course, *name, error);
        if (!policy)
            return NULL;
        g_auto(GStrv) parts = homework_list_parts(policy);
        for (GStrv part = parts; *part; part++) {
            if (!g_ptr_array_find_with_equal_func(expanded, *part, g_str_equal, NULL))
                g_ptr_array_add(expanded, g_strdup(*part));
        }
    }
    g_ptr_array_add(expanded, NULL);
    return (GStrv)g_ptr_array_steal(expanded, NULL);
}

// Adds each homework whose parts are all among `names`.
static bool add_homeworks(const Course *course, const char *const *names, const char *directory,
                          GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autoptr(GPtrArray) homeworks = homeworks_open(course, problems);
    terminal_print(stderr, STYLE_PLAIN, "%s", problems->str);
    for (guint i = 0; i < homeworks->len; i++) {
        g_auto(GStrv) parts = homework_list_parts(homeworks->pdata[i]);
        GStrv part = parts;
        while (*part && g_strv_contains(names, *part))
            part++;
        if (!*part && !homework_save_public(homeworks->pdata[i], directory, error))
            return false;
    }
    return true;
}

ExitStatus command_kit(const CommandOptions *options, GError **error)
{
    const char *directory = options->operands[0];
    g_autoptr(Course) course = find_course(options, error);
    g_auto(GStrv) names =
        course ? expand_names(course,
                              options->operand_count > 1 ? options->operands + 1 : course->names,
                              error)
               : NULL;
    g_autofree char *staging_directory = names ? tempdir_create(error) : NULL;
    if (!staging_directory)
        return EXIT_INTERNAL_ERROR;
    g_autoptr(GPtrArray) hidden_paths =
        course_copy_for_students(course, (const char *const *)names, staging_directory, error);
    const bool succeeded =
        hidden_paths &&
        add_homeworks(course, (const char *const *)names, staging_directory, error) &&
        remove_old_kit(directory, error) &&
        file_save_in(directory, KIT_MARKER_FILE, "'clgrade kit' may replace this directory.\n",
                     error) &&
        file_tree_copy(staging_directory, directory, error);
    path_remove_recursively(staging_directory);
    for (guint i = 0; succeeded && i < hidden_paths->len; i++)
        terminal_print(stdout, STYLE_NOTE, "Left out %s, which is data of hidden cases.\n",
                       (const char *)hidden_paths->pdata[i]);
    if (succeeded && hidden_paths->len > 0)
        terminal_print(stdout, STYLE_PLAIN,
                       "Move hidden data to reference/, and read it with clg_read_file().\n");
    if (succeeded)
        terminal_print(stdout, STYLE_PLAIN,
                       "The kit in %s has %u assignment%s, and nothing secret.\n", directory,
                       g_strv_length(names), names[0] && !names[1] ? "" : "s");
    return succeeded ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
