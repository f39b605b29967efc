// The functions that LLVM knows by name, and may fold, move or replace.
#pragma once

#include <stdbool.h>

// May say so of a few that LLVM does not know.
bool is_library_function(const char *name, bool is_amdgcn);
