// Many programs as one module, so that an external compiler starts once for all of them.
#pragma once

#include "core/llvm/module.h"

// The module's text, which the caller frees, or NULL if a program does not parse or link. What a
// program defines gets its index after its name.
char *batch_link(LLVMContextRef context, const char *const *programs, unsigned count);

// One program's part of a batch or of its output, with the names that it had. The caller frees it.
char *batch_extract(LLVMModuleRef batch, unsigned index);

// The program that a function of the batch came from, or -1 if its name is not a batch's.
int batch_index(const char *name);
// Whether `name` is `original`, or what a batch has made of that.
bool batch_name_is(const char *name, const char *original);
