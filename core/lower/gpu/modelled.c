// The calls whose meaning a TargetModel gives: intrinsics that stand for one instruction, and
// inline assembly.
#include "core/lower/gpu/gpu.h"

#include <string.h>

enum { MOST_OPERANDS = 12 };
// One bit for each half.
enum { LICENCE_ONE_ULP = 3 * LICENCE_ULPS };

// Which results a poison operand spoils is the hardware's secret.
Scalars settled_operand(Lowering *l, const Operation *op, unsigned index) {
    Scalars scalars = operand(l, op, index);
    for (uint32_t i = 0; i < scalars.count; i++)
        unsure_if(l, scalars.at[i].poison, "poison that is given to an intrinsic of the target");
    return scalars;
}

// AMDGPUUsage, "LLVM IR Intrinsics", and the ISA give these an error of one ulp.
static bool is_monotonic_estimate(const Lowering *l) {
    static const char *const names[] = {
        "llvm.exp2.",           "llvm.log2.",          "llvm.amdgcn.exp2.",  "llvm.amdgcn.log.f",
        "llvm.amdgcn.sqrt.f32", "llvm.amdgcn.rsq.f32", "llvm.amdgcn.rcp.f32"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (calls_intrinsic(l->current, names[i]))
            return true;
    return false;
}

static bool is_monotonic_library_function(const Lowering *l, const Operation *op) {
    return op->shape->count && op->shape->types[0].format == FORMAT_FLOAT &&
           (calls_intrinsic(l->current, "llvm.exp.") ||
            calls_intrinsic(l->current, "llvm.exp10.") ||
            calls_intrinsic(l->current, "llvm.log.") || calls_intrinsic(l->current, "llvm.log10."));
}

// A launch bounds such a function by its values at the bounds of its operand. Only the reciprocal
// can leap between them, at a change of sign.
static bool compute_bounds(Lowering *l, LLVMValueRef call, uint32_t licence, WaveScalarVec *operand,
                           WaveScalarVec *results) {
    const TargetModel *model = l->pair->options.model;
    Reg *given = ARENA_NEW(&l->pair->arena, Reg, 2 * operand->count),
        *lower = given + operand->count;
    for (unsigned upper = 0; upper < 2; upper++) {
        for (uint32_t i = 0; i < operand->count; i++) {
            WaveScalar *it = &operand->at[i];
            given[i] = upper ? given[i] : it->value;
            lower[i] = results->at[i].value;
            it->value =
                emit(l, OP_FBOUND, it->type.width, float_imm(it->type.format, upper), given[i], 0);
        }
        if (!model->compute(model, &l->builder, call, operand, results))
            return false;
    }
    for (uint32_t i = 0; i < operand->count; i++) {
        WaveScalar *it = &results->at[i];
        Reg value =
            wave_float(&l->builder, OP_FEITHER, it->type.format, lower[i], it->value, l->yes);
        if (calls_intrinsic(l->current, "llvm.amdgcn.rcp"))
            value = disputed(l, value, differ(l, is_negative(l, value), is_negative(l, lower[i])),
                             "a reciprocal near zero");
        Reg is_ordinary =
            invert(l, is_in_classes(l, scalar_of(l, it->type, value), CLASS_NAN | CLASS_INFINITE));
        it->value = approximate(l, licence, value, is_ordinary);
    }
    return true;
}

static Scalars compute(Lowering *l, const Operation *op) {
    const TargetModel *model = l->pair->options.model;
    WaveScalarVec operands[MOST_OPERANDS] = {0}, results = {0};
    unsigned count = MIN(LLVMGetNumArgOperands(op->handle), MOST_OPERANDS);
    Reg poison = l->no;
    for (unsigned i = 0; i < count; i++) {
        bool is_generic = !strstr(value_name(direct_callee(op->handle)), "amdgcn");
        Scalars scalars = is_generic ? operand(l, op, i) : settled_operand(l, op, i);
        for (uint32_t j = 0; j < scalars.count; j++) {
            Scalar scalar = apply_value_flags(l, op->flags, scalars.at[j]);
            VEC_PUSH(operands[i], (WaveScalar){scalar.value, scalar.poison, .type = scalar.type});
            poison = scalars.count == 1 ? either(l, poison, scalar.poison) : poison;
        }
    }
    for (uint32_t i = 0; i < op->shape->count; i++)
        VEC_PUSH(results, (WaveScalar){.type = op->shape->types[i]});
    Scalars scalars = poison_of(l, op->shape);
    uint32_t licence = !l->pair->options.for_launch || l->side != SOURCE ? 0
                       : is_monotonic_estimate(l)                        ? LICENCE_ONE_ULP
                       : is_monotonic_library_function(l, op)            ? LICENCE_LIBRARY
                                                                         : 0;
    if (licence ? !compute_bounds(l, op->handle, licence, operands, &results)
                : !model->compute(model, &l->builder, op->handle, operands, &results))
        unsupported(l, "this use of @%s", value_name(direct_callee(op->handle)));
    bool is_rough = (op->rule->detail == MODELLED_ROUGHLY && !licence) ||
                    op->flags & LLVMFastMathApproxFunc || metadata_named(op->handle, "fpmath");
    Scalars given = new_scalars(l, results.count);
    for (uint32_t i = 0; i < results.count && !l->pair->failed; i++) {
        Reg value =
            approximate(l, LICENCE_FUNCTION, results.at[i].value, is_rough ? l->yes : l->no);
        given.at[i] = scalar_of(l, results.at[i].type, value);
        poison_if(l, &given.at[i],
                  operands[0].count == results.count ? either(l, poison, operands[0].at[i].poison)
                                                     : poison);
        given.at[i] = apply_value_flags(l, op->flags, given.at[i]);
    }
    for (unsigned i = 0; i < count; i++)
        VEC_FREE(operands[i]);
    VEC_FREE(results);
    return l->pair->failed ? scalars : given;
}

// A pointer can only come out as it went in. The rest of its operands are numbers.
static Scalar assembly_result(Lowering *l, WaveScalar result, const Scalars *operands,
                              unsigned count) {
    for (unsigned i = 0; i < count && result.type.kind == TYPE_POINTER; i++)
        if (operands[i].count == 1 && operands[i].at[0].value == result.value &&
            operands[i].at[0].object && operands[i].at[0].type.format == result.type.format)
            return operands[i].at[0];
    if (result.type.kind == TYPE_POINTER)
        unsupported(l, "inline assembly that computes a pointer");
    return scalar_of(l, result.type, result.value);
}

static Scalars run_assembly(Lowering *l, const Operation *op) {
    const TargetModel *model = l->pair->options.model;
    unsigned count = LLVMGetNumArgOperands(op->handle);
    Scalars *given = ARENA_NEW(&l->pair->arena, Scalars, count);
    WaveScalarVec *operands = ARENA_NEW(&l->pair->arena, WaveScalarVec, count), results = {0};
    for (unsigned i = 0; i < count; i++) {
        given[i] = operand(l, op, i);
        for (Scalar *it = given[i].at; it < given[i].at + given[i].count; it++) {
            it->value = choice(l, CHOICE_FREEZE, 0, it->value, it->poison);
            if (it->object)
                it->value =
                    approximate(l, LICENCE_ADDRESS, it->value,
                                is_local_object(l, LLVMGetOperand(op->handle, i), it->object));
            VEC_PUSH(operands[i], (WaveScalar){it->value, l->no, .type = it->type});
        }
    }
    for (uint32_t i = 0; i < op->shape->count; i++)
        VEC_PUSH(results, (WaveScalar){.type = op->shape->types[i]});
    g_autoptr(GError) error = NULL;
    if (!model->run_assembly(model, &l->builder, op->handle, operands, &results, &error))
        unsupported(l, "%s in inline assembly", error->message);
    Scalars scalars = new_scalars(l, results.count);
    for (uint32_t i = 0; i < results.count && !error; i++)
        scalars.at[i] = assembly_result(l, results.at[i], given, count);
    for (unsigned i = 0; i < count; i++)
        VEC_FREE(operands[i]);
    VEC_FREE(results);
    return scalars;
}

const Rule inline_assembly_rule = {LLVMCall, .whole = run_assembly,
                                   .properties = RULE_SETTLES | RULE_OPAQUE};

const Rule *modelled_rule(const Lowering *l, LLVMValueRef call) {
    static const Rule rules[] = {
        [MODELLED_EXACTLY] = {0, "amdgcn.instruction", NULL, compute, 0, MODELLED_EXACTLY,
                              RULE_SETTLES},
        [MODELLED_ROUGHLY] = {0, "amdgcn.instruction", NULL, compute, 0, MODELLED_ROUGHLY,
                              RULE_SETTLES},
        [MODELLED_ACROSS_LANES] = {0, "amdgcn.instruction", NULL, compute, 0, MODELLED_EXACTLY,
                                   RULE_SETTLES | RULE_CONVERGENT},
    };
    const TargetModel *model = l->pair->options.model;
    Modelled kind = model->knows(model, call);
    return kind ? &rules[kind] : buffer_rule(value_name(direct_callee(call)));
}
