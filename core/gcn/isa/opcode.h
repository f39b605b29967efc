// What every opcode is, whether or not it has a meaning here: the unit that runs it, and how it
// treats its operands and the registers that it does not name.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    UNIT_UNKNOWN,
    UNIT_CONTROL, // branches, waits and messages
    UNIT_SALU,
    UNIT_SMEM,
    UNIT_VALU,
    UNIT_TRANS,  // the part of the VALU for reciprocals, roots, exponentials and sines
    UNIT_MATRIX, // MFMA and WMMA
    UNIT_VMEM,   // buffers, images, global and scratch memory
    UNIT_FLAT,   // VMEM or LDS, by the address
    UNIT_LDS,
    UNIT_EXPORT,
} Unit;

enum {
    BRANCHES = 1 << 0, // to the label in its last operand
    NEVER_FALLS = 1 << 1,
    CALLS = 1 << 2,
    LOADS = 1 << 3,
    STORES = 1 << 4,   // with LOADS, an atomic
    COMPARES = 1 << 5, // a vector compare
    NO_OUTPUT = 1 << 6,
    TWO_OUTPUTS = 1 << 7,
    READS_OUTPUT = 1 << 8, // it accumulates, swaps or writes a part
    READS_SCC = 1 << 9,
    WRITES_SCC = 1 << 10,
    READS_VCC = 1 << 11,
    READS_EXEC = 1 << 12, // although it is scalar
    WRITES_EXEC = 1 << 13,
    ONCE_A_WAVE = 1 << 14, // it ignores exec, although it is no scalar instruction
    READS_M0 = 1 << 15,
    WRITES_M0 = 1 << 16,
    READS_MODE = 1 << 17,
    WRITES_MODE = 1 << 18,
    INDEXES = 1 << 19,     // m0 decides which registers it reaches
    TO_LDS = 1 << 20,      // what it loads goes there
    FREE_SYNTAX = 1 << 21, // its operands are counters or hints, and never registers
    GRAPHICS = 1 << 22,    // images, exports, interpolation, ray tracing and the geometry stages
};

typedef struct {
    const char *name; // without _e32, _e64, _sdwa, _dpp or dual_
    Unit unit;
    uint32_t traits;
} Opcode;

// The same pointer for the same name, for the life of the process. A name that is no opcode's gets
// one too, which the assembler will refuse.
const Opcode *opcode_named(const char *name);

// Whether the name fits one of the patterns, which blanks separate. A pattern after `!` takes names
// out again.
bool opcode_name_matches(const char *patterns, const char *name);
