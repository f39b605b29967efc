// Random choices among a function's instructions and values.
#include "fuzz/mutate/mutation.h"

static bool is_data_type(LLVMTypeRef type) {
    return LLVMTypeIsSized(type) && LLVMGetTypeKind(type) != LLVMTargetExtTypeKind &&
           LLVMGetTypeKind(type) != LLVMX86_AMXTypeKind;
}

static bool is_pad(LLVMValueRef instruction) {
    return LLVMIsALandingPadInst(instruction) || LLVMIsAFuncletPadInst(instruction) ||
           LLVMIsACatchSwitchInst(instruction);
}

bool is_place(LLVMValueRef instruction) {
    return !LLVMIsAPHINode(instruction) && !is_pad(instruction) && !LLVMIsAAllocaInst(instruction);
}

bool is_movable(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return is_place(instruction) && !LLVMIsATerminatorInst(instruction) &&
           (is_data_type(type) || LLVMGetTypeKind(type) == LLVMVoidTypeKind);
}

bool is_value(LLVMValueRef instruction) {
    return is_movable(instruction) && is_data_type(LLVMTypeOf(instruction));
}

static LLVMValueRef pick_from(Mutation *m, const ValueList *list) {
    return list->count ? list->at[rng_below(&m->rng, list->count)] : NULL;
}

LLVMValueRef pick_instruction(Mutation *m, LLVMValueRef function, InstructionFilter *accepts) {
    g_auto(ValueList) all = function_instructions(function);
    unsigned count = 0;
    for (unsigned i = 0; i < all.count; i++)
        if (!accepts || accepts(all.at[i]))
            all.at[count++] = all.at[i];
    all.count = count;
    return pick_from(m, &all);
}

static bool has_type(LLVMValueRef value, LLVMTypeRef type) {
    return type ? LLVMTypeOf(value) == type : is_data_type(LLVMTypeOf(value));
}

LLVMValueRef pick_available(Mutation *m, LLVMValueRef place, LLVMTypeRef type) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(m->function);
    g_auto(ValueList) all = function_instructions(m->function);
    g_auto(ValueList) found = {0};
    for (unsigned i = 0; i < LLVMCountParams(m->function); i++)
        if (has_type(LLVMGetParam(m->function, i), type))
            VEC_PUSH(found, LLVMGetParam(m->function, i));
    VEC_EACH (value, all)
        if (has_type(*value, type) && cfg_available_at(cfg, *value, place))
            VEC_PUSH(found, *value);
    return pick_from(m, &found);
}

LLVMValueRef pick_constant(Mutation *m, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind) {
        g_auto(ValueList) elements = {0};
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
            VEC_PUSH(elements, pick_constant(m, LLVMGetElementType(type)));
        return LLVMConstVector(elements.at, elements.count);
    }
    if (kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
        return LLVMConstReal(type, ((double)rng_below(&m->rng, 9) - 4) / 2);
    if (kind != LLVMIntegerTypeKind)
        return LLVMConstNull(type);
    unsigned bits = MIN(LLVMGetIntTypeWidth(type), 64);
    uint64_t power = UINT64_C(1) << rng_below(&m->rng, bits), top = UINT64_C(1) << (bits - 1);
    const uint64_t numbers[] = {0, 1, 2, 3, 8, 16, -1, power, power - 1, -power, top, top - 1};
    return LLVMConstInt(type, RNG_PICK(&m->rng, numbers) & (top | (top - 1)), false);
}

LLVMValueRef pick_operand(Mutation *m, LLVMValueRef place, LLVMTypeRef type) {
    LLVMValueRef value = pick_available(m, place, type);
    return value ? value : pick_constant(m, type);
}

static LLVMIntPredicate pick_predicate(Mutation *m) {
    return (LLVMIntPredicate)(LLVMIntEQ + rng_below(&m->rng, LLVMIntSLE - LLVMIntEQ + 1));
}

LLVMValueRef pick_condition(Mutation *m, LLVMValueRef place) {
    enum { TRIES = 4 };
    LLVMTypeRef bit = LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(place)));
    for (unsigned i = 0; i < TRIES; i++) {
        LLVMValueRef value = pick_available(m, place, NULL);
        if (!value || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind)
            continue;
        if (LLVMTypeOf(value) == bit)
            return value;
        g_autoptr(EditBuilder) builder = edit_builder_before(place);
        LLVMValueRef limit = pick_constant(m, LLVMTypeOf(value));
        return LLVMBuildICmp(builder, pick_predicate(m), value, limit, "c");
    }
    return pick_operand(m, place, bit);
}

int pick_free_operand(Mutation *m, LLVMValueRef instruction) {
    int count = LLVMIsACallInst(instruction)     ? (int)LLVMGetNumArgOperands(instruction)
                : LLVMIsASwitchInst(instruction) ? 1
                                                 : LLVMGetNumOperands(instruction);
    if (LLVMIsABranchInst(instruction))
        count = LLVMIsConditional(instruction);
    if (!count || is_pad(instruction) || LLVMIsAInvokeInst(instruction) ||
        LLVMIsACallBrInst(instruction) || LLVMIsAAllocaInst(instruction))
        return -1;
    int operand = (int)rng_below(&m->rng, count);
    // Later indices may select a struct's member, and LLVM takes those to be constants.
    if (LLVMIsAGetElementPtrInst(instruction))
        operand = MIN(operand, 1);
    return is_data_type(LLVMTypeOf(LLVMGetOperand(instruction, operand))) ? operand : -1;
}

void give_a_use(Mutation *m, LLVMValueRef value) {
    enum { TRIES = 40 };
    g_autoptr(FunctionCfg) cfg = function_cfg_new(m->function);
    g_auto(ValueList) all = function_instructions(m->function);
    for (unsigned i = 0; i < TRIES; i++) {
        LLVMValueRef user = pick_from(m, &all);
        int operand = pick_free_operand(m, user);
        if (operand >= 0 && has_type(LLVMGetOperand(user, operand), LLVMTypeOf(value)) &&
            cfg_available_at(cfg, value, operand_place(user, operand))) {
            edit_set_operand(user, operand, value);
            return;
        }
    }
}
