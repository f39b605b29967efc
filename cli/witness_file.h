// The file that --witness names.
#pragma once

#include <glib.h>
#include <jansson.h>

// A witness may also stand in a finding.json, or in what `validate --json` printed; there it is
// that of `function`, which may be NULL. The files that it names are found from its own folder.
json_t *witness_file_read(const char *path, const char *function, GError **error);
