// wc-select-to-branch: turns a select into a branch, so that a load need not be waited for or an
// expensive operand not computed.
#include "core/llvm/edit.h"
#include "core/llvm/flags.h"
#include "core/llvm/kinds.h"
#include "core/passes/alias.h"
#include "core/passes/pass.h"
#include "core/passes/safety.h"

enum { AS_REVIEWED };
enum { CONDITION, TRUE_VALUE, FALSE_VALUE };

static bool is_single_use(LLVMValueRef value) {
    LLVMUseRef use = LLVMIsAInstruction(value) ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use);
}

static bool is_expensive(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMFDiv || opcode == LLVMURem ||
           opcode == LLVMSRem || opcode == LLVMFRem || opcode == LLVMCall;
}

// From another block, it could sink into a loop.
static bool is_safe_to_sink(LLVMValueRef operand, LLVMValueRef select) {
    if (!can_delay(operand) ||
        LLVMGetInstructionParent(operand) != LLVMGetInstructionParent(select))
        return false;
    for (LLVMValueRef at = operand; at != select; at = LLVMGetNextInstruction(at))
        if (memory_conflict(operand, at))
            return false;
    return true;
}

static bool should_sink(LLVMValueRef select, unsigned side, bool as_reviewed) {
    LLVMValueRef operand = LLVMGetOperand(select, side);
    return is_single_use(operand) && is_expensive(operand) &&
           (as_reviewed || is_safe_to_sink(operand, select));
}

static bool reads_single_use_load(LLVMValueRef compare) {
    for (unsigned index = 0; index < 2; index++)
        if (LLVMIsALoadInst(LLVMGetOperand(compare, index)) &&
            is_single_use(LLVMGetOperand(compare, index)))
            return true;
    return false;
}

// Static allocas and convergence tokens mean something else, or nothing, in another block.
static bool can_split_at(LLVMValueRef select) {
    for (LLVMValueRef at = select; at; at = LLVMGetNextInstruction(at))
        if (LLVMIsAAllocaInst(at) ||
            g_str_has_prefix(callee_name(at), "llvm.experimental.convergence."))
            return false;
    return true;
}

// A block before `end` that jumps to it, with `sunk` in it unless that is NULL.
static LLVMBasicBlockRef new_arm(LLVMBasicBlockRef end, const char *name, LLVMValueRef sunk) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(end)));
    LLVMBasicBlockRef arm = LLVMInsertBasicBlockInContext(context, end, name);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(arm);
    LLVMValueRef jump = LLVMBuildBr(builder, end);
    if (sunk)
        edit_move_before(sunk, jump);
    return arm;
}

static void build_branch(LLVMValueRef select, LLVMBasicBlockRef start,
                         LLVMBasicBlockRef const targets[2], bool freezes) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(start);
    LLVMValueRef condition = LLVMGetOperand(select, CONDITION);
    g_autoptr(EditBuilder) builder = edit_builder_before(jump);
    // A select on poison gives poison, but a branch on it is undefined behaviour.
    if (freezes) {
        LLVMValueRef frozen = LLVMBuildFreeze(builder, condition, "");
        edit_name_after(frozen, condition, ".frozen");
        condition = frozen;
    }
    LLVMValueRef branch = LLVMBuildCondBr(builder, condition, targets[0], targets[1]);
    unsigned weights = metadata_kind(select, "prof");
    LLVMSetMetadata(branch, weights, LLVMGetMetadata(select, weights));
    LLVMInstructionEraseFromParent(jump);
}

static void replace_by_phi(LLVMValueRef select, LLVMBasicBlockRef sources[2]) {
    LLVMValueRef values[] = {LLVMGetOperand(select, TRUE_VALUE),
                             LLVMGetOperand(select, FALSE_VALUE)};
    g_autoptr(EditBuilder) builder = edit_builder_before(select);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(select), "");
    LLVMAddIncoming(phi, values, sources, 2);
    instruction_set_flags(phi, instruction_flags(select));
    edit_supersede(select, phi);
}

static bool convert(LLVMValueRef select, bool as_reviewed) {
    LLVMValueRef compare = LLVMGetOperand(select, CONDITION);
    if (!LLVMIsACmpInst(compare) || !is_single_use(compare) ||
        LLVMGetTypeKind(LLVMTypeOf(compare)) != LLVMIntegerTypeKind)
        return false;
    bool sinks_true = should_sink(select, TRUE_VALUE, as_reviewed);
    bool sinks_false = should_sink(select, FALSE_VALUE, as_reviewed);
    if ((!sinks_true && !sinks_false && !reads_single_use_load(compare)) || !can_split_at(select))
        return false;
    LLVMBasicBlockRef start = LLVMGetInstructionParent(select);
    LLVMBasicBlockRef end = edit_split_block(select, "select.end");
    LLVMBasicBlockRef targets[] = {end, end};
    if (sinks_true)
        targets[0] = new_arm(end, "select.true.sink", LLVMGetOperand(select, TRUE_VALUE));
    if (sinks_false)
        targets[1] = new_arm(end, "select.false.sink", LLVMGetOperand(select, FALSE_VALUE));
    if (!sinks_true && !sinks_false)
        targets[1] = new_arm(end, "select.false", NULL);
    build_branch(select, start, targets, !as_reviewed);
    replace_by_phi(select, (LLVMBasicBlockRef[]){targets[0] == end ? start : targets[0],
                                                 targets[1] == end ? start : targets[1]});
    return true;
}

static bool run(LLVMValueRef function, const unsigned *options) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_auto(ValueList) instructions = function_instructions(function);
    g_auto(ValueList) selects = {0};
    VEC_EACH (instruction, instructions)
        if (LLVMIsASelectInst(*instruction) &&
            dominators_reach(cfg->dominators, cfg_node_of(cfg, *instruction)))
            VEC_PUSH(selects, *instruction);
    // Last first, so that no split comes between a select and its operands.
    bool changed = false;
    while (selects.count)
        changed |= convert(VEC_POP(selects), options[AS_REVIEWED]);
    return changed;
}

const BuiltinPass pass_select_to_branch = {
    .name = "wc-select-to-branch",
    .summary = "Turns a select into a branch, and sinks its expensive operands.",
    .options = {[AS_REVIEWED] = {"as-reviewed", true, false,
                                 "Do not freeze the condition, and sink unsafe operands: wrong"}},
    .run = run,
};
