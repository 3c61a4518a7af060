#include "util/person_name.h"

#include <glib.h>

// The folded words, separated by one space.
static char *fold_words(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    g_autofree char *decomposed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFKD);
    GString *words = g_string_new(NULL);
    for (const char *cursor = decomposed; *cursor; cursor = g_utf8_next_char(cursor)) {
        const gunichar character = g_utf8_get_char(cursor);
        if (g_unichar_isalnum(character))
            g_string_append_unichar(words, character);
        else if (!g_unichar_ismark(character) && words->len && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
    }
    return g_strchomp(g_string_free(words, FALSE));
}

char *person_name_fold(const char *name)
{
    g_autofree char *words = fold_words(name);
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_strjoinv("", list);
}

bool person_name_equals(const char *name, const char *other)
{
    g_autofree char *folded = person_name_fold(name);
    g_autofree char *other_folded = person_name_fold(other);
    g_autofree char *doubled = g_strconcat(folded, folded, NULL);
    return folded[0] && strlen(folded) == strlen(other_folded) && strstr(doubled, other_folded);
}

static bool is_abbreviation(const char *word, const char *full_word)
{
    return g_str_has_prefix(full_word, word) && !g_ascii_isdigit(full_word[strlen(word)]);
}

static bool has_every_word(const char *name, const char *shorter_name)
{
    g_autofree char *folded = fold_words(name);
    g_autofree char *shorter_folded = fold_words(shorter_name);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    g_auto(GStrv) required_words = g_strsplit(shorter_folded, " ", -1);
    for (GStrv required = required_words; *required; required++) {
        GStrv word = words;
        while (*word && !is_abbreviation(*word, *required) && !is_abbreviation(*required, *word))
            word++;
        if (!*word)
            return false;
    }
    return true;
}

bool person_name_is_compatible(const char *name, const char *other)
{
    return person_name_equals(name, other) || has_every_word(name, other) ||
           has_every_word(other, name);
}

bool person_name_is_group(const char *name)
{
    return g_regex_match_simple("team|group|gruppe|grupo|^(pair|lab|project)(?![a-z])", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
