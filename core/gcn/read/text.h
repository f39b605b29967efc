// Splits assembly text into functions, and collects what directives and metadata declare of each.
#pragma once

#include "core/gcn/read/listing.h"

// Fails with ERROR_BAD_INPUT, as "name:line:col: error: ...".
bool text_read(Assembly *assembly, const char *text, size_t size, GError **error);
