#include "submission/canvas.h"
#include "model/roster.h"
#include "submission/download.h"
#include "submission/entry_name.h"
#include "submission/resubmission.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/person_name.h"

#define NUMBER "[1-9]\\d*"
#define UPLOAD "_(?:(" NUMBER ")_(.+)|((?:text|link)\\.html))$"
#define LATE_AND_USER_ID "_((?:LATE|late)_)?(" NUMBER ")"
#define ANONYMOUS_PATTERN "^()(LATE_)?(anon_[[:alnum:]]+)" UPLOAD
#define SHORT_NAME_PATTERN "^(.*?)" LATE_AND_USER_ID UPLOAD
#define LONG_NAME_PATTERN "^(.*?_\\d+)" LATE_AND_USER_ID UPLOAD

enum { GROUP_NAME, GROUP_LATE, GROUP_USER_ID, GROUP_FILE_ID, GROUP_FILE, GROUP_TEXT, GROUP_COUNT };

typedef struct {
    const char *entry;
    GStrv fields;      // by the indices above
    GStrv long_fields; // with the first number as part of NAME; NULL if that does not parse
    bool is_anonymous;
    char *student; // set once the split is chosen
} Upload;

static void upload_clear(void *data)
{
    Upload *upload = data;
    g_strfreev(upload->fields);
    g_strfreev(upload->long_fields);
    g_free(upload->student);
}

bool canvas_matches_entry(const char *entry)
{
    return strchr(entry, '_') && g_regex_match_simple(ANONYMOUS_PATTERN "|" SHORT_NAME_PATTERN,
                                                      entry, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static Upload parse_entry(const char *entry)
{
    Upload upload = {entry, download_match_entry(ANONYMOUS_PATTERN, entry, GROUP_COUNT)};
    upload.is_anonymous = upload.fields != NULL;
    if (upload.is_anonymous)
        return upload;
    upload.fields = download_match_entry(SHORT_NAME_PATTERN, entry, GROUP_COUNT);
    g_auto(GStrv) long_fields = download_match_entry(LONG_NAME_PATTERN, entry, GROUP_COUNT);
    g_autofree char *long_name =
        g_strconcat(upload.fields[GROUP_NAME], "_", upload.fields[GROUP_USER_ID], NULL);
    if (long_fields && g_str_equal(long_fields[GROUP_NAME], long_name))
        upload.long_fields = g_steal_pointer(&long_fields);
    return upload;
}

static bool have_equal_field(GStrv fields, GStrv other, size_t index)
{
    return g_str_equal(fields[index], other[index]);
}

// Files that were uploaded for one assignment have ids of similar size.
static bool is_near_file_id(GStrv fields, GStrv other)
{
    const double id = g_ascii_strtod(fields[GROUP_FILE_ID], NULL);
    const double other_id = g_ascii_strtod(other[GROUP_FILE_ID], NULL);
    return id < 2 * other_id && other_id < 2 * id;
}

typedef enum { SPLIT_UNKNOWN, SPLIT_SHORT_NAME, SPLIT_LONG_NAME } Split;

static Split infer_split(const Upload *upload, const GArray *uploads)
{
    if (upload->long_fields[GROUP_TEXT][0] || person_name_is_group(upload->fields[GROUP_NAME]))
        return SPLIT_LONG_NAME;
    bool has_short_file_id = false;
    bool has_long_file_id = false;
    bool has_numbered_sibling = false;
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *other = &g_array_index(uploads, Upload, i);
        const bool has_same_name = have_equal_field(upload->fields, other->fields, GROUP_NAME);
        // A file id is unique, and a group has one user id.
        if (other != upload && has_same_name &&
            have_equal_field(upload->fields, other->fields, GROUP_USER_ID))
            return have_equal_field(upload->fields, other->fields, GROUP_FILE_ID)
                       ? SPLIT_LONG_NAME
                       : SPLIT_SHORT_NAME;
        has_numbered_sibling |= other != upload && has_same_name && other->long_fields;
        has_short_file_id |= !other->long_fields && is_near_file_id(upload->fields, other->fields);
        has_long_file_id |=
            !other->long_fields && is_near_file_id(upload->long_fields, other->fields);
    }
    if (has_short_file_id != has_long_file_id)
        return has_short_file_id ? SPLIT_SHORT_NAME : SPLIT_LONG_NAME;
    return has_numbered_sibling ? SPLIT_LONG_NAME : SPLIT_UNKNOWN;
}

static bool choose_splits(const Download *download, GArray *uploads, GError **error)
{
    g_autofree Split *splits = g_new0(Split, uploads->len);
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = &g_array_index(uploads, Upload, i);
        splits[i] = upload->long_fields ? infer_split(upload, uploads) : SPLIT_SHORT_NAME;
        if (splits[i] == SPLIT_UNKNOWN && !download->from->layout)
            return error_set(error, ERROR_INPUT,
                             "the layout is ambiguous: '%s' is from Canvas user %s (give --layout "
                             "canvas), or from the group '%s' (give --layout canvas-groups)",
                             upload->entry, upload->fields[GROUP_USER_ID],
                             upload->long_fields[GROUP_NAME]);
    }
    const bool has_groups = g_str_equal(download->layout, "canvas-groups");
    for (guint i = 0; i < uploads->len; i++) {
        Upload *upload = &g_array_index(uploads, Upload, i);
        if (splits[i] == SPLIT_LONG_NAME || (splits[i] == SPLIT_UNKNOWN && has_groups)) {
            g_strfreev(upload->fields);
            upload->fields = g_steal_pointer(&upload->long_fields);
        }
        upload->student = g_strconcat(upload->fields[GROUP_NAME], upload->is_anonymous ? "" : "_",
                                      upload->fields[GROUP_USER_ID], NULL);
    }
    return true;
}

// Returns the upload that was first stored under these two strings, which may be `upload`.
static const Upload *find_first(GHashTable *table, const char *scope, const char *value,
                                const Upload *upload)
{
    g_autofree char *key = g_strconcat(scope, "/", value, NULL);
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, g_strdup(key), (void *)upload);
    return g_hash_table_lookup(table, key);
}

static bool set_ambiguity_error(const Upload *upload, const Upload *other, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     "the layout is ambiguous: '%s' and '%s' may be Canvas uploads (give --layout "
                     "canvas), or files that are named for two students (give --layout plain)",
                     upload->entry, other->entry);
}

// Names such as hw1_2027_11_ada.cl match the pattern too. Joining two kernels or archives into one
// submission takes more evidence than that, and any name that Canvas could not write stops the run.
static bool check_evidence(const Download *download, const GArray *uploads, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *const *kernel_files = download->from->kernel_files;
    const Upload *joined[2] = {};
    bool has_evidence = false;
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = &g_array_index(uploads, Upload, i);
        const char *file = upload->fields[GROUP_FILE];
        const Upload *same_id = find_first(seen, "user", upload->fields[GROUP_USER_ID], upload);
        if (!g_str_equal(same_id->student, upload->student))
            return set_ambiguity_error(same_id, upload, error);
        const Upload *same_file_id =
            find_first(seen, upload->student, upload->fields[GROUP_FILE_ID], upload);
        if (same_file_id != upload)
            return set_ambiguity_error(same_file_id, upload, error);
        const Upload *same_name = find_first(seen, upload->fields[GROUP_USER_ID], file, upload);
        if (same_name != upload)
            return set_ambiguity_error(same_name, upload, error);
        g_autofree char *restored = resubmission_strip_suffix(file);
        const char *original = restored ? restored : file;
        const Upload *same_file = find_first(seen, "file", original, upload);
        has_evidence |=
            upload->is_anonymous || upload->fields[GROUP_LATE][0] || !file[0] ||
            g_str_has_suffix(file, ".h") || !g_str_equal(same_file->student, upload->student) ||
            (kernel_files &&
             (g_strv_contains(kernel_files, file) || g_strv_contains(kernel_files, original)));
        g_autofree char *plain_name = entry_get_student_name(download->directory, upload->entry);
        const Upload *first =
            plain_name ? find_first(seen, "work", upload->student, upload) : upload;
        if (first != upload) {
            joined[0] = first;
            joined[1] = upload;
        }
    }
    return has_evidence || !joined[0] || set_ambiguity_error(joined[0], joined[1], error);
}

static bool add_upload(const Download *download, const Upload *upload, GError **error)
{
    GStrv fields = upload->fields;
    Student *student = upload->is_anonymous
                           ? download_get_student(download, upload->student, NULL, NULL)
                           : download_get_student(download, upload->student, fields[GROUP_NAME],
                                                  fields[GROUP_USER_ID]);
    if (student && !student->lms_id)
        student->is_anonymous = true;
    const bool is_text = fields[GROUP_TEXT][0] != '\0';
    download_copy_entry(download, upload->entry, student,
                        fields[is_text ? GROUP_TEXT : GROUP_FILE]);
    if (!student || student->error)
        return true;
    const char *source = student->source;
    g_autofree char *text_path = g_build_filename(source, fields[GROUP_TEXT], NULL);
    if (is_text)
        download_inspect_text(text_path, student);
    return !fields[GROUP_LATE][0] || file_save_in(source, CANVAS_LATE_MARKER, "", error);
}

bool canvas_read_download(const Download *download, GError **error)
{
    g_autoptr(GArray) uploads = g_array_new(FALSE, FALSE, sizeof(Upload));
    g_array_set_clear_func(uploads, upload_clear);
    for (guint i = 0; i < download->entries->len; i++) {
        const Upload upload = parse_entry(download->entries->pdata[i]);
        g_array_append_val(uploads, upload);
    }
    if (!choose_splits(download, uploads, error) ||
        (!download->from->layout && !check_evidence(download, uploads, error)))
        return false;
    for (guint i = 0; i < uploads->len; i++) {
        if (!add_upload(download, &g_array_index(uploads, Upload, i), error))
            return false;
    }
    return true;
}
