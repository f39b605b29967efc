// Breaks IR on purpose, in the ways that a faulty pass would.
#pragma once

#include "core/support/rng.h"

#include <llvm-c/Core.h>

// A valid module that differs from `module` in one place of a function body, and *how; or NULL.
LLVMModuleRef break_module(LLVMModuleRef module, Rng *rng, const char **how);
