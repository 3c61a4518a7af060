// Valid OpenCL C that the front end must accept, and the hints for code that it rejects.
#include "frontend.h"
#include "frontend/opencl/builtins.h"
#include "util/json.h"

// Runs `body` on one work-item, with g[0] set to 3.
static Run sanitize_body(const char *prelude, const char *body)
{
    g_autofree char *source = g_strdup_printf(
        "%s\nkernel void k(global int *g, global int *empty)\n{\n%s\n}\n", prelude, body);
    write_file("k.cl", source);
    return CLGRADE("sanitize", "--json",
                   write_file("k.sim", "k.cl k 1 1 1 1 1 1 <size=4 fill=3 dump> <size=0>"));
}

#define ADD_SIX " for (int i = 0; i < 4; i++) *g += i;\n"

static const struct {
    const char *prelude;
    const char *body;
    const char *expected;
} valid_kernels[] = {
    {"#define N 2\n#define PRAGMA(text) _Pragma(#text)",
     "#pragma unroll \\\n N\n" ADD_SIX "# /* a */ pragma unroll (N) /* b\n*/\n" ADD_SIX
     "PRAGMA(unroll N)" ADD_SIX "_Pragma(\"unroll N\")" ADD_SIX "#pragma ivdep\n" ADD_SIX,
     "g[0] = 33\n"},
    {"#define OPENCL\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable // double\n#ident \"1\"\n"
     "#pragma region it's (\n#line 5 \"other.cl\" // generated\n#define N 1\n#pragma pack(push, "
     "N)\n"
     "typedef struct { char a; int b; } Packed;\n#pragma pack(pop)",
     "*g = sizeof(Packed) * 2.0;", "g[0] = 10\n"},
    {"static inline __attribute__((always_inline, cold, __visibility__(\"hidden\"), nonnull(1)))\n"
     "int __atomic_add_twice(global int *p) { return 2 * *p; }\n"
     "typedef int Pair __attribute__((vector_size(8), may_alias));",
     "int asm = 1, größe = 2; Pair pair = {asm, größe}; *g = __atomic_add_twice(g) + pair[1];",
     "g[0] = 8\n"},
    {"\u3000#define\u2009N 7", "\u2003\u202f*g =\xa0N;", "g[0] = 7\n"},
    {"", "*g = __builtin_clz(*g - 3) + __builtin_ctz(*g - 3);", "g[0] = 64\n"},
};

START_TEST(valid_kernels_run)
{
    g_auto(Run) run = sanitize_body(valid_kernels[_i].prelude, valid_kernels[_i].body);
    ck_assert_msg(run.status == 0, "%s", run.out);
    ASSERT_CONTAINS(json_get_string(run.json, "dump"), valid_kernels[_i].expected);
}
END_TEST

START_TEST(every_maths_builtin_compiles_and_links)
{
    g_autofree char *header = builtins_generate_header();
    g_autoptr(GRegex) pattern =
        g_regex_new("^#define (\\w+)\\((x|x, y|x, n|x, y, z)\\)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) body = g_string_new("int x = *g, y = x, z = x, n = x;\n");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *call = g_match_info_expand_references(match, "(void)\\1(\\2);\n", NULL);
        g_string_append(body, call);
    }
    ASSERT_CONTAINS(body->str, "__builtin_tgammaf(x)");
    g_auto(Run) run = sanitize_body("", body->str);
    ck_assert_msg(run.status == 0, "%s", run.out);
}
END_TEST

START_TEST(access_to_an_empty_buffer_is_out_of_bounds)
{
    g_auto(Run) run = sanitize_body("", "*g = *empty;");
    require_error(run.json, "out-of-bounds");
}
END_TEST

START_TEST(builtin_copies_are_bounds_checked)
{
    g_auto(Run) run =
        sanitize_body("", "int pair[2] = {1, 2}; __builtin_memcpy(g, pair, sizeof pair);");
    require_error(run.json, "out-of-bounds");
}
END_TEST

static const char *const rejected_statements[] = {
    "__builtin_memset(g, 0, *g);",
    "asm volatile(\"nop\");",
    "int *p = __builtin_alloca(4);",
    "*g = (long)__builtin_frame_address(0);",
    "*g = __builtin_amdgcn_workitem_id_x();",
    "*g = __nvvm_read_ptx_sreg_clock();",
    "__sync_fetch_and_add(g, 1);",
    "__atomic_store_n(g, 1, 0);",
    "int x __attribute__((cold, address_space(1)));",
};

START_TEST(unchecked_constructs_are_rejected)
{
    g_auto(Run) run = sanitize_body("", rejected_statements[_i]);
    ASSERT_CONTAINS(json_get_string(require_error(run.json, "compile-error"), "message"),
                    " OpenCL C");
}
END_TEST

// Each has at most 8 errors, after which clang stops.
static const struct {
    const char *body;
    const char *expected_hints[7];
} hint_cases[] = {
    {"work_group_barrier(0);\n*g = work_group_reduce_add(1);\natomic_fetch_min(g, 1);\n"
     "local atomic_uint count;\n*g = get_global_linear_id();\n*g = sub_group_shuffle(1, 0);",
     {"write barrier(", "tree reduction", "atomic_min(", "volatile uint", "get_global_id(0)",
      "whole work-group"}},
    {"int *p = g;\nhalf h;\n*g = sqrtf(1);\nuint32_t u;\n*g = threadIdx.x;\n*g = __expf(1);",
     {"no generic pointers", "vload_half", "write sqrt,", "write uint", "get_local_id(0)",
      "native_exp"}},
    {"*g = –1;\n*g = −1;\n*g = 1；;\n\u200b*g = 1;\n*g = \x96 1;",
     {"(U+2013) with -", "(U+2212) with -", "(U+FF1B) with ;", "invisible character U+200B"}},
    {"printf(“a”);\n*g = 2 × 3;", {"(U+201C) with \"", "(U+00D7) with *"}},
    {"#include “a.h”", {"(U+201C) with \""}},
};

START_TEST(hints_give_the_replacement)
{
    g_auto(Run) run = sanitize_body("", hint_cases[_i].body);
    g_autoptr(GString) hints = g_string_new(NULL);
    size_t index;
    const json_t *finding;
    json_array_foreach (json_object_get(run.json, "findings"), index, finding)
        g_string_append_printf(hints, "%s\n", json_get_string(finding, "hint"));
    for (const char *const *expected = hint_cases[_i].expected_hints; *expected; expected++)
        ASSERT_CONTAINS(hints->str, *expected);
}
END_TEST

void add_language_tests(TCase *tests)
{
    tcase_add_loop_test(tests, valid_kernels_run, 0, G_N_ELEMENTS(valid_kernels));
    tcase_add_test(tests, every_maths_builtin_compiles_and_links);
    tcase_add_test(tests, access_to_an_empty_buffer_is_out_of_bounds);
    tcase_add_test(tests, builtin_copies_are_bounds_checked);
    tcase_add_loop_test(tests, unchecked_constructs_are_rejected, 0,
                        G_N_ELEMENTS(rejected_statements));
    tcase_add_loop_test(tests, hints_give_the_replacement, 0, G_N_ELEMENTS(hint_cases));
}
