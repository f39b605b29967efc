// What MIR says of a function outside its body: the YAML fields, and the text of the embedded IR.
#pragma once

#include "core/gcn/read/function.h"
#include "core/gcn/read/mir.h"

typedef struct {
    const MirModule *module;
    const MirFunction *function;
} MirHeader;

enum { LARGEST_HEADER_NUMBER = 1 << 30 }; // any larger one reads as this

// The rest of the first line that has this key, at any depth; or NULL.
const char *header_text(MirHeader header, const char *key);
int64_t header_number(MirHeader header, const char *key, int64_t otherwise);
bool header_flag(MirHeader header, const char *key);
// The physical register on that line, without its `$`, or NULL. The caller frees it.
char *header_register(MirHeader header, const char *key);

// The entries of a list such as `stack:`, each on one line.
GPtrArray *header_entries(MirHeader header, const char *key);
// What follows the key in such an entry, or in any other flow mapping; or NULL.
const char *entry_text(const char *entry, const char *key);
int64_t entry_number(const char *entry, const char *key, int64_t otherwise);

// The embedded IR, without YAML's indentation; "" if there is none. The caller frees it.
char *mir_embedded_ir(const MirModule *module);
// The function's attributes there, or NULL if it is not defined. The caller frees them.
char *header_attributes(MirHeader header);
// Whether the IR says nothing of the function: llc makes up `void @f()` for one that has none.
bool header_is_bare(MirHeader header);

// What a descriptor would say, but for the size of the stack.
void header_describe(MirHeader header, MachineFunction *function);
