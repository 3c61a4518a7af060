// Detects the layout of a class directory, and reads the plain one: an entry for each student.
#include "submission/layout.h"
#include "frontend/frontend.h"
#include "model/program.h"
#include "model/roster.h"
#include "submission/blackboard.h"
#include "submission/canvas.h"
#include "submission/class_source.h"
#include "submission/download.h"
#include "submission/entry_name.h"
#include "submission/gradescope.h"
#include "submission/moodle.h"
#include "submission/ownership.h"
#include "submission/program_names.h"
#include "submission/registration.h"
#include "submission/repository_path.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    const char *description;
    bool (*matches_entry)(const char *entry); // the functions are NULL for the plain layout
    bool (*read_download)(const Download *download, GError **error);
} Layout;

typedef enum {
    LAYOUT_GRADESCOPE,
    LAYOUT_MOODLE,
    LAYOUT_BLACKBOARD,
    LAYOUT_CANVAS, // after the others, whose names can match its pattern
    LAYOUT_CANVAS_GROUPS,
    LAYOUT_PLAIN,
    LAYOUT_COUNT
} LayoutIndex;

static const Layout layouts[LAYOUT_COUNT] = {
    {"gradescope", "a Gradescope export", gradescope_matches_entry, gradescope_read_download},
    {"moodle", "a Moodle download", moodle_matches_entry, moodle_read_download},
    {"blackboard", "a Blackboard download", blackboard_matches_entry, blackboard_read_download},
    {"canvas", "a Canvas download", canvas_matches_entry, canvas_read_download},
    {"canvas-groups", "a Canvas download of groups", canvas_matches_entry, canvas_read_download},
    {"plain", "a plain directory"},
};

static LayoutIndex find_layout(const char *name)
{
    LayoutIndex index = 0;
    while (index < LAYOUT_COUNT && !g_str_equal(layouts[index].name, name))
        index++;
    return index;
}

bool layout_check_name(const char *name, GError **error)
{
    return !name || find_layout(name) != LAYOUT_COUNT ||
           error_set(error, ERROR_USAGE, "--layout takes " LAYOUT_NAMES ", not '%s'", name);
}

// Lists `directory` without the output directory and macOS's metadata directory.
static GPtrArray *list_entries(const char *directory, const ClassSource *from, GError **error)
{
    g_auto(GStrv) names = directory_list(directory, error);
    if (!names)
        return NULL;
    g_autofree char *output = g_canonicalize_filename(from->output_directory, NULL);
    g_autofree char *real_output = realpath(from->output_directory, NULL);
    g_autofree char *real_directory = realpath(directory, NULL);
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        g_autofree char *real_path = g_build_filename(real_directory, *name, NULL);
        if (!g_str_equal(path, output) && g_strcmp0(real_path, real_output) != 0 &&
            !g_str_equal(*name, "__MACOSX"))
            g_ptr_array_add(entries, g_strdup(*name));
    }
    return entries;
}

// Returns LAYOUT_COUNT for an entry that indicates no layout.
static LayoutIndex classify_entry(const char *directory, const char *entry)
{
    const bool has_metadata = directory_contains(directory, GRADESCOPE_METADATA_FILE);
    for (LayoutIndex index = has_metadata ? LAYOUT_GRADESCOPE : LAYOUT_MOODLE;
         index < LAYOUT_CANVAS; index++) {
        if (layouts[index].matches_entry(entry))
            return index;
    }
    g_autofree char *plain_name = entry_get_student_name(directory, entry);
    if (!plain_name)
        return LAYOUT_COUNT;
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    return canvas_matches_entry(entry) && !g_file_test(path, G_FILE_TEST_IS_DIR) ? LAYOUT_CANVAS
                                                                                 : LAYOUT_PLAIN;
}

static bool detect_layout(const char *directory, const GPtrArray *entries, LayoutIndex *layout,
                          GError **error)
{
    const char *example = NULL;
    bool has_canvas_name = false;
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        const LayoutIndex index = classify_entry(directory, entry);
        has_canvas_name |= canvas_matches_entry(entry);
        if (index == LAYOUT_COUNT)
            continue;
        if (example && index != *layout)
            return error_set(error, ERROR_INPUT,
                             "the layout is ambiguous: '%s' is named as in %s, and '%s' as in %s; "
                             "remove one, or give --layout %s or --layout %s",
                             example, layouts[*layout].description, entry,
                             layouts[index].description, layouts[*layout].name,
                             layouts[index].name);
        example = entry;
        *layout = index;
    }
    if (!example)
        *layout = has_canvas_name ? LAYOUT_CANVAS : LAYOUT_PLAIN;
    return true;
}

// Whether `entry` is a directory that wraps the submissions, as packing or extracting often adds.
static bool is_wrapper(const char *directory, const char *entry, bool is_extracted,
                       const ClassSource *from)
{
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || repository_exists(path) ||
        classify_entry(directory, entry) != LAYOUT_PLAIN)
        return false;
    for (const char *const *file = from->kernel_files; file && *file; file++) {
        if (directory_contains(path, *file))
            return false;
    }
    g_auto(GStrv) names = directory_list(path, NULL);
    const bool may_be_download = !from->layout || find_layout(from->layout) != LAYOUT_PLAIN;
    for (GStrv name = names; name && *name; name++) {
        if (is_extracted || (may_be_download && classify_entry(path, *name) < LAYOUT_PLAIN))
            return true;
    }
    return false;
}

// Returns the entry that is graded instead of a file such as "ada.cu", or NULL.
static const char *find_preferred_entry(const Download *download, const GPtrArray *entries,
                                        const char *entry, const char *student_name)
{
    const Language language = path_get_language(entry);
    if (language == LANGUAGE_DEFAULT ||
        path_get_language(download->from->kernel_files ? download->from->kernel_files[0] : "") ==
            language)
        return NULL;
    for (guint i = 0; i < entries->len; i++) {
        const char *other = entries->pdata[i];
        if (other == entry || !g_str_has_prefix(other, student_name))
            continue;
        g_autofree char *other_name = entry_get_student_name(download->directory, other);
        if (g_strcmp0(other_name, student_name) == 0)
            return other;
    }
    return NULL;
}

// A program that is one C or C++ file can be submitted as "ada.c".
static char *get_student_name(const Download *download, const char *entry)
{
    char *name = entry_get_student_name(download->directory, entry);
    for (const char *const *file = download->from->kernel_files; !name && file && *file; file++) {
        if (paths_have_same_suffix(entry, *file) &&
            g_regex_match_simple("\\.(c|cc|cpp|cxx)\\z", *file, G_REGEX_RAW, 0))
            name = string_replace_matches(entry, "\\.[^.]*\\z", "");
    }
    return name;
}

static void add_plain_entry(const Download *download, const GPtrArray *entries, const char *entry,
                            bool is_extracted)
{
    g_autofree char *name = get_student_name(download, entry);
    if (!name) {
        if (!strstr(entry, ".launch.y"))
            roster_add_note(download->roster, "%s is not a submission, and is left out", entry);
        return;
    }
    const char *preferred = find_preferred_entry(download, entries, entry, name);
    if (preferred) {
        roster_add_note(download->roster, "%s is left out, and %s is graded as %s", entry,
                        preferred, name);
        return;
    }
    if (download->entries->len > 0)
        roster_add_note(download->roster, "%s is not part of the download, and is graded as %s",
                        entry, name);
    g_autofree char *path = g_build_filename(download->directory, entry, NULL);
    Student *student = student_new(name);
    student->source = g_strdup(path);
    download_add_former_names(download->directory, entry, student);
    if (is_extracted && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        student_reject(student, "%s was not read: it is a symbolic link", entry);
    register_student(download->roster, student);
}

bool layout_read_class(const char *directory, bool is_extracted, const ClassSource *from,
                       Roster *roster, GError **error)
{
    g_autoptr(GPtrArray) outer_entries = list_entries(directory, from, error);
    if (!outer_entries)
        return false;
    const char *sole_entry = outer_entries->len == 1 ? outer_entries->pdata[0] : NULL;
    const bool is_wrapped = sole_entry && is_wrapper(directory, sole_entry, is_extracted, from);
    g_autofree char *root = g_build_filename(directory, is_wrapped ? sole_entry : NULL, NULL);
    g_autoptr(GPtrArray) entries = list_entries(root, from, error);
    LayoutIndex index = from->layout ? find_layout(from->layout) : LAYOUT_PLAIN;
    if (!entries || (!from->layout && !detect_layout(root, entries, &index, error)))
        return false;
    const Layout *layout = &layouts[index];
    g_autoptr(GPtrArray) matching = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(layout->matches_entry && layout->matches_entry(entries->pdata[i]) ? matching
                                                                                          : others,
                        entries->pdata[i]);
    const Download download = {layout->name, root, matching, from, roster};
    if (layout->read_download && matching->len == 0)
        return error_set(error, ERROR_INPUT,
                         "nothing in %s is named as in %s; give another --layout, or --layout ''",
                         from->path, layout->description);
    if (layout->read_download && !layout->read_download(&download, error))
        return false;
    for (guint i = 0; i < others->len; i++)
        add_plain_entry(&download, others, others->pdata[i], is_extracted);
    ownership_check(roster, from, true);
    roster->layout = g_strdup(layout->description);
    return true;
}
