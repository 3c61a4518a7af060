#include "cli/commands.h"
#include "cli/context.h"
#include "course/course.h"
#include "model/roster.h"
#include "report/terminal.h"
#include "submission/class.h"
#include "submission/class_source.h"
#include "submission/collection.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/lock.h"
#include "util/tempdir.h"

static void print_lines(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        terminal_print(stdout, STYLE_PLAIN, "%s\n", (const char *)lines->pdata[i]);
}

// Returns true if every student was collected.
static bool collect_class(const ClassSource *from, GError **error)
{
    g_autoptr(Roster) roster = class_read(from, error);
    if (!roster)
        return false;
    terminal_print(stdout, STYLE_PLAIN, "Reading %s as %s.\n", from->path, roster->layout);
    g_auto(CollectionSummary) summary = {};
    if (!collection_add(from->output_directory, roster, &summary, error))
        return false;
    print_lines(summary.failures);
    print_lines(roster->notes);
    terminal_print(stdout, STYLE_PLAIN, "Collected %zu of %zu into %s; %zu new or changed.\n",
                   summary.student_count - summary.failures->len, summary.student_count,
                   from->output_directory, summary.changed_count);
    return summary.failures->len == 0 && !roster->is_incomplete;
}

ExitStatus command_collect(const CommandOptions *options, GError **error)
{
    const char *source = options->operands[0];
    if (directory_contains(source, COLLECTION_FILE)) {
        error_set(error, ERROR_USAGE, "%s is a collection already", source);
        return EXIT_INTERNAL_ERROR;
    }
    g_auto(Lock) lock = {};
    g_autofree char *scratch = NULL;
    if (!require_output_path(options, error) ||
        !class_validate_source(source, options->out, error) ||
        !lock_directory(&lock, options->out, error) || !(scratch = tempdir_create(error)))
        return EXIT_INTERNAL_ERROR;
    const char *layout = options->layout && options->layout[0] ? options->layout : NULL;
    const char *course_root = options->course ? options->course : course_exists(".") ? "." : NULL;
    const bool is_complete = collect_class(
        &(ClassSource){source, options->url, options->out, scratch, layout, course_root}, error);
    path_remove_recursively(scratch);
    return is_complete ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
