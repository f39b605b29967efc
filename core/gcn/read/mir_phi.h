// What the SGPR PHIs of SSA-form MIR carry, and which branches are divergent.
#pragma once

#include "core/cfg/dominators.h"
#include "core/gcn/read/mir.h"

bool mir_is_sgpr_phi(const MirInstruction *instruction);
bool mir_branch_is_divergent(const MirBlock *block);

// Entries are numbered from 0.
unsigned mir_phi_entries(const MirInstruction *phi);
static inline unsigned mir_phi_value_operand(unsigned entry) {
    return 1 + 2 * entry;
}
static inline uint32_t mir_phi_block(const MirInstruction *phi, unsigned entry) {
    return phi->operands.at[mir_phi_value_operand(entry) + 1].block;
}
// Whether it is an IMPLICIT_DEF, or made of nothing else.
bool mir_phi_is_undef(const MirInstruction *phi, unsigned entry);

// The entry whose value can serve an undefined one, or -1: the PHI's one real value, from a block
// that ends in a divergent branch and dominates the undefined edge, which is no back edge.
int mir_phi_donor(const MirFunction *function, const Dominators *dominators,
                  const MirInstruction *phi, unsigned undefined);
