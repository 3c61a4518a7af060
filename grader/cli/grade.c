#include "batch/batch.h"
#include "batch/options.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "course/course.h"
#include "serialize/result.h"
#include "util/error.h"
#include "util/json.h"
#include "util/yaml.h"

static bool read_shard(const CommandOptions *options, BatchOptions *batch_options, GError **error)
{
    if (!options->shard)
        return true;
    g_auto(GStrv) numbers = g_strsplit(options->shard, "/", 2);
    guint64 shard;
    guint64 shards;
    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 1, INT_MAX, &shards, NULL) ||
        !g_ascii_string_to_unsigned(numbers[0], 10, 1, shards, &shard, NULL))
        return error_set(error, ERROR_USAGE, "--shard takes I/N, with I from 1 to N");
    batch_options->shard = (unsigned)shard;
    batch_options->shards = (unsigned)shards;
    return !(options->slurm || options->fresh) ||
           error_set(error, ERROR_USAGE, "--shard cannot go with --slurm or --fresh");
}

ExitStatus command_grade(const CommandOptions *options, GError **error)
{
    g_autoptr(json_t) results = options->json ? json_object() : NULL;
    BatchOptions batch_options = {
        .name = options->operands[0],
        .source = options->operands[1],
        .out = options->out,
        .device = options->device,
        .url = options->url,
        .policy = options->policy,
        .ref = options->ref,
        .deadline = options->deadline,
        .layout = options->layout,
        .jobs = (unsigned)MAX(options->jobs, 0),
        .is_queued = options->queued && options->shard,
        .is_fresh = options->fresh,
        .never_lowers = options->no_lower,
        .skips_speed = options->skip_speed,
        .uses_slurm = options->slurm,
        .tasks = (unsigned)MAX(options->tasks, 0),
        .sbatch = (const char *const *)options->sbatch,
        .results = results,
        .report = options->json ? stderr : stdout,
    };
    if (!require_output_path(options, error) || !read_shard(options, &batch_options, error))
        return EXIT_INTERNAL_ERROR;
    g_autoptr(Course) course = find_course(options, error);
    g_autofree char *reference = course ? g_build_filename(course->root, "reference", NULL) : NULL;
    bool is_complete = false;
    // Under Slurm no kernel runs here, and each task checks its own node.
    if (!course ||
        (!options->slurm &&
         !require_sandbox(KEYS(reference, batch_options.source, batch_options.out), error)) ||
        !batch_grade(course, &batch_options, &is_complete, error))
        return EXIT_INTERNAL_ERROR;
    if (results) {
        g_autoptr(json_t) all = json_pack("{si ss sO}", "format", RESULT_FORMAT, "assignment",
                                          batch_options.name, "results", results);
        print_json(all);
    }
    return is_complete ? EXIT_CLEAN : EXIT_INTERNAL_ERROR;
}
