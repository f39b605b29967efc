// What the reader keeps of an assembly file: each function's lines, and what is declared about it.
#pragma once

#include "core/gcn/assembly.h"
#include "core/support/vec.h"

typedef struct {
    const char *text; // without its comment, or a label's colon
    uint32_t line;
    bool is_label;
} Statement;

// A key is spelled as in the text, by its source:
//   ".amdhsa_next_free_vgpr"  the kernel descriptor
//   ".vgpr_count"             HSA or PAL metadata
//   "num_vgpr"                `.set FUNCTION.num_vgpr`
//   "NumVgprs"                llc's comments after the function
//   "SPI_PS_INPUT_ADDR"       the .AMDGPU.config section before it
typedef struct {
    const char *key;
    int64_t value;
} Declaration;

typedef VEC(Declaration) DeclarationVec;

typedef struct {
    const char *name;
    VEC(Statement) statements;
    DeclarationVec declarations;
    bool has_descriptor; // an .amdhsa_kernel block
} Listing;

struct Assembly {
    char *text; // cut into the strings above
    char *name, *cpu;
    bool is_mesa;
    int64_t ps_inputs; // PAL's SPI_PS_INPUT_ADDR, which is the union over all functions; or -1
    GPtrArray *listings;
    GHashTable *by_name;
};

// The value, or `otherwise` if it is not declared as a plain number.
int64_t listing_declared(const Listing *listing, const char *key, int64_t otherwise);

// A whole decimal or hexadecimal integer, perhaps negative.
bool assembly_integer(const char *text, int64_t *value);
