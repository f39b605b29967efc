// A launch as JSON; docs/witness.md has the format.
#pragma once

#include "core/launch/runner.h"

#include <jansson.h>

extern const char *const schedule_names[SCHEDULE_COUNT + 1];

// Has the initial bytes that runs have asked for. With `source`, each buffer is cut down to the
// bytes that its last run touched.
json_t *launch_to_json(const Launch *launch, const Prepared *program, const Runner *source);

// Names that the interface lacks are an error if `strict`.
Launch *launch_from_json(const Prepared *program, const json_t *json, bool strict, GError **error);
