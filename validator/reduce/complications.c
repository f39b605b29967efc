#include "validator/reduce/complications.h"

#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"

static bool is_irreducible(const FunctionCfg *cfg) {
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    VEC_EACH (cycle, nest->cycles)
        if (cycle->irreducible)
            return true;
    return false;
}

static bool can_take(LLVMValueRef terminator, unsigned successor) {
    LLVMValueRef condition = terminator_condition(terminator);
    if (!condition || !LLVMIsAConstantInt(condition))
        return true;
    if (LLVMIsABranchInst(terminator))
        return successor == (unsigned)LLVMIsNull(condition);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (switch_case_value(terminator, i) == condition)
            return successor == i;
    return successor == 0;
}

// Whether it can reach a cycle with no way out, given its constant conditions.
static bool has_trap(const FunctionCfg *cfg) {
    uint32_t count = cfg->blocks.count;
    g_autoptr(Graph) live = graph_new(count);
    for (uint32_t node = 0; node < count; node++)
        for (unsigned i = 0; i < cfg->graph->successors[node].count; i++)
            if (can_take(LLVMGetBasicBlockTerminator(cfg->blocks.at[node]), i))
                graph_add_edge(live, node, cfg->graph->successors[node].at[i]);
    g_autofree bool *reached = g_new0(bool, count), *can_end = g_new0(bool, count);
    graph_mark_reached(live->successors, 0, NO_NODE, reached);
    for (uint32_t node = 0; node < count; node++)
        if (!live->successors[node].count)
            graph_mark_reached(live->predecessors, node, NO_NODE, can_end);
    for (uint32_t node = 0; node < count; node++)
        if (reached[node] && !can_end[node])
            return true;
    return false;
}

static bool reads_undef(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (instruction, instructions)
        for (int i = 0; i < LLVMGetNumOperands(*instruction); i++)
            if (LLVMIsUndef(LLVMGetOperand(*instruction, i)))
                return true;
    return false;
}

unsigned module_complications(LLVMModuleRef module) {
    unsigned found = 0;
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions) {
        g_autoptr(FunctionCfg) cfg = function_cfg_new(*function);
        found |= (is_irreducible(cfg) ? COMPLICATION_IRREDUCIBLE : 0) |
                 (has_trap(cfg) ? COMPLICATION_TRAP : 0) |
                 (reads_undef(*function) ? COMPLICATION_UNDEF : 0);
    }
    return found;
}
