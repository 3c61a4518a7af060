// Strings, encodings, tokens, files and threads.
#include "support.h"
#include "util/encoding.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/threads.h"
#include "util/tokens.h"

#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <unistd.h>

START_TEST(printable_text_has_no_control_codes)
{
    g_autofree char *printable = string_make_printable("a\033[2Jb\xff\tc\n\xc2\x9b\xe2\x80\xae");
    ck_assert_str_eq(printable, "a?[2Jb\xef\xbf\xbd c\n??");
}
END_TEST

START_TEST(saved_text_keeps_its_lines)
{
    static const char windows[] = "\xef\xbb\xbf"
                                  "a\r\n\r\nb\xc2\xa0"
                                  "c\rd";
    static const char utf16[] = "\xff\xfe"
                                "a\0\r\0\n\0b\0";
    g_autofree char *first = string_normalize(windows, sizeof windows - 1);
    g_autofree char *second = string_normalize(utf16, sizeof utf16 - 1);
    ck_assert_str_eq(first, "a\n\nb c\nd");
    ck_assert_str_eq(second, "a\nb");
}
END_TEST

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *expected; // NULL if the text is damaged
} utf16_cases[] = {
    {BYTES("\xff\xfe\xe9\0}\0\n"), "é}\n"},   // an appended newline
    {BYTES("\xff\xfe\xe9\0}\0\0"), "é}"},     // an appended NUL
    {BYTES("\xff\xfe\xe9\0;\0}"), "é;}"},     // a truncated last character
    {BYTES("\xfe\xff\0\xe9\0}\n"), "é}\n"},   // big-endian
    {BYTES("\xff\xfex\0\r\n\0y\0z\0"), NULL}, // an inserted byte
    {BYTES("\xff\xfex\0\0\xd8y\0"), NULL},    // an unpaired surrogate
};

START_TEST(utf16_is_decoded_only_if_unambiguous)
{
    const char *bytes = utf16_cases[_i].bytes;
    const char *expected = utf16_cases[_i].expected;
    ck_assert_int_eq(string_is_damaged_utf16(bytes, utf16_cases[_i].size), expected == NULL);
    g_autofree char *text = string_normalize(bytes, utf16_cases[_i].size);
    if (expected)
        ck_assert_str_eq(text, expected);
}
END_TEST

static const struct {
    const char *bytes;
    size_t size;
    const char *expected_text; // NULL if the conversion fails
    const char *expected_message;
} spreadsheet_cases[] = {
    {BYTES("\xef\xbb\xbfé\r\n"), "\xef\xbb\xbfé\r\n"},
    {BYTES("\xff\xfe\xe9\0,\0"), "é,"},
    {BYTES("\xfe\xff\0\xe9\0,"), "é,"},
    {BYTES("\xe9,\x80"), "é,€"},
    {BYTES("\xef\xbb\xbf\xe9"), "é"},
    {BYTES("\xff\xfex\0\n"), NULL, "is damaged UTF-16: it has an odd number of bytes"},
    {BYTES("\xff\xfe\0\xd8y\0"), NULL, "is damaged UTF-16: it has an unpaired surrogate"},
    {BYTES("\x81"), NULL, "is not text"},
};

START_TEST(spreadsheet_encodings_are_detected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = encoding_convert_to_utf8(
        spreadsheet_cases[_i].bytes, spreadsheet_cases[_i].size, TEXT_SPREADSHEET, &error);
    ck_assert_pstr_eq(text ? text->str : NULL, spreadsheet_cases[_i].expected_text);
    ck_assert_pstr_eq(error ? error->message : NULL, spreadsheet_cases[_i].expected_message);
    ck_assert(text || error_has_code(error, ERROR_INPUT));
}
END_TEST

enum { SUPPORTS_LINK, SUPPORTS_RENAME_NOREPLACE, SUPPORTS_NEITHER, FILE_SYSTEM_COUNT };

// Makes system calls fail in this process as they do on such a file system.
static void simulate_file_system(int file_system)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int status = 0;
    if (file_system != SUPPORTS_LINK) {
        status |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(link), 0);
        status |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(linkat), 0);
    }
    if (file_system != SUPPORTS_RENAME_NOREPLACE)
        status |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(renameat2), 1,
                                   SCMP_A4(SCMP_CMP_EQ, RENAME_NOREPLACE));
    ck_assert_int_eq(status, 0);
    ck_assert_int_eq(seccomp_load(filter), 0);
    seccomp_release(filter);
}

START_TEST(file_create_once_never_replaces_a_file)
{
    simulate_file_system(_i);
    g_autoptr(GError) error = NULL;
    const char *path = make_test_path("once/secret");
    ASSERT_SUCCEEDS(file_create_once(path, "first", &error));
    ASSERT_SUCCEEDS(file_create_once(path, "second", &error));
    g_autofree char *text = read_file(path);
    ck_assert_str_eq(text, "first");
    // A dangling link passes the initial existence check, as another process's new file would.
    const char *link_path = make_test_path("once/link");
    ck_assert_int_eq(symlink("missing", link_path), 0);
    ASSERT_SUCCEEDS(file_create_once(link_path, "second", &error));
    ck_assert(g_file_test(link_path, G_FILE_TEST_IS_SYMLINK));
    g_auto(GStrv) names = directory_list(make_test_path("once"), NULL);
    ck_assert_uint_eq(g_strv_length(names), 2);
}
END_TEST

static void count_call(size_t index, void *call_counts)
{
    g_atomic_int_inc((int *)call_counts + index);
}

START_TEST(each_job_runs_once)
{
    int call_counts[100] = {};
    threads_for_each(G_N_ELEMENTS(call_counts), count_call, call_counts);
    for (size_t i = 0; i < G_N_ELEMENTS(call_counts); i++)
        ck_assert_int_eq(call_counts[i], 1);
}
END_TEST

START_TEST(counts_have_separators)
{
    g_autofree char *small = string_format_count(999);
    g_autofree char *large = string_format_count(4812000);
    ck_assert_str_eq(small, "999");
    ck_assert_str_eq(large, "4,812,000");
}
END_TEST

START_TEST(nearest_name_must_be_near)
{
    const char *const names[] = {"histogram", "reduce", NULL};
    ck_assert_str_eq(string_find_nearest("Histgram", names), "histogram");
    ck_assert_ptr_null(string_find_nearest("scan", names));
}
END_TEST

START_TEST(operands_end_at_their_operator)
{
    ck_assert_uint_eq(token_get_operand_length("bins[data[i]] += 1"), strlen("bins[data[i]]"));
    ck_assert_uint_eq(token_get_operand_length("*p->next.x = 2"), strlen("*p->next.x"));
    ck_assert_uint_eq(token_get_operand_length("a[unclosed"), strlen("a[unclosed"));
}
END_TEST

void add_util_tests(TCase *tests)
{
    tcase_add_test(tests, printable_text_has_no_control_codes);
    tcase_add_test(tests, saved_text_keeps_its_lines);
    tcase_add_loop_test(tests, utf16_is_decoded_only_if_unambiguous, 0, G_N_ELEMENTS(utf16_cases));
    tcase_add_loop_test(tests, spreadsheet_encodings_are_detected, 0,
                        G_N_ELEMENTS(spreadsheet_cases));
    tcase_add_loop_test(tests, file_create_once_never_replaces_a_file, 0, FILE_SYSTEM_COUNT);
    tcase_add_test(tests, each_job_runs_once);
    tcase_add_test(tests, counts_have_separators);
    tcase_add_test(tests, nearest_name_must_be_near);
    tcase_add_test(tests, operands_end_at_their_operator);
}
