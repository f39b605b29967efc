// Rewrites IR text for an older LLVM.
#pragma once

#include <glib.h>

// Respells or drops what LLVM `version` (15 or later; 0 for the linked one) does not read. Dropping
// a flag or an attribute changes the program, so the result is what to compare against.
void dialect_restrict(GString *text, unsigned version);
