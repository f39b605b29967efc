// IR that stands for MIR which came without its source. The embedded IR has been through llc's own
// passes and has no meaning here, but it says how each function is called, and what it calls.
#pragma once

#include "core/gcn/read/assembly.h"

// The text of a module in which each function of the MIR keeps only its signature, its calls and
// its reads of the launch. Fails with ERROR_BAD_INPUT. LLVM may abort on the embedded IR, so the
// caller should have parsed that in a child first.
GString *mir_stubs(const Assembly *mir, GError **error);

// Whether both have the same such module, but for functions that only one has. The same warning
// holds.
bool mir_stubs_agree(const Assembly *before, const Assembly *after);
