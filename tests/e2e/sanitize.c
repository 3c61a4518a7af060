// `clgrade sanitize` as a user sees it, and the sources that the compiler rejects.
#include "frontend.h"
#include "util/arithmetic.h"
#include "util/json.h"

static Run run_sanitize(const char *source, const char *launch, const char *option)
{
    write_file("k.cl", source);
    g_autofree char *text = g_strconcat("k.cl k ", launch, NULL);
    return CLGRADE("sanitize", write_file("k.sim", text), option);
}

#define ONE_ITEM "1 1 1 1 1 1 <size=4 fill=0>"
#define KERNEL(body) "kernel void k(global int *g)\n{\n" body "\n}\n"

START_TEST(a_race_is_shown_in_full)
{
    g_auto(Run) run = run_sanitize(
        "#define DIGIT (get_global_id(0) % 10)\n" KERNEL("\t/* count */ g[DIGIT]  +=  1;"),
        "20 1 1 20 1 1 <size=40 fill=0>", NULL);
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "k.cl:4:14: error: data race on g[0] [data-race]\n"
                              "    4 |  /* count */ g[DIGIT]  +=  1;\n"
                              "      |              ^~~~~~~~ work-item 0 writes it\n"
                              "      |              ^~~~~~~~ work-item 10 reads it\n"
                              "  Both can read the same old value, so one update is lost.\n"
                              "  Try: atomic_inc(&g[DIGIT])\n"
                              "  Seen 20 times with 20 work-items in groups of 20.\n\n");
}
END_TEST

START_TEST(dumps_and_printf_reach_the_output)
{
    g_auto(Run) run = run_sanitize(
        KERNEL("*g = 255; printf(\"%5.2f|%v2hld|%s|%#x|%c|%ld|%hhd|%%|%n\\033\\n\", 1.5f, "
               "(int2)(1, -2), \"hi\", 255, 'a', -1L, 255);"),
        "1 1 1 1 1 1 <size=4 fill=0 hex dump>", NULL);
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(
        run.out,
        " 1.50|1,-2|hi|0xff|a|-1|-1|%|%n?\n\nArgument 'g': 4 bytes\n  g[0] = 0x000000FF\n\n");
}
END_TEST

START_TEST(endless_printf_is_a_timeout_with_capped_output)
{
    g_auto(Run) run =
        run_sanitize(KERNEL("for (;;) printf(\"\\xff %d\\n\", *g);"), ONE_ITEM, "--json");
    ck_assert_uint_eq(json_get_unsigned(require_error(run.json, "timeout"), "line"), 3);
    ck_assert_uint_lt(strlen(run.out), MIB);
}
END_TEST

START_TEST(the_step_budget_can_be_set)
{
    static const char source[] = KERNEL("for (int i = 0; i < 1000000; i++) *g += i;");
    g_auto(Run) default_run = run_sanitize(source, ONE_ITEM, "--json");
    g_auto(Run) limited_run = run_sanitize(source, ONE_ITEM, "--steps=1000");
    ck_assert_int_eq(default_run.status, 0);
    ASSERT_CONTAINS(limited_run.out, "[timeout]");
}
END_TEST

START_TEST(lines_that_never_ran_are_listed)
{
    g_auto(Run) run =
        run_sanitize(KERNEL("if (*g > 5)\n*g = 1;\nelse\n*g = 2;"), ONE_ITEM, "--json");
    g_autofree char *lines = json_dumps(json_object_get(run.json, "unrun_lines"), JSON_COMPACT);
    ck_assert_str_eq(lines, "[{\"file\":\"k.cl\",\"line\":4}]");
}
END_TEST

#define TEN(x) x x x x x x x x x x
#define TENFOLD_MACRO(a, b) "#define " a " " TEN(b " ") "\n"

static const struct {
    const char *source;
    const char *kind;
    unsigned line;
    const char *message;
} rejected_sources[] = {
    {"#line 500 \"other.cl\"\n" KERNEL("*g = nothing;"), "compile-error", 4,
     "undeclared identifier 'nothing'"},
    {"// caf\xe9\n" KERNEL("*g = \xff;"), "compile-error", 4, "UTF-8"},
    {"#include \"/etc/passwd\"\n" KERNEL(""), "compile-error", 1, "file not found"},
    {"#include \"../outside.h\"\n" KERNEL(""), "compile-error", 1, "file not found"},
    {"#include \"k.cl\"\n", "compile-error", 1, "nested too deeply"},
    {TENFOLD_MACRO("A", "B") TENFOLD_MACRO("B", "C") TENFOLD_MACRO("C", "D") TENFOLD_MACRO("D", "E")
         TENFOLD_MACRO("E", "F") TENFOLD_MACRO("F", "G") TENFOLD_MACRO("G", "H") TENFOLD_MACRO(
             "H", "I") TENFOLD_MACRO("I", "J") TENFOLD_MACRO("J", "1+") KERNEL("*g = A 1;"),
     "compile-error", 0, "too large"},
    {KERNEL("__asm__(\"nop\");"), "compile-error", 3, "only standard OpenCL C"},
    {KERNEL("*g = __builtin_readcyclecounter();"), "compile-error", 3, "only standard OpenCL C"},
    {"int getpid(void);\n" KERNEL("*g = getpid();"), "compile-error", 4, "never defined"},
    {"__attribute__((overloadable)) int other(int);\n" KERNEL("*g = other(1);"), "compile-error", 4,
     "has no 'other'"},
    {"int f(int x) { return x ? f(x - 1) : 0; }\n" KERNEL("*g = f(3);"), "compile-error", 1,
     "no recursion"},
    {KERNEL("int huge[1L << 40]; huge[*g] = 1;"), "limit", 0, "private memory"},
    {KERNEL("local int huge[1L << 40]; huge[*g] = 1;"), "limit", 0, "local and private"},
    {KERNEL("local int huge[1L << 58]; huge[*g] = 1;"), "limit", 0, "local and private"},
};

START_TEST(invalid_sources_get_a_finding)
{
    g_auto(Run) run = run_sanitize(rejected_sources[_i].source, ONE_ITEM, "--json");
    const json_t *finding = require_error(run.json, rejected_sources[_i].kind);
    ASSERT_CONTAINS(json_get_string(finding, "message"), rejected_sources[_i].message);
    ck_assert_uint_eq(json_get_unsigned(finding, "line"), rejected_sources[_i].line);
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(compile_errors_are_truncated)
{
    g_autoptr(GString) source = g_string_new(NULL);
    while (source->len < MIB / 2)
        g_string_append_printf(source, "constant int x%zu = y;\n", source->len);
    g_auto(Run) run = run_sanitize(source->str, ONE_ITEM, "--json");
    ck_assert_uint_eq(json_get_unsigned(require_error(run.json, "compile-error"), "line"), 1);
    ck_assert_uint_lt(strlen(run.out), 8 * KIB);
}
END_TEST

START_TEST(errors_in_a_header_name_the_header)
{
    write_file("parts/h.h", "\n\nint f(void) { return missing; }\n");
    g_auto(Run) run = run_sanitize("#include \"parts/h.h\"\n" KERNEL(""), ONE_ITEM, NULL);
    ASSERT_CONTAINS(run.out, "parts/h.h:3:22: error: use of undeclared identifier");
}
END_TEST

START_TEST(images_are_unsupported)
{
    g_auto(Run) run =
        run_sanitize("kernel void k(read_only image2d_t image) {}", "1 1 1 1 1 1 <size=4>", NULL);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.out, "limit of the tool");
}
END_TEST

START_TEST(an_invalid_sim_file_is_not_a_finding)
{
    g_auto(Run) run = run_sanitize(KERNEL(""), "1 1 1 1 1 1\n<size=8>\n1", NULL);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "k.sim:3: the file ends");
}
END_TEST

void add_sanitize_tests(TCase *tests)
{
    tcase_add_test(tests, a_race_is_shown_in_full);
    tcase_add_test(tests, dumps_and_printf_reach_the_output);
    tcase_add_test(tests, endless_printf_is_a_timeout_with_capped_output);
    tcase_add_test(tests, the_step_budget_can_be_set);
    tcase_add_test(tests, lines_that_never_ran_are_listed);
    tcase_add_loop_test(tests, invalid_sources_get_a_finding, 0, G_N_ELEMENTS(rejected_sources));
    tcase_add_test(tests, compile_errors_are_truncated);
    tcase_add_test(tests, errors_in_a_header_name_the_header);
    tcase_add_test(tests, images_are_unsupported);
    tcase_add_test(tests, an_invalid_sim_file_is_not_a_finding);
    add_include_tests(tests);
    add_language_tests(tests);
}
