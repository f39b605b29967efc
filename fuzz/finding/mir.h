// The lit test of a finding that blames a machine pass.
#pragma once

#include "fuzz/finding/finding.h"

// It runs that pass alone on the MIR before it. NULL if the finding has no such MIR. The caller
// frees it.
char *finding_mir_test(const Finding *finding);
