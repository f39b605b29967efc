// Whether a runtime would start a kernel as its IR asks.
#pragma once

#include "core/gcn/abi/function.h"

// What speaks against that in its descriptor, its metadata or its place in the object; or NULL.
const char *dispatch_doubt(const GcnFunction *kernel);
