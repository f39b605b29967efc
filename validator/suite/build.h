// Checks what clang does in a build, by running its front end again. Each compile leaves a record
// in one folder.
#pragma once

#include "validator/module/validation.h"

// The variable that names that folder.
#define BUILD_VARIABLE "WAVECHECK_BUILD"

// `argv` is a command that has succeeded. It writes nothing but the records.
bool build_record(char *const *argv, const ValidationOptions *options, const char *folder,
                  GError **error);
// The checks of a suite; see suite.h. Empty if there is no record.
json_t *build_read(const char *folder, GError **error);
