// Checks lit tests by their own RUN lines.
#pragma once

#include "validator/module/validation.h"

// The checks of a suite (see suite.h), for a test or for those under a folder, which are named
// from there. Empty if none has a RUN line.
json_t *validate_lit_tests(const char *path, const ValidationOptions *options, GError **error);
