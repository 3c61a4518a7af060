// End-to-end scenarios: each tests/e2e/GROUP/NAME.sh runs beside a copy of the test course, after
// tests/prelude.sh. Each directory is a test group.
#include "support.h"
#include "util/fs.h"

static GPtrArray *script_paths;

START_TEST(scenario_passes)
{
    copy_course();
    g_autofree char *script = g_strdup_printf(". \"$ROOT/%s\"", (char *)script_paths->pdata[_i]);
    run_shell(script);
}
END_TEST

void add_scenario_tests(TCase *tests, const char *directory)
{
    if (!script_paths)
        script_paths = g_ptr_array_new_with_free_func(g_free);
    const int first_index = (int)script_paths->len;
    g_auto(GStrv) names = directory_list(directory, NULL);
    for (GStrv name = names; name && *name; name++) {
        if (g_str_has_suffix(*name, ".sh"))
            g_ptr_array_add(script_paths, g_build_filename(directory, *name, NULL));
    }
    tcase_add_loop_test(tests, scenario_passes, first_index, (int)script_paths->len);
}
