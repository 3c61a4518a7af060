#include "submission/roster_csv.h"
#include "model/roster.h"
#include "submission/class_source.h"
#include "submission/ownership.h"
#include "submission/registration.h"
#include "submission/remote.h"
#include "util/csv.h"
#include "util/error.h"
#include "util/json.h"

typedef enum {
    FIELD_USERNAME,
    FIELD_URL,
    FIELD_FULL_NAME,
    FIELD_FIRST_NAME,
    FIELD_LAST_NAME,
    FIELD_EMAIL,
    FIELD_ID,
    FIELD_TEAM,
    FIELD_COMMIT,
    FIELD_ROLE,
    FIELD_COUNT
} Field;

// Each matches a column's title in any letter case, without its spaces, underscores and hyphens.
static const char *const title_patterns[FIELD_COUNT] = {
    [FIELD_USERNAME] = "^(github)?(username|login)$",
    [FIELD_URL] = "^((student|git)?(repo(sitory)?)?(url|link)|repo(sitory)?)$",
    [FIELD_FULL_NAME] = "^(full|student)?name$",
    [FIELD_FIRST_NAME] = "^firstname$",
    [FIELD_LAST_NAME] = "^(lastname|surname)$",
    [FIELD_EMAIL] = "^email(address)?$",
    [FIELD_ID] = "^((student|sisuser)?id|idnumber|rosteridentifier)$",
    [FIELD_TEAM] = "^(team|group)(name)?$",
    [FIELD_COMMIT] = "^(commit|sha)$",
    [FIELD_ROLE] = "^role$",
};

typedef struct {
    const ClassSource *from;
    Roster *roster;
    size_t columns[FIELD_COUNT]; // NO_COLUMN for a field that the file does not have
    GHashTable *spellings;       // the first spelling of each username, by its case-folded form
} RosterReader;

// The stripped cells of one row, by Field. An empty cell is NULL.
typedef struct {
    char *values[FIELD_COUNT];
} RowFields;

static void row_fields_clear(RowFields *fields)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        g_free(fields->values[field]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowFields, row_fields_clear)

// Compiles each pattern once per process.
static const GRegex *get_title_regex(Field field)
{
    static GRegex *regexes[FIELD_COUNT];
    if (!regexes[field])
        regexes[field] = g_regex_new(title_patterns[field], G_REGEX_CASELESS, 0, NULL);
    return regexes[field];
}

// Returns the first column from `start` on whose cell is a title of `field`, or NO_COLUMN.
static size_t find_title(const json_t *row, Field field, size_t start)
{
    for (size_t column = start; column < json_array_size(row); column++) {
        g_auto(GStrv) words = g_strsplit_set(table_get_cell(row, column), " _-", -1);
        g_autofree char *title = g_strjoinv("", words);
        if (g_regex_match(get_title_regex(field), title, 0, NULL))
            return column;
    }
    return NO_COLUMN;
}

static bool is_header(const json_t *row)
{
    return find_title(row, FIELD_USERNAME, 0) != NO_COLUMN;
}

static bool find_columns(RosterReader *reader, const json_t *header, GError **error)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const size_t column = reader->columns[field] = find_title(header, field, 0);
        const bool must_be_unique = field == FIELD_USERNAME || field == FIELD_URL;
        const size_t duplicate = must_be_unique && column != NO_COLUMN
                                     ? find_title(header, field, column + 1)
                                     : NO_COLUMN;
        if (duplicate != NO_COLUMN)
            return error_set(error, ERROR_INPUT,
                             "%s has both '%s' and '%s'; keep one of those columns",
                             reader->from->path, table_get_cell(header, column),
                             table_get_cell(header, duplicate));
    }
    return reader->columns[FIELD_URL] != NO_COLUMN || reader->from->url_pattern ||
           error_set(error, ERROR_INPUT,
                     "%s has no 'url' column; add one, or give a pattern such as "
                     "--url 'https://HOST/ORG/hw1-{username}'",
                     reader->from->path);
}

// Sets the student's source from `url`, or from the URL pattern if `url` is NULL.
static void resolve_source(Student *student, const char *url, const char *username,
                           const ClassSource *from)
{
    g_autoptr(GString) source = g_string_new(url);
    if (!url && from->url_pattern) {
        g_string_assign(source, from->url_pattern);
        g_string_replace(source, "{username}", username, 0);
        g_string_replace(source, "{team}", student->team ? student->team : "", 0);
    }
    if (source->len == 0)
        return;
    g_autofree char *directory = g_path_get_dirname(from->path);
    g_autofree char *base = g_canonicalize_filename(directory, NULL);
    g_autofree char *local_path = g_filename_from_uri(source->str, NULL, NULL);
    // git accepts a malformed file URL, and would read a path that ownership_check() has not seen.
    if (!local_path && g_ascii_strncasecmp(source->str, "file:", strlen("file:")) == 0)
        student_reject(student, "'%s' is not a valid file URL; give the path", source->str);
    student->source = !local_path && remote_is_url(source->str)
                          ? g_strdup(source->str)
                          : g_canonicalize_filename(local_path ? local_path : source->str, base);
}

static char *get_full_name(char *const *values)
{
    const char *first_name = values[FIELD_FIRST_NAME];
    const char *last_name = values[FIELD_LAST_NAME];
    if (first_name && last_name)
        return g_strconcat(first_name, " ", last_name, NULL);
    if (first_name || last_name)
        return g_strdup(first_name ? first_name : last_name);
    return g_strdup(values[FIELD_FULL_NAME]);
}

static void add_student(const RosterReader *reader, char *const *values)
{
    const char *username = values[FIELD_USERNAME];
    // "Ada" and "ada" are one account.
    g_autofree char *folded = g_utf8_casefold(username, -1);
    if (!g_hash_table_contains(reader->spellings, folded))
        g_hash_table_insert(reader->spellings, g_strdup(folded), g_strdup(username));
    Student *student = student_new(g_hash_table_lookup(reader->spellings, folded));
    student->full_name = get_full_name(values);
    student->email = g_strdup(values[FIELD_EMAIL]);
    student->id = g_strdup(values[FIELD_ID]);
    student->team = g_strdup(values[FIELD_TEAM]);
    student->commit = g_strdup(values[FIELD_COMMIT]);
    resolve_source(student, values[FIELD_URL], username, reader->from);
    register_student(reader->roster, student);
}

static bool is_staff_role(const char *role)
{
    static const char *const staff_roles[] = {"teacher", "instructor", "ta", "hta", "staff", NULL};
    g_autofree char *folded = g_utf8_casefold(role, -1);
    return g_strv_contains(staff_roles, folded);
}

static void report_missing_username(Roster *roster, char *const *values)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (values[field])
            g_string_append_printf(cells, " \"%s\"", values[field]);
    }
    g_autofree char *redacted = remote_hide_secrets(cells->str);
    roster_add_note(roster, "a row has no username, and is not graded:%s", redacted);
    roster->is_incomplete = true;
}

static void read_row(const RosterReader *reader, const json_t *row)
{
    g_auto(RowFields) fields = {};
    bool is_empty = true;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        g_autofree char *cell = g_strstrip(g_strdup(table_get_cell(row, reader->columns[field])));
        is_empty &= !cell[0];
        fields.values[field] = cell[0] ? g_steal_pointer(&cell) : NULL;
    }
    if (is_empty || is_header(row))
        return;
    const char *username = fields.values[FIELD_USERNAME];
    const char *role = fields.values[FIELD_ROLE];
    if (!username)
        report_missing_username(reader->roster, fields.values);
    else if (role && is_staff_role(role))
        roster_add_note(reader->roster, "%s has the role '%s', and is left out", username, role);
    else
        add_student(reader, fields.values);
}

// Copies the string at `offset` in Student to the members who have none. Returns false, and changes
// nothing, if two members have different values.
static bool propagate_field(const GPtrArray *members, size_t offset)
{
    const char *common_value = NULL;
    for (guint i = 0; i < members->len; i++) {
        const char *value = G_STRUCT_MEMBER(char *, members->pdata[i], offset);
        if (common_value && value && !g_str_equal(common_value, value))
            return false;
        common_value = common_value ? common_value : value;
    }
    for (guint i = 0; i < members->len; i++) {
        char **value = &G_STRUCT_MEMBER(char *, members->pdata[i], offset);
        if (!*value)
            *value = g_strdup(common_value);
    }
    return true;
}

// One member's row is enough to locate a team's work.
static void check_team(const GPtrArray *members)
{
    const bool is_consistent = propagate_field(members, offsetof(Student, source)) &&
                               propagate_field(members, offsetof(Student, commit));
    for (guint i = 0; i < members->len; i++) {
        Student *student = members->pdata[i];
        if (!is_consistent)
            student_reject(student, "the members of team '%s' have different URLs or commits",
                           student->team);
        else if (!student->source && !student->error)
            student_reject(student, "the submission is missing: the roster gives no URL");
    }
}

bool roster_csv_read(const ClassSource *from, Roster *roster, GError **error)
{
    g_autoptr(json_t) table = table_read(from->path, is_header, "a 'username' column", error);
    g_autoptr(GHashTable) spellings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    RosterReader reader = {from, roster, .spellings = spellings};
    if (!table || !find_columns(&reader, json_array_get(table, 0), error))
        return false;
    for (size_t i = 1; i < json_array_size(table); i++)
        read_row(&reader, json_array_get(table, i));
    g_autoptr(GPtrArray) teams = roster_group_by_team(roster);
    for (guint i = 0; i < teams->len; i++)
        check_team(teams->pdata[i]);
    ownership_check(roster, from, false);
    roster->layout = g_strdup("a roster");
    return true;
}
