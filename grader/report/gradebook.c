#include "report/gradebook.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/value.h"
#include "report/class_row.h"
#include "report/row_matching.h"
#include "util/csv.h"
#include "util/error.h"
#include "util/json.h"

#include <math.h>

typedef struct {
    const Gradebook *book;
    TableFile *file;
    IdentityColumns identity;
    size_t mark;             // the column to fill
    size_t comment;          // may be NO_COLUMN
    bool is_scaled;          // to a maximum that one of the next two gives
    size_t maximum_column;   // with each row's maximum; may be NO_COLUMN
    const char *maximum;     // for all rows; may be NULL
    bool has_decimal_commas; // unless the maximum shows otherwise
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    g_clear_pointer(&sheet->file, table_file_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static bool find_decimal_comma(const json_t *rows)
{
    g_autoptr(GRegex) decimal = g_regex_new("^\\d+[.,]\\d\\d?$", G_REGEX_RAW, 0, NULL);
    size_t index;
    const json_t *cells;
    json_array_foreach (rows, index, cells) {
        for (size_t column = 0; column < json_array_size(cells); column++) {
            if (g_regex_match(decimal, table_get_cell(cells, column), 0, NULL))
                return strchr(table_get_cell(cells, column), ',') != NULL;
        }
    }
    return false;
}

static bool fail_on_maximum(const Sheet *sheet, const json_t *cells, const char *maximum,
                            GError **error)
{
    const char *path = sheet->book->into ? sheet->book->into : "the new gradebook";
    const char *title = table_get_cell(json_array_get(sheet->file->rows, 0), sheet->mark);
    if (!maximum)
        return error_set(
            error, ERROR_INPUT,
            "%s gives no maximum for '%s' (Points Possible, or Maximum grade), so marks "
            "cannot be scaled; use the LMS's export as it was downloaded",
            path, title);
    return error_set(
        error, ERROR_INPUT,
        "%s: cannot read '%s' as the maximum of '%s' for '%s'; write a positive number "
        "such as 100 or 12.5, without a thousands separator",
        path, maximum, title, table_get_cell(cells, 0));
}

static bool write_mark(const Sheet *sheet, size_t index, const ClassRow *row, GError **error)
{
    const json_t *cells = json_array_get(sheet->file->rows, index);
    if (!row->is_graded ||
        g_ascii_strcasecmp(table_get_cell(cells, sheet->mark), "EX") == 0) // excused
        return true;
    const char *maximum = sheet->maximum_column == NO_COLUMN
                              ? sheet->maximum
                              : table_get_cell(cells, sheet->maximum_column);
    bool has_decimal_comma = sheet->has_decimal_commas;
    const double points =
        maximum ? table_parse_number(maximum, sheet->file->separator, &has_decimal_comma) : 0;
    if (sheet->is_scaled && !(points > 0))
        return fail_on_maximum(sheet, cells, maximum, error);
    const double max = row->max_score;
    const double scale = sheet->is_scaled && max > 0 ? points / max : 1;
    g_autofree char *mark = g_strdup_printf("%.10g", marks_round(row->score * scale));
    table_file_set_cell(sheet->file, index, sheet->mark,
                        g_strdelimit(mark, ".", has_decimal_comma ? ',' : '.'));
    // Moodle shows a comment as HTML.
    g_autofree char *comment = g_markup_escape_text(row->headline, -1);
    if (sheet->comment != NO_COLUMN && comment[0] && !table_get_cell(cells, sheet->comment)[0])
        table_file_set_cell(sheet->file, index, sheet->comment, comment);
    return true;
}

static char *fill_sheet(Sheet *sheet, GError **error)
{
    const Gradebook *book = sheet->book;
    sheet->has_decimal_commas = book->into && find_decimal_comma(sheet->file->rows);
    g_autofree const ClassRow **matches =
        match_rows(sheet->file->rows, &sheet->identity, book->rows, book->warnings);
    for (size_t i = 1; i < json_array_size(sheet->file->rows); i++) {
        if (matches[i] && !write_mark(sheet, i, matches[i], error))
            return NULL;
    }
    return table_file_to_text(sheet->file);
}

// An unknown title would make the LMS create a second assignment, so none is added.
static bool find_mark_column(Sheet *sheet, const char *pattern_template, GError **error)
{
    const Gradebook *book = sheet->book;
    const json_t *header = json_array_get(sheet->file->rows, 0);
    const char *title = book->column ? book->column : book->title;
    sheet->mark = table_find_title(header, title, pattern_template);
    if (sheet->mark == NO_COLUMN && !book->column)
        sheet->mark = table_find_title(header, title = book->name, pattern_template);
    if (sheet->mark == NO_COLUMN || sheet->mark == 0)
        return error_set(error, ERROR_INPUT, "%s has no column for '%s'; name it with --column",
                         book->into, title);
    return table_count_titles(header, title, pattern_template) == 1 ||
           error_set(error, ERROR_INPUT,
                     "%s has two columns for '%s'; give one's full title with --column", book->into,
                     title);
}

static bool is_canvas_header(const json_t *row)
{
    return table_find_column(row, "student|lastname") == 0 &&
           table_find_column(row, "id") != NO_COLUMN;
}

static TableFile *make_canvas_table(const Gradebook *book)
{
    double max = 0;
    g_autoptr(json_t) table =
        json_pack("[[ssssss] [sssss]]", "Student", "ID", "SIS User ID", "SIS Login ID", "Section",
                  book->column ? book->column : book->title, "Points Possible", "", "", "", "");
    for (guint i = 0; i < book->rows->len; i++) {
        const ClassRow *row = book->rows->pdata[i];
        const Student *student = row->student;
        const char *name = student->name;
        const char *lms_id = student_has_lms_id(student, "canvas") ? student->lms_id : "";
        if (student->is_anonymous)
            continue;
        json_array_append_new(
            table, json_pack("[ssssss]",
                             string_or_empty(student->full_name)[0] ? student->full_name : name,
                             lms_id, string_or_empty(student->id), lms_id[0] ? "" : name, "", ""));
        max = fmax(max, row->max_score);
    }
    json_array_append_new(json_array_get(table, 1), json_sprintf("%g", max));
    return table_file_from_rows(table);
}

// The row of maxima has no ID. Where its label is translated, it is the first such row with a
// number.
static const char *find_canvas_maximum(const Sheet *sheet)
{
    const char *maximum = NULL;
    for (size_t i = 1; i < json_array_size(sheet->file->rows); i++) {
        const json_t *cells = json_array_get(sheet->file->rows, i);
        const char *cell = table_get_cell(cells, sheet->mark);
        if (table_get_cell(cells, sheet->identity.lms_id)[0])
            break;
        if (table_title_matches(table_get_cell(cells, 0), "pointspossible"))
            return cell;
        maximum = !maximum && g_ascii_isdigit(cell[0]) ? cell : maximum;
    }
    return maximum;
}

char *gradebook_for_canvas(const Gradebook *book, GError **error)
{
    g_auto(Sheet) sheet = {book, .comment = NO_COLUMN, .is_scaled = book->into != NULL,
                           .maximum_column = NO_COLUMN};
    sheet.file = book->into ? table_file_read(book->into, is_canvas_header,
                                              "Canvas's 'Student' and 'ID' columns", error)
                            : make_canvas_table(book);
    if (!sheet.file || !find_mark_column(&sheet, "TITLE(\\(\\d+\\))?", error))
        return NULL;
    const json_t *header = json_array_get(sheet.file->rows, 0);
    sheet.identity =
        (IdentityColumns){"canvas", table_find_column(header, "id"), .name = 0,
                          .first_name = table_find_column(header, "firstname"), .group = NO_COLUMN};
    sheet.maximum = find_canvas_maximum(&sheet);
    return fill_sheet(&sheet, error);
}

static bool is_moodle_header(const json_t *row)
{
    return table_get_cell(row, 0)[0] && table_get_cell(row, 1)[0] && table_get_cell(row, 2)[0];
}

static TableFile *make_moodle_table(const Gradebook *book)
{
    g_autoptr(json_t) table = json_pack("[[ssss]]", "Username", "ID number", "Email address",
                                        book->column ? book->column : book->title);
    for (guint i = 0; i < book->rows->len; i++) {
        const ClassRow *row = book->rows->pdata[i];
        const Student *student = row->student;
        json_array_append_new(table,
                              json_pack("[ssss]", student->name, string_or_empty(student->id),
                                        string_or_empty(student->email), ""));
    }
    return table_file_from_rows(table);
}

// A worksheet's rows start with "Participant 17", in the TA's language.
static bool is_moodle_worksheet(const json_t *rows)
{
    if (table_find_column(json_array_get(rows, 0), "identifier") != NO_COLUMN &&
        table_find_column(json_array_get(rows, 0), "grade") != NO_COLUMN)
        return true;
    size_t index = 1;
    while (index < json_array_size(rows) && !table_get_cell(json_array_get(rows, index), 0)[0])
        index++;
    return g_regex_match_simple("^\\D+\\d+$", table_get_cell(json_array_get(rows, index), 0),
                                G_REGEX_RAW, 0) &&
           table_find_column(json_array_get(rows, 0), LOGIN_TITLES "|firstname") != 0;
}

// Where titles are translated, Moodle's order of columns identifies them.
static void find_worksheet_columns(Sheet *sheet)
{
    const json_t *header = json_array_get(sheet->file->rows, 0);
    const bool is_translated = table_find_column(header, "identifier") == NO_COLUMN;
    sheet->is_scaled = true;
    sheet->comment = table_find_column(header, "feedbackcomments");
    sheet->maximum_column =
        is_translated ? sheet->mark + 1 : table_find_column(header, "maximumgrade");
    sheet->identity.lms_id = is_translated ? 0 : table_find_column(header, "identifier");
    sheet->identity.name = is_translated ? 1 : table_find_column(header, "fullname");
    sheet->identity.group = table_find_column(header, "groupe?|gruppe|grupp?o|groep");
    if (sheet->identity.group == NO_COLUMN && is_translated)
        sheet->identity.group = sheet->mark - 1;
}

// Either an assignment's grading worksheet, or an export of the full gradebook.
char *gradebook_for_moodle(const Gradebook *book, GError **error)
{
    Gradebook adjusted = *book;
    g_auto(Sheet) sheet = {&adjusted, .comment = NO_COLUMN, .maximum_column = NO_COLUMN};
    sheet.file = book->into
                     ? table_file_read(book->into, is_moodle_header, "Moodle's columns", error)
                     : make_moodle_table(book);
    if (!sheet.file)
        return NULL;
    const json_t *header = json_array_get(sheet.file->rows, 0);
    const bool is_worksheet = book->into && is_moodle_worksheet(sheet.file->rows);
    if (is_worksheet && !adjusted.column)
        adjusted.column = "Grade";
    if (!find_mark_column(&sheet, "(\\w+:)?TITLE(\\(Real\\))?", error))
        return NULL;
    sheet.identity =
        (IdentityColumns){"moodle", NO_COLUMN, table_find_column(header, "lastname|surname"),
                          table_find_column(header, "firstname"), NO_COLUMN};
    if (is_worksheet)
        find_worksheet_columns(&sheet);
    return fill_sheet(&sheet, error);
}
