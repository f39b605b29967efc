// Folders that appear whole or not at all, and never replace another.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { FOLDER_FAILED, FOLDER_MADE, FOLDER_TAKEN } FolderOutcome;

typedef bool FolderFiller(const void *context, const char *draft, GError **error);

// Has a hidden draft filled, and gives it the name unless a folder with files has that by then.
FolderOutcome folder_create(const char *path, FolderFiller *fill, const void *context,
                            GError **error);
// Copies files and folders, but for hidden ones and the one named `left_out` (may be NULL).
FolderOutcome folder_copy(const char *from, const char *to, const char *left_out, GError **error);

// A hard link where that is possible. A file that is already there stays.
bool file_link_or_copy(const char *from, const char *to, GError **error);
