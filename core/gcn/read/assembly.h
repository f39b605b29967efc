// Reads the AMDGPU assembly that llc 13 to 22 prints.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Assembly Assembly;

// Whether the text looks like AMDGPU assembly, and not like IR or MIR.
bool assembly_detect(const char *text, size_t size);

// Splits the text into functions. `cpu` (may be NULL) serves if the text names no processor. Fails
// with ERROR_BAD_INPUT, as "name:line:col: error: ...", if it is malformed or cut off. What has no
// model, be it the processor or an instruction, is reported only when a function is lowered.
Assembly *assembly_parse(const char *text, size_t size, const char *name, const char *cpu,
                         GError **error);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

// In the order of the text.
unsigned assembly_function_count(const Assembly *assembly);
const char *assembly_function_name(const Assembly *assembly, unsigned index);
bool assembly_defines(const Assembly *assembly, const char *function);
