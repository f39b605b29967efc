#include "validator/hazard/overwrite.h"

#include "core/llvm/edit.h"
#include "core/llvm/kinds.h"

static const char ballot_name[] = "llvm.amdgcn.ballot.i64";

static LLVMValueRef build_ballot(LLVMBuilderRef builder, LLVMValueRef condition) {
    LLVMTypeRef mask = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(condition)));
    return edit_build_intrinsic(builder, ballot_name, mask, condition);
}

static LLVMValueRef build_goes_to(LLVMBuilderRef builder, LLVMValueRef terminator,
                                  LLVMBasicBlockRef target) {
    LLVMValueRef condition = terminator_condition(terminator);
    if (LLVMIsABranchInst(terminator))
        return LLVMGetSuccessor(terminator, 0) == target ? condition
                                                         : LLVMBuildNot(builder, condition, "goes");
    LLVMTypeRef flag = LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(condition)));
    LLVMValueRef goes = LLVMConstInt(flag, LLVMGetSuccessor(terminator, 0) == target, false);
    for (unsigned edge = 1; edge < LLVMGetNumSuccessors(terminator); edge++) {
        LLVMValueRef is_case =
            LLVMBuildICmp(builder, LLVMIntEQ, condition, switch_case_value(terminator, edge), "");
        LLVMValueRef taken =
            LLVMConstInt(flag, LLVMGetSuccessor(terminator, edge) == target, false);
        goes = LLVMBuildSelect(builder, is_case, taken, goes, "goes");
    }
    return goes;
}

// Whether, at the exposure's branch, other lanes go a way to the dead block that this one does not.
static LLVMValueRef build_parted(const FunctionCfg *cfg, const Exposure *exposure, uint32_t join,
                                 GHashTable *copies) {
    LLVMValueRef terminator =
        g_hash_table_lookup(copies, LLVMGetBasicBlockTerminator(cfg->blocks.at[exposure->branch]));
    LLVMTypeRef flag = LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(terminator)));
    if (!terminator_condition(terminator))
        return LLVMConstAllOnes(flag);
    g_autofree bool *toward = g_new0(bool, cfg->graph->count);
    graph_mark_reached(cfg->graph->predecessors, exposure->dead, join, toward);
    toward[join] = exposure->dead == exposure->branch;
    g_autoptr(EditBuilder) builder = edit_builder_before(terminator);
    LLVMValueRef parted = LLVMConstNull(flag);
    VEC_EACH (next, cfg->graph->successors[exposure->branch]) {
        if (!toward[*next])
            continue;
        LLVMValueRef goes =
            build_goes_to(builder, terminator, g_hash_table_lookup(copies, cfg->blocks.at[*next]));
        LLVMValueRef any = LLVMBuildIsNotNull(builder, build_ballot(builder, goes), "any");
        LLVMValueRef others = LLVMBuildAnd(builder, any, LLVMBuildNot(builder, goes, ""), "parted");
        parted = LLVMIsNull(parted) ? others : LLVMBuildOr(builder, parted, others, "parted");
    }
    return parted;
}

// In a cycle before the join, lanes that parted in any iteration are still apart. The result uses
// itself, which the repair of SSA form turns into its value from the last iteration.
static LLVMValueRef keep_over_iterations(LLVMValueRef parted) {
    if (!LLVMIsAInstruction(parted))
        return parted;
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetNextInstruction(parted));
    LLVMValueRef ever = LLVMBuildOr(builder, parted, parted, "ever");
    LLVMSetOperand(ever, 1, ever);
    return ever;
}

static void overwrite(const Uniformity *uniformity, const Candidate *candidate,
                      const Exposure *exposure, OverwriteWhen when, GHashTable *copies) {
    const FunctionCfg *cfg = uniformity->cfg;
    LLVMValueRef phi = g_hash_table_lookup(copies, candidate->phi);
    LLVMBasicBlockRef early = g_hash_table_lookup(copies, cfg->blocks.at[exposure->early]);
    uint32_t join = cfg_node_of(cfg, candidate->phi),
             cycle = uniformity->nest->innermost[exposure->branch];
    LLVMValueRef parted =
        when == OVERWRITE_IF_PARTED ? build_parted(cfg, exposure, join, copies) : NULL;
    if (parted && cycle != NO_CYCLE && !cycle_contains(uniformity->nest, cycle, join))
        parted = keep_over_iterations(parted);
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetBasicBlockTerminator(early));
    LLVMValueRef value = LLVMBuildFreeze(builder, LLVMGetPoison(LLVMTypeOf(phi)), "overwritten");
    if (parted)
        value = LLVMBuildSelect(builder, parted, value, phi_value_from(phi, early), "register");
    edit_set_incoming(phi, early, value);
}

LLVMValueRef convergent_copy_new(LLVMValueRef function, GHashTable *copies) {
    LLVMValueRef copy = edit_clone_function(function, "copy", copies);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(copy));
    LLVMAddAttributeAtIndex(copy, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, attribute_kind("convergent"), 0));
    return copy;
}

LLVMValueRef overwritten_copy_new(const Uniformity *uniformity, const Candidate *candidates,
                                  unsigned count, OverwriteWhen when) {
    const FunctionCfg *cfg = uniformity->cfg;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    LLVMValueRef copy = convergent_copy_new(LLVMGetBasicBlockParent(cfg->blocks.at[0]), copies);
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++)
        VEC_EACH (exposure, candidate->exposures)
            overwrite(uniformity, candidate, exposure, when, copies);
    // A lane that did not pass the branch did not part there.
    edit_repair_ssa(copy, LLVMConstNull);
    return copy;
}

LLVMValueRef overwritten_uses_new(LLVMValueRef function, const UseList *uses) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    LLVMValueRef copy = convergent_copy_new(function, copies);
    // One value for all, since a phi's entries for one block must agree.
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(uses->at[0].user, uses->at[0].operand));
    g_autoptr(EditBuilder) builder =
        edit_builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(copy)));
    LLVMValueRef any = LLVMBuildFreeze(builder, LLVMGetPoison(type), "overwritten");
    VEC_EACH (use, *uses)
        LLVMSetOperand(g_hash_table_lookup(copies, use->user), use->operand, any);
    return copy;
}

void overwritten_copy_free(LLVMValueRef copy) {
    LLVMValueRef ballot = LLVMGetNamedFunction(LLVMGetGlobalParent(copy), ballot_name);
    bool was_used = ballot && LLVMGetFirstUse(ballot);
    LLVMDeleteFunction(copy);
    if (was_used && !LLVMGetFirstUse(ballot))
        LLVMDeleteFunction(ballot);
}
