// The names that a launch file can use.
#pragma once

#include "launch/number.h"
#include "model/plan.h"

#include <glib.h>

typedef enum {
    VARIABLE_NUMBER,
    VARIABLE_BUFFER,
    VARIABLE_MACRO,    // a define of the assignment that is not a decimal integer
    VARIABLE_ARGUMENT, // a value or a local array that the harness passes
} VariableKind;

typedef struct {
    VariableKind kind;
    Number number;    // of a VARIABLE_NUMBER
    unsigned buffer;  // of a VARIABLE_BUFFER: its index in the plan
    const char *text; // of a VARIABLE_MACRO
    // What the name passes to a kernel on its own. Always set for a VARIABLE_ARGUMENT.
    const Argument *argument;
} Variable;

typedef struct Scope Scope;

// Returns the parameters, defines, values and buffers of `base`, which must outlive the result.
Scope *scope_new(const Plan *base);
void scope_free(Scope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scope, scope_free)

// Returns NULL if `name` is NULL or not defined. The result is valid until `name` is set again.
const Variable *scope_find(const Scope *scope, const char *name);
bool scope_has_kind(const Scope *scope, const char *name, VariableKind kind);
void scope_set(Scope *scope, const char *name, Variable variable);
// Returns the names in the order of their definitions, with commas. The caller frees the result.
char *scope_list_names(const Scope *scope);
