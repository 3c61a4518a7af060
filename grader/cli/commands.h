// The entry point of each command, with the options and exit statuses that all commands share.
#pragma once

#include <glib.h>

typedef enum {
    EXIT_CLEAN = 0,          // the kernel has no errors
    EXIT_FINDINGS = 1,       // the kernel has errors
    EXIT_INTERNAL_ERROR = 2, // clgrade could not complete the command
} ExitStatus;

typedef struct {
    GStrv operands;
    guint operand_count;
    char *course;
    char *device;
    char *out;
    char *only_case;
    char *html;
    char *url;
    char *policy;
    char *ref;
    char *deadline;
    char *layout;
    char *shard;
    char *to;
    char *into;
    char *column;
    char *language;
    char *program;
    char *report;
    char *timeout;
    GStrv sbatch;
    int jobs;
    int tasks;
    gint64 steps;
    gboolean check_all;
    gboolean watch;
    gboolean annotate;
    gboolean queued;
    gboolean fresh;
    gboolean no_lower;
    gboolean skip_speed;
    gboolean slurm;
    gboolean json;
    gboolean reveal;
    gboolean profile;
} CommandOptions;

// A command that returns EXIT_INTERNAL_ERROR sets `error`, unless it has already printed the cause.
ExitStatus command_check(const CommandOptions *options, GError **error);
ExitStatus command_sanitize(const CommandOptions *options, GError **error);
ExitStatus command_run(const CommandOptions *options, GError **error);
// command_run() that prints the profile that marks would use.
ExitStatus command_profile_program(const CommandOptions *options, GError **error);
ExitStatus command_profile(const CommandOptions *options, GError **error);
ExitStatus command_grade(const CommandOptions *options, GError **error);
ExitStatus command_collect(const CommandOptions *options, GError **error);
ExitStatus command_export(const CommandOptions *options, GError **error);
ExitStatus command_replay(const CommandOptions *options, GError **error);
ExitStatus command_start(const CommandOptions *options, GError **error);
ExitStatus command_list(const CommandOptions *options, GError **error);
ExitStatus command_kit(const CommandOptions *options, GError **error);
ExitStatus command_gradescope(const CommandOptions *options, GError **error);
ExitStatus command_autograde(const CommandOptions *options, GError **error);
ExitStatus command_calibrate(const CommandOptions *options, GError **error);
ExitStatus command_validate(const CommandOptions *options, GError **error);
ExitStatus command_new(const CommandOptions *options, GError **error);
ExitStatus command_doctor(const CommandOptions *options, GError **error);
