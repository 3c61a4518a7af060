#include "evaluate/output_check.h"
#include "evaluate/output_tokens.h"
#include "model/finding.h"
#include "model/output_tolerance.h"
#include "model/scalar.h"
#include "model/value.h"
#include "util/string.h"

#include <math.h>

#define MAX_QUOTED_BYTES 60
#define QUOTED_LINE_COUNT 5
#define MAX_EXACT_INTEGER 0x1p53

// The numbers of one output that have been compared.
typedef struct {
    const OutputCheck *check;
    OutputErrors errors;
    bool has_wrong_value; // as for OUTPUT_WRONG_VALUES
} Comparison;

const char *output_check_get_name(const OutputCheck *check)
{
    return check->file ? check->file : "stdout";
}

static bool has_element_tolerance(const OutputCheck *check)
{
    return check->absolute_tolerance > 0 || check->relative_tolerance > 0;
}

// Returns whether this is the first wrong number. A double does not have every digit of a large
// integer, so `are_digits_equal` decides for those.
static bool compare_numbers(Comparison *comparison, double actual, double expected,
                            bool are_digits_equal)
{
    const OutputCheck *check = comparison->check;
    const double tolerance = check->absolute_tolerance + check->relative_tolerance * fabs(expected);
    const bool is_inexact = tolerance == 0 && fabs(expected) >= MAX_EXACT_INTEGER;
    const bool is_correct = isnan(expected)   ? isnan(actual)
                            : isinf(expected) ? actual == expected
                                              : fabs(actual - expected) <= tolerance &&
                                                    (!is_inexact || are_digits_equal);
    output_errors_add(&comparison->errors, actual, expected, is_correct);
    comparison->has_wrong_value |= !is_correct && expected != 0;
    return !is_correct && comparison->errors.wrong_count == 1;
}

// Returns NULL if the numbers are within the tolerances. The caller frees the result.
static char *describe_violation(const Comparison *comparison)
{
    const OutputCheck *check = comparison->check;
    const OutputErrors *errors = &comparison->errors;
    if (errors->wrong_count == 0 && !output_tolerance_is_set(&check->tolerance))
        return NULL;
    if (output_tolerance_is_set(&check->tolerance)) {
        g_autofree char *violation = output_tolerance_find_violation(&check->tolerance, errors,
                                                                     has_element_tolerance(check));
        return violation ? g_strdup_printf("Over the whole output, %s.", violation) : NULL;
    }
    g_autofree char *wrong_count = string_format_count(errors->wrong_count);
    g_autofree char *count = string_format_count(errors->element_count);
    g_autofree char *tolerance =
        has_element_tolerance(check)
            ? g_strdup_printf(" The tolerance is %g + %g * |expected|.", check->absolute_tolerance,
                              check->relative_tolerance)
            : g_strdup("");
    return g_strdup_printf("Wrong numbers: %s of %s.%s", wrong_count, count, tolerance);
}

static OutputVerdict get_failure_verdict(const Comparison *comparison)
{
    return comparison->has_wrong_value ? OUTPUT_WRONG_VALUES : OUTPUT_WRONG_FORM;
}

static char *quote_token(const OutputToken *token)
{
    const char *quote = token->is_number ? "" : "'";
    return token->text
               ? g_strdup_printf("%s%.*s%s", quote, (int)MIN(token->length, MAX_QUOTED_BYTES),
                                 token->text, quote)
               : g_strdup("the end of the output");
}

static void append_quoted_line(Finding *finding, const char *label, const OutputToken *token)
{
    g_autofree char *line = token->text ? output_token_quote_line(token) : NULL;
    g_autofree char *sentence = g_strconcat(label, line, NULL);
    if (line)
        finding_append_detail(finding, sentence);
}

// `index` counts the numbers before `actual`.
static Finding *add_token_mismatch(const OutputCheck *check, const OutputToken *expected,
                                   const OutputToken *actual, size_t index, GPtrArray *findings)
{
    g_autofree char *expected_text = quote_token(expected);
    g_autofree char *actual_text = quote_token(actual);
    g_autofree char *number =
        expected->is_number ? g_strdup_printf(" (number %zu)", index + 1) : g_strdup("");
    Finding *finding = findings_add(
        findings, FINDING_WRONG_OUTPUT, "line %zu of %s%s: expected %s, got %s", actual->line,
        output_check_get_name(check), number, expected_text, actual_text);
    append_quoted_line(finding, "Expected: ", expected);
    append_quoted_line(finding, "Actual:   ", actual);
    return finding;
}

static bool have_same_text(const OutputToken *left, const OutputToken *right)
{
    return left->text && right->text && left->length == right->length &&
           memcmp(left->text, right->text, left->length) == 0;
}

static bool have_same_digits(const OutputToken *left, const OutputToken *right)
{
    return have_same_text(left, right) || memchr(left->text, '.', left->length) ||
           memchr(right->text, '.', right->length);
}

static OutputVerdict compare_texts(const OutputCheck *check, const char *expected_text,
                                   const char *actual_text, GPtrArray *findings)
{
    OutputScanner expected = output_scanner_start(expected_text, check->ignored_lines);
    OutputScanner actual = output_scanner_start(actual_text, check->ignored_lines);
    Comparison comparison = {check};
    OutputToken first_expected = {};
    OutputToken first_actual = {};
    size_t first_index = 0;
    bool has_same_form = true;
    while (has_same_form) {
        const bool has_expected = output_scanner_advance(&expected);
        if (!output_scanner_advance(&actual) && !has_expected)
            break;
        if (!expected.token.is_number || !actual.token.is_number) {
            has_same_form = have_same_text(&expected.token, &actual.token);
        } else if (compare_numbers(&comparison, actual.token.value, expected.token.value,
                                   have_same_digits(&expected.token, &actual.token))) {
            first_expected = expected.token;
            first_actual = actual.token;
            first_index = comparison.errors.element_count - 1;
        }
    }
    g_autofree char *violation = describe_violation(&comparison);
    if (violation && first_actual.text) {
        Finding *finding =
            add_token_mismatch(check, &first_expected, &first_actual, first_index, findings);
        if (has_same_form)
            finding_append_detail(finding, violation);
    } else if (!has_same_form) {
        add_token_mismatch(check, &expected.token, &actual.token, comparison.errors.element_count,
                           findings);
    } else if (violation) {
        findings_add(findings, FINDING_WRONG_OUTPUT, "the numbers in %s are not accurate enough",
                     output_check_get_name(check))
            ->detail = g_steal_pointer(&violation);
    } else {
        return OUTPUT_CORRECT;
    }
    return get_failure_verdict(&comparison);
}

static bool compare_headers(const OutputCheck *check, GBytes *expected, GBytes *actual,
                            GPtrArray *findings)
{
    size_t size;
    const uint8_t *expected_bytes = g_bytes_get_data(expected, &size);
    const uint8_t *actual_bytes = g_bytes_get_data(actual, NULL);
    if (g_bytes_get_size(actual) != size) {
        findings_add(findings, FINDING_WRONG_OUTPUT, "the size of %s: expected %zu bytes, got %zu",
                     output_check_get_name(check), size, g_bytes_get_size(actual));
        return false;
    }
    const size_t header_size = MIN(size, check->header_bytes);
    const size_t elements_end = size - (size - header_size) % scalar_get_size(check->element_type);
    for (size_t i = 0; i < size; i++) {
        i = i == header_size ? elements_end : i;
        if (i < size && actual_bytes[i] != expected_bytes[i]) {
            findings_add(findings, FINDING_WRONG_OUTPUT, "byte %zu of %s: expected %u, got %u", i,
                         output_check_get_name(check), expected_bytes[i], actual_bytes[i]);
            return false;
        }
    }
    return true;
}

// The elements that follow a header may be misaligned.
static uint64_t load_element(const OutputCheck *check, GBytes *bytes, size_t index)
{
    const size_t size = scalar_get_size(check->element_type);
    uint64_t element = 0;
    memcpy(&element,
           (const uint8_t *)g_bytes_get_data(bytes, NULL) + check->header_bytes + index * size,
           size);
    return element;
}

static OutputVerdict compare_binaries(const OutputCheck *check, GBytes *expected, GBytes *actual,
                                      GPtrArray *findings)
{
    if (!compare_headers(check, expected, actual, findings))
        return OUTPUT_WRONG_FORM;
    const ClgType type = check->element_type;
    const size_t size = g_bytes_get_size(expected);
    const size_t count = (size - MIN(size, check->header_bytes)) / scalar_get_size(type);
    Comparison comparison = {check};
    size_t first_index = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t elements[] = {load_element(check, actual, i),
                                     load_element(check, expected, i)};
        if (compare_numbers(&comparison, scalar_load(type, &elements[0], 0),
                            scalar_load(type, &elements[1], 0), elements[0] == elements[1]))
            first_index = i;
    }
    char *violation = describe_violation(&comparison);
    if (!violation)
        return OUTPUT_CORRECT;
    g_autofree char *expected_text =
        scalar_to_string(type, &(uint64_t){load_element(check, expected, first_index)}, 0);
    g_autofree char *actual_text =
        scalar_to_string(type, &(uint64_t){load_element(check, actual, first_index)}, 0);
    findings_add(findings, FINDING_WRONG_OUTPUT, "element %zu of %s: expected %s, got %s",
                 first_index, output_check_get_name(check), expected_text, actual_text)
        ->detail = violation;
    return get_failure_verdict(&comparison);
}

static void add_excluded_text(const OutputCheck *check, const char *text, const char *match,
                              const char *excluded, GPtrArray *findings)
{
    OutputToken token = {match, .line = 1, .line_start = text, .line_end = strchrnul(match, '\n')};
    for (const char *cursor = text; cursor < match; cursor++) {
        token.line += *cursor == '\n';
        token.line_start = *cursor == '\n' ? cursor + 1 : token.line_start;
    }
    append_quoted_line(findings_add(findings, FINDING_WRONG_OUTPUT,
                                    "line %zu of %s contains '%s', which it must not", token.line,
                                    output_check_get_name(check), excluded),
                       "The line: ", &token);
}

static bool check_required_texts(const OutputCheck *check, const char *text, GPtrArray *findings)
{
    for (GStrv excluded = check->excludes; *excluded; excluded++) {
        const char *match = strstr(text, *excluded);
        if (match) {
            add_excluded_text(check, text, match, *excluded, findings);
            return false;
        }
    }
    for (GStrv required = check->contains; *required; required++) {
        if (strstr(text, *required))
            continue;
        g_autofree char *last_lines = string_get_last_lines(text, QUOTED_LINE_COUNT);
        findings_add(findings, FINDING_WRONG_OUTPUT, "%s does not contain '%s'",
                     output_check_get_name(check), *required)
            ->detail =
            g_strconcat(last_lines[0] ? "It ends with:\n" : "It is empty.", last_lines, NULL);
        return false;
    }
    return true;
}

static char *get_text(GBytes *bytes)
{
    return string_normalize(string_or_empty(g_bytes_get_data(bytes, NULL)),
                            g_bytes_get_size(bytes));
}

OutputVerdict output_check_apply(const OutputCheck *check, GBytes *expected, GBytes *actual,
                                 GPtrArray *findings)
{
    if (!actual) {
        findings_add(findings, FINDING_WRONG_OUTPUT, "the program does not write the file %s",
                     check->file);
        return OUTPUT_WRONG_FORM;
    }
    const bool has_expected = check->expected_source != EXPECTED_NONE;
    if (check->is_binary && has_expected)
        return compare_binaries(check, expected, actual, findings);
    g_autofree char *actual_text = get_text(actual);
    g_autofree char *expected_text = has_expected ? get_text(expected) : NULL;
    const OutputVerdict verdict =
        has_expected ? compare_texts(check, expected_text, actual_text, findings) : OUTPUT_CORRECT;
    if (verdict != OUTPUT_CORRECT)
        return verdict;
    return check_required_texts(check, actual_text, findings) ? OUTPUT_CORRECT : OUTPUT_WRONG_FORM;
}
