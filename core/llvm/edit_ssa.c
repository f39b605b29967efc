// Restores SSA form after edges changed or instructions moved.
#include "core/llvm/edit.h"

typedef struct {
    const FunctionCfg *cfg;
    EditFill fill;
    LLVMValueRef value;
    uint32_t home;
    bool *after;            // nodes that a path from the definition enters
    LLVMValueRef *on_entry; // what stands for the value on entry to a node, once known
    IndexVec unfilled;      // nodes with a new phi that has no entries yet
} Routing;

static LLVMValueRef value_on_entry(Routing *routing, uint32_t node) {
    const FunctionCfg *cfg = routing->cfg;
    while (routing->after[node] && !strictly_dominates(cfg->dominators, routing->home, node)) {
        const IndexVec *predecessors = &cfg->graph->predecessors[node];
        if (predecessors->count == 1) {
            node = predecessors->at[0];
            if (node == routing->home)
                return routing->value;
            continue;
        }
        if (!routing->on_entry[node]) {
            g_autoptr(EditBuilder) builder =
                edit_builder_before(LLVMGetFirstInstruction(cfg->blocks.at[node]));
            routing->on_entry[node] = LLVMBuildPhi(builder, LLVMTypeOf(routing->value), "");
            edit_name_after(routing->on_entry[node], routing->value, ".phi");
            VEC_PUSH(routing->unfilled, node);
        }
        return routing->on_entry[node];
    }
    return routing->after[node] ? routing->value : routing->fill(LLVMTypeOf(routing->value));
}

static void fill_new_phis(Routing *routing) {
    while (routing->unfilled.count) {
        uint32_t node = VEC_POP(routing->unfilled);
        VEC_EACH (from, routing->cfg->graph->predecessors[node]) {
            LLVMValueRef value =
                *from == routing->home ? routing->value : value_on_entry(routing, *from);
            LLVMAddIncoming(routing->on_entry[node], &value, &routing->cfg->blocks.at[*from], 1);
        }
    }
}

static void start_routing(Routing *routing) {
    const Graph *graph = routing->cfg->graph;
    routing->after = g_new0(bool, graph->count);
    routing->on_entry = g_new0(LLVMValueRef, graph->count);
    if (dominators_reach(routing->cfg->dominators, routing->home))
        VEC_EACH (next, graph->successors[routing->home])
            graph_mark_reached(graph->successors, *next, NO_NODE, routing->after);
}

static bool repair_uses(const FunctionCfg *cfg, LLVMValueRef value, EditFill fill) {
    Routing routing = {.cfg = cfg, .fill = fill, .value = value, .home = cfg_node_of(cfg, value)};
    g_auto(ValueList) users = value_users(value);
    VEC_EACH (user, users) {
        for (int index = 0; index < LLVMGetNumOperands(*user); index++) {
            if (LLVMGetOperand(*user, index) != value)
                continue;
            LLVMValueRef place = operand_place(*user, index);
            uint32_t node = cfg_node_of(cfg, place);
            if (!dominators_reach(cfg->dominators, node) || (place == value && place != *user) ||
                cfg_available_at(cfg, value, place))
                continue;
            if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind)
                return false;
            if (!routing.after)
                start_routing(&routing);
            LLVMSetOperand(*user, index, value_on_entry(&routing, node));
        }
    }
    fill_new_phis(&routing);
    g_free(routing.after);
    g_free(routing.on_entry);
    VEC_FREE(routing.unfilled);
    return true;
}

bool edit_repair_ssa(LLVMValueRef function, EditFill fill) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_auto(ValueList) all = function_instructions(function);
    VEC_EACH (instruction, all)
        if (!repair_uses(cfg, *instruction, fill))
            return false;
    return true;
}
