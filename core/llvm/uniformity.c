// Divergence spreads from its sources along uses, to the phis where parted lanes meet, and to the
// uses outside a cycle that lanes leave in different iterations.
#include "core/llvm/uniformity.h"

#include "core/cfg/divergence.h"
#include "core/llvm/effects.h"
#include "core/llvm/kinds.h"
#include "core/llvm/target.h"
#include "core/lower/ir/shape.h"

#include <string.h>

// Beginnings of names after "llvm.amdgcn.".
static const char *const always_uniform[] = {
    "readfirstlane", "readlane", "ballot", "icmp", "fcmp", "if.break", "wave.reduce.", NULL,
};
static const char *const per_lane[] = {
    "workitem.id.", "mbcnt.",   "interp.",         "lds.",     "ds.",       "mov.dpp",
    "update.dpp",   "permlane", "writelane",       "ps.live",  "live.mask", "inverse.ballot",
    "set.inactive", "mfma.",    "smfmac.",         "wmma.",    "swmmac.",   "if.",
    "else.",        "loop.",    "init.whole.wave", "wqm.vote", "dead.",     NULL,
};

typedef struct {
    Uniformity *result;
    ValueList pending;
    bool *left_apart; // cycles whose uses outside are marked already
} Spread;

static bool is_amdgcn_intrinsic(LLVMValueRef value, const char *const *beginnings) {
    const char *name = callee_name(value);
    if (!g_str_has_prefix(name, "llvm.amdgcn."))
        return false;
    for (; *beginnings; beginnings++)
        if (g_str_has_prefix(name + strlen("llvm.amdgcn."), *beginnings))
            return true;
    return false;
}

static bool is_always_uniform(LLVMValueRef instruction) {
    static const char *const saving_exec[] = {"if.", "else.", NULL};
    if (LLVMIsAExtractValueInst(instruction))
        return LLVMGetIndices(instruction)[0] == 1 &&
               is_amdgcn_intrinsic(LLVMGetOperand(instruction, 0), saving_exec);
    return is_amdgcn_intrinsic(instruction, always_uniform);
}

static bool is_source(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad: {
        unsigned space = address_space_of(LLVMGetOperand(instruction, 0));
        return space == AS_FLAT || space == AS_PRIVATE;
    }
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMVAArg:
        return true;
    case LLVMCall:
        return !g_str_has_prefix(callee_name(instruction), "llvm.") ||
               strstr(callee_name(instruction), ".atomic.") ||
               is_amdgcn_intrinsic(instruction, per_lane);
    default:
        return false;
    }
}

static bool argument_is_uniform(LLVMValueRef function, unsigned index) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    unsigned inreg = attribute_kind("inreg");
    return convention == LLVMAMDGPUKERNELCallConv || convention == LLVMSPIRKERNELCallConv ||
           LLVMGetEnumAttributeAtIndex(function, index + 1, inreg);
}

static void mark(Spread *spread, LLVMValueRef value) {
    if (!is_always_uniform(value) && g_hash_table_add(spread->result->divergent, value))
        VEC_PUSH(spread->pending, value);
}

static bool phi_mixes_values(const FunctionCfg *cfg, const Divergence *divergence,
                             LLVMValueRef phi) {
    for (unsigned one = 0; one < LLVMCountIncoming(phi); one++) {
        for (unsigned other = 0; other < one; other++) {
            LLVMValueRef first = LLVMGetIncomingValue(phi, one);
            LLVMValueRef second = LLVMGetIncomingValue(phi, other);
            if (first != second && !LLVMIsUndef(first) && !LLVMIsUndef(second) &&
                divergence_separates(divergence, cfg_node(cfg, LLVMGetIncomingBlock(phi, one)),
                                     cfg_node(cfg, LLVMGetIncomingBlock(phi, other)),
                                     cfg_node_of(cfg, phi)))
                return true;
        }
    }
    return false;
}

// Marks the uses outside the cycle of what it defines, and with `inside` the definitions too.
static void mark_cycle(Spread *spread, uint32_t index, bool inside) {
    const FunctionCfg *cfg = spread->result->cfg;
    const CycleNest *nest = spread->result->nest;
    for (uint32_t at = nest->cycles.at[index].first; at < nest->cycles.at[index].end; at++) {
        g_auto(ValueList) values = block_instructions(cfg->blocks.at[nest->order.at[at]]);
        VEC_EACH (value, values) {
            if (inside && !LLVMIsATerminatorInst(*value))
                mark(spread, *value);
            g_auto(ValueList) users = value_users(*value);
            VEC_EACH (user, users)
                if (!cycle_contains(nest, index, cfg_node_of(cfg, *user)))
                    mark(spread, *user);
        }
    }
}

static void spread_from_branch(Spread *spread, uint32_t branch) {
    const FunctionCfg *cfg = spread->result->cfg;
    const CycleNest *nest = spread->result->nest;
    g_autoptr(Divergence) divergence = divergence_new(cfg->graph, nest, branch);
    for (uint32_t node = 0; node < cfg->graph->count; node++) {
        if (!divergence->join[node])
            continue;
        g_auto(ValueList) phis = block_phis(cfg->blocks.at[node]);
        VEC_EACH (phi, phis)
            if (!is_divergent(spread->result, *phi) && phi_mixes_values(cfg, divergence, *phi))
                mark(spread, *phi);
    }
    for (uint32_t cycle = 0; cycle < nest->cycles.count; cycle++) {
        if (divergence->out_of_step[cycle] ||
            (divergence->left_apart[cycle] && !spread->left_apart[cycle])) {
            spread->left_apart[cycle] = true;
            mark_cycle(spread, cycle, divergence->out_of_step[cycle]);
        }
    }
}

Uniformity *uniformity_new(LLVMValueRef function) {
    Uniformity *uniformity = g_new(Uniformity, 1);
    uniformity->cfg = function_cfg_new(function);
    uniformity->nest = cycle_nest_new(uniformity->cfg->graph);
    uniformity->divergent = g_hash_table_new(NULL, NULL);
    g_autofree bool *left_apart = g_new0(bool, uniformity->nest->cycles.count);
    Spread spread = {.result = uniformity, .left_apart = left_apart};
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        if (!argument_is_uniform(function, index))
            mark(&spread, LLVMGetParam(function, index));
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (instruction, instructions)
        if (is_source(*instruction))
            mark(&spread, *instruction);
    while (spread.pending.count) {
        LLVMValueRef value = VEC_POP(spread.pending);
        if (LLVMIsATerminatorInst(value) &&
            branch_is_divergent(uniformity, cfg_node_of(uniformity->cfg, value)))
            spread_from_branch(&spread, cfg_node_of(uniformity->cfg, value));
        for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
            mark(&spread, LLVMGetUser(use));
    }
    VEC_FREE(spread.pending);
    return uniformity;
}

void uniformity_free(Uniformity *uniformity) {
    if (!uniformity)
        return;
    function_cfg_free(uniformity->cfg);
    cycle_nest_free(uniformity->nest);
    g_hash_table_unref(uniformity->divergent);
    g_free(uniformity);
}

bool branch_is_divergent(const Uniformity *uniformity, uint32_t node) {
    const FunctionCfg *cfg = uniformity->cfg;
    return cfg->graph->successors[node].count > 1 && dominators_reach(cfg->dominators, node) &&
           is_divergent(uniformity, LLVMGetBasicBlockTerminator(cfg->blocks.at[node]));
}

bool function_is_amdgcn(LLVMValueRef function) {
    return g_str_has_prefix(target_triple_of(LLVMGetGlobalParent(function), NULL), "amdgcn");
}

unsigned phi_undefined_entries(LLVMValueRef value) {
    unsigned count = LLVMIsAPHINode(value) ? LLVMCountIncoming(value) : 0, undefined = 0;
    for (unsigned entry = 0; entry < count; entry++)
        undefined += LLVMIsUndef(LLVMGetIncomingValue(value, entry));
    return undefined;
}

bool phi_is_partly_undef(LLVMValueRef value) {
    unsigned undefined = phi_undefined_entries(value);
    return undefined && undefined < LLVMCountIncoming(value);
}

bool function_has_partly_undef_phi(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); LLVMIsAPHINode(at);
             at = LLVMGetNextInstruction(at))
            if (phi_is_partly_undef(at))
                return true;
    return false;
}
