#include "frontend/opencl/device_source.h"
#include "frontend/unit.h"
#include "util/tokens.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

// A device may implement these, and the built-in functions, as macros.
static const char reserved_words[] =
    "^(_*(kernel|global|local|constant|private|read_only|write_only|read_write|restrict|attribute|"
    "const|volatile|typeof|alignof)_*|__builtin_\\w+|static|extern|unsigned|signed|void|true|false|"
    "defined|(u?(char|short|int|long)|float|double|half|bool)\\d*|\\w+_t|cl_\\w+|__func__|"
    "__FUNCTION__|__PRETTY_FUNCTION__|__VA_ARGS__|__VA_OPT__)$";

// The names of the functions that the student defines, apart from overloads of built-ins.
static GHashTable *collect_defined_functions(LLVMModuleRef module)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) && !g_str_has_prefix(ir_get_name(function), "_Z"))
            g_hash_table_add(names, ir_get_source_name(function));
    }
    return names;
}

char *device_source_generate(const Unit *unit)
{
    g_autoptr(GHashTable) defined = collect_defined_functions(unit->module);
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *cursor = unit->text->str;
    const char *previous = NULL;
    for (Token token; (token = token_next(&cursor)).kind != TOKEN_END;) {
        if (previous && token_is(token, "(") && previous[0] != '_' &&
            !g_hash_table_contains(defined, previous))
            g_hash_table_add(called, (void *)previous);
        g_autofree char *word = g_strndup(token.start, token.length);
        previous = token.kind == TOKEN_WORD ? g_intern_string(word) : NULL;
        if (previous)
            g_ptr_array_add(words, (void *)previous);
    }

    g_autoptr(GRegex) reserved = g_regex_new(reserved_words, G_REGEX_RAW, 0, NULL);
    GString *source = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (g_hash_table_add(called, (void *)word) && !g_regex_match(reserved, word, 0, NULL))
            g_string_append_printf(source, "#undef %s\n", word);
    }
    // NVIDIA's compiler reserves this name, and OpenCL C does not.
    if (g_hash_table_contains(called, g_intern_static_string("asm")))
        g_string_append(source, "#define asm __clgrade_asm\n");
    return g_string_free(g_string_append(source, unit->text->str), FALSE);
}
