// A main() that lets stock lli show a miscompile.
#pragma once

#include "fuzz/finding/finding.h"

// The shell filter that makes the finding's IR fit for the host.
extern const char finding_driver_filter[];

// IR to append to either side: it calls the function on the witness and prints the result and the
// buffers. NULL unless running can show the difference: poison does not show, and a CPU has no
// waves and no bodies for opaque calls. The caller frees it.
char *finding_driver(const Finding *finding);
