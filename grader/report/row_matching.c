// An id, a login or an address finds a student's row, and the name must then agree. A name alone
// never finds one, since two people can share it. A Moodle team is found by its group's name.
#include "report/row_matching.h"
#include "model/roster.h"
#include "model/value.h"
#include "report/class_row.h"
#include "util/csv.h"
#include "util/person_name.h"
#include "util/string.h"

typedef struct {
    const json_t *table;
    const IdentityColumns *columns;
    GPtrArray *row_names;    // "" where a row has none
    GHashTable *rows_by_key; // GArrays of row indices, by "KIND VALUE"
} RowIndex;

static void row_index_clear(RowIndex *index)
{
    g_ptr_array_unref(index->row_names);
    g_hash_table_unref(index->rows_by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowIndex, row_index_clear)

bool student_has_lms_id(const Student *student, const char *lms)
{
    // Results that were stored without a layout do not identify their LMS.
    return string_or_empty(student->lms_id)[0] &&
           (!student->layout || g_str_has_prefix(student->layout, lms));
}

// A group's name is keyed as Moodle writes it into a file name. Letter case distinguishes groups.
static char *make_key(const char *kind, const char *value)
{
    if (!g_str_equal(kind, "group")) {
        g_autofree char *folded = g_utf8_casefold(value, -1);
        return g_strconcat(kind, " ", g_strstrip(folded), NULL);
    }
    g_autofree char *composed = g_utf8_normalize(value, -1, G_NORMALIZE_NFC);
    g_autofree char *cleaned =
        string_replace_matches(composed, "&(amp|lt|gt);|&?amp;|[&<>\"`|':\\\\/]", "");
    g_autofree char *spaced = string_replace_matches(cleaned, "[ _]+", " ");
    return g_strconcat("group ", g_strstrip(spaced), NULL);
}

static void add_key(RowIndex *index, const char *kind, const char *value, size_t row)
{
    if (!value[0])
        return;
    g_autofree char *key = make_key(kind, value);
    if (!g_hash_table_contains(index->rows_by_key, key))
        g_hash_table_insert(index->rows_by_key, g_strdup(key),
                            g_array_new(FALSE, FALSE, sizeof(size_t)));
    g_array_append_val((GArray *)g_hash_table_lookup(index->rows_by_key, key), row);
}

// NULL if there are none.
static const GArray *find_rows(const RowIndex *index, const char *kind, const char *value)
{
    g_autofree char *key = make_key(kind, value);
    return g_hash_table_lookup(index->rows_by_key, key);
}

static RowIndex index_rows(const json_t *table, const IdentityColumns *columns)
{
    RowIndex index = {
        table, columns, g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    const json_t *header = json_array_get(table, 0);
    g_autofree bool *is_login = g_new0(bool, json_array_size(header));
    for (size_t column = 0; column < json_array_size(header); column++)
        is_login[column] = table_title_matches(table_get_cell(header, column), LOGIN_TITLES);
    g_ptr_array_add(index.row_names, g_strdup(""));
    for (size_t row = 1; row < json_array_size(table); row++) {
        const json_t *cells = json_array_get(table, row);
        g_ptr_array_add(index.row_names,
                        g_strstrip(g_strconcat(table_get_cell(cells, columns->first_name), " ",
                                               table_get_cell(cells, columns->name), NULL)));
        // Moodle writes "Participant 17", and translates its headers, but an address is plain.
        const char *id = table_get_cell(cells, columns->lms_id);
        add_key(&index, "lms", id + strcspn(id, "0123456789"), row);
        add_key(&index, "group", table_get_cell(cells, columns->group), row);
        for (size_t column = 0; column < json_array_size(header); column++) {
            const char *cell = table_get_cell(cells, column);
            if (is_login[column] || (column > 0 && strchr(cell, '@')))
                add_key(&index, "login", cell, row);
        }
    }
    return index;
}

static bool is_name_of_any_row(const RowIndex *index, const char *name)
{
    for (guint row = 1; row < index->row_names->len; row++) {
        if (person_name_equals(name, index->row_names->pdata[row]))
            return true;
    }
    return false;
}

// Older Moodle names a team member's copy "GROUP-FULL NAME", and blind marking "Participant".
static bool agrees_with_moodle_row(const RowIndex *index, const Student *student, size_t row)
{
    const json_t *cells = json_array_get(index->table, row);
    const char *name = string_or_empty(student->full_name);
    const char *group = table_get_cell(cells, index->columns->group);
    const char *identifier = table_get_cell(cells, index->columns->lms_id);
    g_autofree char *name_and_id = g_strconcat(name, string_or_empty(student->lms_id), NULL);
    g_autofree char *group_and_name = g_strconcat(group, index->row_names->pdata[row], NULL);
    g_autofree char *group_and_id = g_strconcat(group, identifier, NULL);
    return person_name_equals(name, group_and_name) ||
           person_name_equals(name_and_id, identifier) ||
           person_name_equals(name_and_id, group_and_id);
}

// Canvas names a group's upload for the group, with one member's id. Its gradebook has no groups.
static bool is_canvas_group(const RowIndex *index, const Student *student)
{
    const char *name = string_or_empty(student->full_name);
    return (g_str_equal(string_or_empty(student->layout), "canvas-groups") ||
            person_name_is_group(name) || strpbrk(name, "0123456789_")) &&
           !is_name_of_any_row(index, name);
}

static bool agrees_with_row(const RowIndex *index, const Student *student, size_t row,
                            const char *kind, const char *value)
{
    const char *name = string_or_empty(student->full_name);
    const char *row_name = index->row_names->pdata[row];
    if (!name[0] || person_name_equals(name, row_name))
        return true;
    if (g_str_equal(kind, "lms"))
        return g_str_equal(index->columns->lms, "moodle")
                   ? agrees_with_moodle_row(index, student, row)
                   : is_canvas_group(index, student);
    // An address is the same person's in every system, whatever name they go by there.
    return (strchr(value, '@') || person_name_is_compatible(name, row_name)) &&
           !is_name_of_any_row(index, name);
}

typedef struct {
    GArray *rows;           // of size_t, each once
    bool is_team;           // so that several rows are expected
    size_t disagreeing_row; // one that has the student's id and another name; 0 if none
} Match;

static void add_rows(const RowIndex *index, const Student *student, const char *kind,
                     const char *value, Match *match)
{
    const GArray *rows = find_rows(index, kind, value);
    for (guint i = 0; rows && i < rows->len; i++) {
        const size_t row = g_array_index(rows, size_t, i);
        if (!match->is_team && !agrees_with_row(index, student, row, kind, value))
            match->disagreeing_row = row;
        else if (match->rows->len == 0 ||
                 g_array_index(match->rows, size_t, match->rows->len - 1) != row)
            g_array_append_val(match->rows, row);
    }
}

static Match match_student(const RowIndex *index, const Student *student)
{
    Match match = {g_array_new(FALSE, FALSE, sizeof(size_t))};
    const char *layout = string_or_empty(student->layout);
    const bool has_lms_id = student_has_lms_id(student, index->columns->lms);
    const char *full_name = string_or_empty(student->full_name);
    // A team's download has the group's id, which says nothing about any participant.
    match.is_team =
        (has_lms_id || g_str_equal(layout, "moodle")) && find_rows(index, "group", full_name);
    if (match.is_team)
        add_rows(index, student, "group", full_name, &match);
    else if (has_lms_id)
        add_rows(index, student, "lms", string_or_empty(student->lms_id), &match);
    if (has_lms_id || match.is_team || student->is_anonymous)
        return match;
    const char *const logins[] = {student->name, string_or_empty(student->email),
                                  string_or_empty(student->id)};
    for (size_t i = 0; i < G_N_ELEMENTS(logins); i++)
        add_rows(index, student, "login", logins[i], &match);
    return match;
}

static char *describe_mismatch(const RowIndex *index, const Student *student, const Match *match)
{
    const char *name = student->name;
    if (match->rows->len > 0)
        return g_strdup_printf("%s matches several rows, or shares one, and is left out", name);
    if (student->is_anonymous)
        return g_strdup_printf("%s is anonymous, and is left out; grade a download that has names",
                               name);
    if (!match->disagreeing_row)
        return g_strdup_printf("%s matches no row by login, address or id, and is left out", name);
    const bool may_be_group =
        g_str_equal(index->columns->lms, "canvas") && student_has_lms_id(student, "canvas");
    return g_strdup_printf("%s is left out: the row with that id or login is for '%s', not '%s'%s",
                           name, (const char *)index->row_names->pdata[match->disagreeing_row],
                           string_or_empty(student->full_name),
                           may_be_group ? "; if that is a group, grade with --layout canvas-groups"
                                        : "");
}

static void match_clear(void *match)
{
    g_array_unref(((Match *)match)->rows);
}

const ClassRow **match_rows(const json_t *table, const IdentityColumns *columns,
                            const GPtrArray *class_rows, GPtrArray *warnings)
{
    g_auto(RowIndex) index = index_rows(table, columns);
    g_autofree unsigned *claim_counts = g_new0(unsigned, json_array_size(table));
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_array_set_clear_func(matches, match_clear);
    for (guint r = 0; r < class_rows->len; r++) {
        const ClassRow *row = class_rows->pdata[r];
        const Match match = match_student(&index, row->student);
        g_array_append_val(matches, match);
        for (guint i = 0; i < match.rows->len; i++)
            claim_counts[g_array_index(match.rows, size_t, i)]++;
    }
    const ClassRow **matched = g_new0(const ClassRow *, json_array_size(table));
    const Match *match = (const Match *)matches->data;
    for (guint r = 0; r < class_rows->len; r++) {
        const ClassRow *row = class_rows->pdata[r];
        bool is_unambiguous = match->rows->len == 1 || (match->is_team && match->rows->len > 0);
        for (guint i = 0; i < match->rows->len; i++)
            is_unambiguous &= claim_counts[g_array_index(match->rows, size_t, i)] == 1;
        for (guint i = 0; is_unambiguous && i < match->rows->len; i++)
            matched[g_array_index(match->rows, size_t, i)] = row;
        if (!is_unambiguous)
            g_ptr_array_add(warnings, describe_mismatch(&index, row->student, match));
        match++;
    }
    return matched;
}
