#include "cli/check_target.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/homework.h"
#include "course/origin.h"
#include "course/policy.h"
#include "frontend/frontend.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/sources.h"
#include "submission/program_location.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/error.h"
#include "util/fs.h"

#include <stdlib.h>

// A kernel's file name scores this much, and so does a program with half of its skeleton's lines.
#define CONFIDENT_SCORE 0.5

// `assignment` is NULL if it is invalid. That, or a language that it does not take, still matches,
// so that it is reported.
static bool is_named_for_assignment(const Assignment *assignment, const char *name,
                                    const char *path)
{
    const Language language = path_get_language(path);
    const Manifest *manifest = assignment ? assignment_find_manifest(assignment, language) : NULL;
    g_autofree char *default_file = frontend_make_file_name(language, name);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return path_ends_with(absolute, manifest ? manifest->file : default_file);
}

// Whether the file is named for the assignment, or the directory contains its file.
static bool matches_kernel(const Assignment *assignment, const char *name, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return is_named_for_assignment(assignment, name, path);
    Manifest manifests[LANGUAGE_COUNT] = {};
    const Manifest *original = assignment ? &assignment->manifest : NULL;
    for (size_t i = 0; i < LANGUAGE_COUNT && (original || !assignment); i++) {
        g_autofree char *default_file = frontend_make_file_name((Language)i, name);
        manifests[i].file = original ? original->file : g_intern_string(default_file);
        if (i > 0)
            manifests[i - 1].alternative = &manifests[i];
        original = original ? original->alternative : NULL;
    }
    g_autoptr(Submission) submission = submission_read(path, manifests, READ_WORKING_FILES, NULL);
    return submission && submission->sources;
}

// How well the files at a path match one assignment.
typedef struct {
    const char *name;
    double score;            // negative if they do not
    Sources *sources;        // of a program
    const char *kernel_file; // interned; of a kernel assignment
    bool has_exact_names;    // no file of the program is renamed
} NameMatch;

static void name_match_clear(void *data)
{
    g_clear_pointer(&((NameMatch *)data)->sources, sources_free);
}

// Many programs have a main.c, so its text and its directory's name decide.
static NameMatch match_program(const Assignment *assignment, const char *name, const char *path)
{
    const Manifest *manifest = &assignment->manifest;
    g_autoptr(Submission) submission = submission_read(path, manifest, READ_WORKING_FILES, NULL);
    if (!submission || !submission->sources)
        return (NameMatch){name, -1};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *directory =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_path_get_basename(absolute) : g_strdup("");
    const char *text = g_hash_table_lookup(submission->sources->files, manifest->file);
    const bool is_named =
        g_str_equal(directory, name) ||
        (directory[0] && path_ends_with(assignment->program->directory, directory));
    bool has_exact_names = true;
    for (guint i = 0; i < submission->findings->len; i++)
        has_exact_names &=
            ((const Finding *)submission->findings->pdata[i])->kind != FINDING_FILE_NAME;
    return (NameMatch){name, text_measure_resemblance(text, manifest->skeleton) + is_named,
                       g_steal_pointer(&submission->sources), .has_exact_names = has_exact_names};
}

static NameMatch match_assignment(const Course *course, const char *name, const char *path)
{
    g_autoptr(Assignment) assignment = assignment_open(course, name, NULL);
    if (assignment && assignment->program)
        return match_program(assignment, name, path);
    return (NameMatch){name, matches_kernel(assignment, name, path) ? CONFIDENT_SCORE : -1,
                       .kernel_file = assignment ? assignment->manifest.file : NULL};
}

// Whether `other` can be for the same files as `best`, so that the better match decides.
static bool is_outmatched(const NameMatch *other, const NameMatch *best)
{
    if (!(other->score < best->score))
        return false;
    if (other->score < CONFIDENT_SCORE)
        return true;
    if (!other->sources)
        return other->kernel_file &&
               g_hash_table_contains(best->sources->files, other->kernel_file);
    return g_str_equal(g_hash_table_lookup(other->sources->files, other->sources->main),
                       g_hash_table_lookup(best->sources->files, best->sources->main));
}

static int compare_matches(const void *left, const void *right)
{
    const double difference = ((const NameMatch *)right)->score - ((const NameMatch *)left)->score;
    return (difference > 0) - (difference < 0);
}

static const char *infer_name(const Course *course, const char *path, GError **error)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(NameMatch));
    g_array_set_clear_func(matches, name_match_clear);
    for (GStrv name = course->names; *name; name++) {
        const NameMatch match = match_assignment(course, *name, path);
        if (match.score >= 0)
            g_array_append_val(matches, match);
    }
    g_array_sort(matches, compare_matches);
    const NameMatch *best = matches->len > 0 ? &g_array_index(matches, NameMatch, 0) : NULL;
    for (guint i = 1; i < matches->len && best->score >= CONFIDENT_SCORE; i++) {
        if (!is_outmatched(&best[i], best)) {
            error_set(error, ERROR_USAGE,
                      "%s contains both %s and %s; specify one: clgrade check NAME PATH", path,
                      best->name, best[i].name);
            return NULL;
        }
    }
    if (best && (best->score >= CONFIDENT_SCORE || (matches->len == 1 && best->has_exact_names)))
        return best->name;
    error_set(error, ERROR_USAGE,
              "cannot determine which assignment %s is for; specify it: clgrade check NAME PATH",
              path);
    return NULL;
}

// Opens the homework that was started at `path`, or else the assignment whose files are there.
static Policy *infer_policy(const Course *course, const char *path, GError **error)
{
    g_auto(Origin) origin = {};
    if (!origin_find(path, &origin, error))
        return NULL;
    g_autofree char *resolved = realpath(path, NULL);
    const char *name = origin.homework && g_strcmp0(origin.directory, resolved) == 0
                           ? origin.homework
                           : infer_name(course, path, error);
    return name ? homework_or_assignment_open(course, name, error) : NULL;
}

// An assignment's name is a name even if it is also a path, as in a homework's repository.
static bool is_name(const Course *course, const char *operand)
{
    return g_strv_contains((const char *const *)course->names, operand) ||
           (!strpbrk(operand, "./") && !g_file_test(operand, G_FILE_TEST_EXISTS));
}

static bool validate_case_name(const Policy *policy, const char *name, GError **error)
{
    if (name && policy->is_bundle)
        return error_set(error, ERROR_USAGE,
                         "%s is a homework; name a part, as in: clgrade check %s --case %s",
                         policy->name, policy_get_part(policy, 0)->assignment->name, name);
    return !name || assignment_find_case(policy_get_part(policy, 0)->assignment, name) ||
           error_set(error, ERROR_USAGE, "%s has no case named '%s'", policy->name, name);
}

bool check_target_open(CheckTarget *target, const CommandOptions *options, GError **error)
{
    const char *first = options->operand_count ? options->operands[0] : ".";
    const char *last = options->operand_count == 2 ? options->operands[1] : first;
    target->course =
        find_course_of(options, g_file_test(last, G_FILE_TEST_EXISTS) ? last : ".", error);
    if (!target->course)
        return false;
    const bool has_name = options->operand_count == 2 || is_name(target->course, first);
    target->path = has_name && options->operand_count < 2 ? "." : last;
    if (!g_file_test(target->path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_USAGE, "there is no file or directory %s", target->path);
    target->policy = has_name ? homework_or_assignment_open(target->course, first, error)
                              : infer_policy(target->course, target->path, error);
    return target->policy && validate_case_name(target->policy, options->only_case, error);
}

void check_target_clear(CheckTarget *target)
{
    g_clear_pointer(&target->policy, policy_free);
    g_clear_pointer(&target->course, course_free);
}
