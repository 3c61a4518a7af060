#include "cli/options.h"
#include "cli/commands.h"
#include "submission/layout.h"

#define STRING(field) G_OPTION_ARG_FILENAME, offsetof(CommandOptions, field)
#define LIST(field) G_OPTION_ARG_FILENAME_ARRAY, offsetof(CommandOptions, field)
#define FLAG(field) G_OPTION_ARG_NONE, offsetof(CommandOptions, field)
#define NUMBER(field) G_OPTION_ARG_INT, offsetof(CommandOptions, field)

static const struct {
    const char *name;
    GOptionArg kind;
    size_t offset;
    const char *description; // NULL for an internal option
    const char *value;
} option_table[] = {
    {"to", STRING(to), "canvas, moodle, csv, feedback or similarity", "FORMAT"},
    {"out", STRING(out), "The output path", "PATH"},
    {"into", STRING(into), "The gradebook or worksheet that the LMS exported", "FILE"},
    {"column", STRING(column), "The title of the column to fill", "TITLE"},
    {"course", STRING(course), "The course directory (default: the current directory)", "DIR"},
    {"device", STRING(device), "gpu, cpu or part of a name (default: a GPU if there is one)",
     "DEVICE"},
    {"language", STRING(language), "opencl, cuda or opencl,cuda", "LANGUAGES"},
    {"program", STRING(program), "Students write the host code too: opencl or cuda", "LANGUAGE"},
    {"case", STRING(only_case), "Run one case, and show what the kernel prints", "CASE"},
    {"reveal", FLAG(reveal), "Show hidden cases in full (for staff)"},
    {"profile", FLAG(profile), "Show every line's counts"},
    {"watch", FLAG(watch), "Check again whenever the kernel is saved"},
    {"html", STRING(html), "Also write the result as an HTML page", "FILE"},
    {"annotate", FLAG(annotate), "Mark the findings' lines in GitHub Actions"},
    {"steps", G_OPTION_ARG_INT64, offsetof(CommandOptions, steps),
     "Steps that a work-item may take between barriers", "N"},
    {"report", STRING(report), "Also write the findings and the summary as JSON", "FILE"},
    {"check-all", FLAG(check_all), "Check every group of every launch, however long it takes"},
    {"timeout", STRING(timeout),
     "Seconds without an API call that count as a hang (default: 60; 0: no limit)", "N"},
    {"url", STRING(url), "For a roster without URLs; may contain {username} and {team}", "PATTERN"},
    {"layout", STRING(layout), LAYOUT_NAMES " (default: detected)", "LAYOUT"},
    {"policy", STRING(policy), "The grading file (default: grading/NAME.yaml)", "FILE"},
    {"ref", STRING(ref), "The branch or tag to grade (default: HEAD)", "REF"},
    {"deadline", STRING(deadline), "Such as '2027-02-01 23:59 Europe/London'", "TIME"},
    {"no-lower", FLAG(no_lower), "Keep each earlier mark that is higher"},
    {"fresh", FLAG(fresh), "Run every kernel again"},
    {"skip-speed", FLAG(skip_speed), "Check results and races only; no times, profile or rules"},
    {"jobs", NUMBER(jobs), "Kernels to check at a time (default: one for each core)", "N"},
    {"shard", STRING(shard), "Do one part of the work, for a later run to merge", "I/N"},
    {"queued", FLAG(queued)},
    {"slurm", FLAG(slurm), "Submit a job array, wait for it and merge"},
    {"tasks", NUMBER(tasks), "The size of the job array (default: one for 25 kernels)", "N"},
    {"sbatch", LIST(sbatch), "An option for sbatch, such as --sbatch=--gpus=1", "OPTION"},
    {"json", FLAG(json), "Print one JSON object"},
    {G_OPTION_REMAINING, LIST(operands)},
};

void options_add_entries(GOptionContext *context, const char *names, CommandOptions *options)
{
    for (size_t i = 0; i < G_N_ELEMENTS(option_table); i++) {
        g_autofree char *word = g_strdup_printf(" %s ", option_table[i].name);
        const GOptionEntry entry = {
            .long_name = option_table[i].name,
            .flags = option_table[i].description ? 0 : G_OPTION_FLAG_HIDDEN,
            .arg = option_table[i].kind,
            .arg_data = (char *)options + option_table[i].offset,
            .description = option_table[i].description,
            .arg_description = option_table[i].value,
        };
        if (!option_table[i].name[0] || strstr(names, word))
            g_option_context_add_main_entries(context, (const GOptionEntry[]){entry, {}}, NULL);
    }
}

void command_options_clear(CommandOptions *options)
{
    for (size_t i = 0; i < G_N_ELEMENTS(option_table); i++) {
        void *field = (char *)options + option_table[i].offset;
        if (option_table[i].kind == G_OPTION_ARG_FILENAME)
            g_free(*(char **)field);
        else if (option_table[i].kind == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(GStrv *)field);
    }
}
