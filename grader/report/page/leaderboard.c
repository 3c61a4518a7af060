#include "report/page/leaderboard.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/page/html.h"
#include "report/standing.h"
#include "report/wording.h"

#include <math.h>

char *report_make_pseudonym(const char *digest)
{
    static const char *const colours[] = {
        "amber", "azure", "coral", "crimson", "golden",  "grey",   "indigo", "ivory",
        "jade",  "lilac", "olive", "russet",  "scarlet", "silver", "teal",   "violet"};
    static const char *const animals[] = {"badger", "crane",  "dingo", "falcon", "gecko",  "heron",
                                          "ibex",   "jackal", "koala", "lemur",  "marten", "newt",
                                          "otter",  "puffin", "raven", "stoat"};
    return g_strdup_printf("%s-%s-%.5s", colours[g_ascii_xdigit_value(digest[0]) & 15],
                           animals[g_ascii_xdigit_value(digest[1]) & 15], digest + 2);
}

// Rounds as the page does, so that rows that look equal are tied. A missing ratio is last.
static double get_shown_ratio(const Standing *standing)
{
    g_autofree char *text = report_format_number(standing->ratio, RATIO_FORMAT);
    return text[0] ? g_ascii_strtod(text, NULL) : INFINITY;
}

typedef struct {
    const char *pseudonym;
    Standing standing;
    double shown_ratio;
    bool has_several_parts;
} Entry;

// Marks come first, so that a kernel cannot gain a rank by breaking a rule.
static int compare_standings(const Entry *left, const Entry *right)
{
    if (left->standing.score != right->standing.score)
        return left->standing.score > right->standing.score ? -1 : 1;
    return (left->shown_ratio > right->shown_ratio) - (left->shown_ratio < right->shown_ratio);
}

// Ties are ordered by pseudonym, because the roster's order would reveal names.
static int compare_entries(const void *left, const void *right)
{
    const int order = compare_standings(left, right);
    return order ? order
                 : strcmp(((const Entry *)left)->pseudonym, ((const Entry *)right)->pseudonym);
}

static GArray *list_entries(const GPtrArray *rows)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal); // a team shares one
    for (guint i = 0; i < rows->len; i++) {
        const ClassRow *row = rows->pdata[i];
        if (!row->standing.is_ranked || !row->pseudonym[0] ||
            !g_hash_table_add(seen, row->pseudonym))
            continue;
        const Entry entry = {row->pseudonym, row->standing, get_shown_ratio(&row->standing),
                             row->parts->len > 1};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static void write_table(GString *page, const GArray *entries)
{
    bool has_times = false;
    for (guint i = 0; i < entries->len; i++)
        has_times |= isfinite(g_array_index(entries, Entry, i).shown_ratio);
    if (has_times)
        html(page, "<p class=faint>%s</p>\n",
             wording_get_ratio_legend(g_array_index(entries, Entry, 0).has_several_parts));
    html(page, "<table class=leaderboard><thead><tr><th class=number>Rank<th>Pseudonym");
    if (has_times)
        html(page, "<th class=number>%s", RATIO_TITLE);
    html(page, "<th class=number>Marks</tr></thead><tbody>\n");
    for (guint i = 0, rank = 1; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *ratio = report_format_number(entry->standing.ratio, RATIO_FORMAT);
        if (i > 0 && compare_standings(entry - 1, entry) != 0)
            rank = i + 1;
        html(page, "<tr id='%s'><td class=number>%u<td>%s", entry->pseudonym, rank,
             entry->pseudonym);
        if (has_times)
            html(page, "<td class=number>%s", ratio);
        html(page, "<td class=number>%g</tr>\n", entry->standing.score);
    }
    html(page, "</tbody></table>\n");
}

char *page_for_leaderboard(const char *title, const GPtrArray *rows)
{
    g_autoptr(GArray) entries = list_entries(rows);
    g_autofree char *heading = g_strconcat(title, ": leaderboard", NULL);
    GString *page = html_open(heading);
    html(
        page,
        "<h1>%s</h1><p>Code that passed with no errors, by marks and then by time. Your report has "
        "your pseudonym, and a team shares one.</p><p class=faint>These marks are for the code "
        "alone: no penalty or mark from staff is included.</p>\n",
        heading);
    if (entries->len > 0)
        write_table(page, entries);
    else
        html(page, "<p>No submission has passed yet.</p>\n");
    return html_close(page);
}
