// Files that a ticket often comes with but that cannot be checked, and what to give in their place.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Fails with ERROR_BAD_INPUT if the text is HIP or OpenCL source, or a disassembly.
bool foreign_refuse(const char *name, const char *text, GError **error);
