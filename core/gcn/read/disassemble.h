// Turns the bytes of a function into statements, with LLVM's disassembler.
#pragma once

#include "core/gcn/read/listing.h"

typedef struct {
    const char *cpu;
    unsigned wave_size; // lane masks are one register or two, which the bytes do not say
    const uint8_t *bytes;
    uint64_t address, size;
    bool is_well_formed; // the assembler made them of instructions; others may crash LLVM
} Encoded;

// Sets the code, address and size of each. Bytes that are no instruction give ".long 0x...". Fails
// with ERROR_UNSUPPORTED.
bool disassemble(const Encoded *encoded, GStringChunk *strings, StatementVec *statements,
                 GError **error);
