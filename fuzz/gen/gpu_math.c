// The AMDGPU arithmetic intrinsics whose results are exact.
#include "fuzz/gen/generator.h"

// An operand is a Type, or one of these.
enum { END = VOID, FLAG, SMALL, CLASSES };

static const struct {
    const char *name;
    Type result;
    unsigned operands[7];
} INTRINSICS[] = {
    {"ubfe.i32", I32, {I32, SMALL, SMALL, END}},
    {"sbfe.i32", I32, {I32, SMALL, SMALL, END}},
    {"mul.u24", I32, {I32, I32, END}},
    {"mul.i24", I32, {I32, I32, END}},
    {"mulhi.u24", I32, {I32, I32, END}},
    {"mulhi.i24", I32, {I32, I32, END}},
    {"alignbyte", I32, {I32, I32, SMALL, END}},
    {"perm", I32, {I32, I32, I32, END}},
    {"lerp", I32, {I32, I32, I32, END}},
    {"sad.u8", I32, {I32, I32, I32, END}},
    {"sad.hi.u8", I32, {I32, I32, I32, END}},
    {"sad.u16", I32, {I32, I32, I32, END}},
    {"msad.u8", I32, {I32, I32, I32, END}},
    {"sffbh.i32", I32, {I32, END}},
    {"cvt.pk.u16", V2I16, {I32, I32, END}},
    {"cvt.pk.i16", V2I16, {I32, I32, END}},
    {"cvt.pkrtz", V2F16, {F32, F32, END}},
    {"cvt.pknorm.u16", V2I16, {F32, F32, END}},
    {"cvt.pknorm.i16", V2I16, {F32, F32, END}},
    {"fmed3.f32", F32, {F32, F32, F32, END}},
    {"fmed3.f16", F16, {F16, F16, F16, END}},
    {"fmul.legacy", F32, {F32, F32, END}},
    {"fract.f32", F32, {F32, END}},
    {"fract.f16", F16, {F16, END}},
    {"fract.f64", F64, {F64, END}},
    {"frexp.mant.f32", F32, {F32, END}},
    {"frexp.mant.f64", F64, {F64, END}},
    {"frexp.exp.i32.f32", I32, {F32, END}},
    {"frexp.exp.i16.f16", I16, {F16, END}},
    {"class.f32", I1, {F32, CLASSES, END}},
    {"class.f16", I1, {F16, CLASSES, END}},
    {"class.f64", I1, {F64, CLASSES, END}},
    {"udot4", I32, {I32, I32, I32, FLAG, END}},
    {"udot8", I32, {I32, I32, I32, FLAG, END}},
    {"sdot4", I32, {I32, I32, I32, FLAG, END}},
    {"udot2", I32, {V2I16, V2I16, I32, FLAG, END}},
    {"sdot2", I32, {V2I16, V2I16, I32, FLAG, END}},
    {"sudot4", I32, {FLAG, I32, FLAG, I32, I32, FLAG, END}},
};

static const GenValue *draw_operand(Generator *g, unsigned kind, unsigned depth, bool is_first) {
    switch (kind) {
    case FLAG:
        return gen_integer(g, I1, gen_detail(g, 2));
    case SMALL:
        return gen_chance(g, 60) ? gen_integer(g, I32, gen_detail(g, 32)) : gen_small(g, 31);
    case CLASSES:
        return gen_integer(g, I32, gen_detail(g, 1024));
    default:
        return is_first ? gen_variable_operand(g, kind, depth) : gen_operand(g, kind, depth);
    }
}

const GenValue *gen_gpu_math(Generator *g, Type type, unsigned depth) {
    enum { TRIES_FOR_THE_TYPE = 4, MANGLED_PRODUCTS_SINCE = 18 };
    size_t index = 0;
    for (unsigned i = 0; i < TRIES_FOR_THE_TYPE && (!i || INTRINSICS[index].result != type); i++)
        index = gen_below(g, G_N_ELEMENTS(INTRINSICS));
    bool is_mangled = g_str_has_prefix(INTRINSICS[index].name, "mul.") &&
                      g->llvm_version >= MANGLED_PRODUCTS_SINCE;
    Call call = {
        gen_format(g, "llvm.amdgcn.$s$s", INTRINSICS[index].name, is_mangled ? ".i32" : ""),
        INTRINSICS[index].result, .plain = true};
    if (!processor_has_intrinsics(g->processor, call.name) || (type == I1) != (call.result == I1))
        return NULL;
    for (unsigned i = 0; INTRINSICS[index].operands[i] != END; i++)
        call.arguments[i] = draw_operand(g, INTRINSICS[index].operands[i], depth, !i);
    return gen_convert(g, gen_call(g, call), type);
}
