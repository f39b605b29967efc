// Memory for a proof that one MIR refines another: each access is one primitive on its bare
// address, and what orders accesses is a FENCE. The prover shows that both sides make the same
// ones.
#pragma once

#include "core/gcn/lower/segments.h"
#include "core/lower/model.h"

void abstract_begin_block(Machine *m);
void abstract_begin_instruction(Machine *m);
void abstract_end_instruction(Machine *m);
// The result of the row's computation, marked with the instruction's flags as is its carry.
Reg abstract_flags(Machine *m, AluOperation *o, Reg result);
// For a load of the kernel's arguments or the like, which is no primitive.
void abstract_known_load(Machine *m, Pointer pointer, Reg when, unsigned bytes);
// Where the model of buffers ends, the access is some function of its operands.
Pointer abstract_buffer(Machine *m, Pointer pointer, const BufferAccess *access, Reg is_open);
Reg abstract_load(Machine *m, Pointer pointer, Reg when, unsigned bytes);
void abstract_store(Machine *m, Pointer pointer, Reg when, Reg value);
