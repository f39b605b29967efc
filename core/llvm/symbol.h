// The variables, aliases, ifuncs and functions of a module, as the linker sees them.
#pragma once

#include "core/support/vec.h"

#include <glib.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>

typedef struct {
    LLVMValueRef global;
    char *keywords; // what the C API does not tell, as printed: dso_local, the comdat's name, ...
} Symbol;

typedef struct {
    VEC(Symbol) all;
    GHashTable *by_name;
} Symbols;

Symbols symbols_of(LLVMModuleRef module);
// NULL if there is none. Nothing is found by the empty name.
const Symbol *symbols_find(const Symbols *symbols, const char *name);
void symbols_clear(Symbols *symbols);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Symbols, symbols_clear)

// The stated alignment of a variable or a function, or else the one that it gets.
unsigned symbol_alignment(LLVMValueRef global);
// NULL if it is in none.
LLVMComdatRef symbol_comdat(LLVMValueRef global);
