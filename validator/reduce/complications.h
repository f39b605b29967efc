// What an edit must not bring into a program that is being reduced.
#pragma once

#include <llvm-c/Core.h>

enum {
    COMPLICATION_IRREDUCIBLE = 1 << 0, // some passes do not claim to handle such a cycle
    COMPLICATION_TRAP = 1 << 1,        // a cycle with no way out makes a poor report
    COMPLICATION_UNDEF = 1 << 2,       // or poison: with them the search slips into lesser bugs
};

unsigned module_complications(LLVMModuleRef module);
