// The operands and modifiers of the instruction at hand.
#pragma once

#include "core/gcn/lower/machine.h"

typedef struct {
    const Operand *operand;
    Reg value;
} PendingWrite;

// What one instruction notes on the way, or leaves for the next.
struct Issue {
    uint32_t used_modifiers;
    IndexVec reads, mask_reads; // when tracing
    PendingWrite pending;       // of the first half of a dual issue
    Reg write_enable;           // if not 0, DPP lets only these lanes write
    Reg gpr_index;              // while s_set_gpr_idx_on holds
    unsigned gpr_index_operands;
    uint32_t flags; // for a proof of a pair: see abstract.h
    Reg digest;     // of the operands, until a result has been marked with those flags
};

const Operand *operand_at(Machine *m, unsigned index);
void expect_operands(Machine *m, unsigned count);
// The modifier's value, or NULL. One that nothing asks for makes the instruction unsupported.
const char *modifier(Machine *m, const char *name);
int64_t integer_modifier(Machine *m, const char *name, int64_t otherwise);
// "[1,0,1]" as bits, lowest first. `length` may be NULL.
unsigned list_modifier(Machine *m, const char *name, unsigned otherwise, unsigned *length);
// Up to four dwords. What a VGPR gives is right in the active lanes only, and only they write it.
Reg read_registers(Machine *m, Location first, unsigned count);
void write_registers(Machine *m, Location first, Reg value);
// Any number of dwords. An operand that is no register gives its value of that type, over and over.
void read_dwords(Machine *m, const Operand *operand, unsigned count, OperandType type, Reg *dwords);
// In the lanes that exec and DPP let write.
void write_dwords(Machine *m, const Operand *operand, unsigned count, const Reg *dwords);
// Whether it is a register of that many dwords; otherwise the instruction is unsupported.
bool expect_register(Machine *m, const Operand *operand, unsigned count);
bool expect_vector_register(Machine *m, const Operand *operand, unsigned count);
// All the dwords that hold a value of the type: 32 bits for a 16-bit one. Ignores abs and neg.
Reg operand_bits(Machine *m, const Operand *operand, OperandType type);
// The same for an operand that can have no source modifier.
Reg plain_operand(Machine *m, unsigned index, OperandType type);
// For a pair of 16-bit floats of which LLVM and the manuals give different accounts.
void doubt_constant_pair(Machine *m, const Operand *operand);
// The lane's bit of a mask, right in the active lanes only. NULL stands for vcc.
Reg read_flag(Machine *m, const Operand *operand);
void write_scalar(Machine *m, const Operand *operand, Reg value);
void write_vector(Machine *m, const Operand *operand, Reg value);
void write_exec(Machine *m, Reg mask);
Reg read_scc(Machine *m);
void write_scc(Machine *m, Reg bit);
