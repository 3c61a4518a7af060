#include "submission/moodle.h"
#include "model/roster.h"
#include "submission/download.h"

#define ENTRY_PATTERN "^(.+?)(_\\d+)?_assignsubmission_([a-z0-9]+)(?:_(.*))?$"

enum { GROUP_NAME, GROUP_ID, GROUP_PLUGIN, GROUP_FILE, GROUP_COUNT };

bool moodle_matches_entry(const char *entry)
{
    return strstr(entry, "_assignsubmission_") &&
           g_regex_match_simple(ENTRY_PATTERN, entry, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static void read_entry(const Download *download, const char *entry)
{
    g_auto(GStrv) groups = download_match_entry(ENTRY_PATTERN, entry, GROUP_COUNT);
    g_autofree char *name = g_strconcat(groups[GROUP_NAME], groups[GROUP_ID], NULL);
    Student *student = download_get_student(download, name, groups[GROUP_NAME],
                                            groups[GROUP_ID][0] ? groups[GROUP_ID] + 1 : NULL);
    g_autofree char *path = g_build_filename(download->directory, entry, NULL);
    const bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (g_str_equal(groups[GROUP_PLUGIN], "file")) {
        download_copy_entry(download, entry, student,
                            is_directory || groups[GROUP_FILE][0] ? groups[GROUP_FILE] : entry);
        return;
    }
    download_copy_entry(download, entry, student, entry);
    if (!student || student->error || !g_str_equal(groups[GROUP_PLUGIN], "onlinetext"))
        return;
    g_autofree char *text_path =
        g_build_filename(student->source, entry, is_directory ? "onlinetext.html" : NULL, NULL);
    download_inspect_text(text_path, student);
}

bool moodle_read_download(const Download *download, GError **)
{
    for (guint i = 0; i < download->entries->len; i++)
        read_entry(download, download->entries->pdata[i]);
    return true;
}
