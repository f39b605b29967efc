#include "validator/restate/vector_loops.h"

#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"

#include <string.h>

enum { DEEPEST_USE = 6 };

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static LLVMValueRef latch_branch(const LoopShape *loop) {
    return LLVMGetBasicBlockTerminator(loop->latches.at[0]);
}

bool is_vector_loop(const LoopShape *loop) {
    return loop->counter && loop->entries.count == 1 && has_opcode(loop->limit, LLVMSub) &&
           has_opcode(LLVMGetOperand(loop->limit, 1), LLVMURem) &&
           LLVMGetICmpPredicate(terminator_condition(latch_branch(loop))) == LLVMIntEQ &&
           LLVMGetSuccessor(latch_branch(loop), 1) == loop->blocks.at[0] &&
           block_single_predecessor(LLVMGetSuccessor(latch_branch(loop), 0));
}

bool has_vector_loop(LLVMValueRef function) {
    g_auto(LoopShapes) loops = loop_shapes_of(function);
    VEC_EACH (loop, loops)
        if (is_vector_loop(loop))
            return true;
    return false;
}

typedef struct {
    LLVMValueRef limit, counter; // equal after the loop
    LLVMBasicBlockRef preheader;
} Exit;

// The value as computed from the counter, before `place`. NULL if it does not come from the limit.
static LLVMValueRef from_counter(const Exit *exit, LLVMValueRef value, LLVMValueRef place,
                                 unsigned depth) {
    if (value == exit->limit)
        return exit->counter;
    if (!depth ||
        !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
          LLVMIsAGetElementPtrInst(value)) ||
        LLVMGetInstructionParent(value) != exit->preheader || LLVMCanValueUseFastMathFlags(value))
        return NULL;
    LLVMValueRef copy = NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand =
            from_counter(exit, LLVMGetOperand(value, i), copy ? copy : place, depth - 1);
        if (!operand)
            continue;
        copy = copy ? copy : edit_clone_before(value, place);
        LLVMSetOperand(copy, i, operand);
    }
    return copy;
}

static void count_on_from_counter(LLVMValueRef function, const LoopShape *loop) {
    Exit exit = {loop->limit, LLVMGetOperand(terminator_condition(latch_branch(loop)), 0),
                 loop->entries.at[0]};
    if (LLVMGetInstructionParent(exit.limit) != exit.preheader)
        return;
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    uint32_t after = cfg_node(cfg, LLVMGetSuccessor(latch_branch(loop), 0));
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions) {
        for (unsigned i = 0; i < data_operand_count(*it); i++) {
            LLVMValueRef place = operand_place(*it, i);
            LLVMValueRef value =
                dominates(cfg->dominators, after, cfg_node_of(cfg, place))
                    ? from_counter(&exit, LLVMGetOperand(*it, i), place, DEEPEST_USE)
                    : NULL;
            if (value)
                edit_set_operand(*it, i, value);
        }
    }
}

// These are associative and commutative, and poison if an operand is.
typedef struct {
    const char *name;
    LLVMOpcode opcode; // or 0 for the intrinsic of that name
} Combiner;

static const Combiner combiners[] = {{"add", LLVMAdd}, {"mul", LLVMMul}, {"and", LLVMAnd},
                                     {"or", LLVMOr},   {"xor", LLVMXor}, {"umin", 0},
                                     {"umax", 0},      {"smin", 0},      {"smax", 0}};

static bool calls(LLVMValueRef value, const char *prefix, const Combiner *combiner) {
    g_autofree char *name = g_strconcat(prefix, combiner->name, ".", NULL);
    return g_str_has_prefix(callee_name(value), name) && !LLVMHasMetadata(value) &&
           !LLVMGetCallSiteAttributeCount(value, LLVMAttributeReturnIndex) &&
           !LLVMGetCallSiteAttributeCount(value, 1) && !LLVMGetCallSiteAttributeCount(value, 2);
}

typedef struct {
    const LoopShape *loop;
    const Combiner *combiner;
    ValueList starts, inputs; // vectors: those that the phis start with, and those that a trip adds
} Reduction;

static void reduction_clear(Reduction *it) {
    VEC_FREE(it->starts);
    VEC_FREE(it->inputs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduction, reduction_clear)

static bool is_step(const Reduction *it, LLVMValueRef value) {
    LLVMOpcode opcode = it->combiner->opcode;
    return opcode ? has_opcode(value, opcode) && !flags_of(value, opcode)
                  : calls(value, "llvm.", it->combiner);
}

static bool is_in_loop(const Reduction *it, LLVMValueRef value) {
    return loop_has_block(it->loop, LLVMGetInstructionParent(value));
}

// Whether `value` is `phi` combined with other vectors, which are then noted.
static bool add_trip(Reduction *it, LLVMValueRef value, LLVMValueRef phi, unsigned depth) {
    for (unsigned i = 0; i < 2 && depth && is_step(it, value) && is_in_loop(it, value); i++) {
        LLVMValueRef earlier = LLVMGetOperand(value, i);
        if (earlier == phi || add_trip(it, earlier, phi, depth - 1)) {
            VEC_PUSH(it->inputs, LLVMGetOperand(value, !i));
            return true;
        }
    }
    return false;
}

// Whether `value` combines what some phis of the loop would hold on a further trip.
static bool add_partial_results(Reduction *it, LLVMValueRef value, unsigned depth) {
    if (!is_step(it, value) || !depth)
        return false;
    if (!is_in_loop(it, value))
        return add_partial_results(it, LLVMGetOperand(value, 0), depth - 1) &&
               add_partial_results(it, LLVMGetOperand(value, 1), depth - 1);
    g_auto(ValueList) phis = block_phis(it->loop->blocks.at[0]);
    VEC_EACH (phi, phis)
        if (phi_value_from(*phi, it->loop->latches.at[0]) == value &&
            add_trip(it, value, *phi, DEEPEST_USE)) {
            VEC_PUSH(it->starts, phi_value_from(*phi, it->loop->entries.at[0]));
            return true;
        }
    return false;
}

static LLVMValueRef combine(const Reduction *it, EditBuilder *builder, LLVMValueRef a,
                            LLVMValueRef b) {
    if (it->combiner->opcode)
        return LLVMBuildBinOp(builder, it->combiner->opcode, a, b, "");
    g_autofree char *name = g_strconcat("llvm.", it->combiner->name, NULL);
    LLVMTypeRef type = LLVMTypeOf(a);
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
        LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, (LLVMValueRef[]){a, b},
                          2, "");
}

// In the order of the scalar loop's trips. `total` may be NULL.
static LLVMValueRef combine_all(const Reduction *it, LLVMBasicBlockRef block, LLVMValueRef total,
                                const ValueList *vectors) {
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetBasicBlockTerminator(block));
    VEC_EACH (vector, *vectors) {
        LLVMTypeRef type = LLVMTypeOf(*vector),
                    index = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
            LLVMValueRef element =
                LLVMBuildExtractElement(builder, *vector, LLVMConstInt(index, i, false), "");
            total = total ? combine(it, builder, total, element) : element;
        }
    }
    return total;
}

// Anything else about the call could make it undefined, and would be lost with it.
static bool is_bare(LLVMValueRef call) {
    return !LLVMGetCallSiteAttributeCount(call, LLVMAttributeFunctionIndex) &&
           !LLVMGetNumOperandBundles(call) && LLVMGetInstructionCallConv(call) == LLVMCCallConv;
}

static void scalarise(const LoopShape *loop, LLVMValueRef call, const Combiner *combiner) {
    g_auto(Reduction) it = {.loop = loop, .combiner = combiner};
    if (!is_bare(call) ||
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) != LLVMVectorTypeKind ||
        !add_partial_results(&it, LLVMGetOperand(call, 0), 2 * DEEPEST_USE))
        return;
    g_autoptr(EditBuilder) builder =
        edit_builder_before(LLVMGetFirstInstruction(loop->blocks.at[0]));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(call), "");
    LLVMValueRef values[] = {combine_all(&it, loop->entries.at[0], NULL, &it.starts),
                             combine_all(&it, loop->latches.at[0], phi, &it.inputs)};
    LLVMAddIncoming(phi, values, (LLVMBasicBlockRef[]){loop->entries.at[0], loop->latches.at[0]},
                    2);
    edit_replace(call, values[1]);
}

void normalise_vector_loops(LLVMValueRef function) {
    g_auto(LoopShapes) loops = loop_shapes_of(function);
    VEC_EACH (loop, loops) {
        if (!is_vector_loop(loop))
            continue;
        count_on_from_counter(function, loop);
        g_auto(ValueList) after = block_instructions(LLVMGetSuccessor(latch_branch(loop), 0));
        VEC_EACH (it, after) {
            const Combiner *found = NULL;
            for (size_t i = 0; i < G_N_ELEMENTS(combiners); i++)
                found = calls(*it, "llvm.vector.reduce.", &combiners[i]) ? &combiners[i] : found;
            if (found)
                scalarise(loop, *it, found);
        }
    }
}
