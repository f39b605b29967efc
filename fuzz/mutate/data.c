// Mutators of operands and instructions, and splices from another program.
#include "fuzz/mutate/mutation.h"

#include "core/llvm/effects.h"
#include "core/llvm/kinds.h"
#include "core/llvm/module.h"
#include "core/llvm/names.h"
#include "core/llvm/pipeline.h"

#include <llvm-c/Linker.h>

static LLVMModuleRef module_of(const Mutation *m) {
    return LLVMGetGlobalParent(m->function);
}

static bool replace_operand(Mutation *m, bool with_constant) {
    LLVMValueRef user = pick_instruction(m, m->function, NULL);
    int operand = pick_free_operand(m, user);
    if (operand < 0)
        return false;
    LLVMValueRef old = LLVMGetOperand(user, operand);
    if (with_constant && (LLVMGetTypeKind(LLVMTypeOf(old)) == LLVMPointerTypeKind ||
                          (!LLVMIsAConstant(old) && rng_percent(&m->rng, 70))))
        return false;
    LLVMValueRef value = with_constant
                             ? pick_constant(m, LLVMTypeOf(old))
                             : pick_available(m, operand_place(user, operand), LLVMTypeOf(old));
    if (!value || value == old)
        return false;
    edit_set_operand(user, operand, value);
    return true;
}

bool mutate_operand(Mutation *m) {
    return replace_operand(m, false);
}

bool mutate_constant(Mutation *m) {
    return replace_operand(m, true);
}

static bool has_two_like_operands(LLVMValueRef instruction) {
    return LLVMIsABinaryOperator(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsASelectInst(instruction);
}

bool mutate_swap_operands(Mutation *m) {
    LLVMValueRef instruction = pick_instruction(m, m->function, has_two_like_operands);
    if (!instruction)
        return false;
    unsigned last = LLVMGetNumOperands(instruction) - 1;
    LLVMValueRef right = LLVMGetOperand(instruction, last);
    LLVMSetOperand(instruction, last, LLVMGetOperand(instruction, last - 1));
    LLVMSetOperand(instruction, last - 1, right);
    return true;
}

// An operand, and the place where it is read.
typedef struct {
    LLVMValueRef user, value, place;
    unsigned operand;
} Use;

static bool pick_use(Mutation *m, Use *use) {
    LLVMValueRef user = pick_instruction(m, m->function, NULL);
    int operand = pick_free_operand(m, user);
    if (operand < 0)
        return false;
    *use = (Use){user, LLVMGetOperand(user, operand), operand_place(user, operand), operand};
    return is_place(use->place);
}

// Passes an operand through a new instruction.
bool mutate_insert(Mutation *m) {
    static const LLVMOpcode OPCODES[] = {LLVMAdd, LLVMAdd, LLVMSub, LLVMMul,
                                         LLVMAnd, LLVMOr,  LLVMXor};
    Use use;
    if (!pick_use(m, &use))
        return false;
    LLVMTypeRef type = LLVMTypeOf(use.value);
    unsigned form = rng_below(&m->rng, LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? 6 : 3);
    LLVMValueRef other =
        rng_percent(&m->rng, 30) ? pick_constant(m, type) : pick_operand(m, use.place, type);
    g_autoptr(EditBuilder) builder = edit_builder_before(use.place);
    LLVMValueRef value;
    if (form == 0)
        value = LLVMBuildFreeze(builder, use.value, "frozen");
    else if (form < 3)
        value = LLVMBuildSelect(builder, pick_condition(m, use.place), use.value, other, "chosen");
    else
        value = LLVMBuildBinOp(builder, RNG_PICK(&m->rng, OPCODES), use.value, other, "mixed");
    edit_set_operand(use.user, use.operand, value);
    return true;
}

static LLVMValueRef pick_new_place(Mutation *m, LLVMValueRef instruction) {
    enum { TRIES = 8 };
    g_autoptr(FunctionCfg) cfg = function_cfg_new(m->function);
    for (unsigned i = 0; i < TRIES; i++) {
        LLVMValueRef place = pick_instruction(m, m->function, is_place);
        bool fits = place != instruction;
        for (int j = 0; fits && j < LLVMGetNumOperands(instruction); j++)
            fits = cfg_available_at(cfg, LLVMGetOperand(instruction, j), place);
        if (fits)
            return place;
    }
    return NULL;
}

bool mutate_recompute(Mutation *m) {
    LLVMValueRef instruction = pick_instruction(m, m->function, is_movable);
    LLVMValueRef place = instruction ? pick_new_place(m, instruction) : NULL;
    if (place)
        give_a_use(m, edit_clone_before(instruction, place));
    return place;
}

bool mutate_move(Mutation *m) {
    LLVMValueRef instruction = pick_instruction(m, m->function, is_movable);
    LLVMValueRef place = instruction ? pick_new_place(m, instruction) : NULL;
    if (place)
        edit_move_before(instruction, place);
    return place;
}

bool mutate_delete(Mutation *m) {
    LLVMValueRef instruction = pick_instruction(m, m->function, is_movable);
    if (!instruction)
        return false;
    edit_replace(instruction, is_value(instruction)
                                  ? pick_operand(m, instruction, LLVMTypeOf(instruction))
                                  : NULL);
    if (rng_percent(&m->rng, 50))
        edit_remove_dead_code(m->function);
    return true;
}

static bool is_phi(LLVMValueRef instruction) {
    return LLVMIsAPHINode(instruction);
}

bool mutate_undef_phi(Mutation *m) {
    LLVMValueRef phi = pick_instruction(m, m->function, is_phi);
    int operand = phi ? pick_free_operand(m, phi) : -1;
    if (operand < 0)
        return false;
    EditFill fill = rng_percent(&m->rng, 50) ? LLVMGetUndef : LLVMGetPoison;
    edit_set_operand(phi, operand, fill(LLVMTypeOf(phi)));
    return true;
}

static LLVMValueRef call_intrinsic(const Mutation *m, LLVMValueRef place, const char *name,
                                   LLVMValueRef *arguments, unsigned count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMTypeRef word = LLVMTypeOf(arguments[0]);
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module_of(m), id, &word, LLVMIntrinsicIsOverloaded(id));
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count,
                          "lane");
}

static void add_attribute(LLVMValueRef function, unsigned index, const char *name) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

static bool toggle_inreg(Mutation *m) {
    if (!LLVMCountParams(m->function) || LLVMGetFirstUse(m->function) ||
        LLVMGetFunctionCallConv(m->function) == LLVMAMDGPUKERNELCallConv)
        return false;
    unsigned index = 1 + rng_below(&m->rng, LLVMCountParams(m->function));
    if (LLVMGetEnumAttributeAtIndex(m->function, index, attribute_kind("inreg")))
        LLVMRemoveEnumAttributeAtIndex(m->function, index, attribute_kind("inreg"));
    else
        add_attribute(m->function, index, "inreg");
    return true;
}

// On amdgcn, makes a parameter or an operand uniform, or divergent.
bool mutate_uniformity(Mutation *m) {
    Use use;
    if (!g_str_has_prefix(LLVMGetTarget(module_of(m)), "amdgcn"))
        return false;
    if (rng_percent(&m->rng, 30))
        return toggle_inreg(m);
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(module_of(m)));
    if (!pick_use(m, &use) || LLVMTypeOf(use.value) != word)
        return false;
    LLVMValueRef arguments[] = {LLVMConstAllOnes(word), use.value};
    bool unifies = rng_percent(&m->rng, 50);
    if (unifies)
        add_attribute(m->function, LLVMAttributeFunctionIndex, "convergent");
    edit_set_operand(use.user, use.operand,
                     unifies
                         ? call_intrinsic(m, use.place, "llvm.amdgcn.readfirstlane", &use.value, 1)
                         : call_intrinsic(m, use.place, "llvm.amdgcn.mbcnt.lo", arguments, 2));
    return true;
}

static bool is_portable(LLVMValueRef instruction) {
    if (!LLVMIsAInstruction(instruction) || !is_value(instruction))
        return false;
    if (!LLVMIsACallInst(instruction))
        return true;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (!LLVMIsAFunction(callee) || !LLVMGetIntrinsicID(callee) ||
        LLVMGetNumOperandBundles(instruction))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
        if (!LLVMTypeIsSized(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return false;
    return true;
}

// A target's intrinsics mean nothing on another, nor a kernel's ids in a shader.
static bool needs_other_target(const Mutation *m, LLVMValueRef instruction) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(m->donor));
    return g_str_has_prefix(callee_name(instruction), "llvm.amdgcn.") &&
           !g_str_equal(triple, LLVMGetTarget(module_of(m)));
}

// The donor's value before `place`: a copy of its expression, on leaves of our own.
static LLVMValueRef graft(Mutation *m, LLVMValueRef value, LLVMValueRef place, unsigned depth) {
    if (LLVMIsAFunction(value) && LLVMGetIntrinsicID(value)) {
        const char *name = value_name(value);
        LLVMValueRef own = LLVMGetNamedFunction(module_of(m), name);
        return own ? own : LLVMAddFunction(module_of(m), name, LLVMGlobalGetValueType(value));
    }
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAConstantDataVector(value))
        return value;
    if (!depth || !is_portable(value) || needs_other_target(m, value))
        return pick_operand(m, place, LLVMTypeOf(value));
    g_auto(ValueList) operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        VEC_PUSH(operands, graft(m, LLVMGetOperand(value, i), place, depth - 1));
    LLVMValueRef copy = edit_clone_before(value, place);
    for (unsigned i = 0; i < operands.count; i++)
        LLVMSetOperand(copy, i, operands.at[i]);
    return copy;
}

bool mutate_graft_expression(Mutation *m) {
    LLVMValueRef root = m->donor ? pick_instruction(m, m->donor, is_portable) : NULL;
    LLVMValueRef place = pick_instruction(m, m->function, is_place);
    if (root && place)
        give_a_use(m, graft(m, root, place, 1 + rng_below(&m->rng, 4)));
    return root && place;
}

// Calls the donor's whole function, and has LLVM inline it.
bool mutate_graft_function(Mutation *m) {
    static const char NAME[] = "wavecheck.donor";
    enum { LARGEST_SUM = 120 };
    LLVMModuleRef module = module_of(m), other = m->donor ? LLVMGetGlobalParent(m->donor) : NULL;
    LLVMValueRef place = pick_instruction(m, m->function, is_place);
    if (!other || !place || !g_str_equal(LLVMGetTarget(module), LLVMGetTarget(other)) ||
        !g_str_equal(LLVMGetDataLayoutStr(module), LLVMGetDataLayoutStr(other)) ||
        module_instruction_count(module) + module_instruction_count(other) > LARGEST_SUM ||
        LLVMGetFunctionCallConv(m->donor) == LLVMAMDGPUKERNELCallConv)
        return false;
    LLVMSetValueName2(m->donor, NAME, strlen(NAME));
    LLVMSetLinkage(m->donor, LLVMExternalLinkage);
    Diagnostics diagnostics;
    diagnostics_begin(&diagnostics, LLVMGetModuleContext(module));
    bool failed = LLVMLinkModules2(module, LLVMCloneModule(other));
    LLVMValueRef callee = LLVMGetNamedFunction(module, NAME);
    if (!diagnostics_end(&diagnostics, "link", NULL) || failed || !callee)
        return true;
    LLVMSetLinkage(callee, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(callee, LLVMCCallConv);
    add_attribute(callee, LLVMAttributeFunctionIndex, "alwaysinline");
    if (LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                    attribute_kind("convergent")))
        add_attribute(m->function, LLVMAttributeFunctionIndex, "convergent");
    g_auto(ValueList) arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        LLVMRemoveEnumAttributeAtIndex(callee, i + 1, attribute_kind("noalias"));
        VEC_PUSH(arguments, pick_operand(m, place, LLVMTypeOf(LLVMGetParam(callee, i))));
    }
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    give_a_use(m, LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments.at,
                                 arguments.count, ""));
    if (module_verify(module, NULL))
        pipeline_run(&module, "always-inline", &(Toolchain){0}, NULL);
    return true;
}
