// What surrounds each page of a report.
#pragma once

#include "core/support/markup.h"

// A page that can load and run nothing.
GString *page_begin(const char *title);
// Takes the page over, and returns its text, which the caller frees.
char *page_end(GString *page);
