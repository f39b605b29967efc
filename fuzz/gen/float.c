// The rules for floats.
#include "fuzz/gen/generator.h"

static const char *fast_math(Generator *g) {
    static const char *const FLAGS[] = {"nnan ", "ninf ", "nsz ", "nnan ninf "};
    static const char *const LICENCES[] = {
        "contract ", "contract ", "reassoc nsz ", "arcp ", "afn ", "fast ", ""};
    if (gen_has_topic(g, TOPIC_FAST_MATH))
        return GEN_PICK(g, LICENCES);
    const char *flag = RNG_PICK(&g->stream, FLAGS);
    return gen_flag(g, flag);
}

const GenValue *gen_float_binary(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"fadd", "fadd", "fsub", "fmul", "fmul", "fdiv"};
    const char *opcode = OPCODES[gen_detail(g, gen_has(g, FEATURE_DIVISION) ? 6 : 5)];
    const GenValue *left = gen_variable_operand(g, type, depth);
    if (gen_chance(g, 15))
        return gen_emit(g, type, "fneg $s$t", fast_math(g), left);
    const GenValue *right = gen_operand(g, type, depth);
    return gen_emit(g, type, "$s $s$t, $v", opcode, fast_math(g), left, right);
}

const GenValue *gen_float_intrinsic(Generator *g, Type type, unsigned depth) {
    static const struct {
        const char *name;
        unsigned operands;
    } INTRINSICS[] = {{"fabs", 1},   {"floor", 1},  {"ceil", 1},     {"trunc", 1}, {"rint", 1},
                      {"minnum", 2}, {"maxnum", 2}, {"copysign", 2}, {"fma", 3}};
    unsigned index = gen_below(g, G_N_ELEMENTS(INTRINSICS));
    Call call = {.name = gen_format(g, "llvm.$s.$m", INTRINSICS[index].name, type), .result = type};
    for (unsigned i = 0; i < INTRINSICS[index].operands; i++)
        call.arguments[i] = i ? gen_operand(g, type, depth) : gen_variable_operand(g, type, depth);
    return gen_call(g, call);
}

const GenValue *gen_float_compare(Generator *g, Type type, unsigned depth) {
    static const char *const PREDICATES[] = {"oeq", "one", "olt", "ole", "ogt", "oge", "ord",
                                             "ueq", "une", "ult", "ule", "ugt", "uge", "uno"};
    Type compared = gen_type(g, KIND_FLOAT);
    if (compared == I32)
        return NULL;
    const GenValue *left = gen_variable_operand(g, compared, depth);
    const GenValue *right = gen_operand(g, compared, depth);
    const char *predicate = GEN_PICK(g, PREDICATES);
    return gen_emit(g, type, "fcmp $s$s $t, $v", fast_math(g), predicate, left, right);
}

const GenValue *gen_float_cast(Generator *g, Type type, unsigned depth) {
    bool to_float = TYPES[type].kind == KIND_FLOAT;
    Type from = gen_type(g, to_float ? KIND_INT | KIND_FLOAT : KIND_FLOAT);
    bool from_float = TYPES[from].kind == KIND_FLOAT;
    if (from == type || !(from_float || to_float) || from == I128 || type == I128)
        return NULL;
    const GenValue *value = gen_variable_operand(g, from, depth);
    const char *sign = gen_detail_chance(g, 50) ? "s" : "u";
    if (!from_float)
        return gen_emit(g, type, "$sitofp $t to $T", sign, value, type);
    if (to_float)
        return gen_emit(g, type, "$s $t to $T", from < type ? "fpext" : "fptrunc", value, type);
    if (gen_chance(g, 40))
        return gen_emit(g, type, "fpto$si $t to $T", sign, value, type);
    const char *name = gen_format(g, "llvm.fpto$si.sat.$m.$m", sign, type, from);
    return gen_call(g, (Call){.name = name, .result = type, .arguments = {value}});
}
