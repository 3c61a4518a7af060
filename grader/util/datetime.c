#include "util/datetime.h"
#include "util/error.h"

#define LAST_SECOND 59

static int get_group_number(const GMatchInfo *match, int group, int fallback)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && text[0] ? (int)g_ascii_strtoll(text, NULL, 10) : fallback;
}

// "EST" ignores summer time and "UTC+1" means its opposite to POSIX, so neither is accepted.
GDateTime *datetime_parse(const char *text, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\d{4})-(\\d\\d)-(\\d\\d)[T ]+(\\d\\d?):(\\d\\d)(?::(\\d\\d))? *"
                    "(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?|[A-Z]\\w+(?:/[\\w+-]+)+)$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
        error_set(error, ERROR_INPUT,
                  "'%s' is not a time with a zone, such as '2027-02-01 23:59 Europe/London' or "
                  "'2027-02-01 23:59 -05:00'",
                  text);
        return NULL;
    }
    g_autofree char *name = g_match_info_fetch(match, 7);
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(name);
    GDateTime *datetime =
        zone ? g_date_time_new(zone, get_group_number(match, 1, 0), get_group_number(match, 2, 0),
                               get_group_number(match, 3, 0), get_group_number(match, 4, 0),
                               get_group_number(match, 5, 0),
                               get_group_number(match, 6, LAST_SECOND))
             : NULL;
    if (!datetime)
        error_set(error, ERROR_INPUT, "there is no %s '%s'", zone ? "such time as" : "time zone",
                  zone ? text : name);
    return datetime;
}

bool duration_parse(const char *text, int *seconds, GError **error)
{
    static const struct {
        const char *pattern;
        int seconds;
    } units[] = {{"s|sec(ond)?s?", 1},
                 {"m|min(ute)?s?", 60},
                 {"h|hours?", 60 * 60},
                 {"d|days?", 24 * 60 * 60}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *pattern = g_strdup_printf("^\\d{1,4} *(%s)$", units[i].pattern);
        if (g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            *seconds = (int)g_ascii_strtoll(text, NULL, 10) * units[i].seconds;
            return true;
        }
    }
    return error_set(error, ERROR_INPUT,
                     "'%s' is not a duration; write a whole number and a unit, such as 15 minutes",
                     text);
}
