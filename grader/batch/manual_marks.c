#include "batch/manual_marks.h"
#include "course/policy.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/value.h"
#include "util/csv.h"
#include "util/json.h"

#include <math.h>

typedef enum { KEY_LOGIN, KEY_ID, KEY_TEAM, KEY_KIND_COUNT } KeyKind;

static const char *const key_titles[KEY_KIND_COUNT] = {
    [KEY_LOGIN] = "student|(github)?(username|login)|sisloginid|email(address)?",
    [KEY_ID] = "s?id|studentid|sisuserid|idnumber",
    [KEY_TEAM] = "(team|group)(name)?",
};

// The marks that one part's file gives to a student or a team.
typedef struct {
    double mark;         // NaN if it is invalid, or if two rows disagree
    const char *comment; // borrowed from the table
} Entry;

typedef struct {
    const ManualPart *part;
    Roster *roster;
    GHashTable *index; // from make_key() to a GPtrArray of the students who have that key
    const TableFile *file;
    KeyKind *column_kinds; // KEY_KIND_COUNT for a column that identifies nobody
    size_t mark_column;
    size_t comment_column;
    GHashTable *personal_entries; // Entry by Student
    GHashTable *team_entries;     // Entry by Student
} Import;

static char *make_key(KeyKind kind, const char *value)
{
    g_autofree char *composed = g_utf8_normalize(value, -1, G_NORMALIZE_NFC);
    g_autofree char *folded = g_utf8_casefold(string_or_empty(composed), -1);
    return g_strdup_printf("%d %s", kind, g_strstrip(folded));
}

static void add_key(GHashTable *index, KeyKind kind, const char *value, Student *student)
{
    if (!string_or_empty(value)[0])
        return;
    g_autofree char *key = make_key(kind, value);
    if (!g_hash_table_contains(index, key))
        g_hash_table_insert(index, g_strdup(key), g_ptr_array_new());
    GPtrArray *students = g_hash_table_lookup(index, key);
    if (!g_ptr_array_find(students, student, NULL))
        g_ptr_array_add(students, student);
}

static GHashTable *index_students(const Roster *roster)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < roster->students->len; i++) {
        Student *student = roster->students->pdata[i];
        add_key(index, KEY_LOGIN, student->name, student);
        add_key(index, KEY_LOGIN, student->email, student);
        add_key(index, KEY_ID, student->id, student);
        add_key(index, KEY_ID, student->lms_id, student);
        add_key(index, KEY_TEAM, student->team, student);
    }
    return index;
}

static KeyKind get_key_kind(const char *title)
{
    KeyKind kind = 0;
    while (kind < KEY_KIND_COUNT && !table_title_matches(title, key_titles[kind]))
        kind++;
    return kind;
}

static bool is_header(const json_t *row)
{
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++) {
        if (table_find_column(row, key_titles[kind]) != NO_COLUMN)
            return true;
    }
    return false;
}

G_GNUC_PRINTF(2, 3) static void report_problem(const Import *import, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    roster_add_note(import->roster, "%s: %s", import->part->path, message);
    import->roster->is_incomplete = true;
}

typedef struct {
    const char *label;     // the first cell that identifies somebody; "" if there is none
    GPtrArray *students;   // the distinct students that the row's logins and ids name
    const GPtrArray *team; // the members of the team that the row names; may be NULL
} RowOwners;

// A team's name in a login column counts as the team. A row with an unknown student's login does
// not count for the team beside it, since that mark is personal.
static RowOwners find_owners(const Import *import, const json_t *row)
{
    RowOwners owners = {"", g_ptr_array_new()};
    bool has_unknown_student = false;
    for (size_t column = 0; column < json_array_size(json_array_get(import->file->rows, 0));
         column++) {
        const KeyKind kind = import->column_kinds[column];
        const char *cell = table_get_cell(row, column);
        if (kind == KEY_KIND_COUNT || !cell[0])
            continue;
        owners.label = owners.label[0] ? owners.label : cell;
        g_autofree char *key = make_key(kind, cell);
        g_autofree char *team_key = make_key(KEY_TEAM, cell);
        const GPtrArray *found = kind == KEY_TEAM ? NULL : g_hash_table_lookup(import->index, key);
        const GPtrArray *team =
            kind == KEY_ID ? NULL : g_hash_table_lookup(import->index, team_key);
        for (guint i = 0; found && i < found->len; i++) {
            if (!g_ptr_array_find(owners.students, found->pdata[i], NULL))
                g_ptr_array_add(owners.students, found->pdata[i]);
        }
        has_unknown_student |= kind != KEY_TEAM && !found && !team;
        owners.team = team ? team : owners.team;
    }
    owners.team = has_unknown_student ? NULL : owners.team;
    return owners;
}

// Returns false if `entries` has a different mark for one of `students`.
static bool add_entry(GHashTable *entries, const GPtrArray *students, Entry entry)
{
    bool is_consistent = true;
    for (guint i = 0; i < students->len; i++) {
        Entry *earlier = g_hash_table_lookup(entries, students->pdata[i]);
        if (!earlier) {
            g_hash_table_insert(entries, students->pdata[i], g_memdup2(&entry, sizeof entry));
        } else if (earlier->mark != entry.mark) {
            is_consistent &= isnan(earlier->mark) || isnan(entry.mark);
            earlier->mark = NAN;
        }
    }
    return is_consistent;
}

// A student's row can also have a cell that matches a title, such as the first name Sid.
static bool is_repeated_header(const Import *import, const json_t *row)
{
    const json_t *header = json_array_get(import->file->rows, 0);
    return is_header(row) && g_ascii_strcasecmp(table_get_cell(row, import->mark_column),
                                                table_get_cell(header, import->mark_column)) == 0;
}

static void read_row(const Import *import, const json_t *row)
{
    const char *name = import->part->name;
    g_autofree char *cell = g_strstrip(g_strdup(table_get_cell(row, import->mark_column)));
    // Moodle writes "-" for no mark, Canvas has a row of maxima, and joined files repeat the
    // header.
    if (!cell[0] || g_str_equal(cell, "-") || is_repeated_header(import, row) ||
        table_title_matches(table_get_cell(row, 0), "pointspossible"))
        return;
    const RowOwners owners = find_owners(import, row);
    g_autoptr(GPtrArray) students = owners.students;
    if (students->len == 0 && !owners.team) {
        report_problem(import,
                       "there is a mark for %s for '%s', but nobody in this class has that name",
                       name, owners.label);
        return;
    }
    Entry entry = {table_parse_number(cell, import->file->separator, &(bool){}),
                   table_get_cell(row, import->comment_column)};
    if (isnan(entry.mark))
        report_problem(
            import, "cannot read '%s' as the mark of %s for %s; write a number such as 17 or 17.5",
            cell, owners.label, name);
    if (students->len > 1) {
        report_problem(import, "the row of '%s' matches both %s and %s", owners.label,
                       ((const Student *)students->pdata[0])->name,
                       ((const Student *)students->pdata[1])->name);
        entry.mark = NAN;
    }
    if (!(students->len > 0 ? add_entry(import->personal_entries, students, entry)
                            : add_entry(import->team_entries, owners.team, entry)))
        report_problem(import, "%s has two different marks for %s; remove one", owners.label, name);
}

// The pattern also matches the titles that Canvas and Moodle give to a gradebook's column.
static bool find_mark_column(Import *import)
{
    const json_t *header = json_array_get(import->file->rows, 0);
    const char *title = import->part->column;
    const char *const pattern = "(\\w+:)?TITLE(\\((\\d+|Real)\\))?";
    const size_t count = table_count_titles(header, title, pattern);
    if (count != 1)
        report_problem(import, "expected one column named '%s', but there are %zu", title, count);
    import->mark_column = table_find_title(header, title, pattern);
    return count == 1;
}

static void read_rows(Import *import, bool is_only_part)
{
    const json_t *header = json_array_get(import->file->rows, 0);
    if (!find_mark_column(import))
        return;
    import->comment_column = table_find_title(
        header, import->part->name, is_only_part ? "(TITLE)?comments?" : "TITLEcomments?");
    g_autofree KeyKind *kinds = import->column_kinds = g_new0(KeyKind, json_array_size(header));
    for (size_t column = 0; column < json_array_size(header); column++)
        kinds[column] = get_key_kind(table_get_cell(header, column));
    for (size_t i = 1; i < json_array_size(import->file->rows); i++)
        read_row(import, json_array_get(import->file->rows, i));
    import->column_kinds = NULL;
}

static ManualScore *make_score(const Import *import, const Student *student)
{
    const ManualPart *part = import->part;
    const Entry *entry = g_hash_table_lookup(import->personal_entries, student);
    entry = entry ? entry : g_hash_table_lookup(import->team_entries, student);
    ManualScore *score = g_new(ManualScore, 1);
    *score = (ManualScore){.name = g_strdup(part->name), .max_score = part->marks};
    if (entry && !isnan(entry->mark)) {
        score->is_graded = true;
        score->score = marks_round(entry->mark * part->marks / part->out_of);
        score->comment = entry->comment[0] ? g_strdup(entry->comment) : NULL;
    }
    return score;
}

static bool import_part(Import import, bool is_only_part, GHashTable *scores, GError **error)
{
    g_autoptr(TableFile) file = NULL;
    g_autoptr(GHashTable) personal_entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) team_entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    import.personal_entries = personal_entries;
    import.team_entries = team_entries;
    if (!g_file_test(import.part->path, G_FILE_TEST_EXISTS)) {
        report_problem(
            &import,
            "there is no such file; write it with the columns 'student' and '%s', and grade again",
            import.part->column);
    } else {
        import.file = file = table_file_read(import.part->path, is_header,
                                             "a 'student', 'email', 'id' or 'team' column", error);
        if (!file)
            return false;
        read_rows(&import, is_only_part);
    }
    for (guint i = 0; i < import.roster->students->len; i++) {
        const Student *student = import.roster->students->pdata[i];
        g_ptr_array_add(g_hash_table_lookup(scores, student->name), make_score(&import, student));
    }
    return true;
}

GHashTable *manual_marks_import(const Policy *policy, Roster *roster, GError **error)
{
    g_autoptr(GHashTable) scores =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < roster->students->len; i++)
        g_hash_table_insert(scores, ((Student *)roster->students->pdata[i])->name,
                            manual_scores_new());
    const GPtrArray *parts = policy->manual_parts;
    g_autoptr(GHashTable) index = parts->len > 0 ? index_students(roster) : NULL;
    for (guint i = 0; i < parts->len; i++) {
        if (!import_part((Import){parts->pdata[i], roster, index}, parts->len == 1, scores, error))
            return NULL;
    }
    return g_steal_pointer(&scores);
}
