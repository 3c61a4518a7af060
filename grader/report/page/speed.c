#include "report/page/speed.h"
#include "model/advice.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/rubric.h"
#include "model/value.h"
#include "report/page/html.h"
#include "report/page/pictures.h"
#include "report/page/section.h"
#include "report/profile.h"
#include "report/terminal.h"
#include "report/wording.h"

#define MAX_SHOWN_ADVICE 3

static void write_marking(const Section *section)
{
    GString *page = section->page->text;
    const SpeedScore *speed = &section->result->speed;
    g_autofree char *reason = wording_describe_speed(section->result);
    g_autofree char *scale = wording_describe_speed_scale(speed);
    html_sentence(page, reason);
    if (scale[0])
        html(page, "<p>%s These times are %s.</p>", scale,
             speed->basis == BASIS_TIMED ? "measured" : "forecasts for the course's GPU");
    section_define_new_terms(section);
    picture_speed(page, speed);
}

static void write_advice(const Section *section, const Advice *advice)
{
    GString *page = section->page->text;
    g_autofree char *saving = advice_format_saving(advice);
    html(page, "<div class='card advice'><h3>");
    if (advice->file)
        section_write_location(section, advice->file, advice->line);
    else
        html(page, "The launch of <code>%s</code>", string_or_empty(advice->kernel));
    html(page, "</h3>");
    section_write_source(section, advice->source, 0);
    html_sentence(page, advice->message);
    section_define_new_terms(section);
    picture_request(page, &advice->request);
    section_write_hint(section, advice->hint);
    html_sentence(page, saving);
    section_define_new_terms(section);
    html(page, "</div>\n");
}

static void print_times(FILE *stream, const void *profile)
{
    report_times(stream, profile);
}

static void write_profile(const Section *section)
{
    const ProfileSummary *profile = section->result->profile;
    for (guint i = 0; i < MIN(profile->advice->len, MAX_SHOWN_ADVICE); i++)
        write_advice(section, profile->advice->pdata[i]);
    g_autofree char *times = terminal_capture(print_times, profile);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(times), "\n", -1);
    for (GStrv line = lines; *line; line++)
        html(section->page->text, **line == ' ' ? "<p class=item>%s</p>" : "<p>%s</p>", *line);
    section_define_new_terms(section);
}

static void print_full_profile(FILE *stream, const void *profile)
{
    report_profile(stream, profile, true);
}

static void write_full_profile(const Section *section)
{
    GString *page = section->page->text;
    g_autofree char *text = terminal_capture(print_full_profile, section->result->profile);
    html(page, "<details><summary>The full profile</summary><pre>%s</pre>", text);
    // What a closed element defines still needs a definition outside it.
    const Glossary glossary = section->page->glossary;
    section_define_new_terms(section);
    section->page->glossary = glossary;
    html(page, "</details>\n");
}

bool speed_section_exists(const Result *result)
{
    return profile_summary_has_forecast(result->profile) || result->speed.timing.is_measured;
}

void speed_section_write(const Section *section)
{
    GString *page = section->page->text;
    const Result *result = section->result;
    const bool has_forecast = profile_summary_has_forecast(result->profile);
    if (!speed_section_exists(result))
        return;
    g_autofree char *id = section_make_id(section, "speed");
    html(page, "<h2 id='%s'>Speed</h2>", id);
    write_marking(section);
    if (has_forecast)
        write_profile(section);
    g_autofree char *times = wording_describe_measured_times(result);
    if (times)
        html(page, "<p class='%s'>Time on the grading device: %s</p>\n",
             result->speed.basis == BASIS_TIMED ? "" : "faint", times);
    if (has_forecast)
        write_full_profile(section);
}
