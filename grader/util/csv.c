#include "util/csv.h"
#include "util/arithmetic.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/string.h"

#include <csv.h>
#include <math.h>

#define MAX_TABLE_BYTES (16 * MIB)

typedef struct {
    TableFile *file;
    bool (*is_header)(const json_t *row); // NULL if the first row is the header
    json_t *row;
    size_t offset; // of the byte that the parser is reading
} ParserState;

static void end_cell(void *text, size_t size, void *data)
{
    ParserState *state = data;
    g_autofree char *normalized = string_normalize(text ? text : "", size);
    g_autofree char *composed = g_utf8_normalize(normalized, -1, G_NORMALIZE_NFC);
    json_array_append_new(state->row, json_new_string(composed ? composed : ""));
    g_array_append_val(state->file->cell_ends, state->offset);
}

static void end_row(int, void *data)
{
    ParserState *state = data;
    TableFile *file = state->file;
    g_autoptr(json_t) row = state->row;
    state->row = json_array();
    if (json_array_size(file->rows) > 0 || !state->is_header || state->is_header(row)) {
        json_array_append(file->rows, row);
        return;
    }
    g_array_set_size(file->cell_ends, 0);
    file->start = state->offset + strspn(file->text + state->offset, "\r\n");
}

// Stops at a stray quote, with `*is_complete` false and the rows before it read.
static TableFile *parse_table(const char *text, char separator,
                              bool (*is_header)(const json_t *row), bool *is_complete)
{
    TableFile *file = g_new(TableFile, 1);
    *file = (TableFile){json_array(),
                        separator,
                        g_strdup(text),
                        encoding_get_utf8_bom_length(text, strlen(text)),
                        g_array_new(FALSE, FALSE, sizeof(size_t)),
                        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    ParserState state = {file, is_header, json_array(), file->start};
    // One byte at a time, since libcsv does not pass the offset to its callbacks.
    while (text[state.offset] &&
           csv_parse(&parser, text + state.offset, 1, end_cell, end_row, &state) == 1)
        state.offset++;
    *is_complete = !text[state.offset] && csv_fini(&parser, end_cell, end_row, &state) == 0;
    csv_free(&parser);
    json_decref(state.row);
    return file;
}

void table_file_free(TableFile *file)
{
    json_decref(file->rows);
    g_free(file->text);
    g_array_unref(file->cell_ends);
    g_hash_table_unref(file->edits);
    g_free(file);
}

static char *read_text(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!file_read(path, MAX_TABLE_BYTES, &bytes, &size, error))
        return NULL;
    // Normalizing changes line endings, which an edited file should keep, so it is done only to
    // remove NUL and Ctrl-Z.
    if (!encoding_has_utf16_bom(bytes, size) && (strlen(bytes) < size || strchr(bytes, '\x1a'))) {
        g_autofree char *original = bytes;
        bytes = string_normalize(original, size);
        size = strlen(bytes);
    }
    g_autoptr(GError) local_error = NULL;
    GString *text = encoding_convert_to_utf8(bytes, size, TEXT_SPREADSHEET, &local_error);
    if (text)
        return g_string_free(text, FALSE);
    error_set(error, ERROR_INPUT, "%s %s; save it as CSV in UTF-8", path, local_error->message);
    return NULL;
}

// Under the wrong separator a later row can be mistaken for the header, as one with decimal commas
// does.
static bool has_better_header(const TableFile *file, const TableFile *other)
{
    if (!other || json_array_size(file->rows) == 0)
        return json_array_size(file->rows) > 0;
    return file->start != other->start ? file->start < other->start
                                       : json_array_size(json_array_get(file->rows, 0)) >
                                             json_array_size(json_array_get(other->rows, 0));
}

TableFile *table_file_read(const char *path, bool (*is_header)(const json_t *row),
                           const char *header, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return NULL;
    g_autoptr(TableFile) best = NULL;
    bool is_best_complete = false;
    for (const char *separator = ",;\t"; *separator; separator++) {
        bool is_complete;
        g_autoptr(TableFile) file = parse_table(text, *separator, is_header, &is_complete);
        if (!has_better_header(file, best))
            continue;
        g_clear_pointer(&best, table_file_free);
        best = g_steal_pointer(&file);
        is_best_complete = is_complete;
    }
    if (!best)
        error_set(error, ERROR_INPUT, "%s is not a CSV file with %s", path, header);
    else if (!is_best_complete)
        error_set(error, ERROR_INPUT, "%s has a stray or unclosed quote in the row after '%s'",
                  path,
                  table_get_cell(json_array_get(best->rows, json_array_size(best->rows) - 1), 0));
    return is_best_complete ? g_steal_pointer(&best) : NULL;
}

TableFile *table_file_from_rows(const json_t *rows)
{
    g_autofree char *text = table_to_text(rows);
    bool is_complete;
    return parse_table(text, ',', NULL, &is_complete);
}

json_t *table_read(const char *path, bool (*is_header)(const json_t *row), const char *header,
                   GError **error)
{
    g_autoptr(TableFile) file = table_file_read(path, is_header, header, error);
    return file ? json_incref(file->rows) : NULL;
}

const char *table_get_cell(const json_t *row, size_t column)
{
    const char *text = json_string_value(json_array_get(row, column));
    return text ? text : "";
}

bool table_title_matches(const char *title, const char *pattern)
{
    g_autofree char *anchored_pattern = g_strdup_printf("^(%s)$", pattern);
    g_autofree char *stripped_title = string_replace_matches(title, "[ _-]", "");
    return g_regex_match_simple(anchored_pattern, stripped_title, G_REGEX_CASELESS, 0);
}

size_t table_find_column(const json_t *header, const char *pattern)
{
    for (size_t column = 0; column < json_array_size(header); column++) {
        if (table_title_matches(table_get_cell(header, column), pattern))
            return column;
    }
    return NO_COLUMN;
}

static char *make_title_pattern(const char *title, const char *pattern)
{
    g_autofree char *bare = string_replace_matches(title, "[ _-]", "");
    g_autofree char *escaped = g_regex_escape_string(bare, -1);
    GString *filled = g_string_new(pattern);
    g_string_replace(filled, "TITLE", escaped, 1);
    return g_string_free(filled, FALSE);
}

size_t table_find_title(const json_t *header, const char *title, const char *pattern)
{
    g_autofree char *filled = make_title_pattern(title, pattern);
    return table_find_column(header, filled);
}

size_t table_count_titles(const json_t *header, const char *title, const char *pattern)
{
    g_autofree char *filled = make_title_pattern(title, pattern);
    size_t count = 0;
    for (size_t column = 0; column < json_array_size(header); column++)
        count += table_title_matches(table_get_cell(header, column), filled);
    return count;
}

static bool matches_pattern(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

double table_parse_number(const char *cell, char separator, bool *has_decimal_comma)
{
    const bool has_point = matches_pattern("^(\\d*|\\d{1,3}([, ]\\d{3})+)\\.\\d+$", cell);
    const bool has_comma = matches_pattern("^(\\d+|\\d{1,3}([. ]\\d{3})+),\\d+$", cell);
    const bool is_ambiguous =
        matches_pattern("^[1-9]\\d{0,2}[.,]\\d{3}$", cell) && (has_comma || separator != ',');
    if (is_ambiguous || !(has_point || has_comma || matches_pattern("^\\d+$", cell)))
        return NAN;
    if (has_point || has_comma)
        *has_decimal_comma = has_comma;
    g_autofree char *digits = string_replace_matches(cell, has_comma ? "[. ]" : "[, ]", "");
    const double number = g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL);
    return isfinite(number) ? number : NAN;
}

// A spreadsheet would evaluate a cell that starts like a formula.
static bool is_formula(const char *text)
{
    text += strspn(text, " \n");
    return text[0] && strchr("=+-@", text[0]) &&
           !(text[0] == '-' && text[1 + strspn(text + 1, "0123456789.,")] == '\0');
}

static void append_cell(GString *csv, const char *text, char separator)
{
    g_autofree char *printable = string_make_printable(text);
    g_autofree char *escaped = g_strconcat(is_formula(printable) ? "'" : "", printable, NULL);
    const bool is_number = escaped[strspn(escaped, "0123456789.,")] == '\0';
    // Any of these separates cells in some spreadsheet.
    if (is_number ? !strchr(escaped, separator) : !strpbrk(escaped, ",;\"\n")) {
        g_string_append(csv, escaped);
        return;
    }
    const size_t size = csv_write(NULL, 0, escaped, strlen(escaped));
    g_string_set_size(csv, csv->len + size);
    csv_write(csv->str + csv->len - size, size, escaped, strlen(escaped));
}

static gint64 get_edit_key(size_t row, size_t column)
{
    return (gint64)(column * MAX_TABLE_BYTES + row);
}

void table_file_set_cell(TableFile *file, size_t row, size_t column, const char *text)
{
    g_assert(column > 0);
    const gint64 key = get_edit_key(row, column);
    g_hash_table_insert(file->edits, g_memdup2(&key, sizeof key), g_strdup(text));
}

char *table_file_to_text(const TableFile *file)
{
    const size_t bom_length = encoding_get_utf8_bom_length(file->text, file->start);
    GString *csv = g_string_new_len(file->text, (gssize)bom_length);
    const size_t header_width = json_array_size(json_array_get(file->rows, 0));
    const size_t *ends = (const size_t *)file->cell_ends->data;
    size_t copied = file->start;
    for (size_t row = 0; row < json_array_size(file->rows); row++) {
        const size_t width = json_array_size(json_array_get(file->rows, row));
        size_t written_width = width;
        for (size_t column = 1; column < MAX(width, header_width); column++) {
            const gint64 key = get_edit_key(row, column);
            const char *edit = g_hash_table_lookup(file->edits, &key);
            if (!edit)
                continue;
            const size_t start = column < width ? ends[column - 1] + 1 : ends[width - 1];
            g_string_append_len(csv, file->text + copied, (gssize)(start - copied));
            for (; written_width <= column; written_width++)
                g_string_append_c(csv, file->separator);
            append_cell(csv, edit, file->separator);
            copied = ends[MIN(column, width - 1)];
        }
        ends += width;
    }
    return g_string_free(g_string_append(csv, file->text + copied), FALSE);
}

char *table_to_text(const json_t *table)
{
    GString *csv = g_string_new(NULL);
    size_t index;
    const json_t *row;
    json_array_foreach (table, index, row) {
        for (size_t column = 0; column < json_array_size(row); column++) {
            g_string_append(csv, column ? "," : "");
            append_cell(csv, table_get_cell(row, column), ',');
        }
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}
