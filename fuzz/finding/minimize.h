// Turns what validate found into findings.
#pragma once

#include "validator/module/validation.h"

#include <stdio.h>

// Shrinks each wrong function and each fault of the compiler, saves it, and says so on `log`.
// The first becomes `folder`, unless that holds other files; the rest go in folders under it. What
// cannot be shrunk, such as given assembly, is saved as it is.
bool minimize_failures(const Validation *validation, const ValidationOptions *options,
                       const char *folder, FILE *log, GError **error);
