// The table of command-line options.
#pragma once

#include "cli/commands.h"

#include <glib.h>

// Adds the options in `names` to `context`, which parses them into `options`. Each name in `names`
// has a space before and after it.
void options_add_entries(GOptionContext *context, const char *names, CommandOptions *options);
void command_options_clear(CommandOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandOptions, command_options_clear)
