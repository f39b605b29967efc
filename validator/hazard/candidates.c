#include "validator/hazard/candidates.h"

#include "core/cfg/divergence.h"
#include "core/llvm/effects.h"

// Whether a use needs the value at the end of the node. A constant has no register of its own.
static bool live_out(const Uniformity *uniformity, const UseJudge *judge, LLVMValueRef value,
                     uint32_t node) {
    const FunctionCfg *cfg = uniformity->cfg;
    if (LLVMIsAConstant(value))
        return false;
    uint32_t home = LLVMIsAInstruction(value) ? cfg_node_of(cfg, value) : NO_NODE;
    g_autofree bool *ahead = g_new0(bool, cfg->graph->count);
    VEC_EACH (next, cfg->graph->successors[node])
        graph_mark_reached(cfg->graph->successors, *next, home, ahead);
    g_auto(ValueList) users = value_users(value);
    UseList later = {0};
    VEC_EACH (user, users) {
        // A divergent phi reads a copy in a VGPR, which may be made at the definition.
        if (LLVMIsAPHINode(*user) && is_divergent(uniformity, *user))
            continue;
        for (int index = 0; index < LLVMGetNumOperands(*user); index++) {
            if (LLVMGetOperand(*user, index) != value)
                continue;
            uint32_t reader = cfg_node_of(cfg, operand_place(*user, index));
            if (ahead[reader] || (reader == node && LLVMIsAPHINode(*user)))
                VEC_PUSH(later, (Use){*user, index});
        }
    }
    bool live = later.count && judge->matters(judge->context, &later);
    VEC_FREE(later);
    return live;
}

static bool touches_memory(LLVMBasicBlockRef block) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (effects_may_read(at) || effects_may_write(at))
            return true;
    return false;
}

// The back end jumps over an arm that no lane takes only if that saves much or is needed, which
// is certain just for loops and memory accesses.
static bool runs_empty(const Uniformity *uniformity, const Exposure *exposure) {
    const FunctionCfg *cfg = uniformity->cfg;
    const CycleNest *nest = uniformity->nest;
    g_autofree bool *arm = g_new0(bool, cfg->graph->count);
    graph_mark_reached(cfg->graph->predecessors, exposure->dead, exposure->branch, arm);
    for (uint32_t at = nest->position[exposure->branch]; at < nest->order.count; at++) {
        uint32_t node = nest->order.at[at];
        if (arm[node] &&
            (cycle_headed_by(nest, node) != NO_CYCLE || touches_memory(cfg->blocks.at[node])))
            return false;
    }
    return true;
}

static void add_exposures(const Uniformity *uniformity, const UseJudge *judge,
                          const Divergence *divergence, Candidate *candidate) {
    const FunctionCfg *cfg = uniformity->cfg;
    LLVMValueRef phi = candidate->phi;
    uint32_t join = cfg_node_of(cfg, phi);
    for (unsigned real = 0; divergence->join[join] && real < LLVMCountIncoming(phi); real++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, real);
        for (unsigned undef = 0; !LLVMIsUndef(value) && undef < LLVMCountIncoming(phi); undef++) {
            Exposure exposure = {divergence->branch, cfg_node(cfg, LLVMGetIncomingBlock(phi, real)),
                                 cfg_node(cfg, LLVMGetIncomingBlock(phi, undef))};
            if (LLVMIsUndef(LLVMGetIncomingValue(phi, undef)) &&
                divergence_runs_past(divergence, exposure.early, exposure.dead, join) &&
                !live_out(uniformity, judge, value, exposure.dead)) {
                VEC_PUSH(candidate->exposures, exposure);
                candidate->runs_empty |= runs_empty(uniformity, &exposure);
            }
        }
    }
}

CandidateList candidates_find(const Uniformity *uniformity, const UseJudge *judge) {
    const FunctionCfg *cfg = uniformity->cfg;
    CandidateList all = {0}, exposed = {0};
    VEC_EACH (block, cfg->blocks) {
        g_auto(ValueList) phis = block_phis(*block);
        VEC_EACH (phi, phis)
            if (phi_is_partly_undef(*phi) && !is_divergent(uniformity, *phi) &&
                LLVMGetFirstUse(*phi))
                VEC_PUSH(all, (Candidate){.phi = *phi});
    }
    for (uint32_t node = 0; all.count && node < cfg->graph->count; node++) {
        if (!branch_is_divergent(uniformity, node))
            continue;
        g_autoptr(Divergence) divergence = divergence_new(cfg->graph, uniformity->nest, node);
        VEC_EACH (candidate, all)
            add_exposures(uniformity, judge, divergence, candidate);
    }
    VEC_EACH (candidate, all)
        if (candidate->exposures.count)
            VEC_PUSH(exposed, *candidate);
    VEC_FREE(all);
    return exposed;
}

void candidates_clear(CandidateList *candidates) {
    VEC_EACH (candidate, *candidates)
        VEC_FREE(candidate->exposures);
    VEC_FREE(*candidates);
}
