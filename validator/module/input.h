// A file of IR, dumps, MIR or machine code, read so that no content can take the caller down. Its
// kind comes from its content.
#pragma once

#include "core/gcn/read/assembly.h"
#include "core/llvm/module.h"

typedef enum { INPUT_IR, INPUT_DUMPS, INPUT_MIR, INPUT_ASSEMBLY } InputKind;

typedef struct {
    InputKind kind;
    char *name;
    GString *text;
    GString *bitcode;      // what `text` was printed from, or NULL
    GString *object;       // machine code that is no text, or NULL; then `text` is empty
    const char *note;      // what the user should know of it, or NULL
    bool printed_here;     // by the linked LLVM, whose syntax an older one may not read
    unsigned lines_before; // in its file, if it is one of several dumps
    size_t assumed;        // bytes that input_assume() put in front
} Input;

Input *input_read(const char *path, GError **error);
// Takes `bytes` over.
Input *input_new(const char *name, GString *bytes, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

// Of machine code or MIR: see assembly_read(). Without `cpu`, the processor that `source` names
// picks among the code objects of a bundle; it may be NULL too.
Assembly *input_assembly(const Input *input, LLVMModuleRef source, const char *cpu, GError **error);

// Gives IR that has no line `key`, "target triple" say, one with this value, unless that is "".
void input_assume(Input *input, const char *key, const char *value);

// module_parse_like(), after trying it in a child, since LLVM aborts on some bad input.
LLVMModuleRef input_parse(const Input *input, LLVMContextRef context, LLVMModuleRef like,
                          GError **error);
