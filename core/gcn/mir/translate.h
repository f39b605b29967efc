// MIR as machine code: whatever reads an Assembly can then read MIR from any stage of llc.
#pragma once

#include "core/gcn/read/assembly.h"

// A function that has no IR is a shader which returns that many dwords: the registers that its last
// instruction reads, and then zeros.
enum { BARE_RESULTS = 16 };

// `cpu` (may be NULL) serves if the embedded IR names no processor. Fails with ERROR_BAD_INPUT.
// What has no model is reported only when a function is read.
Assembly *mir_assembly(const char *text, size_t size, const char *name, const char *cpu,
                       GError **error);

// An undefined register that a witness does not list holds a fixed pattern. This gives it the
// opposite one.
void mir_invert_garbage(Assembly *assembly);
