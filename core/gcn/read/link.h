// Follows calls by giving each its own copy of the callee's blocks. The callee's real prologue,
// frame and return then run, so nothing about the calling convention has to be assumed.
#pragma once

#include "core/gcn/read/function.h"

enum {
    RECURSION_DEPTH = 4, // how many times one function may be on the stack
    DEEPEST_STACK = 64,
    MOST_LINKED = 100000, // instructions
};

// What the IR says of the function's calls. All is zero if nothing is known.
typedef struct {
    GPtrArray *outside;  // the names of callees that are not followed
    GPtrArray *pointees; // those of the functions that a call through a pointer is followed into
    bool has_indirect;
} KnownCalls;

// `request` is what the function was read with. Fails with ERROR_UNSUPPORTED.
bool machine_function_link(MachineFunction *function, const Assembly *assembly,
                           FunctionRequest request, const KnownCalls *known, GError **error);
