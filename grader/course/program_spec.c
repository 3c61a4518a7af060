#include "course/program_spec.h"
#include "course/program_layout.h"

OutputCheck *output_check_new(void)
{
    OutputCheck *check = g_new0(OutputCheck, 1);
    check->ignored_lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    return check;
}

static void output_check_free(void *data)
{
    OutputCheck *check = data;
    g_free(check->file);
    g_strfreev(check->contains);
    g_strfreev(check->excludes);
    g_free(check->expected_path);
    g_ptr_array_unref(check->ignored_lines);
    g_free(check);
}

ProgramRun *program_run_new(const char *name)
{
    ProgramRun *run = g_new0(ProgramRun, 1);
    run->name = g_strdup(name);
    run->data_files = course_files_new();
    run->checks = g_ptr_array_new_with_free_func(output_check_free);
    return run;
}

void program_run_free(ProgramRun *run)
{
    g_free(run->name);
    g_free(run->executable);
    g_strfreev(run->arguments);
    g_strfreev(run->environment);
    g_ptr_array_unref(run->data_files);
    g_free(run->dataset_path);
    g_free(run->stdin_path);
    g_ptr_array_unref(run->checks);
    g_free(run->checker_path);
    g_free(run);
}

void program_spec_free(ProgramSpec *spec)
{
    program_layout_clear(&spec->layout);
    g_ptr_array_unref(spec->staff_files);
    g_strfreev(spec->listed_staff_paths);
    g_free(spec->build_command);
    g_free(spec->default_executable);
    g_free(spec);
}
