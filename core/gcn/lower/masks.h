// Values that remember how they were made: lane masks, register pairs and writes under exec.
#pragma once

#include "core/gcn/lower/machine.h"

// What is known about how a value was made. Zero fields say nothing.
typedef struct {
    Reg whole; // it is a half of this
    bool is_high_half;
    Reg halves[2];       // it is these two joined
    Reg bit;             // of a mask: the lane's own bit
    Reg mask_of_bit;     // of such a bit, if it was shifted out of the mask
    uint32_t bit_block;  // if not 0, `bit` may be used only in this block
    Reg condition;       // of a ballot: what `bit` is in the lanes of within[0]
    Reg within[2];       // of a mask: it is a subset of these
    Reg fresh, stale;    // it is `fresh` in some lanes and `stale` in the rest:
    Reg fresh_mask;      // in those of this mask, or else
    unsigned fresh_lane; // in this one
    uint32_t phi;        // its index among the phis of state.c, plus one
    bool is_unset;       // it is what a register held that nothing has set
} Provenance;

// masks.c

void masks_begin(Machine *m);
void masks_clear(Machine *m);
Provenance *provenance(Machine *m, Reg value);
// Finds the primitive that gave the value, if it is `op` and lies shortly before in this block.
bool is_made_by(const Machine *m, Reg value, WaveOp op, WaveInst *found);
Reg join_halves(Machine *m, Reg high, Reg low);
Reg dword_of(Machine *m, Reg value, unsigned index);
Reg exec_mask(Machine *m);
Reg exec_bit(Machine *m);
// The mask of the lanes where `bit` holds: of all, or of the active ones.
Reg whole_ballot(Machine *m, Reg bit);
Reg active_ballot(Machine *m, Reg bit);
// AND, OR, XOR or NOT (b is 0), for values that may be masks.
Reg mask_logic(Machine *m, WaveOp op, Reg a, Reg b);
// Values that equal `value`, or the lane's bit of `mask`, in the active lanes.
Reg active_bit(Machine *m, Reg mask);
Reg in_active_lanes(Machine *m, Reg value);
Reg merge_active_lanes(Machine *m, Reg fresh, Reg stale);
Reg merge_one_lane(Machine *m, unsigned lane, Reg fresh, Reg stale);
// Whether the way that it was made shows that `part` has no lane outside `whole`.
bool mask_is_subset(Machine *m, Reg part, Reg whole);

// confined.c

// Once the phis are connected: for each Reg, whether it is a mask of launched lanes only. The
// caller frees it.
bool *find_confined_masks(Machine *m);

// sums.c

// `op` (ADD or SUB) of two high halves and the carry out of their low halves, taken from one 64-bit
// operation; or 0 if the carry is something else.
Reg high_half_of_sum(Machine *m, WaveOp op, Reg a, Reg b, Reg carry);
bool is_low_half_of_sum(Machine *m, Reg half, Reg whole);
