// A file given to validate. Its kind comes from its content.
#pragma once

#include "core/llvm/module.h"

typedef enum { INPUT_IR, INPUT_DUMPS, INPUT_MIR, INPUT_ASSEMBLY } InputKind;

typedef struct {
    InputKind kind;
    char *name;
    GString *text;
    GString *bitcode;  // what `text` was printed from, or NULL
    bool printed_here; // by the linked LLVM, whose syntax an older one may not read
} Input;

Input *input_read(const char *path, GError **error);
// Takes `bytes` over.
Input *input_new(const char *name, GString *bytes, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

// The modules of an INPUT_DUMPS, each named for the pass that ran before it was printed, or "" if
// it was printed before a pass.
GPtrArray *input_split_dumps(const Input *input, GError **error);

// Gives IR that has no line `key`, "target triple" say, one with this value, unless that is "".
void input_assume(Input *input, const char *key, const char *value);

// module_parse_like(), after trying it in a child, since LLVM aborts on some bad input.
LLVMModuleRef input_parse(const Input *input, LLVMContextRef context, LLVMModuleRef like,
                          GError **error);
