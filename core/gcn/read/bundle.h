// Finds the code objects in a binary file: itself, those of clang's offload bundle, or those of the
// bundles inside a host program, library or object.
#pragma once

#include <glib.h>
#include <stdbool.h>

bool bundle_detect(const void *bytes, size_t size);

// A GBytes for each; at least one. Fails with ERROR_BAD_INPUT and the cause, which names no file.
GPtrArray *bundle_unpack(GBytes *file, GError **error);
