// Decides which file of a Tree is an assignment's kernel or program, and reads it.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"
#include "submission/tree.h"

#include <glib.h>

// The caller frees the result. In READ_COMMIT mode, the result can have FINDING_UNREADABLE notes.
Submission *search_tree(Tree *tree, const Manifest *manifest, ReadMode mode, GError **error);
// Whether the arguments have the same kernel, and `superset` has the text of each file of `subset`.
bool sources_contain(const Sources *superset, const Sources *subset);
