// Matrix products of small integers, which no order of the sums rounds.
#include "fuzz/gen/generator.h"

typedef struct {
    const char *name;
    Type element, sum;
    unsigned inputs, sums; // elements in each lane
    bool has_modifiers;
} Product;

static const Product PRODUCTS[] = {
    {"mfma.f32.4x4x1f32", F32, F32, 1, 4, true},
    {"mfma.f32.16x16x4f32", F32, F32, 1, 4, true},
    {"mfma.f32.32x32x2f32", F32, F32, 1, 16, true},
    {"mfma.f32.4x4x4f16", F16, F32, 4, 4, true},
    {"mfma.f32.16x16x16f16", F16, F32, 4, 4, true},
    {"mfma.i32.4x4x4i8", I32, I32, 1, 4, true},
    {"mfma.f64.16x16x4f64", F64, F64, 1, 4, true},
    {"wmma.f32.16x16x16.f16.v8f32.v16f16", F16, F32, 16, 8, false},
    {"wmma.f32.16x16x16.f16.v4f32.v16f16", F16, F32, 16, 4, false},
    {"wmma.f32.16x16x16.f16.v8f32.v8f16", F16, F32, 8, 8, false},
    {"wmma.f32.16x16x16.f16.v4f32.v4f16", F16, F32, 4, 4, false},
};

static const Product *draw_product(Generator *g) {
    const Product *found = NULL;
    unsigned seen = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(PRODUCTS); i++)
        if (processor_has_intrinsics(g->processor,
                                     gen_format(g, "llvm.amdgcn.$s", PRODUCTS[i].name)) &&
            !gen_below(g, ++seen))
            found = &PRODUCTS[i];
    return found;
}

static const char *vector_of(Generator *g, Type element, unsigned count) {
    return count == 1 ? TYPES[element].text : gen_format(g, "<$d x $T>", count, element);
}

// Each sixteen lanes hold the same, as gfx11 asks.
static const GenValue *small_number(Generator *g, Type type) {
    Restriction outer = g->restriction;
    g->restriction = (Restriction){.uniform = true, .defined = true};
    const GenValue *factor = gen_variable_operand(g, I32, 0);
    g->restriction = outer;
    const GenValue *row = gen_emit(g, I32, "and $t, 15", g->lane);
    const GenValue *mixed =
        gen_emit(g, I32, "$s $t, $v", gen_chance(g, 50) ? "add" : "mul", row, factor);
    const GenValue *number = gen_emit(g, I32, "and $t, 7", mixed);
    return type == I32 ? number : gen_emit(g, type, "uitofp $t to $T", number, type);
}

// With its type.
static const char *matrix(Generator *g, Type element, unsigned count) {
    if (count == 1)
        return gen_format(g, "$t", small_number(g, element));
    const char *type = vector_of(g, element, count), *whole = "zeroinitializer";
    for (unsigned parts = gen_below(g, 4); parts; parts--) {
        const GenValue *number = small_number(g, element);
        whole = gen_emit(g, VOID, "insertelement $s $s, $t, i32 $d", type, whole, number,
                         gen_detail(g, count))
                    ->text;
    }
    return gen_format(g, "$s $s", type, whole);
}

void gen_matrix_product(Generator *g) {
    const Product *product = draw_product(g);
    if (!product)
        return;
    const char *input = vector_of(g, product->element, product->inputs),
               *type = vector_of(g, product->sum, product->sums);
    gen_declare(g, gen_format(g, "declare $s @llvm.amdgcn.$s($s, $s, $s$s)", type, product->name,
                              input, input, type, product->has_modifiers ? ", i32, i32, i32" : ""));
    g->convergent = true;
    const char *sums = matrix(g, product->sum, product->sums);
    for (unsigned steps = 1 + gen_below(g, 3); steps; steps--) {
        const char *left = matrix(g, product->element, product->inputs);
        const char *right = matrix(g, product->element, product->inputs);
        sums = gen_format(g, "$s $v", type,
                          gen_emit(g, VOID, "call $s @llvm.amdgcn.$s($s, $s, $s$s)", type,
                                   product->name, left, right, sums,
                                   product->has_modifiers ? ", i32 0, i32 0, i32 0" : ""));
        GenValue *element = gen_emit(g, product->sum, "extractelement $s, i32 $d", sums,
                                     gen_detail(g, product->sums));
        element->divergent = true;
        gen_observe(g, element);
    }
}
