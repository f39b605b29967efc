// The files that can hold a buffer: raw bytes, or an array that NumPy has saved.
#pragma once

#include <glib.h>

// The bytes of the array. Fails for one whose bytes are not as a GPU would have them. What NumPy
// has put before them goes to *prefix, unless that is NULL.
GBytes *array_file_read(const char *path, GBytes **prefix, GError **error);
