// A file of AMDGPU machine code: the assembly that llc 13 to 22 prints, a code object, or several
// in an offload bundle.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Assembly Assembly;

// Whether the text looks like AMDGPU assembly, and not like IR or MIR.
bool assembly_detect(const char *text, size_t size);
// Whether it is a binary file of a kind that may hold machine code.
bool assembly_detect_binary(const char *bytes, size_t size);

// Splits text into functions, and leaves assembling it until a function's bytes are asked for.
// `cpu` (may be NULL) serves if the text names no processor. Fails with ERROR_BAD_INPUT, as
// "name:line:col: error: ...", if it is malformed or cut off. What has no model, be it the
// processor or an instruction, is reported only when a function is lowered.
Assembly *assembly_parse(const char *text, size_t size, const char *name, const char *cpu,
                         GError **error);
// The same for text or a binary file, of whose code objects `cpu` picks those for one processor.
// Text is assembled at once, so that child processes share the work.
Assembly *assembly_read(const char *bytes, size_t size, const char *name, const char *cpu,
                        GError **error);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

// Whether it came from assembly_parse(), so that its bytes would take extra time.
bool assembly_is_only_text(const Assembly *assembly);

// NULL unless it came from mir_assembly().
const struct MirModule *assembly_mir(const Assembly *assembly);

// Code that it is to be compared with, in place of IR. That must outlive it.
void assembly_set_reference(Assembly *assembly, const Assembly *reference);
const Assembly *assembly_reference(const Assembly *assembly); // or NULL

// In the order of the file.
unsigned assembly_function_count(const Assembly *assembly);
const char *assembly_function_name(const Assembly *assembly, unsigned index);
bool assembly_defines(const Assembly *assembly, const char *function);
