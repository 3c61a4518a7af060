#include "frontend/cuda/translate.h"
#include "frontend/clang.h"
#include "frontend/cuda/dialect.h"
#include "frontend/cuda/error_summary.h"
#include "frontend/cuda/host_code.h"
#include "frontend/cuda/preprocess.h"
#include "frontend/positions.h"
#include "frontend/unit.h"
#include "util/arithmetic.h"

#define MAX_BITCODE_BYTES (32 * MIB)
#define MAX_REMOVAL_ROUNDS 8

typedef struct {
    Unit *unit;
    Clang clang; // may be started ahead of its input
    GString *bitcode;
    GString *diagnostics;
} Translation;

static bool start_clang(Clang *clang, GError **error)
{
    // No pass runs, so the detectors see each access that the source has and no other. -O1 only
    // adds the lifetime markers of variables. The debug information has the parameters' types.
    // clang-format off
    static const char *const arguments[] = {
        CUDA_TRANSLATION_ARGUMENTS, "-emit-llvm-bc", "-O1", "-disable-llvm-passes",
        "-ffp-contract=on", "-funroll-loops", "-debug-info-kind=limited", "-", NULL};
    // clang-format on
    return clang_start(clang, &cuda_dialect, arguments, error);
}

static ClangOutcome run_clang(Translation *translation, const char *trailer, GError **error)
{
    g_autofree char *text = g_strconcat(translation->unit->text->str, trailer, NULL);
    if (!translation->clang.pid && !start_clang(&translation->clang, error))
        return CLANG_ERROR;
    return clang_finish(&translation->clang, text, MAX_BITCODE_BYTES,
                        g_string_truncate(translation->bitcode, 0),
                        g_string_truncate(translation->diagnostics, 0), error);
}

// Returns the Position of each error in the text, without those in the trailer.
static GArray *list_errors(const Unit *unit, const GString *diagnostics)
{
    g_autofree char *summary = cuda_summarize_diagnostics(diagnostics->str, CUDA_HEADER_DIRECTORY);
    GArray *errors = g_array_new(FALSE, FALSE, sizeof(Position));
    char *rest = summary;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!g_str_has_prefix(line, "<stdin>:"))
            continue;
        char *column;
        Position position = {(unsigned)g_ascii_strtoull(line + strlen("<stdin>:"), &column, 10)};
        position.column = (unsigned)g_ascii_strtoull(column + 1, NULL, 10);
        if (position.line <= unit->lines->len)
            g_array_append_val(errors, position);
    }
    return errors;
}

// Host code can fail for lack of the host's libraries, so it is removed until the rest compiles.
static ClangOutcome compile_device_code(Translation *translation, GError **error)
{
    Unit *unit = translation->unit;
    ClangOutcome outcome = run_clang(translation, unit->items_check, error);
    for (unsigned round = 0; outcome == CLANG_REJECTED && round < MAX_REMOVAL_ROUNDS; round++) {
        g_autoptr(GArray) errors = list_errors(unit, translation->diagnostics);
        if (!host_code_remove_declarations(unit, errors))
            break;
        outcome = run_clang(translation, unit->items_check, error);
    }
    return outcome;
}

static bool translate_text(Translation *translation, GPtrArray *findings, GError **error)
{
    Unit *unit = translation->unit;
    g_autofree char *original = g_strdup(unit->text->str);
    ClangOutcome outcome = compile_device_code(translation, error);
    if (outcome == CLANG_REJECTED) {
        // Retries without the trailer, which a missing brace would make appear in the errors.
        outcome = run_clang(translation, "", error);
        if (outcome == CLANG_SUCCEEDED)
            unit_add_error(
                unit, (Position){}, findings,
                "BLOCK_X, BLOCK_Y, BLOCK_Z, ITEMS_X and ITEMS_Y must be integer constants");
    }
    // The cause can be in removed code, such as a struct that a kernel uses.
    if (outcome == CLANG_REJECTED && !g_str_equal(original, unit->text->str)) {
        g_string_assign(unit->text, original);
        outcome = run_clang(translation, "", error);
    }
    if (outcome == CLANG_REJECTED || outcome == CLANG_OVER_LIMIT)
        cuda_report_errors(unit, outcome, translation->diagnostics->str, findings);
    return outcome != CLANG_ERROR;
}

bool cuda_translate_unit(Unit *unit, GString *bitcode, GPtrArray *findings, GError **error)
{
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    Translation translation = {.unit = unit, .bitcode = bitcode, .diagnostics = diagnostics};
    // clang loads while the preprocessor runs.
    const bool succeeded = cuda_write_headers(NULL, error) &&
                           start_clang(&translation.clang, error) &&
                           cuda_preprocess_unit(unit, findings, error) &&
                           (findings->len > 0 || translate_text(&translation, findings, error));
    clang_clear(&translation.clang);
    return succeeded;
}
