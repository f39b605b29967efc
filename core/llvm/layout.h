// Tells another LLVM's spelling of a data layout from another layout.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether LLVM upgrades the layouts of both modules to one, and that moves no field of a struct in
// `text`, the IR of the first.
bool layouts_mean_the_same(LLVMModuleRef one, LLVMModuleRef other, const char *text);
