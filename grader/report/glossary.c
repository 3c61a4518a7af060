#include "report/glossary.h"
#include "model/program.h"
#include "model/terms.h"
#include "report/terminal.h"
#include "util/string.h"

#include <string.h>

// A meaning uses only the terms above it.
static const Definition definitions[] = {
    {"Warp", "{item}s that a GPU runs together, one instruction at a time; 32 on NVIDIA's."},
    {"Lane", "one {item} of a warp."},
    {"Request", "one memory access, made by a whole warp at once."},
    {"Sector", "the smallest piece of global memory that a GPU transfers; 32 bytes on NVIDIA's. "
               "Fewer sectors are faster."},
    {"Cache line", "a few adjacent sectors that a cache stores together."},
    {"Coalesced", "a warp's {item}s use adjacent addresses, so they share sectors."},
    {"Bank conflict", "{local} memory is split into banks. A warp's {item}s that use different "
                      "addresses in one bank must take turns."},
    {"Tile", "a part of an array that a {group} copies into {local} memory, which is much faster "
             "than global memory."},
    {"Occupancy", "how many warps run at once, as a fraction of the most that the GPU can hold."},
    {"Spill", "a variable that does not fit in registers is kept in slower memory."},
    {"L1 cache", "a small, fast cache that each {compute unit|multiprocessor} has to itself."},
    {"L2 cache", "the cache that the whole GPU shares, in front of global memory."},
    {"Pinned", "page-locked host memory, which the GPU can copy directly and while kernels run."},
    {"Pageable",
     "ordinary host memory, such as malloc's. Copying it is slower than copying pinned memory."},
    {"Managed memory",
     "memory that both the host and the GPU can use. It moves to whichever accesses it."},
    {"Baseline", "the staff's correct but slow version. Code that is no faster earns no marks for "
                 "speed."},
    {"Timed case", "the test with a large input, on which speed is marked."},
    {"Sanitizer", "the part of clgrade that runs a kernel and checks every memory access."},
};
static_assert(G_N_ELEMENTS(definitions) <= 32, "a Glossary has 32 bits for each language");

// Whether `text` has `term` or its plural as whole words, in either letter case, and not as
// an array's name.
static bool contains_term(const char *text, const char *term)
{
    for (const char *match = text; (match = strcasestr(match, term)); match++) {
        const char *end = match + strlen(term);
        end += *end == 's';
        const bool starts_word = match == text || !(g_ascii_isalnum(match[-1]) || match[-1] == '_');
        if (starts_word && !g_ascii_isalnum(*end) && *end != '_' && *end != '[')
            return true;
    }
    return false;
}

GArray *glossary_define_new_terms(Glossary *glossary, Language language, const char *text)
{
    GArray *new_definitions = g_array_new(FALSE, FALSE, sizeof(Definition));
    g_autoptr(GString) used_text = g_string_new(text);
    for (size_t i = G_N_ELEMENTS(definitions); i-- > 0;) {
        const char *term = definitions[i].term;
        if (glossary->defined_terms[language] & 1U << i || !contains_term(used_text->str, term))
            continue;
        glossary->defined_terms[language] |= 1U << i;
        const Definition definition = {term, terms_expand(language, definitions[i].meaning)};
        g_array_prepend_val(new_definitions, definition);
        g_string_append_printf(used_text, "\n%s", definition.meaning);
    }
    return new_definitions;
}

void glossary_print_new_terms(FILE *stream, Glossary *glossary, Language language, const char *text)
{
    g_autofree char *prose = string_replace_matches(text, "^ *\\d+ \\|.*", "");
    g_autoptr(GArray) new_definitions = glossary_define_new_terms(glossary, language, prose);
    if (new_definitions->len > 0)
        terminal_print(stream, STYLE_BOLD, "Terms:\n");
    for (guint i = 0; i < new_definitions->len; i++) {
        const Definition *definition = &g_array_index(new_definitions, Definition, i);
        g_autofree char *line = g_strconcat(definition->term, ": ", definition->meaning, NULL);
        terminal_print_paragraph(stream, "  ", line);
    }
}

void glossary_print_with_terms(FILE *stream, Language language,
                               void (*print)(FILE *stream, const void *data), const void *data)
{
    g_autofree char *text = terminal_capture(print, data);
    print(stream, data);
    glossary_print_new_terms(stream, &(Glossary){}, language, text);
}
