#include "submission/blackboard.h"
#include "model/roster.h"
#include "submission/download.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

#define ENTRY_PATTERN                                                                              \
    "^(.+?_.+?)_(?:attempt|poging|intento|tentativ[ae]|[Vv]ersuch)_"                               \
    "(\\d{4}-\\d\\d-\\d\\d)-(\\d\\d-\\d\\d-\\d\\d)(?:_(.+)|\\.txt)$"
#define MAX_RECEIPT_BYTES MIB

enum { GROUP_PREFIX, GROUP_DATE, GROUP_TIME, GROUP_FILE, GROUP_COUNT };
enum { RECEIPT_FULL_NAME, RECEIPT_USERNAME, RECEIPT_ZONE, RECEIPT_COUNT };

bool blackboard_matches_entry(const char *entry)
{
    return strchr(entry, '_') &&
           g_regex_match_simple(ENTRY_PATTERN, entry, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

// A receipt's lines are "Name: FULL NAME (USERNAME)", the title, and a date that ends in a zone.
static GStrv read_receipt(const char *path)
{
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                ? NULL
                                : file_read_text(path, MAX_RECEIPT_BYTES, NULL);
    return text ? download_match_entry("^[^:\\n]+: *([^\\n]*?) *\\(([^()\\n]+)\\) *(?:\\n|$)"
                                       "(?:[^\\n]*\\n[^\\n]* (?![AP]M\\b)([A-Z]{3,4}) *(?:\\n|$))?",
                                       text, RECEIPT_COUNT)
                : NULL;
}

// Returns the title with its final "_", or NULL if `entry` is not a receipt that gives the
// username.
static char *get_title_from_receipt(const Download *download, const char *entry, GStrv groups)
{
    g_autofree char *path = g_build_filename(download->directory, entry, NULL);
    g_auto(GStrv) receipt = groups[GROUP_FILE][0] ? NULL : read_receipt(path);
    g_autofree char *suffix = receipt ? g_strconcat("_", receipt[RECEIPT_USERNAME], NULL) : NULL;
    return suffix && g_str_has_suffix(groups[GROUP_PREFIX], suffix)
               ? g_strndup(groups[GROUP_PREFIX], strlen(groups[GROUP_PREFIX]) - strlen(suffix) + 1)
               : NULL;
}

// Without receipts, the title is the longest prefix that all names share.
static bool find_title_length(const Download *download, const GPtrArray *matches, size_t *length,
                              GError **error)
{
    const char *first = ((GStrv)matches->pdata[0])[GROUP_PREFIX];
    g_autofree char *common = g_strdup(first);
    g_autofree char *title = NULL;
    bool has_two_titles = false;
    for (guint i = 0; i < matches->len; i++) {
        GStrv groups = matches->pdata[i];
        size_t common_length = 0;
        while (common[common_length] &&
               common[common_length] == groups[GROUP_PREFIX][common_length])
            common_length++;
        common[common_length] = '\0';
        g_autofree char *own =
            get_title_from_receipt(download, download->entries->pdata[i], groups);
        has_two_titles |= title && own && !g_str_equal(title, own);
        if (!title)
            title = g_steal_pointer(&own);
    }
    if (has_two_titles || !strchr(common, '_') || (title && !g_str_has_prefix(common, title)))
        return error_set(error, ERROR_INPUT,
                         "%s has Blackboard attempts for more than one assignment; keep one "
                         "assignment's, or give --layout plain",
                         download->from->path);
    *length = title ? strlen(title) : (size_t)(strrchr(common, '_') - common) + 1;
    if (!title && !download->from->layout &&
        g_regex_match_simple("^\\d+_", first + *length, G_REGEX_RAW, 0))
        return error_set(
            error, ERROR_INPUT,
            "the layout is ambiguous: '%s' may be a username (give --layout blackboard), "
            "or start with the number of one of several assignments",
            first + *length);
    return true;
}

static void inspect_receipt(const char *path, Student *student, Attempt *attempt)
{
    g_auto(GStrv) receipt = read_receipt(path);
    if (!receipt)
        return;
    g_free(student->full_name);
    student->full_name = g_utf8_make_valid(receipt[RECEIPT_FULL_NAME], -1);
    g_free(attempt->zone);
    attempt->zone = g_strdup(receipt[RECEIPT_ZONE]);
    download_inspect_text(path, student);
}

// Entries are sorted, so each attempt's are adjacent, and attempts come oldest first.
static bool add_entry(const Download *download, const char *entry, GStrv groups,
                      size_t title_length, GError **error)
{
    Student *student =
        download_get_student(download, groups[GROUP_PREFIX] + title_length, NULL, NULL);
    if (!student)
        return true;
    const GPtrArray *attempts = student->attempts;
    g_autofree char *directory = g_strconcat(groups[GROUP_DATE], "-", groups[GROUP_TIME], NULL);
    Attempt *attempt = attempts->len > 0 ? attempts->pdata[attempts->len - 1] : NULL;
    if (!attempt || !g_str_equal(attempt->directory, directory)) {
        g_autofree char *time_of_day = g_strdelimit(g_strdup(groups[GROUP_TIME]), "-", ':');
        g_autofree char *time = g_strconcat(groups[GROUP_DATE], " ", time_of_day, NULL);
        attempt = student_add_attempt(student, directory, time);
    }
    g_autofree char *path = g_build_filename(download->directory, entry, NULL);
    g_autofree char *copy = g_build_filename(directory, groups[GROUP_FILE], NULL);
    if (groups[GROUP_FILE][0]) {
        download_copy_entry(download, entry, student, copy);
        return true;
    }
    if (download_accept_entry(download, entry, student))
        inspect_receipt(path, student, attempt);
    // A collection does not keep an empty directory.
    g_autofree char *marker = g_build_filename(directory, "blackboard-receipt", NULL);
    return file_save_in(student->source, marker, "", error);
}

bool blackboard_read_download(const Download *download, GError **error)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < download->entries->len; i++)
        g_ptr_array_add(
            matches, download_match_entry(ENTRY_PATTERN, download->entries->pdata[i], GROUP_COUNT));
    size_t title_length = 0;
    if (!find_title_length(download, matches, &title_length, error))
        return false;
    for (guint i = 0; i < matches->len; i++) {
        if (!add_entry(download, download->entries->pdata[i], matches->pdata[i], title_length,
                       error))
            return false;
    }
    return true;
}
