#include "batch/export.h"
#include "cli/commands.h"

ExitStatus command_export(const CommandOptions *options, GError **error)
{
    const ExportOptions export_options = {options->operands[0], options->to, options->out,
                                          options->into, options->column};
    bool is_complete = false;
    return batch_export(&export_options, &is_complete, error) && is_complete ? EXIT_CLEAN
                                                                             : EXIT_INTERNAL_ERROR;
}
