#include "launch/scope.h"
#include "launch/number.h"
#include "model/params.h"
#include "model/plan.h"

struct Scope {
    GHashTable *variables; // by name
    GPtrArray *names;      // owns the keys of `variables`
};

const Variable *scope_find(const Scope *scope, const char *name)
{
    return name ? g_hash_table_lookup(scope->variables, name) : NULL;
}

bool scope_has_kind(const Scope *scope, const char *name, VariableKind kind)
{
    const Variable *variable = scope_find(scope, name);
    return variable && variable->kind == kind;
}

void scope_set(Scope *scope, const char *name, Variable variable)
{
    Variable *existing = g_hash_table_lookup(scope->variables, name);
    if (existing) {
        *existing = variable;
        return;
    }
    char *key = g_strdup(name);
    g_ptr_array_add(scope->names, key);
    g_hash_table_insert(scope->variables, key, g_memdup2(&variable, sizeof variable));
}

static Variable convert_param(const Param *param)
{
    if (param->kind == PARAM_TEXT)
        return (Variable){VARIABLE_MACRO, .text = param->text};
    return (Variable){VARIABLE_NUMBER, param->kind == PARAM_FLOAT
                                           ? number_from_double(param->number)
                                           : number_from_integer(param->integer)};
}

static bool has_equal_value(const Argument *left, const Argument *right)
{
    return left->size == right->size && memcmp(left->value, right->value, left->size) == 0;
}

// A name stands for the first argument that has it. If it is also a parameter or a define, it
// passes that argument only if the harness passes no other value under that name.
static void add_arguments(Scope *scope, const GArray *arguments, GHashTable *varying_names)
{
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        if (!argument->name || argument->kind == ARGUMENT_BUFFER)
            continue;
        Variable *variable = g_hash_table_lookup(scope->variables, argument->name);
        if (!variable) {
            scope_set(scope, argument->name, (Variable){VARIABLE_ARGUMENT, .argument = argument});
        } else if (variable->kind != VARIABLE_ARGUMENT && argument->kind == ARGUMENT_VALUE) {
            if (variable->argument && !has_equal_value(variable->argument, argument))
                g_hash_table_add(varying_names, argument->name);
            variable->argument =
                g_hash_table_contains(varying_names, argument->name) ? NULL : argument;
        }
    }
}

Scope *scope_new(const Plan *base)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                     g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < base->numbers->items->len; i++)
        scope_set(scope, params_get(base->numbers, i)->name,
                  convert_param(params_get(base->numbers, i)));
    g_autoptr(GHashTable) varying_names = g_hash_table_new(g_str_hash, g_str_equal);
    add_arguments(scope, base->values, varying_names);
    for (guint i = 0; i < base->launches->len; i++)
        add_arguments(scope, ((const Launch *)base->launches->pdata[i])->arguments, varying_names);
    for (guint i = 0; i < base->buffers->len; i++)
        scope_set(scope, ((const Buffer *)base->buffers->pdata[i])->name,
                  (Variable){VARIABLE_BUFFER, .buffer = i});
    return scope;
}

void scope_free(Scope *scope)
{
    g_hash_table_unref(scope->variables);
    g_ptr_array_unref(scope->names);
    g_free(scope);
}

char *scope_list_names(const Scope *scope)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < scope->names->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)scope->names->pdata[i]);
    return g_string_free(text, FALSE);
}
