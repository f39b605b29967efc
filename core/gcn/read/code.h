// Gets one function's statements from its bytes, whether the file holds those or text.
#pragma once

#include "core/gcn/read/assemble.h"

typedef struct {
    StatementVec statements;
    const CodeObject *object; // NULL if text could not be assembled, and so stands as it is
    const char *failure;      // as in Assembled
    unsigned wave_size;       // that the bytes were read for
} Code;

// `wave_size` is the likeliest; text may show another. Fails with ERROR_UNSUPPORTED. The caller
// frees the statements either way.
bool code_of_text(const Assembly *assembly, const Listing *listing, const char *cpu,
                  unsigned wave_size, GStringChunk *strings, Code *code, GError **error);
// A statement's line is its number in the function, and its text ends with its address.
bool code_of_object(const Listing *listing, unsigned wave_size, GStringChunk *strings, Code *code,
                    GError **error);

// The dialect in which the assembler refuses least of the listing.
const Assembled *code_assemble(const Assembly *assembly, const Listing *listing, const char *cpu,
                               unsigned wave_size);
