// Has LLVM assemble a text, so that what is checked is the bytes that a GPU would get.
#pragma once

#include "core/gcn/read/listing.h"

// What decides the bytes, and may differ between the functions of one text.
typedef struct {
    const char *cpu;
    unsigned wave_size;
    bool has_halves; // it writes 16-bit operands as v0.l and v0.h
} Dialect;

typedef struct {
    Dialect dialect;
    CodeObject *object;   // NULL if LLVM cannot assemble the text at all
    char *failure;        // why not; or why its data may be incomplete; or NULL
    GHashTable *refusals; // by line: why the instruction there was left out
} Assembled;

// Kept in the assembly, which owns it. LLVM runs in a child, since some text makes it abort.
const Assembled *assemble(const Assembly *assembly, Dialect dialect);
void assembled_free(Assembled *assembled);

// Where the bytes of a listing's statement start; the index after its last gives its end.
uint64_t assembled_address(const Assembled *assembled, const Listing *listing, uint32_t index);
