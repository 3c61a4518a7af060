// Makes a student's repository: the skeleton, the handout, and the files that use the course's
// image.
#include "cli/commands.h"
#include "cli/context.h"
#include "cli/languages.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/handout.h"
#include "course/homework.h"
#include "course/origin.h"
#include "course/policy.h"
#include "course/program_copy.h"
#include "frontend/frontend.h"
#include "model/language.h"
#include "model/program.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "report/terminal.h"
#include "submission/copy.h"
#include "submission/repository_create.h"
#include "submission/repository_path.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/tempdir.h"

#include <stdlib.h>

static const char devcontainer[] = {
#include "embed/docker/devcontainer.json.inc"
};
static const char workflow[] = {
#include "embed/docker/workflow.yml.inc"
};

static bool write_with_image(const char *directory, const char *file, const char *text,
                             const char *name, const char *image, GError **error)
{
    g_autoptr(GString) filled = g_string_new(text);
    g_string_replace(filled, "ASSIGNMENT", name, 0);
    g_string_replace(filled, "IMAGE", image, 0);
    return file_save_in(directory, file, filled->str, error);
}

static bool rewrite_links(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, "README.md", NULL);
    g_autofree char *text = NULL;
    if (!file_read(path, MIB, &text, NULL, NULL))
        return true;
    g_autofree char *rewritten = string_replace_matches(text, HANDOUT_LINK, "](");
    return file_save(path, rewritten, error);
}

// Also copies the handout's images and the assignment's headers, but not the grader's files.
static bool write_files(const Assignment *assignment, const char *directory, GError **error)
{
    if (assignment->program)
        return program_write_starter(assignment, directory, error) &&
               handout_copy_pages(assignment, directory, error) && rewrite_links(directory, error);
    g_autofree char *handout = assignment_get_path(assignment, "assignments", "");
    g_autofree char *skeleton = assignment_get_path(assignment, "skeletons", "");
    if (!directory_copy(handout, directory, NULL, error) ||
        !handout_copy_pages(assignment, directory, error) || !rewrite_links(directory, error))
        return false;
    static const char *const grader_files[] = {"assignment.yaml", "harness.c", "forecast.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(grader_files); i++) {
        g_autofree char *path = g_build_filename(directory, grader_files[i], NULL);
        path_remove_recursively(path);
    }
    return directory_copy(skeleton, directory, NULL, error);
}

// Sets `*languages` to the value of --language, or else to all that the assignment takes.
static bool select_languages(const Assignment *assignment, const char *option,
                             LanguageList *languages, GError **error)
{
    *languages = (LanguageList){};
    for (Language language = 0; !option && language < LANGUAGE_COUNT; language++) {
        if (assignment_find_manifest(assignment, language))
            languages->items[languages->count++] = language;
    }
    if (option && !language_list_parse(option, languages, error))
        return false;
    for (size_t i = 0; i < languages->count; i++) {
        if (!assignment_find_manifest(assignment, languages->items[i]))
            return error_set(error, ERROR_USAGE, "%s does not take %s", assignment->name,
                             language_get_title(languages->items[i]));
    }
    return true;
}

// Removes the skeletons of the other languages, and returns what to read and edit.
static char *keep_skeletons(const Assignment *assignment, const LanguageList *languages,
                            const char *directory)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    for (const Manifest *manifest = &assignment->manifest; manifest;
         manifest = manifest->alternative) {
        g_autofree char *path = g_strconcat(directory, "/", manifest->file, NULL);
        if (language_list_contains(languages, path_get_language(manifest->file)))
            g_string_append_printf(kept, "%s%s", kept->len ? " or " : "", path);
        else
            path_remove_recursively(path);
    }
    return g_strdup_printf("Read %s/README.md and edit %s.", directory, kept->str);
}

// Returns what to read and edit.
static char *describe_program(const Assignment *assignment, const char *directory)
{
    g_autofree char *program_directory =
        g_build_filename(directory, assignment->program->directory, NULL);
    g_autofree char *files = g_strjoinv(", ", assignment->manifest.program->required);
    const char *const handout_directories[] = {directory, program_directory};
    for (size_t i = 0; i < G_N_ELEMENTS(handout_directories); i++) {
        if (directory_contains(handout_directories[i], "README.md"))
            return g_strdup_printf("Read %s/README.md and edit %s in %s.", handout_directories[i],
                                   files, program_directory);
    }
    return g_strdup_printf("Edit %s in %s.", files, program_directory);
}

static bool require_empty_directory(const char *directory, GError **error)
{
    if (!g_file_test(directory, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) entries = directory_list(directory, error);
    return entries &&
           (!entries[0] ||
            error_set(error, ERROR_USAGE, "%s is not empty; name a new directory", directory));
}

// Writes each part, and appends what to read and edit to `instructions`. A homework has a
// directory for each part.
static bool write_parts(const Policy *policy, const LanguageList *languages, const char *directory,
                        GString *instructions, GError **error)
{
    g_autoptr(GString) contents = g_string_new(NULL);
    g_string_printf(contents, "# %s\n\n", policy->title);
    for (guint i = 0; i < policy->parts->len; i++) {
        const Part *part = policy_get_part(policy, i);
        const Assignment *assignment = part->assignment;
        g_autofree char *part_directory =
            g_build_filename(directory, policy->is_bundle ? assignment->name : NULL, NULL);
        if (!write_files(assignment, part_directory, error))
            return false;
        g_autofree char *instruction =
            assignment->program ? describe_program(assignment, part_directory)
                                : keep_skeletons(assignment, &languages[i], part_directory);
        g_string_append_printf(instructions, "%s%c", instruction, policy->is_bundle ? '\n' : ' ');
        g_string_append_printf(contents, "- [%s](%s/README.md): %g marks\n", assignment->title,
                               assignment->name, part->weight);
    }
    g_string_append(contents,
                    "\n`clgrade check` checks every part here, and one in its directory.\n");
    return !policy->is_bundle || file_save_in(directory, "README.md", contents->str, error);
}

// The bundled course is not recorded: it is the default, and its path differs in a container.
static bool write_course_files(const Course *course, const Policy *policy, const char *directory,
                               GError **error)
{
    g_autofree char *root = realpath(course->root, NULL);
    g_autofree char *bundled = find_bundled_course();
    g_autofree char *bundled_root = bundled ? realpath(bundled, NULL) : NULL;
    // A program's file names do not identify its assignment.
    const bool records_name = policy->is_bundle || policy_get_part(policy, 0)->assignment->program;
    origin_trust_course(course->root);
    return origin_save(directory, g_strcmp0(root, bundled_root) == 0 ? NULL : root,
                       records_name ? policy->name : NULL, error) &&
           (!course->image || (write_with_image(directory, ".devcontainer/devcontainer.json",
                                                devcontainer, policy->name, course->image, error) &&
                               write_with_image(directory, ".github/workflows/check.yml", workflow,
                                                policy->name, course->image, error)));
}

ExitStatus command_start(const CommandOptions *options, GError **error)
{
    const char *directory = options->operands[options->operand_count - 1];
    g_autoptr(Course) course = find_course(options, error);
    g_autoptr(Policy) policy =
        course ? homework_or_assignment_open(course, options->operands[0], error) : NULL;
    if (!policy)
        return EXIT_INTERNAL_ERROR;
    g_autofree LanguageList *languages = g_new(LanguageList, policy->parts->len);
    for (guint i = 0; i < policy->parts->len; i++) {
        if (!select_languages(policy_get_part(policy, i)->assignment, options->language,
                              &languages[i], error))
            return EXIT_INTERNAL_ERROR;
    }
    // In the clone of an empty repository, the student makes the commit.
    const bool is_clone = repository_has_working_files(directory);
    g_autoptr(GString) instructions = g_string_new(NULL);
    if (!require_empty_directory(directory, error) ||
        !write_parts(policy, languages, directory, instructions, error) ||
        !write_course_files(course, policy, directory, error) ||
        (!is_clone && !repository_create(directory, "Start from the skeleton", error)))
        return EXIT_INTERNAL_ERROR;
    terminal_print(stdout, STYLE_PLAIN, "%sThen run 'clgrade check' in %s.\n", instructions->str,
                   policy->is_bundle ? directory : "that directory");
    return EXIT_CLEAN;
}
