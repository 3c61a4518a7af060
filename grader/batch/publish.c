#include "batch/publish.h"
#include "batch/result_cache.h"
#include "batch/state.h"
#include "batch/store.h"
#include "course/assignment.h"
#include "course/policy.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/mark.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/sources.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/page/leaderboard.h"
#include "report/page/overview.h"
#include "report/page/student.h"
#include "report/redact.h"
#include "report/standing.h"
#include "report/terminal.h"
#include "score/adjust.h"
#include "score/score.h"
#include "serialize/result.h"
#include "util/fs.h"
#include "util/json.h"

static char *compute_keyed_digest(const Batch *batch, const char *text)
{
    const char *secret = batch->course->secret;
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret),
                                     text, -1);
}

// An override of the lateness or of the score turns a `late` error into a note.
static void resolve_late_review(Evidence *evidence, const Override *override)
{
    if (!override || !(override->has_late_days || override->has_score))
        return;
    for (guint i = 0; i < evidence->findings->len; i++) {
        Finding *finding = evidence->findings->pdata[i];
        if (finding->kind != FINDING_LATE)
            continue;
        finding->is_note = true;
        g_clear_pointer(&finding->hint, g_free);
    }
}

static Result *score_part(const Batch *batch, guint index, const Student *student,
                          const Override *override)
{
    const Assignment *assignment = policy_get_part(batch->policy, index)->assignment;
    const StoredPart *stored = student_find_part(student, assignment->name);
    g_autoptr(Evidence) evidence = result_cache_get_evidence(batch->caches->pdata[index], stored);
    resolve_late_review(evidence, override);
    Result *result = score_evidence(assignment, evidence);
    report_redact(result);
    const int measured_late_days = stored ? stored->late_days : 0;
    adjust_for_lateness(
        result, override && override->has_late_days ? override->late_days : measured_late_days,
        batch->policy->late_percent);
    g_autofree char *digest =
        compute_keyed_digest(batch, ""); // identifies the seed without revealing it
    result->seed_digest = g_strdup_printf("%.16s", digest);
    result->source_digest = stored ? g_strdup(stored->sources_digest) : NULL;
    return result;
}

// With `never_lowers`, the previous score becomes the floor.
static void apply_floor(Result *result, Mark *mark, bool never_lowers)
{
    if (never_lowers)
        mark->floor = MAX(mark->floor, mark->fraction);
    adjust_to_floor(result, mark->floor);
    if (result->is_graded && result->max_score > 0)
        mark->fraction = result->score / result->max_score;
}

static Result *score_student(const Batch *batch, const Student *student, Mark *mark)
{
    const Policy *policy = batch->policy;
    const Override *override = policy_find_override(policy, student->name, student->team);
    g_autoptr(GPtrArray) parts = results_new();
    for (guint i = 0; i < policy->parts->len; i++)
        g_ptr_array_add(parts, score_part(batch, i, student, override));
    Result *result =
        score_parts(policy, parts, g_hash_table_lookup(batch->manual_scores, student->name));
    apply_floor(result, mark, batch->options->never_lowers);
    adjust_by_override(result, override);
    g_autofree char *identity =
        g_strconcat(policy->name, "/", student->team ? student->team : student->name, NULL);
    g_autofree char *digest = compute_keyed_digest(batch, identity);
    if (standing_compute(result).is_ranked)
        result->pseudonym = report_make_pseudonym(digest);
    return result;
}

GHashTable *publish_get_listings(const char *out, const Student *student)
{
    GHashTable *listings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sources_free);
    for (guint i = 0; i < student->parts->len; i++) {
        const StoredPart *part = student->parts->pdata[i];
        Sources *sources = store_read_sources(out, part->sources_digest);
        if (sources)
            g_hash_table_insert(listings, part->assignment, sources);
    }
    return listings;
}

static bool archive_result(const char *directory, const char *text, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *path = g_strdup_printf("%s/earlier/%u.json", directory, number);
        g_autofree char *archived = NULL;
        if (!g_file_get_contents(path, &archived, NULL, NULL))
            return file_save(path, text, error);
        if (g_str_equal(archived, text))
            return true;
    }
}

static bool file_has_text(const char *path, const char *text)
{
    g_autofree char *contents = NULL;
    return g_file_get_contents(path, &contents, NULL, NULL) && g_str_equal(contents, text);
}

// The page of an unchanged result is compared too, since another release may have written it.
static bool write_student(const char *out, const Student *student, const Result *result,
                          GError **error)
{
    g_autofree char *directory = g_build_filename(out, student->name, NULL);
    g_autofree char *path = g_build_filename(directory, "result.json", NULL);
    g_autoptr(json_t) json = result_to_json(result);
    g_autofree char *text = json_to_string(json);
    g_autofree char *previous = NULL;
    const bool is_same =
        g_file_get_contents(path, &previous, NULL, NULL) && g_str_equal(previous, text);
    g_autoptr(GHashTable) listings = publish_get_listings(out, student);
    g_autofree char *page = page_for_student(student->name, result, listings, PAGE_IN_RESULTS);
    g_autofree char *page_path = g_build_filename(directory, "report.html", NULL);
    return (!previous || is_same || archive_result(directory, previous, error)) &&
           (file_has_text(page_path, page) || file_save(page_path, page, error)) &&
           (is_same || file_save(path, text, error));
}

// Copies a stored score that differs from the new one into `row`, and stores the new one.
static void update_mark(Mark *mark, const Result *result, ClassRow *row)
{
    row->previous_score = mark->score;
    row->previous_max_score = mark->max_score;
    row->has_changed = mark->has_score && !(result->is_graded && mark->score == result->score &&
                                            mark->max_score == result->max_score);
    if (result->is_graded)
        *mark = (Mark){true, result->score, result->max_score, mark->fraction, mark->floor};
}

static bool save_text(const char *out, const char *file, char *text, GError **error)
{
    g_autofree char *owned = text;
    return file_save_in(out, file, owned, error);
}

// Adds a note, once for each reason, if a part's marks for speed are missing from its maximum.
static void note_unmarked_speed(const Policy *policy, const Result *result, GPtrArray *notes)
{
    for (guint i = 0; i < policy->parts->len; i++) {
        const Assignment *assignment = policy_get_part(policy, i)->assignment;
        const Result *part = result_is_homework(result) ? result->parts->pdata[i] : result;
        if (assignment->performance_marks <= 0 || !part->speed.is_graded ||
            part->speed.max_score > 0)
            continue;
        g_autofree char *note = g_strdup_printf(
            "Speed is not marked, so the %g marks for it are left out and %s is out of %g: %s.",
            assignment->performance_marks, assignment->name, part->max_score, part->speed.reason);
        if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
            g_ptr_array_add(notes, g_steal_pointer(&note));
    }
}

static GPtrArray *publish_students(const Batch *batch, GHashTable *marks, GPtrArray *notes,
                                   GError **error)
{
    g_autoptr(GPtrArray) rows = class_rows_new();
    for (guint i = 0; i < batch->roster->students->len; i++) {
        const Student *student = batch->roster->students->pdata[i];
        if (!g_hash_table_contains(marks, student->name))
            g_hash_table_insert(marks, g_strdup(student->name), g_new0(Mark, 1));
        Mark *mark = g_hash_table_lookup(marks, student->name);
        g_autoptr(Result) result = score_student(batch, student, mark);
        if (!write_student(batch->options->out, student, result, error))
            return NULL;
        note_unmarked_speed(batch->policy, result, notes);
        update_mark(mark, result, class_rows_add(rows, student, result));
        if (batch->options->results)
            json_object_set_new(batch->options->results, student->name, result_to_json(result));
    }
    return g_steal_pointer(&rows);
}

bool publish_class(const Batch *batch, bool *is_complete, GError **error)
{
    const char *out = batch->options->out;
    g_autoptr(GHashTable) marks = store_read_marks(out, error);
    g_autoptr(GPtrArray) speed_notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rows = marks ? publish_students(batch, marks, speed_notes, error) : NULL;
    GPtrArray *notes = batch->roster->notes;
    g_autoptr(GPtrArray) page_notes = g_ptr_array_new();
    g_ptr_array_extend(page_notes, speed_notes, NULL, NULL);
    g_ptr_array_extend(page_notes, notes, NULL, NULL);
    const char *title = batch->policy->title;
    if (!rows || !save_text(out, "grades.csv", report_class_csv(rows), error) ||
        !save_text(out, "index.html", page_for_class(title, rows, page_notes), error) ||
        !save_text(out, "leaderboard.html", page_for_leaderboard(title, rows), error) ||
        !store_write_marks(out, marks, error))
        return false;
    *is_complete =
        report_class(batch->options->report, rows, notes) == 0 && !batch->roster->is_incomplete;
    for (guint i = 0; i < speed_notes->len; i++)
        terminal_print(batch->options->report, STYLE_NOTE, "%s\n",
                       (const char *)speed_notes->pdata[i]);
    terminal_print(batch->options->report, STYLE_PLAIN,
                   "Graded on %s. The results are in %s; start at index.html.\n",
                   batch->pinned.name, out);
    return true;
}
