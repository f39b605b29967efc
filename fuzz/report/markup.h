// Builds HTML and XML in which every argument stays text.
#pragma once

#include <glib.h>
#include <stdbool.h>

// As printf(), escaping each argument. Bytes that XML forbids become U+FFFD.
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A page that can load and run nothing.
GString *page_begin(const char *title);
// Takes the page over, and returns its text, which the caller frees.
char *page_end(GString *page);
