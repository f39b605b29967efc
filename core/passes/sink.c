// wc-sink: moves instructions down the dominator tree, toward their uses.
#include "core/cfg/cycles.h"
#include "core/llvm/edit.h"
#include "core/passes/alias.h"
#include "core/passes/pass.h"
#include "core/passes/safety.h"

// The deepest node that dominates every reachable use, or NO_NODE.
static uint32_t dominator_of_uses(const FunctionCfg *cfg, LLVMValueRef value) {
    uint32_t common = NO_NODE;
    g_auto(ValueList) users = value_users(value);
    VEC_EACH (user, users) {
        for (int index = 0; index < LLVMGetNumOperands(*user); index++) {
            if (LLVMGetOperand(*user, index) != value)
                continue;
            uint32_t node = cfg_node_of(cfg, operand_place(*user, index));
            if (dominators_reach(cfg->dominators, node))
                common =
                    common == NO_NODE ? node : dominators_common(cfg->dominators, common, node);
        }
    }
    return common;
}

static bool conflicts_from(LLVMValueRef reader, LLVMValueRef first) {
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at))
        if (memory_conflict(reader, at))
            return true;
    return false;
}

static bool overwritten_on_the_way(const FunctionCfg *cfg, LLVMValueRef reader, uint32_t target) {
    if (conflicts_from(reader, LLVMGetNextInstruction(reader)))
        return true;
    g_autofree bool *between = g_new0(bool, cfg->graph->count);
    VEC_EACH (from, cfg->graph->predecessors[target])
        graph_mark_reached(cfg->graph->predecessors, *from, cfg_node_of(cfg, reader), between);
    for (uint32_t node = 0; node < cfg->graph->count; node++)
        if (between[node] && conflicts_from(reader, LLVMGetFirstInstruction(cfg->blocks.at[node])))
            return true;
    return false;
}

static bool can_receive(const FunctionCfg *cfg, const CycleNest *nest, LLVMValueRef instruction,
                        uint32_t target) {
    uint32_t cycle = nest->innermost[target];
    LLVMValueRef first = block_first_non_phi(cfg->blocks.at[target]);
    if (LLVMIsALandingPadInst(first) || LLVMIsAFuncletPadInst(first) ||
        LLVMIsACatchSwitchInst(first))
        return false;
    if (cycle != NO_CYCLE && !cycle_contains(nest, cycle, cfg_node_of(cfg, instruction)))
        return false;
    return !effects_may_read(instruction) || !overwritten_on_the_way(cfg, instruction, target);
}

static bool sink(const FunctionCfg *cfg, const CycleNest *nest, LLVMValueRef instruction) {
    if (!can_delay(instruction))
        return false;
    uint32_t home = cfg_node_of(cfg, instruction), target = dominator_of_uses(cfg, instruction);
    while (target != NO_NODE && target != home && !can_receive(cfg, nest, instruction, target))
        target = cfg->dominators->parent[target];
    if (target == NO_NODE || target == home)
        return false;
    edit_move_before(instruction, block_first_non_phi(cfg->blocks.at[target]));
    return true;
}

// Users go before what they use, so one sweep moves whole chains.
static bool run(LLVMValueRef function, const unsigned *options G_GNUC_UNUSED) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    bool changed = false;
    for (uint32_t at = nest->order.count; at-- > 0;) {
        g_auto(ValueList) instructions = block_instructions(cfg->blocks.at[nest->order.at[at]]);
        while (instructions.count)
            changed |= sink(cfg, nest, VEC_POP(instructions));
    }
    return changed;
}

const BuiltinPass pass_sink = {
    .name = "wc-sink",
    .summary = "Sinks instructions toward their uses.",
    .run = run,
};
