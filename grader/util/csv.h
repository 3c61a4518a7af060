// CSV files. A table is a JSON array of rows, and a row is an array of strings. The caller owns
// each returned table, TableFile and non-const string.
#pragma once

#include <glib.h>
#include <jansson.h>

#define NO_COLUMN SIZE_MAX

// Returns the rows from the first that satisfies `is_header`; `header` describes that row for the
// error message. Fails as file_read() does, or with ERROR_INPUT if the file is not such a table.
json_t *table_read(const char *path, bool (*is_header)(const json_t *row), const char *header,
                   GError **error);

// A CSV file that is edited in place: cells that are not set keep their original text.
typedef struct {
    json_t *rows; // as table_read() returns them
    char separator;
    char *text;        // in UTF-8
    size_t start;      // of the header in `text`
    GArray *cell_ends; // of size_t: the offset in `text` after each cell of `rows`, row by row
    GHashTable *edits; // new cell texts, by row and column
} TableFile;

// `is_header` and `header` are as for table_read().
TableFile *table_file_read(const char *path, bool (*is_header)(const json_t *row),
                           const char *header, GError **error);
// The first of `rows` is the header.
TableFile *table_file_from_rows(const json_t *rows);
// `column` is a column of the header other than 0. Text that looks like a formula is escaped.
void table_file_set_cell(TableFile *file, size_t row, size_t column, const char *text);
// Omits the rows above the header.
char *table_file_to_text(const TableFile *file);
void table_file_free(TableFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableFile, table_file_free)
// Borrowed; "" if `row` has no such column.
const char *table_get_cell(const json_t *row, size_t column);
// Matches all of `title` against the regular expression `pattern`, ignoring case, spaces, _ and -.
bool table_title_matches(const char *title, const char *pattern);
// The index of the first title that matches `pattern`, or NO_COLUMN.
size_t table_find_column(const json_t *header, const char *pattern);
// Comma-separated. Text that looks like a formula is escaped.
char *table_to_text(const json_t *table);
// The index of the first title that matches `pattern`, in which "TITLE" stands for the literal text
// `title`, or NO_COLUMN.
size_t table_find_title(const json_t *header, const char *title, const char *pattern);
// The number of titles that table_find_title() would accept.
size_t table_count_titles(const json_t *header, const char *title, const char *pattern);
// Returns NaN unless `cell`, of a file with `separator`, is one number without a sign. "1,000" is
// not, since it may be 1 or 1000. Sets `*has_decimal_comma` if the number has a fraction.
double table_parse_number(const char *cell, char separator, bool *has_decimal_comma);
