// One instruction with typed operands, decoded from what LLVM prints of it.
#pragma once

#include "core/gcn/isa/opcode.h"
#include "core/gcn/isa/registers.h"
#include "core/support/vec.h"

typedef enum {
    OPERAND_REGISTER,
    OPERAND_INTEGER,
    OPERAND_REAL,
    OPERAND_NONE,   // `off` or `null`
    OPERAND_SYMBOL, // a literal that the linker fills in
    OPERAND_WORD,   // a label, hwreg(...), src_shared_base and the like
} OperandKind;

// What a symbol's literal is half of. AMDGPUUsage, "Relocation Records".
typedef enum {
    REFERENCE_ABSOLUTE, // symbol + addend
    REFERENCE_RELATIVE, // that, less the literal's own address
    REFERENCE_GOT,      // the same for the entry of the global offset table that holds the symbol
} Reference;

typedef struct {
    OperandKind kind;
    const char *text; // of a symbol: its name
    Location location;
    unsigned count; // of dwords
    Half half;      // v0.l, v0.h
    Half part;      // of a symbol's 64 bits
    Reference reference;
    bool negated, absolute, sign_extended;
    bool is_literal; // it takes a dword after the instruction, and so has 32 bits
    int64_t integer; // or a symbol's addend
    double real;
    // For MIR's pseudo-instructions, which work on `bits` bits from bit `low` of the first dword,
    // or on each lane's own bit of a mask.
    uint16_t low, bits;
    bool is_mask;
} Operand;

typedef struct {
    const char *name, *value; // "offset:16"; the value of "clamp" is ""
} Modifier;

typedef enum { ENCODING_PLAIN, ENCODING_SDWA, ENCODING_DPP } Encoding;

enum { MAX_OPERANDS = 6, MAX_MODIFIERS = 10 };

typedef struct {
    const Opcode *opcode;
    const char *text, *mnemonic;
    const char *arguments; // of an opcode with FREE_SYNTAX, what follows the mnemonic
    const char *refusal;   // why the assembler cannot encode it, or NULL
    const char *accesses;  // in MIR, what follows "::"; or NULL
    uint64_t address;
    uint32_t line, size; // the size is 0 unless it was read from bytes
    Encoding encoding;
    bool issues_with_next; // the first half of a dual issue
    unsigned output_count; // its first operands
    unsigned operand_count, modifier_count;
    Operand operands[MAX_OPERANDS];
    Modifier modifiers[MAX_MODIFIERS];
} Instruction;

typedef VEC(Instruction) InstructionVec;

// Appends the instruction that `code` spells, or the two of a dual issue, with the text, line,
// address, size and refusal of `place`. Cuts `code` up. False if it has too many operands.
bool instruction_decode(char *code, const Instruction *place, InstructionVec *instructions);

// The modifier's index, or -1.
int instruction_find_modifier(const Instruction *instruction, const char *name);

// The wave size that its lane masks show, or 0.
unsigned instruction_wave_size(const Instruction *instruction);
