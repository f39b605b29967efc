// Calls of a second generated function.
#include "fuzz/gen/flow.h"

enum { REGISTER_ARGUMENTS = 31, DEEPEST_RECURSION = 1 };

void gen_draw_signature(Generator *g) {
    static const Type RESULTS[] = {I32, I32, I64, F32, I16, I1, V4I32, V2F16, PAIR};
    static const char *const CONVENTIONS[] = {"", "", "fastcc "};
    Signature *own = &g->signature;
    own->convention = GEN_PICK(g, CONVENTIONS);
    own->result = GEN_PICK(g, RESULTS);
    own->recurs = gen_chance(g, 25);
    own->takes_copy = gen_chance(g, 50);
    own->parameters[own->count++] = I32;
    // These fill the registers, so that the rest go on the stack.
    for (unsigned i = gen_chance(g, 30) ? REGISTER_ARGUMENTS / 4 : 0; i; i--)
        own->parameters[own->count++] = V4I32;
    for (unsigned i = gen_below(g, 5); i; i--)
        own->parameters[own->count++] = gen_type(g, KINDS_ANY & ~KIND_POINTER & ~KIND_BOOLS);
    if (gen_chance(g, 40))
        own->parameters[own->count++] = PTR_PRIVATE;
}

static const GenValue *stack_object(Generator *g) {
    GenValue *local = gen_new_value(g, PTR_PRIVATE, NULL);
    g_string_append(g->allocas,
                    gen_format(g, "  $v = alloca [2 x i64], align 16, addrspace(5)\n", local));
    gen_line(g, "store $t, $t, align 16", gen_defined_operand(g, V2I64, 0), local);
    return local;
}

static GenValue *call(Generator *g, const Signature *callee, const GenValue *first,
                      unsigned depth) {
    const char *arguments = gen_format(g, "$t", first);
    for (unsigned i = 1; i < callee->count; i++) {
        Type type = callee->parameters[i];
        const GenValue *value =
            type == PTR_PRIVATE ? stack_object(g) : gen_operand(g, type, type == V4I32 ? 0 : depth);
        arguments = gen_format(
            g, "$s, $T $s$v", arguments, type,
            type == PTR_PRIVATE && callee->takes_copy ? "byval([2 x i64]) align 16 " : "", value);
    }
    GenValue *result = gen_emit(g, callee->result, "call $s$T @$s($s)", callee->convention,
                                callee->result, callee->name, arguments);
    result->divergent = true;
    return result;
}

const GenValue *gen_callee_result(Generator *g, Type type, unsigned depth) {
    if (g->restriction.uniform)
        return NULL;
    const GenValue *first =
        g->callee->recurs ? gen_small(g, DEEPEST_RECURSION) : gen_variable_operand(g, I32, depth);
    return gen_convert(g, call(g, g->callee, first, 0), type);
}

void gen_recursive_call(Generator *g) {
    const GenValue *levels = gen_emit(g, I32, "and i32 %a0, $d", DEEPEST_RECURSION);
    Block deeper = flow_new_block(g), after = flow_new_block(g);
    flow_branch(g, gen_emit(g, I1, "icmp ne $t, 0", levels), &deeper, &after);
    flow_enter(g, &deeper);
    const GenValue *result = call(g, &g->signature, gen_emit(g, I32, "sub $t, 1", levels), 0);
    g->scope.slots[0] = gen_convert(g, result, g->scope.slots[0]->type);
    flow_enter(g, &after);
}
