#include "validator/reduce/shrink_edits.h"

#include "core/llvm/edit.h"
#include "core/llvm/kinds.h"
#include "core/llvm/retype.h"

static bool is_void(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind;
}

static bool is_data(LLVMValueRef value) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind != LLVMVoidTypeKind && kind != LLVMTokenTypeKind && kind != LLVMLabelTypeKind &&
           kind != LLVMMetadataTypeKind && kind != LLVMTargetExtTypeKind &&
           kind != LLVMX86_AMXTypeKind;
}

static bool is_plain_branch(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
}

void shrink_parameters(LLVMValueRef function) {
    bool has_unused = false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        has_unused |= !LLVMGetFirstUse(LLVMGetParam(function, i));
    if (has_unused && !LLVMGetFirstUse(function))
        function_retype(function, function_result_type(function), NULL, true);
}

bool shrink_remove_edge(LLVMValueRef instruction, unsigned variant) {
    unsigned count = is_plain_branch(instruction) ? LLVMGetNumSuccessors(instruction) : 0;
    if (count < 2 || variant >= (count == 2 ? 2 : 2 * count))
        return false;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (variant < count)
        edit_jump_to(block, LLVMGetSuccessor(instruction, variant), LLVMConstNull);
    else
        edit_remove_edge(block, variant - count);
    return true;
}

static void end_with_return(LLVMValueRef terminator, LLVMTypeRef type, LLVMValueRef value) {
    g_autoptr(EditBuilder) builder = edit_builder_before(terminator);
    LLVMValueRef end = is_void(type) ? LLVMBuildRetVoid(builder)
                                     : LLVMBuildRet(builder, value ? value : LLVMConstNull(type));
    edit_replace_terminator(terminator, end, LLVMConstNull);
}

bool shrink_end_here(LLVMValueRef instruction, unsigned variant) {
    if (variant || !is_plain_branch(instruction))
        return false;
    end_with_return(instruction, function_result_type(instruction_function(instruction)), NULL);
    return true;
}

// Sends one edge past the block that it enters, to one of that block's successors.
bool shrink_skip_block(LLVMValueRef instruction, unsigned variant) {
    if (!is_plain_branch(instruction))
        return false;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(instruction);
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(instruction); edge++) {
        LLVMBasicBlockRef middle = LLVMGetSuccessor(instruction, edge);
        LLVMValueRef next = LLVMGetBasicBlockTerminator(middle);
        unsigned count = is_plain_branch(next) && middle != from ? LLVMGetNumSuccessors(next) : 0;
        if (variant >= count) {
            variant -= count;
            continue;
        }
        LLVMBasicBlockRef to = LLVMGetSuccessor(next, variant);
        g_auto(ValueList) values = block_phis(to);
        VEC_EACH (value, values) {
            *value = phi_value_from(*value, middle);
            if (LLVMIsAPHINode(*value) && LLVMGetInstructionParent(*value) == middle)
                *value = phi_value_from(*value, from);
        }
        // Constants outlive the rebuilding of phis, and so does any value that is no phi of these.
        VEC_EACH (value, values)
            if (LLVMIsAPHINode(*value) && LLVMGetInstructionParent(*value) == to)
                *value = LLVMConstNull(LLVMTypeOf(*value));
        edit_redirect_edge(from, edge, to, LLVMConstNull);
        g_auto(ValueList) phis = block_phis(to);
        for (unsigned i = 0; i < phis.count && i < values.count; i++)
            edit_set_incoming(phis.at[i], from, values.at[i]);
        edit_remove_unreachable_blocks(LLVMGetBasicBlockParent(from));
        edit_repair_ssa(LLVMGetBasicBlockParent(from), LLVMConstNull);
        return true;
    }
    return false;
}

// Sends one edge to another block of a small function, and keeps the test that chooses it.
bool shrink_redirect_edge(LLVMValueRef instruction, unsigned variant) {
    enum { MOST_BLOCKS = 12 };
    if (!is_plain_branch(instruction))
        return false;
    g_auto(BlockList) blocks = function_blocks(instruction_function(instruction));
    unsigned choices = blocks.count - 1;
    if (blocks.count > MOST_BLOCKS || variant >= choices * LLVMGetNumSuccessors(instruction))
        return false;
    edit_redirect_edge(LLVMGetInstructionParent(instruction), variant / choices,
                       blocks.at[1 + variant % choices], LLVMConstNull);
    edit_remove_unreachable_blocks(LLVMGetBasicBlockParent(blocks.at[0]));
    edit_repair_ssa(LLVMGetBasicBlockParent(blocks.at[0]), LLVMConstNull);
    return true;
}

// Makes a value the result, in place of what observed it: at the function's returns (variant 0) or
// at the end of its block (1). A store or a call stands for its first operand, and goes.
bool shrink_return_value(LLVMValueRef instruction, unsigned variant) {
    LLVMValueRef function = instruction_function(instruction), value = instruction;
    bool observes = LLVMIsAStoreInst(value) || (LLVMIsACallInst(value) && !is_data(value));
    if (observes)
        value = LLVMGetOperand(instruction, 0);
    if (variant > 1 || !is_data(value) || LLVMIsAConstant(value) || LLVMIsATerminatorInst(value))
        return false;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (type != function_result_type(function)) {
        if (LLVMGetFunctionCallConv(function) != LLVMCCallConv || LLVMGetFirstUse(function) ||
            LLVMIsAArgument(value))
            return false;
        function = function_retype(function, type, NULL, false);
    }
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    LLVMValueRef own_end = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
    bool ends_early = variant && is_plain_branch(own_end);
    VEC_EACH (block, cfg->blocks) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(*block);
        if (LLVMIsAReturnInst(end))
            end_with_return(end, type,
                            !ends_early && cfg_available_at(cfg, value, end) ? value : NULL);
    }
    if (ends_early)
        end_with_return(own_end, type, value);
    if (observes)
        LLVMInstructionEraseFromParent(instruction);
    return true;
}

static LLVMValueRef simple_constant(LLVMTypeRef type, unsigned variant) {
    if (variant == 0)
        return LLVMConstNull(type);
    bool is_integer = LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    return variant == 1 && is_integer ? LLVMConstInt(type, 1, false) : NULL;
}

bool shrink_to_constant(LLVMValueRef instruction, unsigned variant) {
    if (LLVMIsATerminatorInst(instruction))
        return false;
    if (!LLVMGetFirstUse(instruction)) {
        if (!variant)
            LLVMInstructionEraseFromParent(instruction);
        return !variant;
    }
    LLVMValueRef constant =
        is_data(instruction) ? simple_constant(LLVMTypeOf(instruction), variant) : NULL;
    if (constant)
        edit_replace(instruction, constant);
    return constant;
}

// LLVM's builder folds what it is asked to compute from constants.
bool shrink_fold(LLVMValueRef instruction, unsigned variant) {
    bool is_cast = LLVMIsACastInst(instruction), is_test = LLVMIsAICmpInst(instruction);
    if (variant || !(is_cast || is_test || LLVMIsABinaryOperator(instruction)))
        return false;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, !is_cast);
    if (!LLVMIsAConstant(a) || !LLVMIsAConstant(b))
        return false;
    g_autoptr(EditBuilder) builder = edit_builder_before(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    edit_replace(instruction,
                 is_cast   ? LLVMBuildCast(builder, opcode, a, LLVMTypeOf(instruction), "")
                 : is_test ? LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), a, b, "")
                           : LLVMBuildBinOp(builder, opcode, a, b, ""));
    return true;
}

static void add_if_like(ValueList *list, LLVMValueRef value, LLVMValueRef model) {
    if (value == model || LLVMTypeOf(value) != LLVMTypeOf(model) || LLVMIsAFunction(value))
        return;
    VEC_EACH (known, *list)
        if (*known == value)
            return;
    VEC_PUSH(*list, value);
}

// Its operands, and theirs, as far as they have its type.
bool shrink_to_operand(LLVMValueRef instruction, unsigned variant) {
    if (LLVMIsATerminatorInst(instruction) || !LLVMGetFirstUse(instruction))
        return false;
    g_auto(ValueList) choices = {0};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        add_if_like(&choices, operand, instruction);
        if (LLVMIsAInstruction(operand) && LLVMTypeOf(operand) != LLVMTypeOf(instruction))
            for (int j = 0; j < LLVMGetNumOperands(operand); j++)
                add_if_like(&choices, LLVMGetOperand(operand, j), instruction);
    }
    if (variant >= choices.count)
        return false;
    LLVMValueRef function = instruction_function(instruction);
    bool is_phi = LLVMIsAPHINode(instruction);
    edit_replace(instruction, choices.at[variant]);
    if (is_phi)
        edit_repair_ssa(function, LLVMConstNull);
    return true;
}

// A new parameter; on amdgcn, variant 1 makes it uniform.
bool shrink_to_parameter(LLVMValueRef instruction, unsigned variant) {
    LLVMValueRef function = instruction_function(instruction);
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    bool has_inreg = g_str_has_prefix(LLVMGetTarget(module), "amdgcn") &&
                     LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv;
    if (variant > has_inreg || LLVMIsATerminatorInst(instruction) || !is_data(instruction) ||
        !LLVMGetFirstUse(instruction) || LLVMGetFirstUse(function))
        return false;
    function =
        function_retype(function, function_result_type(function), LLVMTypeOf(instruction), false);
    LLVMValueRef parameter = LLVMGetLastParam(function);
    unsigned inreg = attribute_kind("inreg");
    if (variant)
        LLVMAddAttributeAtIndex(function, LLVMCountParams(function),
                                LLVMCreateEnumAttribute(LLVMGetModuleContext(module), inreg, 0));
    edit_supersede(instruction, parameter);
    return true;
}

static bool compute_alike(LLVMValueRef a, LLVMValueRef b, unsigned depth) {
    if (a == b || !depth || !LLVMIsAInstruction(a) || !LLVMIsAInstruction(b))
        return a == b;
    bool alike = LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b) && !LLVMIsAPHINode(a) &&
                 LLVMTypeOf(a) == LLVMTypeOf(b) && LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
    for (int i = 0; alike && i < LLVMGetNumOperands(a); i++)
        alike = compute_alike(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1);
    return alike;
}

// A bug in merging needs its duplicates to stay alike, so they become an operand, a constant or one
// parameter together.
bool shrink_duplicates(LLVMValueRef instruction, unsigned variant) {
    enum { OPERANDS = 2, CONSTANTS = 2, DEPTH = 4 };
    if (variant > OPERANDS + CONSTANTS || LLVMIsATerminatorInst(instruction) ||
        !is_data(instruction) || !LLVMGetFirstUse(instruction))
        return false;
    g_auto(ValueList) all = function_instructions(instruction_function(instruction));
    g_auto(ValueList) duplicates = {0};
    VEC_EACH (other, all)
        if (*other != instruction && compute_alike(*other, instruction, DEPTH))
            VEC_PUSH(duplicates, *other);
    if (!duplicates.count)
        return false;
    VEC_EACH (duplicate, duplicates) {
        if (variant < OPERANDS)
            shrink_to_operand(*duplicate, variant);
        else
            edit_replace(*duplicate, instruction);
    }
    if (variant < OPERANDS)
        shrink_to_operand(instruction, variant);
    else if (variant < OPERANDS + CONSTANTS)
        shrink_to_constant(instruction, variant - OPERANDS);
    else
        shrink_to_parameter(instruction, 0);
    return true;
}

// One use becomes 0, 1 or a parameter.
bool shrink_operand(LLVMValueRef instruction, unsigned variant) {
    enum { PARAMETERS_TRIED = 2 };
    LLVMValueRef function = instruction_function(instruction);
    int count = LLVMIsACallInst(instruction)     ? (int)LLVMGetNumArgOperands(instruction)
                : LLVMIsASwitchInst(instruction) ? 1
                                                 : LLVMGetNumOperands(instruction);
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!is_data(operand) || LLVMIsNull(operand))
            continue;
        g_auto(ValueList) choices = {0};
        for (unsigned j = 0; j < 2 && simple_constant(LLVMTypeOf(operand), j); j++)
            add_if_like(&choices, simple_constant(LLVMTypeOf(operand), j), operand);
        bool is_complex = LLVMIsAInstruction(operand) || LLVMIsUndef(operand);
        for (unsigned j = 0, end = choices.count + PARAMETERS_TRIED;
             is_complex && j < LLVMCountParams(function) && choices.count < end; j++)
            add_if_like(&choices, LLVMGetParam(function, j), operand);
        if (variant >= choices.count) {
            variant -= choices.count;
            continue;
        }
        edit_set_operand(instruction, i, choices.at[variant]);
        return true;
    }
    return false;
}

void shrink_clean_up(LLVMValueRef function, bool thorough) {
    edit_remove_unreachable_blocks(function);
    if (!thorough)
        return;
    edit_remove_trivial_phis(function);
    edit_remove_dead_code(function);
    g_auto(BlockList) blocks = function_blocks(function);
    VEC_EACH (block, blocks)
        edit_merge_into_predecessor(*block);
}
