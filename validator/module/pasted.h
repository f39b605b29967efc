// Code as people paste it: from a tracker, a web page or Compiler Explorer.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Takes away markdown around the code, and spaces that only look like one. Lines keep their
// numbers.
bool pasted_clean(const char *name, GString *text, GError **error);
// Takes away what refers to debug information, if the IR defines none of its metadata. Fails if
// other metadata is then missing, which may change the meaning.
bool pasted_mend_metadata(const char *name, GString *ir, GError **error);
// A note if the IR refers to groups of attributes and defines none, which LLVM lets pass; or NULL.
const char *pasted_lacks_attributes(const char *ir);
