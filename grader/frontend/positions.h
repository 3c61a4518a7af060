// Maps positions in the preprocessed text to the file, line and column that the student wrote.
#pragma once

#include "frontend/unit.h"
#include "model/finding.h"

#include <glib.h>
#include <llvm-c/Types.h>

Position instruction_get_position(LLVMValueRef instruction); // line 0 if it has none
Position unit_get_position(const Unit *unit, const char *pointer_into_text);
const char *unit_get_text_at(const Unit *unit, Position position);
const LineOrigin *unit_get_line_origin(const Unit *unit, unsigned line); // never NULL

// The caller owns the strings of the result.
SourceLocation unit_get_location(const Unit *unit, Position position);

// Appends a compile error at `position`, and returns it. `findings` owns it.
Finding *unit_add_error(const Unit *unit, Position position, GPtrArray *findings,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);
