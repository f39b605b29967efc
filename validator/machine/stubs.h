// IR that stands for machine code which came without any: each kernel's signature, as its metadata
// gives it, and no more.
#pragma once

#include "core/gcn/read/assembly.h"

// The text of a module. A function that is no kernel, or whose arguments are not listed, gets the
// signature void().
GString *machine_stubs(const Assembly *assembly);
