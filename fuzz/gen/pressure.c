// Values that live across the whole body, in more registers than the function may use.
#include "fuzz/gen/generator.h"

enum { MOST_WORDS = (ARRAYS_AT - LIVE_AT) / 4 };

static const char *words_type(Generator *g, unsigned words) {
    return words == 1 ? "i32" : gen_format(g, "<$d x i32>", words);
}

static const GenValue *live_place(Generator *g, unsigned word) {
    return gen_emit(g, VOID, "getelementptr i8, $t, i32 $d", g->spare, LIVE_AT + 4 * word);
}

// llc's own switches, as a function can give them.
static void limit_registers(Generator *g) {
    static const char *const SCHEDULERS[] = {"max-ilp", "max-memory-clause", "iterative-ilp",
                                             "iterative-minreg", "iterative-maxocc"};
    unsigned vgprs = 32 + 8 * gen_below(g, 5), sgprs = 48 + 8 * gen_below(g, 3);
    // A callee takes its arguments in registers that a limit would take away.
    if (!gen_has_topic(g, TOPIC_CALLEES | TOPIC_MATRICES))
        g->attributes = gen_format(g, "$s \"amdgpu-num-vgpr\"=\"$d\" \"amdgpu-num-sgpr\"=\"$d\"",
                                   g->attributes, vgprs, sgprs);
    if (gen_chance(g, 40))
        g->attributes = gen_format(g, "$s \"amdgpu-sched-strategy\"=\"$s\"", g->attributes,
                                   GEN_PICK(g, SCHEDULERS));
}

// What comes from the table, at a uniform address and before any store, is in SGPRs.
void gen_hold_values(Generator *g) {
    static const unsigned WORDS[] = {1, 2, 3, 4, 4, 8, 8, 16};
    limit_registers(g);
    const GenValue *pool = g->scope.pool;
    unsigned uniform_percent = 50 * gen_below(g, 3), total = 40 + gen_below(g, MOST_WORDS - 56);
    for (unsigned word = 0; word < total; word += VEC_LAST(g->live).words) {
        unsigned words = GEN_PICK(g, WORDS);
        const char *type = words_type(g, words);
        const GenValue *value =
            gen_chance(g, uniform_percent)
                ? gen_emit(
                      g, VOID, "load $s, ptr addrspace(1) $v, align 4", type,
                      gen_emit(g, VOID, "getelementptr i32, ptr addrspace(1) %table, i32 $d", word))
                : gen_emit(g, VOID, "load $s, ptr addrspace(1) $v, align 4", type,
                           live_place(g, word));
        VEC_PUSH(g->live, (LiveValue){value, type, words});
    }
    // No load can sink below this.
    gen_line(g, "fence syncscope(\"wavefront\") acq_rel");
    g->scope.pool = pool;
}

void gen_use_held_values(Generator *g) {
    const GenValue *pool = g->scope.pool;
    unsigned word = 0;
    for (uint32_t i = g->live.count; i--; word += g->live.at[i].words) {
        const LiveValue *live = &g->live.at[i];
        gen_line(g, "store $s $v, ptr addrspace(1) $v, align 4", live->type, live->value,
                 live_place(g, word));
    }
    g->scope.pool = pool;
}
