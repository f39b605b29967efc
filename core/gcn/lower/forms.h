// The sources of a vector instruction, after all that its encoding does to them.
#pragma once

#include "core/gcn/lower/machine.h"

// forms.c

// The dwords of the `index`th source, after DPP and SDWA.
Reg source_dwords(Machine *m, const Operand *operand, OperandType type, unsigned index);
// The `index`th source as its type, after DPP, SDWA, op_sel, abs, neg and flushing.
Reg read_source(Machine *m, const Operand *operand, OperandType type, unsigned index);
Reg apply_sign_modifiers(Machine *m, Reg value, bool absolute, bool negated);
Reg replace_field(Machine *m, Reg whole, unsigned low, Reg part);

// lanes.c

Reg dpp_source(Machine *m, const Operand *operand, unsigned width);
// VGPR number `index` after the operand's, under s_set_gpr_idx_on or for v_movrel.
Reg read_indexed(Machine *m, const Operand *operand, Reg index);
void write_indexed(Machine *m, const Operand *operand, Reg index, Reg value);
