// Restores a 64-bit addition or subtraction from the halves that llc made of it, so that both sides
// of a proof have the same term.
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"

static bool belong_together(Machine *m, Reg high, Reg low) {
    Reg whole = provenance(m, high)->whole;
    return whole && whole == provenance(m, low)->whole;
}

Reg high_half_of_sum(Machine *m, WaveOp op, Reg a, Reg b, Reg carry) {
    WaveInst low;
    if (!is_made_by(m, carry, op == OP_ADD ? OP_UADD_WRAPS : OP_ULT, &low) ||
        width_of(m, low.in[0]) != 32)
        return 0;
    bool swaps =
        op == OP_ADD && (belong_together(m, a, low.in[1]) || belong_together(m, b, low.in[0]));
    Reg left = join_halves(m, a, low.in[swaps]);
    return dword_of(m, binary(m, op, left, join_halves(m, b, low.in[!swaps])), 1);
}

static bool is_low_half_of(Machine *m, Reg half, Reg whole) {
    Bits part, all;
    if (is_constant(m, half, &part) && is_constant(m, whole, &all))
        return part == (uint32_t)all;
    Provenance made = *provenance(m, half);
    return (made.whole == whole && !made.is_high_half) || provenance(m, whole)->halves[0] == half;
}

bool is_low_half_of_sum(Machine *m, Reg half, Reg whole) {
    WaveInst narrow, wide;
    WaveOp op = is_made_by(m, whole, OP_ADD, &wide) ? OP_ADD : OP_SUB;
    if (!is_made_by(m, whole, op, &wide) || !is_made_by(m, half, op, &narrow))
        return false;
    for (unsigned swaps = 0; swaps <= (op == OP_ADD); swaps++)
        if (is_low_half_of(m, narrow.in[swaps], wide.in[0]) &&
            is_low_half_of(m, narrow.in[!swaps], wide.in[1]))
            return true;
    return false;
}
