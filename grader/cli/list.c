#include "cli/commands.h"
#include "cli/context.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/homework.h"
#include "course/policy.h"
#include "report/terminal.h"

static void print_homeworks(const Course *course)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autoptr(GPtrArray) homeworks = homeworks_open(course, problems);
    for (guint i = 0; i < homeworks->len; i++) {
        const Policy *homework = homeworks->pdata[i];
        g_auto(GStrv) names = homework_list_parts(homework);
        g_autofree char *parts = g_strjoinv(", ", names);
        terminal_print(stdout, STYLE_PLAIN, "%-18s %-12s %s: %s\n", homework->name, "homework",
                       homework->title, parts);
    }
    terminal_print(stderr, STYLE_PLAIN, "%s", problems->str);
}

ExitStatus command_list(const CommandOptions *options, GError **error)
{
    g_autoptr(Course) course = find_course(options, error);
    for (GStrv name = course ? course->names : NULL; name && *name; name++) {
        g_autoptr(Assignment) assignment = assignment_open(course, *name, error);
        if (!assignment)
            return EXIT_INTERNAL_ERROR;
        terminal_print(stdout, STYLE_PLAIN, "%-18s version %-4s %s\n", *name, assignment->version,
                       assignment->title);
    }
    if (course)
        print_homeworks(course);
    return course ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
