// The list of bugs that do not fail a run.
#pragma once

#include <glib.h>

// Lines of "NAME = SIGNATURE", blank lines and "#" comments.
GPtrArray *known_bugs_read(const char *path, GError **error);
// The name of the one that covers the signature most closely, or NULL. `bugs` may be NULL.
const char *known_bugs_match(const GPtrArray *bugs, const char *signature);
