// One instruction, decoded from its text.
#pragma once

#include "core/gcn/read/listing.h"

// Everything that holds 32 bits of the machine's state. The scalar ones follow the hardware's
// numbering, so that a register range is a range of locations.
typedef uint32_t Location;
enum {
    SGPR_COUNT = 106,
    VGPR_COUNT = 256,

    LOCATION_SGPR = 0,
    LOCATION_VCC = 106,
    LOCATION_TTMP = 108,
    LOCATION_M0 = 124,
    LOCATION_EXEC = 126, // holds a bit for each lane, so in wave64 it covers the next one too
    LOCATION_EXEC_HI = 127,
    LOCATION_FLAT_SCRATCH = 128,
    LOCATION_SCC = 130, // one bit
    LOCATION_MODE = 131,
    LOCATION_VGPR = 256,
    LOCATION_AGPR = 512,
    LOCATION_SHADOW = 768, // for each SGPR, what it held when the lane was last active at a write
    LOCATION_SLOT = 1024,  // the dwords of the stack frame
};

static inline bool location_is_scalar(Location location) {
    return location < LOCATION_VGPR;
}

// "s2", "v[4:5]", "vcc". The caller frees it.
char *location_name(Location first, unsigned count);

typedef enum {
    OPERAND_REGISTER,
    OPERAND_INTEGER,
    OPERAND_REAL,
    OPERAND_NONE, // `off` or `null`
    OPERAND_WORD, // a label, a symbol, hwreg(...) and the like
} OperandKind;

typedef enum { HALF_UNSAID, HALF_LOW, HALF_HIGH } Half;

typedef struct {
    OperandKind kind;
    const char *text;
    Location location;
    unsigned count; // of dwords
    Half half;      // v0.l, v0.h
    bool negated, absolute, sign_extended;
    bool is_literal; // an integer that is no inline constant
    int64_t integer;
    double real;
} Operand;

typedef struct {
    const char *name, *value; // "offset:16"; the value of "clamp" is ""
} Modifier;

typedef enum { ENCODING_PLAIN, ENCODING_SDWA, ENCODING_DPP } Encoding;

enum { MAX_OPERANDS = 6, MAX_MODIFIERS = 10 };

typedef struct Row Row;

typedef struct {
    const Row *row;
    const char *text, *mnemonic;
    uint32_t line;
    Encoding encoding;
    bool issues_with_next; // the first half of a dual issue
    unsigned operand_count, modifier_count;
    Operand operands[MAX_OPERANDS];
    Modifier modifiers[MAX_MODIFIERS];
} Instruction;

typedef VEC(Instruction) InstructionVec;

// How many of its first operands it writes, as far as the table tells.
unsigned instruction_output_count(const Instruction *instruction);

// Appends the statement's instruction, or the two of a dual issue. Fails with ERROR_UNSUPPORTED.
bool instruction_decode(const Statement *statement, uint32_t features, GStringChunk *strings,
                        InstructionVec *instructions, GError **error);
