// Compares two modules as the linker and other modules see them, function bodies aside.
#pragma once

#include "validator/module/match.h"

// The name that a change to no one symbol is reported under.
#define WHOLE_MODULE "<module>"

// A pass that sees the whole program may make such a change, so none is a counterexample.
typedef void SymbolReporter(void *context, const char *name, const char *change);

void symbols_compare(LLVMModuleRef before, LLVMModuleRef after, const FunctionPairs *pairs,
                     SymbolReporter *report, void *context);
