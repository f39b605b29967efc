// Moves between lanes. DPP says what a lane gets from an inactive one, so it may stand anywhere.
// The rest need the whole wave.
#include "fuzz/gen/generator.h"

static const GenValue *lane_call(Generator *g, Call call) {
    call.name = gen_format(g, "llvm.amdgcn.$s", call.name);
    call.plain = g->convergent = true;
    GenValue *result = gen_call(g, call);
    result->divergent = true;
    return result;
}

// The controls that every generation has: a permutation of four, row shifts and rotations, mirrors.
static const GenValue *dpp_move(Generator *g, const GenValue *old, const GenValue *value) {
    enum { ROW_SHIFTS = 0x100, ROW_MIRROR = 0x140 };
    unsigned form = gen_below(g, 6), amount = 1 + gen_detail(g, 15), pattern = gen_detail(g, 256);
    unsigned control = form < 2   ? pattern
                       : form < 5 ? ROW_SHIFTS + 16 * (form - 2) + amount
                                  : ROW_MIRROR + amount % 2;
    Call call = {gen_format(g, "update.dpp.$m", value->type),
                 value->type,
                 {old, value, gen_integer(g, I32, control)},
                 NULL,
                 true};
    for (unsigned i = 3; i < 5; i++)
        call.arguments[i] = gen_integer(g, I32, gen_chance(g, 70) ? 15 : gen_detail(g, 16));
    call.arguments[5] = gen_integer(g, I1, gen_detail(g, 2));
    return lane_call(g, call);
}

const GenValue *gen_dpp(Generator *g, Type type, unsigned depth) {
    if (g->restriction.uniform)
        return NULL;
    Type moved = type == I64 || type == F32 ? type : I32;
    const GenValue *value = gen_defined_operand(g, moved, depth);
    const GenValue *old =
        gen_chance(g, 60) ? gen_constant(g, moved) : gen_defined_operand(g, moved, 0);
    return gen_convert(g, dpp_move(g, old, value), type);
}

static const char *const OPERATORS[] = {"add", "xor", "or", "and", "mul", "sub"};

// Under any mask, since what the inactive lanes hold is given.
static const GenValue *whole_wave_scan(Generator *g, const GenValue *value) {
    const GenValue *identity = gen_constant(g, I32);
    value = lane_call(g, (Call){"set.inactive.i32", I32, {value, identity}, NULL, true});
    for (unsigned steps = 1 + gen_below(g, 3); steps; steps--) {
        const GenValue *moved = dpp_move(g, identity, value);
        value = gen_emit(g, I32, "$s $t, $v", GEN_PICK(g, OPERATORS), value, moved);
    }
    return lane_call(g, (Call){"strict.wwm.i32", I32, {value}, NULL, true});
}

static const GenValue *row_permutation(Generator *g, const GenValue *value) {
    const char *name = gen_chance(g, 50) ? "permlane16.i32" : "permlanex16.i32";
    const GenValue *low = gen_integer(g, I32, (int64_t)rng_next(&g->stream)),
                   *no = gen_integer(g, I1, 0);
    return lane_call(
        g, (Call){name, I32, {value, value, low, gen_constant(g, I32), no, no}, NULL, true});
}

// Within half a wave, which is all that some processors reach.
static const GenValue *backward_permutation(Generator *g, const GenValue *value) {
    const GenValue *lane = gen_emit(g, I32, "xor $t, $v", g->lane, gen_small(g, 31));
    return lane_call(
        g, (Call){"ds.bpermute", I32, {gen_emit(g, I32, "shl $t, 2", lane), value}, NULL, true});
}

static const GenValue *moved_across_wave(Generator *g, const GenValue *value) {
    bool has_permlane = processor_has_intrinsics(g->processor, "llvm.amdgcn.permlanex16");
    const GenValue *lane = gen_integer(g, I32, gen_detail(g, 32));
    switch (gen_below(g, has_permlane ? 7 : 6)) {
    case 0:
        return backward_permutation(g, value);
    case 1:
        return lane_call(g, (Call){"ds.swizzle",
                                   I32,
                                   {value, gen_integer(g, I32, gen_detail(g, 0x8100))},
                                   NULL,
                                   true});
    case 2:
        return lane_call(g, (Call){"readlane.i32", I32, {value, lane}, NULL, true});
    case 3:
        return lane_call(
            g, (Call){"writelane.i32", I32, {gen_constant(g, I32), lane, value}, NULL, true});
    case 4:
        return lane_call(g,
                         (Call){gen_chance(g, 50) ? "wave.reduce.umin.i32" : "wave.reduce.umax.i32",
                                I32,
                                {value, gen_integer(g, I32, 1)},
                                NULL,
                                true});
    case 5:
        return whole_wave_scan(g, value);
    default:
        return row_permutation(g, value);
    }
}

void gen_whole_wave(Generator *g) {
    const GenValue *value = gen_defined_operand(g, I32, 1), *moved = moved_across_wave(g, value);
    gen_observe(g, gen_chance(g, 50)
                       ? moved
                       : gen_emit(g, I32, "$s $t, $v", GEN_PICK(g, OPERATORS), moved, value));
}
