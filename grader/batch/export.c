#include "batch/export.h"
#include "batch/publish.h"
#include "batch/state.h"
#include "batch/store.h"
#include "frontend/frontend.h"
#include "frontend/kernel_names.h"
#include "model/program.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/sources.h"
#include "model/value.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/gradebook.h"
#include "report/page/leaderboard.h"
#include "report/page/student.h"
#include "report/standing.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "serialize/result.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/lock.h"
#include "util/string.h"

#include <unistd.h>

#define LEADERBOARD_FILE "leaderboard.html"

typedef struct {
    const ExportOptions *options;
    const Roster *roster;
    GPtrArray *warnings; // of strings
} Export;

// Returns NULL if grading did not finish for `student`.
static Result *read_result(const Export *export, const Student *student)
{
    g_autofree char *path =
        g_build_filename(export->options->results, student->name, "result.json", NULL);
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    return result_from_json(json);
}

static GPtrArray *read_rows(const Export *export)
{
    GPtrArray *rows = class_rows_new();
    for (guint i = 0; i < export->roster->students->len; i++) {
        const Student *student = export->roster->students->pdata[i];
        g_autoptr(Result) result = read_result(export, student);
        const ClassRow *row = class_rows_add(rows, student, result);
        // Extra credit is allowed, so this does not change the exit status.
        if (row->is_graded && row->excess[0])
            terminal_print(stderr, STYLE_NOTE, "clgrade: note: %s: %s\n", student->name,
                           row->excess);
        if (!row->is_graded)
            g_ptr_array_add(
                export->warnings,
                g_strdup_printf("%s has no mark yet, and is left blank", student->name));
    }
    return rows;
}

static bool write_output(const Export *export, char *text, GError **error)
{
    g_autofree char *owned = text;
    if (owned && export->options->out)
        return file_save(export->options->out, owned, error);
    return owned &&
           (fputs(owned, stdout) >= 0 || error_set_errno(error, "cannot write the output"));
}

static bool export_csv(const Export *export, GError **error)
{
    g_autoptr(GPtrArray) rows = read_rows(export);
    return write_output(export, report_class_csv(rows), error);
}

static bool export_gradebook(const Export *export, char *(*fill)(const Gradebook *, GError **),
                             GError **error)
{
    g_autoptr(GPtrArray) rows = read_rows(export);
    const Gradebook book = {export->options->into,
                            export->options->column,
                            export->roster->name,
                            export->roster->title,
                            rows,
                            export->warnings};
    return write_output(export, fill(&book, error), error);
}

static bool export_canvas(const Export *export, GError **error)
{
    return export_gradebook(export, gradebook_for_canvas, error);
}

static bool export_moodle(const Export *export, GError **error)
{
    return export_gradebook(export, gradebook_for_moodle, error);
}

static bool save_student_file(const Export *export, const char *name, const char *file,
                              const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(export->options->out, name, file, NULL);
    return file_save(path, text, error);
}

static bool save_feedback(const Export *export, const Student *student, GError **error)
{
    g_autoptr(Result) result = read_result(export, student);
    if (!result || !result->is_graded) {
        g_ptr_array_add(export->warnings,
                        g_strdup_printf("%s has no mark yet, and gets no feedback", student->name));
        return true;
    }
    if (!standing_compute(result).is_ranked) // earlier releases gave everyone a pseudonym
        g_clear_pointer(&result->pseudonym, g_free);
    g_clear_pointer(&result->seed_digest, g_free);
    for (guint i = 0; i < result->parts->len; i++) {
        Result *part = result->parts->pdata[i];
        g_clear_pointer(&part->seed_digest, g_free);
    }
    g_autoptr(GHashTable) listings = publish_get_listings(export->options->results, student);
    g_autofree char *page = page_for_student(student->name, result, listings, PAGE_IN_FEEDBACK);
    g_autoptr(json_t) serialized = result_to_json(result);
    g_autofree char *json = json_to_string(serialized);
    g_autofree char *text = report_result_text(result);
    return save_student_file(export, student->name, "report.html", page, error) &&
           save_student_file(export, student->name, "feedback.txt", text, error) &&
           save_student_file(export, student->name, "result.json", json, error);
}

// Neither JPlag nor Dolos knows ".cl" or ".cu", so OpenCL is named as C and CUDA as C++.
static char *make_similarity_file_name(const char *path, Language language)
{
    g_autofree char *flat = g_strdelimit(g_strdup(path), "/", '_');
    const bool is_cpp = language == LANGUAGE_CUDA;
    g_autofree char *pattern =
        g_strconcat(is_cpp ? "(?i)^(?!.*\\.[ch](pp)?$)" : "(?i)^(?!.*\\.[ch]$)", "(?<stem>.+?)",
                    frontend_get_suffix_pattern(), "?$", NULL);
    return string_replace_matches(flat, pattern, is_cpp ? "\\g<stem>.cpp" : "\\g<stem>.c");
}

// Launch files are not C, and are left out.
static bool save_kernels(const Export *export, const Student *student, GError **error)
{
    g_autoptr(GHashTable) listings = publish_get_listings(export->options->results, student);
    for (guint i = 0; i < student->parts->len; i++) {
        const StoredPart *part = student->parts->pdata[i];
        const Sources *sources = g_hash_table_lookup(listings, part->assignment);
        g_autoptr(GList) paths = sources ? sources_list_paths(sources) : NULL;
        for (const GList *item = paths; item; item = item->next) {
            const char *path = item->data;
            g_autofree char *text =
                g_utf8_make_valid(g_hash_table_lookup(sources->files, path), -1);
            g_autofree char *file = make_similarity_file_name(path, sources_get_language(sources));
            if (!g_regex_match_simple("\\.ya?ml\\z", path, G_REGEX_CASELESS, 0) &&
                !save_student_file(export, student->name, file, text, error))
                return false;
        }
    }
    return true;
}

static bool for_each_student(const Export *export, bool one_of_each_team,
                             bool (*save)(const Export *, const Student *, GError **),
                             GError **error)
{
    const char *out = export->options->out;
    if (!out)
        return error_set(error, ERROR_USAGE, "specify the output directory: --out DIR");
    if (directory_contains(out, STORE_DIRECTORY))
        return error_set(error, ERROR_INPUT, "%s contains results; export to a separate directory",
                         out);
    if (!directory_create_private(out, error))
        return false;
    g_autoptr(GHashTable) teams = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < export->roster->students->len; i++) {
        const Student *student = export->roster->students->pdata[i];
        const char *team = string_or_empty(student->team);
        const bool is_repeat =
            one_of_each_team && team[0] && !g_hash_table_add(teams, (void *)team);
        if (!is_repeat && !save(export, student, error))
            return false;
    }
    return true;
}

// Each student's directory gets the leaderboard too, since it is handed out alone. A hard link
// keeps the export's size proportional to the class's.
static bool save_leaderboard(const Export *export, GError **error)
{
    g_autoptr(GPtrArray) rows = class_rows_new();
    for (guint i = 0; i < export->roster->students->len; i++) {
        const Student *student = export->roster->students->pdata[i];
        g_autoptr(Result) result = read_result(export, student);
        class_rows_add(rows, student, result);
    }
    const Roster *roster = export->roster;
    g_autofree char *page =
        page_for_leaderboard(string_or_empty(roster->title ? roster->title : roster->name), rows);
    g_autofree char *path = g_build_filename(export->options->out, LEADERBOARD_FILE, NULL);
    if (!file_save(path, page, error))
        return false;
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        if (!row->is_graded)
            continue;
        g_autofree char *copy_path =
            g_build_filename(export->options->out, row->student->name, LEADERBOARD_FILE, NULL);
        unlink(copy_path);
        if (link(path, copy_path) != 0 && !file_save(copy_path, page, error))
            return false;
    }
    return true;
}

static bool export_feedback(const Export *export, GError **error)
{
    return for_each_student(export, false, save_feedback, error) && save_leaderboard(export, error);
}

static bool export_similarity(const Export *export, GError **error)
{
    return for_each_student(export, true, save_kernels, error);
}

static const struct {
    const char *name;
    bool (*write)(const Export *export, GError **error);
} formats[] = {
    {"canvas", export_canvas},     {"moodle", export_moodle},         {"csv", export_csv},
    {"feedback", export_feedback}, {"similarity", export_similarity},
};

bool batch_export(const ExportOptions *options, bool *is_complete, GError **error)
{
    size_t format = 0;
    while (format < G_N_ELEMENTS(formats) && g_strcmp0(formats[format].name, options->format) != 0)
        format++;
    if (format == G_N_ELEMENTS(formats))
        return error_set(error, ERROR_USAGE,
                         "specify --to canvas, moodle, csv, feedback or similarity");
    g_autoptr(Roster) roster = store_read_roster(options->results, error);
    g_auto(Lock) lock = {};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!roster || !lock_directory(&lock, options->results, error) ||
        !formats[format].write(&(Export){options, roster, warnings}, error))
        return false;
    for (guint i = 0; i < warnings->len; i++)
        terminal_print(stderr, STYLE_PLAIN, "clgrade: %s\n", (const char *)warnings->pdata[i]);
    *is_complete = warnings->len == 0;
    return true;
}
