// Runs one student's stored files again with the stored seed, and hides nothing.
#include "batch/store.h"
#include "cli/commands.h"
#include "cli/context.h"
#include "course/assignment.h"
#include "course/course.h"
#include "evaluate/evaluation.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "model/evidence.h"
#include "model/result.h"
#include "model/roster.h"
#include "model/sources.h"
#include "model/value.h"
#include "report/terminal.h"
#include "score/score.h"
#include "util/error.h"
#include "util/yaml.h"

static ExitStatus replay_part(const CommandOptions *options, const CommandContext *context,
                              const Assignment *assignment, const StoredPart *part, GError **error)
{
    g_autoptr(Sources) sources = store_read_sources(options->operands[0], part->sources_digest);
    if (!sources) {
        terminal_print(stderr, STYLE_PLAIN, "clgrade: no kernel was read for %s\n",
                       assignment->name);
        return EXIT_FINDINGS;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(assignment, context->device, error);
    if (!evaluator)
        return EXIT_INTERNAL_ERROR;
    g_autoptr(Evidence) evidence =
        evaluate_sources(evaluator, sources, &(EvaluationOptions){.only_case = options->only_case});
    string_assign(&evidence->provenance.commit, part->commit);
    g_autoptr(Result) result = score_evidence(assignment, evidence);
    return print_result(options, result);
}

static ExitStatus replay_parts(const CommandOptions *options, const CommandContext *context,
                               const GPtrArray *parts, GError **error)
{
    ExitStatus worst = EXIT_CLEAN;
    bool has_run = false;
    for (guint i = 0; i < parts->len; i++) {
        const StoredPart *part = parts->pdata[i];
        g_autoptr(Assignment) assignment =
            assignment_open(context->course, part->assignment, error);
        if (assignment && options->only_case &&
            !assignment_find_case(assignment, options->only_case))
            continue;
        const ExitStatus status = assignment
                                      ? replay_part(options, context, assignment, part, error)
                                      : EXIT_INTERNAL_ERROR;
        if (*error)
            return EXIT_INTERNAL_ERROR;
        worst = MAX(worst, status);
        has_run = true;
    }
    return has_run ||
                   error_set(error, ERROR_USAGE, "there is no case named '%s'", options->only_case)
               ? worst
               : EXIT_INTERNAL_ERROR;
}

ExitStatus command_replay(const CommandOptions *options, GError **error)
{
    const char *out = options->operands[0];
    g_autoptr(Roster) roster = store_read_roster(out, error);
    const Student *student = roster ? roster_find_student(roster, options->operands[1]) : NULL;
    if (roster && !student)
        error_set(error, ERROR_USAGE, "%s has no student named '%s'", out, options->operands[1]);
    CommandOptions resolved_options = *options;
    g_autofree char *course = roster ? g_strdup(roster->settings.course) : NULL;
    if (student && !resolved_options.course && course_exists(course))
        resolved_options.course = course;
    g_auto(CommandContext) context = {};
    if (!student || !command_context_open(&context, &resolved_options, error))
        return EXIT_INTERNAL_ERROR;
    g_autofree char *reference = g_build_filename(context.course->root, "reference", NULL);
    if (!require_sandbox(KEYS(reference, out), error) ||
        !store_apply_seed(out, context.course, error))
        return EXIT_INTERNAL_ERROR;
    return replay_parts(&resolved_options, &context, student->parts, error);
}
