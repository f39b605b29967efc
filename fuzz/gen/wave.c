// The rules for what lanes know of each other.
#include "fuzz/gen/generator.h"

static const GenValue *cross_lane_call(Generator *g, const char *name, Type type,
                                       const GenValue *first, const GenValue *second) {
    GenValue *result = gen_call(g, (Call){name, type, {first, second}, NULL, true});
    result->divergent = false;
    g->convergent = true;
    return result;
}

// Front ends mostly ask for as many bits as the wave has lanes.
static const GenValue *ballot(Generator *g, const GenValue *condition) {
    if (g->processor.wave_size != 32 || gen_chance(g, 3))
        return cross_lane_call(g, "llvm.amdgcn.ballot.i64", I64, condition, NULL);
    return gen_resize_to(g, cross_lane_call(g, "llvm.amdgcn.ballot.i32", I32, condition, NULL), I64,
                         false);
}

const GenValue *gen_cross_lane(Generator *g, Type type, unsigned depth) {
    static const char FIRST_LANE[] = "llvm.amdgcn.readfirstlane.i32";
    Restriction outer = g->restriction;
    g->restriction.uniform = false;
    g->restriction.defined = true;
    unsigned form = gen_below(g, 5);
    const GenValue *value =
        gen_variable_operand(g, form < 2 ? I1 : I32, form < 2 ? depth + 1 : depth);
    g->restriction = outer;
    if (form < 2) {
        value = ballot(g, value);
        if (type == I1)
            return gen_emit(g, I1, "icmp ne $t, 0", value);
        if (form == 0)
            value = gen_call(g, (Call){"llvm.ctpop.i64", I64, {value}, NULL, true});
    } else if (form == 2) {
        // Only an active lane has a value to read.
        const GenValue *lane = cross_lane_call(g, FIRST_LANE, I32, g->lane, NULL);
        value = cross_lane_call(g, "llvm.amdgcn.readlane.i32", I32, value, lane);
    } else {
        value = cross_lane_call(g, FIRST_LANE, I32, value, NULL);
    }
    return gen_resize_to(g, value, type, false);
}

const GenValue *gen_workitem(Generator *g, Type type, unsigned depth G_GNUC_UNUSED) {
    if (!g->workitem || g->restriction.uniform)
        return NULL;
    unsigned bits = 1 + gen_detail(g, 7);
    const GenValue *part = gen_chance(g, 50)
                               ? gen_emit(g, I32, "lshr $t, $d", g->workitem, bits)
                               : gen_emit(g, I32, "and $t, $d", g->workitem,
                                          gen_chance(g, 50) ? -(1 << bits) : (1 << bits) - 1);
    return gen_resize_to(g, part, type, false);
}
