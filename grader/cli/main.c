#include "cli/commands.h"
#include "cli/context.h"
#include "cli/nvcc.h"
#include "cli/options.h"
#include "model/parallelism.h"
#include "report/terminal.h"
#include "serialize/result.h"
#include "util/error.h"
#include "util/json.h"
#include "util/string.h"
#include "util/version.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const char *operands;
    guint min_operands;
    guint max_operands;
    const char *options; // their names, between spaces
    const char *summary;
    const char *example;
    ExitStatus (*run)(const CommandOptions *options, GError **error);
} Command;

static const Command commands[] = {
    {"start", "NAME [DIR]", 1, 2, " course language ",
     "Make a git repository with the skeleton and the handout, or those of a homework.",
     "start histogram", command_start},
    {"list", "", 0, 0, " course ", "Show the course's assignments and their versions.", "list",
     command_list},
    {"check", "[NAME] [PATH]", 0, 2, " course device json case reveal profile watch html annotate ",
     "Grade one submission: a kernel file, a directory or a git repository.",
     "check histogram ~/my-histogram", command_check},
    {"run", "-- TARGET [ARG...]", 1, G_MAXUINT, " course report check-all timeout ",
     "Run a whole OpenCL or CUDA program, or its source file, under the sanitizer.",
     "run -- saxpy.cu 1000000", command_run},
    {"sanitize", "FILE.sim", 1, 1, " json steps ",
     "Run one launch, in Oclgrind's format, under the sanitizer.", "sanitize scan.sim",
     command_sanitize},
    {"profile", "FILE.sim | -- TARGET [ARG...]", 1, G_MAXUINT, " course device json report ",
     "Count the GPU operations of each line in one launch or a whole program, and forecast its "
     "time.",
     "profile scan.sim", command_profile},
    {"grade", "NAME SOURCE --out DIR", 2, 2,
     " course device json out url layout policy ref deadline jobs fresh no-lower skip-speed shard "
     "queued "
     "slurm tasks sbatch ",
     "Grade a class: a directory, an LMS download, a roster CSV or a collection.",
     "grade histogram roster.csv --out results", command_grade},
    {"collect", "SOURCE --out DIR", 1, 1, " course out url layout ",
     "Take a snapshot of each submission, which later pushes cannot change.",
     "collect roster.csv --out collected", command_collect},
    {"replay", "DIR STUDENT", 2, 2, " course device json case profile ",
     "Run one graded student again, with the stored seed and nothing hidden.",
     "replay results ada --case h2", command_replay},
    {"export", "DIR --to FORMAT", 1, 1, " to out into column ",
     "Write a gradebook, feedback, or a directory for a similarity checker.",
     "export results --to canvas --into gradebook.csv --out upload.csv", command_export},
    {"calibrate", "[NAME]", 0, G_MAXUINT, " course device ",
     "Store the reference's timings and forecasts, and a GPU's rates.",
     "calibrate matmul --device gpu", command_calibrate},
    {"validate", "[NAME]", 0, G_MAXUINT, " course device ",
     "Verify that an assignment grades its reference kernels as intended.", "validate histogram",
     command_validate},
    {"new", "NAME", 1, 1, " course language program ",
     "Write a small working assignment into a course, to edit.",
     "new row-sums --course ~/my-course", command_new},
    {"kit", "DIR [NAME...]", 1, G_MAXUINT, " course ",
     "Copy the course without anything secret, for students.", "kit week-3-kit histogram reduce",
     command_kit},
    {"gradescope", "NAME", 1, 1, " course out ",
     "Build the zip that Gradescope takes as its autograder.",
     "gradescope histogram --out autograder.zip", command_gradescope},
    {"autograde", "PLATFORM NAME [PATH]", 2, 3, " course device out ",
     "Grade one submission for gradescope, classroom50 or prairielearn.",
     "autograde prairielearn histogram", command_autograde},
    {"doctor", "", 0, 0, " course device ",
     "Show the devices, the compiler and the sandbox, and what is missing.", "doctor",
     command_doctor},
};

static void print_usage(FILE *stream)
{
    terminal_print(stream, STYLE_PLAIN,
                   "Usage: clgrade COMMAND [OPTIONS]\n\nGrades OpenCL and CUDA code: results, "
                   "races and speed.\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        terminal_print(stream, STYLE_PLAIN, "  %-10s %s\n", commands[i].name, commands[i].summary);
    terminal_print(stream, STYLE_PLAIN, "  %-10s %s\n", "nvcc",
                   "Build a CUDA program for 'run', with nvcc's options.");
    terminal_print(stream, STYLE_PLAIN, "\n'clgrade COMMAND --help' shows a command's options.\n");
}

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
        names[i] = commands[i].name;
    }
    if (string_find_nearest(name, names))
        error_set(error, ERROR_USAGE, "there is no command '%s'; did you mean '%s'?", name,
                  string_find_nearest(name, names));
    else
        error_set(error, ERROR_USAGE, "there is no command '%s'; 'clgrade --help' lists them",
                  name);
    return NULL;
}

static bool parse_arguments(const Command *command, int argc, char **argv, CommandOptions *options,
                            GError **error)
{
    g_autofree char *program = g_strconcat("clgrade ", command->name, NULL);
    g_autofree char *example = g_strdup_printf("Example:\n  clgrade %s\n", command->example);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    // The arguments after a program's name are the program's.
    g_option_context_set_strict_posix(context, command->run == command_run);
    options_add_entries(context, command->options, options);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    options->operand_count = options->operands ? g_strv_length(options->operands) : 0;
    return (options->operand_count >= command->min_operands &&
            options->operand_count <= command->max_operands) ||
           error_set(error, ERROR_USAGE, "usage: %s %s", program, command->operands);
}

static ExitStatus run_command(int argc, char **argv, CommandOptions *options, GError **error)
{
    if (argc > 0 && g_str_has_suffix(argv[0], "nvcc"))
        return command_nvcc((const char *const *)argv + 1, error);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_INTERNAL_ERROR;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    if (g_str_equal(argv[1], "--version")) {
        terminal_print(stdout, STYLE_PLAIN, "clgrade %s\n", CLGRADE_VERSION);
        return EXIT_CLEAN;
    }
    if (g_str_equal(argv[1], "nvcc"))
        return command_nvcc((const char *const *)argv + 2, error);
    const Command *command = find_command(argv[1], error);
    return command && parse_arguments(command, argc - 1, argv + 1, options, error) &&
                   parallelism_read_environment(&(Parallelism){}, error)
               ? command->run(options, error)
               : EXIT_INTERNAL_ERROR;
}

static void exit_on_signal(int signal_number)
{
    _exit(128 + signal_number);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8"); // for option parsing; LC_NUMERIC stays "C"
    // A container's first process ignores each signal that it does not handle.
    if (getpid() == 1) {
        (void)signal(SIGINT, exit_on_signal);
        (void)signal(SIGTERM, exit_on_signal);
    }
    g_autoptr(GError) error = NULL;
    g_auto(CommandOptions) options = {};
    ExitStatus status = run_command(argc, argv, &options, &error);
    if (error && options.json) {
        g_autoptr(json_t) result =
            json_pack("{si ss sn so s[]}", "format", RESULT_FORMAT, "status", "error", "score",
                      "error", json_new_string(error->message), "findings");
        print_json(result);
    }
    if (!error && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set(&error, ERROR_SYSTEM, "cannot write the output");
        status = EXIT_INTERNAL_ERROR;
    }
    if (error)
        terminal_print(stderr, STYLE_PLAIN, "clgrade: %s\n", error->message);
    return (int)status;
}
