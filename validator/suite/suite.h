// Many validations with one summary: the tests of a lit folder, or the files of a build.
//
// A suite is a JSON array of checks. Each is what `validate --json` prints, with the "file", the
// "line" or 0, and the "command" that it stands for; or it has those three and "not_followed".
#pragma once

#include "validator/module/validation.h"

#include <stdio.h>

// `validation` is NULL if it could not be followed, and `obstacle` then says why.
json_t *check_to_json(const char *file, unsigned line, const char *command,
                      const Validation *validation, const char *obstacle);

typedef struct {
    const char *expected; // the path of a list of failures that are no news, or NULL
    const char *junit;    // a path to write, or NULL
    bool prints_json;
} SuiteOptions;

// Fails as suite_report() would for a list that cannot be read, so that no long run comes first.
bool suite_check_options(const SuiteOptions *options, GError **error);
// Sets *verdict to the worst that counts. Fails if nothing was checked.
bool suite_report(json_t *checks, const SuiteOptions *options, FILE *out, Verdict *verdict,
                  GError **error);
