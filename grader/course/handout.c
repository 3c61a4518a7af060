#include "course/handout.h"
#include "course/assignment.h"
#include "util/arithmetic.h"
#include "util/file_copy.h"
#include "util/fs.h"

bool handout_copy_pages(const Assignment *assignment, const char *to, GError **error)
{
    g_autofree char *path = assignment_get_path(assignment, "assignments", "README.md");
    g_autofree char *text = NULL;
    if (!file_read(path, MIB, &text, NULL, NULL))
        return true;
    g_autoptr(GRegex) link =
        g_regex_new(HANDOUT_LINK "(docs/[\\w-]+\\.\\w+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *page = g_match_info_fetch(match, 1);
        g_autofree char *from = g_build_filename(assignment->course->root, page, NULL);
        g_autofree char *copy = g_build_filename(to, page, NULL);
        if (g_file_test(from, G_FILE_TEST_EXISTS) && !file_copy(from, copy, error))
            return false;
    }
    return true;
}
