#include "frontend/frontend.h"
#include "frontend/cuda/language.h"
#include "frontend/interface.h"
#include "frontend/opencl/language.h"
#include "model/program.h"

static const Frontend *const frontends[LANGUAGE_COUNT] = {
    [LANGUAGE_OPENCL] = &opencl_frontend,
    [LANGUAGE_CUDA] = &cuda_frontend,
};

const Frontend *frontend_get(Language language)
{
    g_assert(language < LANGUAGE_COUNT);
    return frontends[language];
}

Language path_get_language(const char *path)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        if (g_str_has_suffix(path, frontends[language]->suffix))
            return language;
    }
    return LANGUAGE_DEFAULT;
}

bool path_is_kernel_source(const char *path)
{
    return g_str_has_suffix(path, frontends[path_get_language(path)]->suffix);
}

char *frontend_make_file_name(Language language, const char *stem)
{
    return g_strconcat(stem, frontends[language]->suffix, NULL);
}

static void append_alternative(GString *pattern, const char *suffix)
{
    g_autofree char *escaped = g_regex_escape_string(suffix, -1);
    g_string_append_printf(pattern, "%s%s", pattern->len ? "|" : "(?:", escaped);
}

bool path_resembles_kernel_source(const char *path, Language language)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    append_alternative(pattern, frontends[language]->suffix);
    for (const char *const *suffix = frontends[language]->alternative_suffixes; *suffix; suffix++)
        append_alternative(pattern, *suffix);
    g_string_append(pattern, ")( ?\\(\\d+\\))?(\\.txt)?\\s*\\z");
    return g_regex_match_simple(pattern->str, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const char *frontend_get_suffix_pattern(void)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        append_alternative(pattern, frontends[language]->suffix);
    return g_intern_string(g_string_append_c(pattern, ')')->str);
}
