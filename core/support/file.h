// Reads the user's files, however they were saved, and writes ours whole or not at all.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Any path, pipe or "-". Text comes back as UTF-8 with no byte-order mark and an LF after each
// line; LLVM bitcode and other binary data come back as they are.
GString *file_read(const char *path, GError **error);
// "<stdin>" for "-", else the path.
const char *file_display_name(const char *path);
bool bytes_are_bitcode(const char *bytes, size_t size);

// Atomic, so a reader or a kill never sees a part. Makes missing folders. "-" is standard output.
// A `size` of -1 means up to the first NUL.
bool file_write(const char *path, const char *bytes, gssize size, GError **error);
bool file_write_in(const char *folder, const char *name, const char *text, GError **error);

bool folder_make(const char *path, GError **error);
// The sorted paths of the entries that end in `suffix` (which may be ""), but for hidden ones.
// Empty if there is no such folder.
GPtrArray *folder_list(const char *path, const char *suffix);
// Removes a file, or a folder and its contents. Follows no links.
void folder_remove(const char *path);
