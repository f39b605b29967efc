// What cannot be read is moved to DIR/damaged, so that the rest of a campaign can go on.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether the JSON file is from a newer wavecheck, which is no damage.
bool file_is_of_newer_format(const char *path);

// The message of an error that is to be passed over. The caller frees it.
char *error_as_warning(const char *message);

// Moves a file or a folder, and adds a line on `problem` to `warnings`.
bool damage_set_aside(const char *root, const char *path, const GError *problem,
                      GPtrArray *warnings, GError **error);
// The same for each finding, example and waiting failure that cannot be read.
bool damage_sweep(const char *root, GPtrArray *warnings, GError **error);
