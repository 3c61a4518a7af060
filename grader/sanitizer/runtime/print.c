#include "sanitizer/runtime/print.h"
#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/arithmetic.h"

#include <glib.h>
#include <inttypes.h>

#define MAX_STRING (64 * KIB)
#define MAX_FIELD_WIDTH 9999

typedef struct {
    char flags[24]; // with the width and the precision
    unsigned lanes;
    unsigned bits;
    char conversion;
} Directive;

void print_push(ThreadState *thread, uint64_t bits)
{
    g_array_append_val(thread->print_values, bits);
}

char *print_read_string(ThreadState *thread, Site *site, uint64_t address)
{
    GString *text = g_string_new(NULL);
    for (View character; text->len < MAX_STRING &&
                         (character = memory_read(thread, site, address + text->len, 1)).bytes &&
                         *character.bytes;)
        g_string_append_c(text, (char)*character.bytes);
    return g_string_free(text, FALSE);
}

// Reads what follows a '%', and returns its length, or 0 if it is not a directive.
static size_t parse_directive(const char *text, Directive *directive)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern,
                          g_regex_new("([-+ #0]{0,5}(?:\\*|\\d{0,4})(?:\\.(?:\\*|\\d{0,4}))?)"
                                      "(?:v(\\d\\d?))?(hh|hl|h|ll?|[zjtL])?"
                                      "([diouxXfFeEgGaAcsp%])",
                                      G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return 0;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_strlcpy(directive->flags, parts[1], sizeof directive->flags);
    directive->lanes = parts[2][0] ? (unsigned)g_ascii_strtoull(parts[2], NULL, 10) : 1;
    directive->bits = g_str_equal(parts[3], "hh")         ? 8
                      : g_str_equal(parts[3], "h")        ? 16
                      : parts[3][0] && parts[3][0] != 'h' ? 64
                                                          : 32;
    directive->conversion = parts[4][0];
    return strlen(parts[0]);
}

// Replaces each '*' in the flags by the argument at `*next`, and advances that.
static void substitute_sizes(Directive *directive, const GArray *values, guint *next)
{
    for (char *star; (star = strchr(directive->flags, '*'));) {
        const int32_t size =
            *next < values->len ? (int32_t)g_array_index(values, uint64_t, (*next)++) : 0;
        g_autofree char *rest = g_strdup(star + 1);
        if (size < 0 && star > directive->flags && star[-1] == '.')
            star[-1] = '\0'; // a negative precision is none
        else
            g_snprintf(star, (gulong)(directive->flags + sizeof directive->flags - star), "%.0d%s",
                       CLAMP(size, -MAX_FIELD_WIDTH, MAX_FIELD_WIDTH), rest);
    }
}

// The formats are built from parts that parse_directive() has checked.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void print_value(ThreadState *thread, Site *site, const Directive *directive, uint64_t bits)
{
    GString *out = thread->run->printed;
    const char conversion = directive->conversion;
    const bool is_integer = strchr("diouxX", conversion) != NULL;
    g_autofree char *format =
        g_strdup_printf("%%%s%s%c", directive->flags, is_integer ? "ll" : "", conversion);
    const unsigned unused_bits = 64 - directive->bits;
    if (conversion == 'd' || conversion == 'i') {
        g_string_append_printf(out, format, (long long)(bits << unused_bits) >> unused_bits);
    } else if (is_integer) {
        g_string_append_printf(out, format,
                               (unsigned long long)(bits << unused_bits >> unused_bits));
    } else if (conversion == 'c') {
        g_string_append_printf(out, format, (int)(uint8_t)bits);
    } else if (conversion == 'p') {
        g_string_append_printf(out, "0x%" PRIx64, bits);
    } else if (conversion == 's') {
        g_autofree char *text = print_read_string(thread, site, bits);
        g_string_append_printf(out, format, text);
    } else {
        double value;
        memcpy(&value, &bits, sizeof value);
        g_string_append_printf(out, format, value);
    }
}

static void print_directives(ThreadState *thread, Site *site, const char *format)
{
    const GArray *values = thread->print_values;
    guint next = 0;
    while (*format && thread->run->printed->len < thread->run->max_printed_bytes) {
        Directive directive;
        const size_t length = *format == '%' ? parse_directive(format + 1, &directive) : 0;
        if (length > 0)
            substitute_sizes(&directive, values, &next);
        if (length == 0 || directive.conversion == '%')
            g_string_append_c(thread->run->printed, *format);
        for (unsigned lane = 0;
             length && directive.conversion != '%' && lane < directive.lanes && next < values->len;
             lane++) {
            g_string_append(thread->run->printed, lane ? "," : "");
            print_value(thread, site, &directive, g_array_index(values, uint64_t, next++));
        }
        format += 1 + length;
    }
    if (thread->run->printed->len >= thread->run->max_printed_bytes)
        g_string_append(g_string_truncate(thread->run->printed, thread->run->max_printed_bytes),
                        "\n[the rest of the output is left out]\n");
}

void print_format(ThreadState *thread, SiteIndex site_index, uint64_t format)
{
    Site *site = thread_get_site(thread, site_index);
    if (thread->run->printed->len < thread->run->max_printed_bytes) {
        g_autofree char *text = print_read_string(thread, site, format);
        print_directives(thread, site, text);
    }
    g_array_set_size(thread->print_values, 0);
}
