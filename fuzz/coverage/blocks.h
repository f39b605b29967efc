// The basic blocks of LLVM's own code, and those that a run has reached.
#pragma once

#include "core/support/vec.h"
#include "fuzz/coverage/library.h"

#include <jansson.h>
#include <stdatomic.h>

enum { MOST_CODE_BYTES = 1 << 28 };

// A bit for each byte of code. It lies in shared memory, of which only the pages in use exist.
typedef struct {
    _Atomic uint8_t bits[MOST_CODE_BYTES / 8];
} CodeSet;

static inline bool code_set_has(const CodeSet *set, uint32_t place) {
    return set->bits[place / 8] >> place % 8 & 1;
}

// Returns whether it is new.
static inline bool code_set_add(CodeSet *set, uint32_t place) {
    return !(atomic_fetch_or(&set->bits[place / 8], 1 << place % 8) >> place % 8 & 1);
}

// What all workers of a run share.
typedef struct {
    CodeSet starts; // a function's own start is added last, once its other blocks are there
    CodeSet reached;
    atomic_uint count;  // of `reached`
    char obstacle[200]; // why a worker cannot count blocks, or ""
} Blocks;

// NULL if this LLVM cannot disassemble the host's code.
void *blocks_new_disassembler(void);
// Adds the function's blocks to `starts`. One that cannot be disassembled is a single block.
void blocks_find(Blocks *blocks, const Library *library, void *disassembler, CodeRange function);

// The caller frees the vector.
IndexVec blocks_reached(const Blocks *blocks, const Library *library);
// By the name of each pass that ran and that the library exports: the blocks reached in its
// methods.
json_t *blocks_by_pass(const Blocks *blocks, const Library *library);
