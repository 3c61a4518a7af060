// Gathers a kernel's file, the files that it includes and its launch file.
//
// Includes are found in rounds. Each round lists the includes that the preprocessor executes on the
// files known so far, and reads those files from the tree. A round that needs no new file saw the
// same text as the compiler will, so its list is exact.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"
#include "submission/tree.h"

#include <glib.h>

// Sets the submission's sources, or adds a finding if they are too large. Sets `*error` only with
// TREE_ERROR.
TreeOutcome gather_sources(Tree *tree, const char *main, const Manifest *manifest,
                           Submission *submission, GError **error);
