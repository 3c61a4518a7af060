#include "course/data_files.h"
#include "util/error.h"
#include "util/fs.h"

#define BLANKS " \t\v\f"

static char *find_in_directory(const char *directory, const char *path)
{
    g_autofree char *joined = directory ? g_build_filename(directory, path, NULL) : NULL;
    return joined && g_file_test(joined, G_FILE_TEST_IS_REGULAR)
               ? g_canonicalize_filename(joined, NULL)
               : NULL;
}

char *data_file_find(const DataDirectories *directories, const char *path, GError **error)
{
    if (!path[0] || g_regex_match_simple("^/|(^|/)\\.\\.(/|$)", path, G_REGEX_RAW, 0)) {
        error_set(error, ERROR_COURSE,
                  "the data file '%s' needs a path relative to the assignment, without '..'", path);
        return NULL;
    }
    g_autofree char *hidden = find_in_directory(directories->hidden_directory, path);
    if (hidden && directories->may_read_hidden)
        return g_steal_pointer(&hidden);
    char *found = find_in_directory(directories->public_directory, path);
    if (!found && hidden)
        error_set(error, ERROR_COURSE,
                  "the data file '%s' is only in %s, but students run this case too; put a public "
                  "version in %s",
                  path, directories->hidden_directory, directories->public_directory);
    else if (!found)
        error_set(error, ERROR_COURSE, "there is no data file '%s' in %s%s%s", path,
                  directories->public_directory, directories->may_read_hidden ? " or " : "",
                  directories->may_read_hidden ? directories->hidden_directory : "");
    return found;
}

// A spreadsheet's error value, such as #N/A or #DIV/0!, is no comment.
static bool is_end_of_fields(const char *text)
{
    if (*text != '#')
        return *text == '\n' || *text == '\0';
    const size_t length = strspn(text + 1, G_CSET_A_2_Z "/0");
    return !g_str_has_prefix(text, "#N/A") &&
           (length == 0 || (text[1 + length] != '!' && text[1 + length] != '?'));
}

// Returns NULL, or the reason that the line at `*cursor` is invalid. Stops at the line's end.
static const char *parse_line(const char **cursor, GArray *numbers)
{
    const guint first_index = numbers->len;
    bool has_comma = false;
    bool has_other_delimiter = false;
    unsigned delimiter_count = 1; // since the last number; the start of a line counts as one
    const char *at = *cursor;
    while (!is_end_of_fields(at += strspn(at, BLANKS))) {
        if (*at == ',' || *at == ';') {
            has_comma |= *at == ',';
            has_other_delimiter |= *at == ';';
            delimiter_count++;
            at++;
            continue;
        }
        const bool is_quoted = *at == '"';
        char *end;
        const double number = g_ascii_strtod(at + is_quoted, &end);
        if (end == at + is_quoted || (is_quoted && *end != '"') ||
            !strchr(BLANKS ",;#\n", end[is_quoted]))
            return "has text that is not a number; start a header or a comment with #";
        if (delimiter_count > 1)
            return "has an empty field";
        has_other_delimiter |= delimiter_count == 0;
        g_array_append_val(numbers, number);
        delimiter_count = 0;
        at = end + is_quoted;
    }
    *cursor = at + strcspn(at, "\n");
    if (has_comma && has_other_delimiter)
        return "has commas and other delimiters; write decimals with a point";
    return numbers->len > first_index && delimiter_count > 0 ? "ends with an empty field" : NULL;
}

GArray *data_file_read_numbers(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_DATA_FILE_BYTES, error);
    if (!text)
        return NULL;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    size_t line = 1;
    for (const char *cursor = text; *cursor; cursor += *cursor == '\n', line++) {
        const char *reason = parse_line(&cursor, numbers);
        if (reason) {
            error_set(error, ERROR_COURSE, "%s:%zu: this line %s", path, line, reason);
            return NULL;
        }
    }
    return g_steal_pointer(&numbers);
}
