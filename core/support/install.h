// Finds wavecheck's own files, whether it runs from a build folder or from an installation.
#pragma once

#include <glib.h>

// The path of this program. The caller frees it.
char *install_program(void);

// `name` is a file in the build folder ("wavecheck-libfuzzer") or a path in the source tree
// ("seeds"); once installed, they are under lib/wavecheck and share/wavecheck. NULL if there is
// none. The caller frees it.
char *install_find(const char *name);
