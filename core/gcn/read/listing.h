// What the reader keeps of an assembly file: each function's lines, and what is declared about it.
#pragma once

#include "core/gcn/read/assembly.h"
#include "core/support/vec.h"

typedef struct {
    const char *text; // without its comment, or a label's colon
    uint32_t line, column;
    bool is_label;
    const char *target; // of a branch: a label of the function, or NULL if it gives a distance
} Statement;

// A key is spelled as in the text, by its source:
//   ".amdhsa_next_free_vgpr"  the kernel descriptor
//   "workitem_vgpr_count"     its older form, .amd_kernel_code_t
//   ".vgpr_count"             HSA or PAL metadata
//   "num_vgpr"                `.set FUNCTION.num_vgpr`
//   "NumVgprs"                llc's comments after the function
//   "SPI_PS_INPUT_ADDR"       the .AMDGPU.config section before it
typedef struct {
    const char *key;
    int64_t value;
} Declaration;

typedef VEC(Declaration) DeclarationVec;

typedef enum { DESCRIPTOR_NONE, DESCRIPTOR_HSA, DESCRIPTOR_KERNEL_CODE } DescriptorKind;

typedef struct {
    const char *name;
    VEC(Statement) statements;
    DeclarationVec declarations;
    DescriptorKind descriptor;
} Listing;

typedef enum { SYSTEM_NONE, SYSTEM_HSA, SYSTEM_PAL, SYSTEM_MESA } System;

struct Assembly {
    char *text; // cut into the strings above
    char *name, *cpu;
    System system;     // of the triple
    int64_t ps_inputs; // PAL's SPI_PS_INPUT_ADDR, which is the union over all functions; or -1
    GPtrArray *listings;
    GHashTable *by_name;
};

// By its name in the IR. NULL if there is none.
Listing *assembly_listing(const Assembly *assembly, const char *function);

// The value, or `otherwise` if it is not declared as a plain number.
int64_t listing_declared(const Listing *listing, const char *key, int64_t otherwise);
