#include "report/page/listing.h"
#include "model/advice.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/sources.h"
#include "model/value.h"
#include "report/page/html.h"
#include "report/page/section.h"

// A message that is shown below a source line.
typedef struct {
    const char *file; // may be NULL
    unsigned line;
    const char *style;
    char *text;
} Annotation;

static void clear_annotation(void *annotation)
{
    g_free(((Annotation *)annotation)->text);
}

static void add_annotation(GArray *annotations, Annotation annotation)
{
    g_array_append_val(annotations, annotation);
}

static GArray *collect_annotations(const Result *result)
{
    GArray *annotations = g_array_new(FALSE, FALSE, sizeof(Annotation));
    g_array_set_clear_func(annotations, clear_annotation);
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        const char *severity = finding_get_severity_name(finding);
        const SourceLocation *other = &finding->other;
        add_annotation(annotations, (Annotation){finding->at.file, finding->at.line, severity,
                                                 g_strdup(finding->message)});
        if (other->file &&
            (other->line != finding->at.line || g_strcmp0(other->file, finding->at.file) != 0))
            add_annotation(annotations,
                           (Annotation){other->file, other->line, severity,
                                        g_strdup_printf("%s: %s", finding->message,
                                                        string_or_empty(other->label))});
    }
    for (guint i = 0; result->profile && i < result->profile->advice->len; i++) {
        const Advice *advice = result->profile->advice->pdata[i];
        add_annotation(annotations,
                       (Annotation){advice->file, advice->line, "cost", g_strdup(advice->message)});
    }
    const GPtrArray *uncovered = result->status == RESULT_PASSED ? result->uncovered_lines : NULL;
    for (guint i = 0; uncovered && i < uncovered->len; i++) {
        const UncoveredLine *line = uncovered->pdata[i];
        add_annotation(annotations, (Annotation){line->file, line->line, "note",
                                                 g_strdup("no public case ran this line")});
    }
    return annotations;
}

static bool has_annotation(const GArray *annotations, const char *path)
{
    for (guint i = 0; i < annotations->len; i++) {
        if (g_strcmp0(g_array_index(annotations, Annotation, i).file, path) == 0)
            return true;
    }
    return false;
}

static void write_lines(const Section *section, const char *path, const GArray *annotations)
{
    GString *page = section->page->text;
    g_autofree char *contents =
        g_utf8_make_valid(g_hash_table_lookup(section->sources->files, path), -1);
    const char *text = contents;
    for (unsigned number = 1; *text && number <= MAX_LISTED_LINES; number++) {
        g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
        g_autofree char *id = section_make_line_id(section, path, number);
        g_autoptr(GString) rows = g_string_new(NULL);
        const char *style = NULL; // of the line's first annotation
        for (guint i = 0; i < annotations->len; i++) {
            const Annotation *annotation = &g_array_index(annotations, Annotation, i);
            if (annotation->line != number || g_strcmp0(annotation->file, path) != 0)
                continue;
            style = style ? style : annotation->style;
            html(rows, "<tr class='annotation %s'><td><td>%s</tr>\n", annotation->style,
                 annotation->text);
        }
        html(page, "<tr id='%s' class='%s'><td>%u<td><code>%s</code></tr>\n", id,
             string_or_empty(style), number, line);
        g_string_append(page, rows->str);
        text += strlen(line) + (text[strlen(line)] != '\0');
    }
    if (*text)
        html(page, "<tr class='annotation note'><td><td>only the first %d lines are shown</tr>\n",
             MAX_LISTED_LINES);
}

void listing_write(const Section *section)
{
    GString *page = section->page->text;
    g_autoptr(GArray) annotations = collect_annotations(section->result);
    g_autoptr(GList) paths = section->sources ? sources_list_paths(section->sources) : NULL;
    if (paths)
        html(page, "<h2>Your code</h2>\n");
    for (const GList *item = paths; item; item = item->next) {
        g_autofree char *name = g_utf8_make_valid(item->data, -1);
        html(page, "<details%s><summary><code>%s</code></summary><table class=listing>\n",
             item == paths || has_annotation(annotations, item->data) ? " open" : "", name);
        write_lines(section, item->data, annotations);
        html(page, "</table></details>\n");
    }
}
