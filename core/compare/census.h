// Counts what each function of an assembly listing holds.
#pragma once

#include <jansson.h>

// An object with, for each function's name, "instructions", "sgprs", "vgprs" (one more than the
// highest number that its code names), "digest" (of its code) and "mnemonics" (counts by name).
json_t *assembly_census(const char *assembly);
