#include "report/page/student.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/value.h"
#include "report/headline.h"
#include "report/page/finding_cards.h"
#include "report/page/html.h"
#include "report/page/listing.h"
#include "report/page/lost_marks.h"
#include "report/page/marks_table.h"
#include "report/page/section.h"
#include "report/page/speed.h"
#include "report/standing.h"

static void write_case_count(GString *page, const Result *result)
{
    unsigned passed_count = 0;
    unsigned partial_count = 0;
    for (guint i = 0; i < result->cases->len; i++) {
        const CaseScore *test = result->cases->pdata[i];
        passed_count += test->verdict == VERDICT_PASSED && !test->deduction;
        partial_count += test->deduction != NULL;
    }
    if (result->cases->len == 0)
        return;
    html(page, "<p>%u of %u test case%s passed", passed_count, result->cases->len,
         result->cases->len == 1 ? "" : "s");
    if (partial_count > 0)
        html(page, ", and %u earned partial marks", partial_count);
    html(page, ".</p>\n");
}

static void write_missing_mark_reason(GString *page, const Result *result)
{
    if (result->error) {
        html(page, "<p class='card note'>clgrade could not grade this: %s</p>\n", result->error);
        return;
    }
    g_autofree char *reason = report_get_headline(result);
    html(page, "<div class='card note'><p><b>%s</b></p>",
         result->status == RESULT_PENDING ? "The total appears when staff have marked every part."
                                          : "Staff must look at this before it gets a mark.");
    html_sentence(page, reason);
    html(page, "</div>\n");
}

static void write_score(GString *page, const Result *result)
{
    const char *style = result->is_part ? "part-mark" : "mark";
    if (result->is_graded)
        html(page, "<p><span class=%s>%g / %g</span> ", style, result->score, result->max_score);
    else
        html(page, "<p><span class=%s>No mark yet</span> ", style);
    html_status(page, result_status_get_name(result->status));
    html(page, "</p>\n");
    if (result->is_graded && result_get_scale(result) != 1)
        html(page, "<p>In the homework this counts as %g / %g.</p>\n",
             marks_round(result->score * result_get_scale(result)), result->weight);
    if (!result->is_graded) {
        write_missing_mark_reason(page, result);
    } else if (standing_is_replaced(result)) {
        const Adjustment *override = result->adjustments->len > 0
                                         ? result->adjustments->pdata[result->adjustments->len - 1]
                                         : NULL;
        html(page, "<p class=card><b>Staff set this mark:</b> %s</p>\n",
             override ? string_or_empty(override->reason) : "");
    } else {
        write_case_count(page, result);
    }
}

static void write_leaderboard_link(GString *page, const Result *result, PageLocation location)
{
    if (location == PAGE_STANDALONE)
        return;
    const char *directory = location == PAGE_IN_RESULTS ? "../" : "";
    if (result->pseudonym && standing_compute(result).is_ranked)
        html(page,
             "<p class=faint>On the <a href='%sleaderboard.html#%s'>leaderboard</a> you are "
             "<b class=pseudonym>%s</b>.</p>\n",
             directory, result->pseudonym, result->pseudonym);
    else
        html(page,
             "<p class=faint>You are not on the <a href='%sleaderboard.html'>leaderboard</a>, "
             "which lists code that passed with no errors.</p>\n",
             directory);
}

static void write_assignment(const Section *section)
{
    const Result *result = section->result;
    const Provenance *provenance = &result->provenance;
    const char *commit = string_or_empty(provenance->commit);
    finding_cards_write(section);
    speed_section_write(section);
    marks_table_write(section);
    listing_write(section);
    html(section->page->text,
         "<p class='faint provenance'>%s version %s%s%.12s, graded on %s by clgrade %s.</p>\n",
         result->assignment, string_or_empty(provenance->assignment_version),
         commit[0] ? ", commit " : "", commit, string_or_empty(provenance->device_name),
         string_or_empty(provenance->grader_version));
    section_define_new_terms(section);
}

char *page_for_student(const char *student, const Result *result, GHashTable *listings,
                       PageLocation location)
{
    g_autofree char *title = g_strjoin(": ", result->assignment, student, NULL);
    GString *text = html_open(title);
    StudentPage page = {text};
    const Section whole = {&page, result};
    const size_t section_count = MAX(result->parts->len, 1);
    g_autofree Section *sections = g_new(Section, section_count);
    for (size_t i = 0; i < section_count; i++) {
        const Result *part = result_is_homework(result) ? result->parts->pdata[i] : result;
        sections[i] = (Section){&page, part, g_hash_table_lookup(listings, part->assignment)};
    }

    g_autofree char *row_id = g_uri_escape_string(string_or_empty(student), NULL, false);
    if (location == PAGE_IN_RESULTS)
        html(text, "<nav><a href='../index.html#student:%s'>&larr; All students</a></nav>\n",
             row_id);
    html(text, "<h1>%s</h1>\n", title);
    page.explained_length = text->len; // a name is not a term
    write_score(text, result);
    if (!standing_is_replaced(result))
        lost_marks_write(&whole, sections, section_count);
    if (result_is_homework(result))
        marks_table_write_parts(&whole, sections);
    write_leaderboard_link(text, result, location);
    for (size_t i = 0; i < section_count; i++) {
        g_autofree char *id = section_make_id(&sections[i], "part");
        if (result_is_homework(result)) {
            html(text, "<h1 class=part id='%s'>%s</h1>\n", id, sections[i].result->assignment);
            write_score(text, sections[i].result);
        }
        write_assignment(&sections[i]);
    }
    return html_close(text);
}
