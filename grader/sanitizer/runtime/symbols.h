// The runtime functions that compiled code calls. A module declares them by name, and the JIT
// resolves the names from this table.
#pragma once

#include <stddef.h>

// The name of `function` in a module. No identifier in a kernel can contain the dot.
#define RUNTIME_SYMBOL(function) "clgrade.runtime." #function

typedef struct {
    const char *name;
    void (*function)(void); // cast from its real type
} RuntimeSymbol;

// Returns a static array of `*count` symbols.
const RuntimeSymbol *runtime_get_symbols(size_t *count);
