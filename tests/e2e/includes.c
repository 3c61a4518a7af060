// Which files a kernel's includes resolve to, and that the compiler then finds each of them.
#include "executor/sanitizer_client.h"
#include "frontend.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/sources.h"
#include "sandbox/shared_memory.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/directives.h"
#include "util/json.h"

// Prepended to each script. `put PATH LINE...` writes a file of the submission "s".
#define SCRIPT_PRELUDE                                                                             \
    "put() { mkdir -p \"$(dirname \"s/$1\")\"; path=s/$1; shift; printf '%s\\n' \"$@\" "           \
    ">\"$path\"; };"

// Each kernel defines OK through its includes. `expected` lists the sources, or a finding's kind.
static const struct {
    const char *script;
    const char *expected;
} include_cases[] = {
    {"put k.cl '/* a */ # /* b */ inc\\' 'lude \\' ' \"a.h\" // c' '// #include \"big.h\"' '/*' "
     "'#include \"big.h\"' '*/'; put a.h '#define OK 1'; truncate -s 2M s/big.h",
     "a.h k.cl"},
    {"put k.cl '#define QUOTE(x) #x' '#define NAME(x) QUOTE(inc/x.h)' '#include NAME(a)';"
     "put inc/a.h '#include NAME(b)'; put inc/b.h '#define OK 1'; put inc/c.h",
     "inc/a.h inc/b.h k.cl"},
    {"put k.cl '#if __has_include(\"absent.h\")' '#error' '#elif __has_include(<a.h>)' "
     "'#define OK 1' '#endif'; put a.h 'not compiled'",
     "a.h k.cl"},
    // Until config.h is read, big.h seems to be included.
    {"put k.cl '#include \"config.h\"' '#ifndef OK' '#include \"other.h\"' '#include \"big.h\"' "
     "'#endif'; put config.h '#define OK 1'; put other.h; truncate -s 2M s/big.h",
     "config.h k.cl"},
    {"put k.cl '#define OK 1' '#if 0'; for i in $(seq 70); do put $i.h; "
     "echo \"#include <$i.h>\" >>s/k.cl; done; echo '#endif' >>s/k.cl",
     "k.cl"},
    {"put src/k.cl '#include \"..\\Inc\\A.h\"' '#include \"../inc/a.h\"';"
     "put inc/a.h '#pragma once' 'constant int once = 1;' '#include \"b.h\"';"
     "put inc/b.h '#include <c.h>'; put src/c.h '#define OK once'",
     "Inc/A.h Inc/b.h inc/a.h inc/b.h src/c.h src/k.cl"},
    {"put k.cl '?\?=include \"a.h\"'; put a.h '%:include \"b.h\"'; put b.h '#define OK 1'",
     "a.h b.h k.cl"},
    {"put k.cl '#ifdef FROM_ASSIGNMENT' '#include \"inc/Given.h\"' '#endif'; put inc/given.h "
     "'#error'",
     "inc/Given.h k.cl"},
    {"echo '#error' >outside.h; put k.cl '#if !__has_include(\"../outside.h\") && "
     "!__has_include(\"/etc/passwd\")' '#define OK 1' '#endif'",
     "k.cl"},
    {"put k.cl '#if 1' '#include \"big.h\"' '#endif'; truncate -s 2M s/big.h", "unreadable"},
    {"put k.cl; for i in $(seq 64); do put $i.h; echo \"#include <$i.h>\" >>s/k.cl; done",
     "unreadable"},
    {"put k.cl; seq -f '#include <%g.h>' 2000 >s/k.cl", "unreadable"},
    {"mkdir s; printf '\\377\\376a\\0\\0\\330b\\0' >s/k.cl", "unreadable"},
};

static void assert_defines_ok(const Sources *sources)
{
    g_autoptr(GError) error = NULL;
    g_auto(SharedMemory) shared_memory = {};
    ASSERT_SUCCEEDS(shared_memory_create(&shared_memory, &error));
    Sanitizer *sanitizer = sanitizer_start(&shared_memory, &error);
    ASSERT_SUCCEEDS(sanitizer);
    g_autofree char *text = g_strconcat(g_hash_table_lookup(sources->files, sources->main),
                                        "kernel void k(global int *g) { *g = OK; }", NULL);
    g_hash_table_insert(sources->files, g_strdup(sources->main), g_steal_pointer(&text));
    g_autoptr(Program) program = NULL;
    g_autoptr(GPtrArray) findings = findings_new();
    ASSERT_SUCCEEDS(sanitizer_compile(sanitizer, sources, &program, findings, &error));
    ck_assert_msg(program, "%s", program ? "" : ((Finding *)findings->pdata[0])->message);
    sanitizer_free(sanitizer);
}

START_TEST(includes_resolve_to_their_files)
{
    g_autofree char *script = g_strconcat(SCRIPT_PRELUDE, include_cases[_i].script, NULL);
    run_shell(script);
    g_autoptr(json_t) defines = json_pack("{ss}", "FROM_ASSIGNMENT", "1");
    g_autoptr(json_t) headers = json_pack("{ss}", "given.h", "#define OK 1\n");
    const Manifest manifest = {.file = "k.cl", .defines = defines, .headers = headers};
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission =
        submission_read(make_test_path("s"), &manifest, READ_COMMIT, &error);
    ASSERT_SUCCEEDS(submission);
    if (!submission->sources) {
        const Finding *finding = submission->findings->pdata[0];
        ck_assert_str_eq(finding_kind_get_name(finding->kind), include_cases[_i].expected);
        return;
    }
    g_autoptr(GString) actual = g_string_new(NULL);
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(submission->sources->files), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path; path = path->next)
        g_string_append_printf(actual, "%s%s", (char *)path->data, path->next ? " " : "");
    ck_assert_str_eq(actual->str, include_cases[_i].expected);
    assert_defines_ok(submission->sources);
}
END_TEST

START_TEST(sim_kernel_includes_through_parents_and_links)
{
    write_file("a/b/k.cl", "#include \"../c.h\"\nkernel void k(global int *g) { *g = VALUE; }");
    write_file("a/c.h", "#include \"../link.h\"");
    write_file("elsewhere/value.h", "#define VALUE 42");
    run_shell("ln -s elsewhere/value.h link.h");
    const char *sim = write_file("a/b/k.sim", "k.cl k 1 1 1 1 1 1 <size=4 fill=0 dump>");
    g_auto(Run) run = CLGRADE("sanitize", sim);
    ASSERT_CONTAINS(run.out, "g[0] = 42");
    g_auto(Run) profile = CLGRADE("profile", sim);
    ck_assert_msg(profile.status == 0, "%s%s", profile.out, profile.err);
}
END_TEST

START_TEST(directives_follow_comments_and_literals)
{
    g_autoptr(GArray) directives = directives_scan("char *s = \"\\\"/*\";\n"
                                                   "#a 'x' /* 1\n#no */ y // \\\n#no\n"
                                                   "int i; #no\n"
                                                   "#\\ \nb");
    ck_assert_uint_eq(directives->len, 2);
    ck_assert_str_eq(g_array_index(directives, Directive, 0).operands, "'x'   y");
    ck_assert_str_eq(g_array_index(directives, Directive, 1).name, "b");
}
END_TEST

void add_include_tests(TCase *tests)
{
    tcase_add_loop_test(tests, includes_resolve_to_their_files, 0, G_N_ELEMENTS(include_cases));
    tcase_add_test(tests, sim_kernel_includes_through_parents_and_links);
    tcase_add_test(tests, directives_follow_comments_and_literals);
}
