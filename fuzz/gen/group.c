// Work-items exchange values. Barriers part each write from the reads of others, so nothing races.
#include "fuzz/gen/generator.h"

static const GenValue *shared_element(Generator *g, Type type, const GenValue *index) {
    return gen_emit(g, PTR_LDS, "getelementptr inbounds $T, ptr addrspace(3) @shared, $t", type,
                    index);
}

static const GenValue *other_item(Generator *g) {
    static const char *const OPCODES[] = {"add", "xor", "sub", "mul"};
    const GenValue *distance = gen_chance(g, 60)
                                   ? gen_integer(g, I32, 1 + gen_detail(g, g->group_items - 1))
                                   : gen_small(g, g->group_items - 1);
    const GenValue *moved = gen_emit(g, I32, "$s $t, $v", GEN_PICK(g, OPCODES), g->lane, distance);
    return gen_emit(g, I32, "and $t, $d", moved, g->group_items - 1);
}

static void exchange_through_lds(Generator *g) {
    Type type = gen_type(g, KINDS_INT | KINDS_FLOAT);
    type = TYPES[type].bits % 8 || type == I24 || type == I48 ? I32 : type;
    const GenValue *value = gen_defined_operand(g, type, 1);
    gen_line(g, "store $t, $t", value, shared_element(g, type, g->lane));
    gen_barrier(g);
    for (unsigned reads = 1 + gen_below(g, 3); reads; reads--)
        gen_observe(g,
                    gen_emit(g, type, "load $T, $t", type, shared_element(g, type, other_item(g))));
}

// The operations commute, and nobody looks before all are done.
static void gather_by_atomics(Generator *g) {
    static const char *const OPERATIONS[] = {"add", "sub", "and",  "or",  "xor",
                                             "max", "min", "umax", "umin"};
    static const char *const ORDERINGS[] = {"monotonic", "monotonic", "release", "acq_rel",
                                            "seq_cst"};
    static const char *const SCOPES[] = {"syncscope(\"workgroup\") ", "syncscope(\"agent\") ", ""};
    static const Type WIDTHS[] = {I32, I32, I32, I64, I16, I8};
    Type type = GEN_PICK(g, WIDTHS);
    bool is_global = gen_chance(g, 40);
    const GenValue *own = is_global ? gen_emit(g, PTR_GLOBAL, "getelementptr i8, $t, i32 $d",
                                               g->spare, BUFFERED_AT - 8)
                                    : shared_element(g, type, g->lane);
    gen_line(g, "store $t, $t", gen_constant(g, type), own);
    gen_barrier(g);
    const GenValue *index =
        gen_chance(g, 60) ? gen_integer(g, I32, gen_detail(g, 4)) : gen_small(g, 3);
    const GenValue *total = is_global
                                ? gen_emit(g, PTR_GLOBAL, "getelementptr [$d x i8], $t, $t, i32 $d",
                                           SPARE_BYTES, g->spare_base, index, BUFFERED_AT - 8)
                                : shared_element(g, type, index);
    const GenValue *value =
        gen_chance(g, 30) ? gen_constant(g, type) : gen_defined_operand(g, type, 1);
    const char *operation = GEN_PICK(g, OPERATIONS), *scope = GEN_PICK(g, SCOPES);
    gen_emit(g, VOID, "atomicrmw $s $t, $t $s$s", operation, total, value, scope,
             GEN_PICK(g, ORDERINGS));
    gen_barrier(g);
    gen_observe(g, gen_emit(g, type, "load $T, $t", type, total));
}

void gen_exchange(Generator *g) {
    gen_declare(g,
                gen_format(g, "@shared = internal addrspace(3) global [$d x i128] undef, align 16",
                           g->group_items));
    if (gen_chance(g, 65))
        exchange_through_lds(g);
    else
        gather_by_atomics(g);
    gen_barrier(g);
}
