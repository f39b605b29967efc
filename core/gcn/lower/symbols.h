// The addresses of globals, callees and the code itself.
#pragma once

#include "core/gcn/lower/machine.h"

// Addresses that the lowering makes up. Code adds offsets to them and loads through them, and the
// high half says what is meant.
enum { SCRATCH_HIGH = 0x7b2d, KERNARG_HIGH = 0x7b3e, GOT_HIGH = 0x7b4f, CALLEE_HIGH = 0x7b5a };
enum { CODE_HIGH = 0x7c00, CODE_HIGHS = 0x100 };
enum { DISPATCH_LOW = 0x100, KERNARG_LOW = 0x200 };

// Of an operand such as src_shared_base or table@rel32@lo+4.
Reg symbol_value(Machine *m, const Operand *operand, unsigned width);
// Of the variables that the IR uses and initializes.
void check_first_bytes(Machine *m);
Reg object_base(Machine *m, unsigned id);
// Of a function that the code may call; 0 for another symbol.
Reg callee_address(Machine *m, const char *symbol);
// What the entry at that offset of the global offset table holds.
Reg got_entry(Machine *m, uint32_t offset);
uint64_t program_counter(const Machine *m, const Instruction *getpc);
// Rules out a proof if this addition to the high half of the program counter gets another carry
// than that of the low half.
void check_address_carry(Machine *m);
