// What only the timing rules notice: atomics, fences and barriers, and values whose instructions
// need wait states. Each lane keeps to its own memory, so that runs can still be compared.
#include "fuzz/gen/generator.h"

const char *gen_scope(Generator *g) {
    static const char *const SCOPES[] = {"",
                                         "syncscope(\"agent\") ",
                                         "syncscope(\"workgroup\") ",
                                         "syncscope(\"wavefront\") ",
                                         "syncscope(\"agent-one-as\") ",
                                         "syncscope(\"singlethread\") ",
                                         "syncscope(\"one-as\") ",
                                         "syncscope(\"workgroup-one-as\") "};
    return GEN_PICK(g, SCOPES);
}

static const GenValue *own_word(Generator *g) {
    const GenValue *base = g->lds && gen_chance(g, 40) ? g->lds : g->output;
    return gen_emit(g, base->type, "getelementptr i32, $t, i32 $d", base, gen_detail(g, 4));
}

GenValue *gen_compare_exchange(Generator *g, const char *pointer, const GenValue *value) {
    static const char *const ORDERINGS[] = {"acq_rel monotonic", "monotonic monotonic",
                                            "release acquire", "seq_cst seq_cst"};
    const GenValue *expected = gen_defined_operand(g, I32, 0);
    const char *strength = gen_chance(g, 30) ? "weak " : "", *within = gen_scope(g);
    const GenValue *pair = gen_emit(g, VOID, "cmpxchg $s$s, $t, $t $s$s", strength, pointer,
                                    expected, value, within, GEN_PICK(g, ORDERINGS));
    if (gen_chance(g, 50))
        return gen_emit(g, I32, "extractvalue { i32, i1 } $v, 0", pair);
    const GenValue *succeeded = gen_emit(g, I1, "extractvalue { i32, i1 } $v, 1", pair);
    return gen_emit(g, I32, "zext $t to i32", succeeded);
}

static const GenValue *atomic(Generator *g, const GenValue *value) {
    static const char *const ORDERINGS[] = {"acquire", "monotonic", "seq_cst", "release",
                                            "acq_rel"};
    static const char *const OPERATIONS[] = {"add", "xchg", "umax", "or",  "nand", "sub",
                                             "and", "xor",  "max",  "min", "umin"};
    const GenValue *word = own_word(g);
    const char *within = gen_scope(g);
    switch (gen_below(g, 4)) {
    case 0:
        return gen_emit(g, I32, "load atomic i32, $t $s$s, align 4", word, within,
                        ORDERINGS[gen_detail(g, 3)]);
    case 1:
        gen_line(g, "store atomic $t, $t $s$s, align 4", value, word, within,
                 ORDERINGS[1 + gen_detail(g, 3)]);
        return value;
    case 2:
        return gen_compare_exchange(g, gen_format(g, "$t", word), value);
    default: {
        const char *operation = GEN_PICK(g, OPERATIONS);
        return gen_emit(g, I32, "atomicrmw $s $t, $t $s$s", operation, word, value, within,
                        GEN_PICK(g, ORDERINGS));
    }
    }
}

static const GenValue *transcendental(Generator *g, const GenValue *value) {
    const GenValue *real = gen_emit(g, F32, "uitofp $t to float", value);
    real = gen_call(g, (Call){"llvm.amdgcn.rcp.f32", F32, {real}, NULL, true});
    real = gen_emit(g, F32, "fmul $t, 3.0", real);
    return gen_emit(g, I32, "bitcast $t to i32", real);
}

static const GenValue *halves(Generator *g) {
    const GenValue *pair = gen_undef(g, V2I16);
    for (unsigned i = 0; i < 2; i++) {
        const GenValue *word = own_word(g);
        const GenValue *half = gen_emit(g, I16, "load i16, $t, align 2", word);
        pair = gen_emit(g, V2I16, "insertelement $t, $t, i32 $d", pair, half, i);
    }
    return gen_emit(g, I32, "bitcast $t to i32", pair);
}

// Each lane selects itself, so the result does not depend on which others are active.
static const GenValue *permuted(Generator *g, const GenValue *value) {
    g->convergent = true;
    if (!processor_has_intrinsics(g->processor, "llvm.amdgcn.permlanex16")) {
        gen_declare(g, "declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)");
        return gen_emit(
            g, I32,
            "call i32 @llvm.amdgcn.update.dpp.i32(i32 0, $t, i32 228, i32 15, i32 15, i1 true)",
            value);
    }
    gen_declare(g, "declare i32 @llvm.amdgcn.permlane16(i32, i32, i32, i32, i1, i1)");
    return gen_emit(g, I32,
                    "call i32 @llvm.amdgcn.permlane16($t, $t, i32 u0x76543210, i32 u0xfedcba98, i1 "
                    "false, i1 false)",
                    value, value);
}

void gen_ordered(Generator *g) {
    static const char *const FENCES[] = {"acquire", "release", "acq_rel", "seq_cst"};
    unsigned form = gen_below(g, 10);
    if (!form) {
        const char *within = gen_scope(g);
        gen_line(g, "fence $s$s", within, GEN_PICK(g, FENCES));
        return;
    }
    Restriction outer = g->restriction;
    g->restriction = (Restriction){.defined = true};
    const GenValue *value = gen_variable_operand(g, I32, 0);
    g->restriction = outer;
    const GenValue *pool = g->scope.pool;
    value = form < 5   ? atomic(g, value)
            : form < 6 ? transcendental(g, value)
            : form < 8 ? halves(g)
                       : permuted(g, value);
    const GenValue *word = own_word(g);
    gen_line(g, "store $t, $t, align 4", value, word);
    // What is known of these values is too little to steer by.
    g->scope.pool = pool;
}

void gen_barrier(Generator *g) {
    gen_line(g, "fence syncscope(\"workgroup\") release");
    gen_call(g, (Call){.name = "llvm.amdgcn.s.barrier", .result = VOID, .plain = true});
    gen_line(g, "fence syncscope(\"workgroup\") acquire");
    g->convergent = true;
}
