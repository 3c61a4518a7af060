#include "frontend/opencl/program_build.h"
#include "frontend/clang.h"
#include "frontend/diagnostics.h"
#include "frontend/opencl/device_source.h"
#include "frontend/opencl/dialect.h"
#include "frontend/opencl/inspect.h"
#include "frontend/opencl/preprocess.h"
#include "frontend/opencl/token_validation.h"
#include "frontend/opencl/translator.h"
#include "frontend/positions.h"
#include "frontend/preprocessor.h"
#include "frontend/unit.h"
#include "model/program.h"
#include "model/sources.h"
#include "serialize/sources.h"
#include "util/arithmetic.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

#define MAX_BITCODE_BYTES (256 * MIB)
#define MAX_CACHED_BYTES (64 * MIB)

typedef struct {
    Unit *unit;
    LLVMContextRef context;
    GPtrArray *findings;
    GString *log;
    guint logged_count; // of `findings`
} Build;

// What clang prints for one translation unit.
typedef struct {
    GString *preprocessed;
    GString *preprocessor_log;
    GString *bitcode;
    GString *translator_log;
    bool is_cached; // both steps have succeeded, and the cache owns it
} Translation;

// Programs often build the same source for each launch. A worker serves one program, so this lasts
// as long as the process. It maps a unit's digest and first line to its Translation.
static GHashTable *translations;
static size_t cached_bytes;

static void release_translation(Translation *translation)
{
    if (translation->is_cached)
        return;
    g_string_free(translation->preprocessed, TRUE);
    g_string_free(translation->preprocessor_log, TRUE);
    g_string_free(translation->bitcode, TRUE);
    g_string_free(translation->translator_log, TRUE);
    g_free(translation);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Translation, release_translation)

// Returns the cached translation, or else an empty one.
static Translation *get_translation(const char *key)
{
    if (!translations)
        translations = g_hash_table_new(g_str_hash, g_str_equal);
    Translation *translation = g_hash_table_lookup(translations, key);
    if (translation)
        return translation;
    translation = g_new(Translation, 1);
    *translation = (Translation){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                                 g_string_new(NULL)};
    return translation;
}

static void cache_translation(const char *key, Translation *translation)
{
    if (translation->is_cached || cached_bytes > MAX_CACHED_BYTES)
        return;
    cached_bytes += translation->preprocessed->len + translation->bitcode->len;
    translation->is_cached = true;
    g_hash_table_insert(translations, g_strdup(key), translation);
}

// clang suppresses these in a macro's expansion, which the translator cannot recognize.
// clang-format off
static const char *const suppressed_warnings[] = {
    "-Wno-parentheses-equality", "-Wno-self-assign", "-Wno-tautological-compare",
    "-Wno-unused-value", "-Wno-constant-logical-operand", "-Wno-empty-body", "-Wno-array-bounds",
    "-Wno-misleading-indentation", "-Wno-unused-function", "-Wno-unused-const-variable",
    "-Wno-bitwise-op-parentheses", "-Wno-logical-op-parentheses", NULL};
// clang-format on

// The maths options only define macros, since the IR must keep its exact semantics.
static bool start_translator(Clang *clang, const Sources *sources, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **option = sources->options; *option; option++) {
        if (g_regex_match_simple("^-([wW]|cl-std=|cl-single-precision)", *option, G_REGEX_RAW, 0))
            g_strv_builder_add(builder, *option);
    }
    g_strv_builder_addv(builder, (const char **)suppressed_warnings);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    return translator_start(clang, &opencl_program_dialect, (const char *const *)options, error);
}

// Returns false if clang itself failed.
static bool report_outcome(Build *build, ClangOutcome outcome, const GString *diagnostics)
{
    if (outcome == CLANG_ERROR)
        return false;
    diagnostics_append_to_log(build->unit, diagnostics->str, build->log);
    if (outcome != CLANG_SUCCEEDED)
        diagnostics_report(&opencl_program_dialect, build->unit, outcome, diagnostics->str,
                           build->findings);
    if (outcome == CLANG_REJECTED)
        build->logged_count = build->findings->len;
    return true;
}

static bool preprocess_sources(Build *build, const Sources *sources, const Translation *translation,
                               GError **error)
{
    const ClangOutcome outcome =
        translation->is_cached
            ? CLANG_SUCCEEDED
            : preprocessor_run(&opencl_program_dialect, sources, PREPROCESS_EXPAND,
                               translation->preprocessed, translation->preprocessor_log, error);
    g_autofree char *text = g_strdup(translation->preprocessed->str); // it is split in place
    if (outcome == CLANG_SUCCEEDED)
        preprocess_append_lines(build->unit, &opencl_program_dialect, text);
    return report_outcome(build, outcome, translation->preprocessor_log);
}

static bool is_external_definition(LLVMValueRef symbol)
{
    return symbol && !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

static void check_duplicate(const Build *build, LLVMValueRef symbol)
{
    LLVMModuleRef linked = build->unit->module;
    if (!is_external_definition(symbol) ||
        !(is_external_definition(LLVMGetNamedFunction(linked, ir_get_name(symbol))) ||
          is_external_definition(LLVMGetNamedGlobal(linked, ir_get_name(symbol)))))
        return;
    g_autofree char *name = ir_get_source_name(symbol);
    const Position position = {LLVMIsAFunction(symbol) ? LLVMGetDebugLocLine(symbol) : 0, 0};
    unit_add_error(build->unit, position, build->findings,
                   "'%s' is defined in more than one of the linked programs", name)
        ->hint = g_strdup("declare it static, or define it in only one program");
}

// Takes ownership of `module`.
static void link_module(const Build *build, LLVMModuleRef module)
{
    // A C99 `inline` definition has no external symbol, and every call is inlined later.
    EACH_FUNCTION (function, module) {
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    if (!build->unit->module) {
        build->unit->module = module;
        return;
    }
    EACH_FUNCTION (function, module)
        check_duplicate(build, function);
    EACH_GLOBAL (global, module)
        check_duplicate(build, global);
    if (build->findings->len > 0)
        LLVMDisposeModule(module);
    else if (LLVMLinkModules2(build->unit->module, module))
        unit_add_error(build->unit, (Position){}, build->findings, "the programs cannot be linked");
}

static bool add_translation_unit(Build *build, const Sources *sources, GError **error)
{
    Unit *unit = build->unit;
    const size_t start = unit->text->len;
    const guint first_line = unit->lines->len + 1;
    g_autofree char *digest = sources_compute_digest(sources);
    g_autofree char *key = g_strdup_printf("%s %u", digest, first_line);
    g_autoptr(Translation) translation = get_translation(key);
    g_auto(Clang) translator = {};
    if ((!translation->is_cached && !start_translator(&translator, sources, error)) ||
        !preprocess_sources(build, sources, translation, error))
        return false;
    if (build->findings->len == 0)
        source_validate_tokens(unit, start, build->findings);
    if (build->findings->len > 0)
        return true;
    // The directive makes the IR's lines those of the whole text.
    g_autofree char *input = g_strdup_printf("#line %u\n%s", first_line, unit->text->str + start);
    const ClangOutcome outcome =
        translation->is_cached
            ? CLANG_SUCCEEDED
            : clang_finish(&translator, input, MAX_BITCODE_BYTES, translation->bitcode,
                           translation->translator_log, error);
    if (!report_outcome(build, outcome, translation->translator_log))
        return false;
    if (outcome != CLANG_SUCCEEDED)
        return true;
    cache_translation(key, translation);
    LLVMModuleRef module = translator_read_module(translation->bitcode, build->context, error);
    if (module)
        link_module(build, module);
    return module != NULL;
}

Unit *opencl_build_program(const GPtrArray *units, LLVMContextRef context, GPtrArray *findings,
                           GString *log, GError **error)
{
    g_autoptr(Unit) unit = unit_new(sources_copy(units->pdata[0]));
    Build build = {unit, context, findings, log};
    for (guint i = 0; i < units->len && findings->len == 0; i++) {
        sources_merge_files(unit->sources, units->pdata[i]);
        if (!add_translation_unit(&build, units->pdata[i], error))
            return NULL;
    }
    const bool is_check_only =
        g_strv_contains((const char *const *)unit->sources->options, OPTION_CHECK_ONLY);
    if (findings->len == 0)
        unit->program = is_check_only ? program_new() : inspect_program(unit, findings);
    if (unit->program)
        unit->program->device_source = is_check_only ? g_strdup("") : device_source_generate(unit);
    for (guint i = build.logged_count; i < findings->len; i++)
        diagnostics_append_finding_to_log(findings->pdata[i], log);
    return g_steal_pointer(&unit);
}
