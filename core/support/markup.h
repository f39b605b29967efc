// Builds HTML and XML in which every argument stays text.
#pragma once

#include <glib.h>

// As printf(), escaping each argument. Bytes that XML forbids become U+FFFD.
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
