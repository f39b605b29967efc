#include "core/lower/values/promises.h"

#include "core/llvm/module.h"
#include "core/support/rng.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

static WaveCall begin_promise(Lowering *l, const Promise *promise, WavePromise kind) {
    WaveCallee predicate = {
        .key = format_text(l->pair, "promise %s %" PRIx64, promise->what, promise->detail),
        .name = promise->what};
    WaveCall call = {.callee = wave_add_callee(l->pair->interface, predicate), .promise = kind};
    pass_argument(l, &call, scalar_of(l, integer_type(1), promise->when ? promise->when : l->yes));
    return call;
}

// `about` gives the predicate's arguments, and what else it depends on.
static void make(Lowering *l, const Promise *promise, const WaveCall *about) {
    Reg when = promise->when ? promise->when : l->yes;
    if (is_constant(l, when, 0))
        return;
    // A run cannot tell whether the source keeps it.
    if (promise->traits & ROW_EXPLOITED && l->side == SOURCE)
        undefined_if(l, disputed(l, l->no, when, promise->what), promise->what);
    if (!l->pair->sides[TARGET])
        return;
    for (WavePromise kind = PROMISE_MADE;
         kind <= (promise->must_stay ? PROMISE_KEPT : PROMISE_MADE); kind++) {
        WaveCall call = begin_promise(l, promise, kind);
        VEC_EACH (argument, about->arguments)
            VEC_PUSH(call.arguments, *argument);
        call.reads = about->reads;
        call.unread_arguments = about->unread_arguments << 1;
        call.reads_hidden_state = about->reads_hidden_state;
        wave_call(&l->builder, call);
    }
}

void promise_about(Lowering *l, Promise promise, const Scalar *values, unsigned count) {
    bool is_timeless = promise.traits & ROW_TIMELESS;
    WaveCall about = {.reads = is_timeless ? REACH_NOTHING : REACH_EVERYTHING,
                      .reads_hidden_state = !is_timeless};
    for (unsigned i = 0; i < count; i++)
        pass_argument(l, &about, values[i]);
    make(l, &promise, &about);
    VEC_FREE(about.arguments);
}

// The sides' events must match one to one, so the number of the next one says all about it.
static void promise_of_next_event(Lowering *l, const Promise *promise) {
    make(l, promise, &(WaveCall){.reads_hidden_state = true});
}

void promise_of_call(Lowering *l, Promise promise, const WaveCall *call) {
    promise.detail = hash_combine(promise.detail, call->callee);
    if (call->is_event)
        promise_of_next_event(l, &promise);
    else
        make(l, &promise, call);
}

void promise_at(Lowering *l, Promise promise, Reg address) {
    promise.traits |= ROW_TIMELESS;
    Scalar place = scalar_of(l, integer_type(width_of(l, address)), address);
    promise_about(l, promise, &place, 1);
}

void promise_here(Lowering *l, Promise promise) {
    const IrValue *value = l->current;
    if (value->is_event) {
        promise_of_next_event(l, &promise);
        return;
    }
    VEC(Scalar) operands = {0};
    bool is_phi = value->rule->opcode == LLVMPHI;
    for (uint32_t i = 0; i < (is_phi ? 1 : value->operand_count); i++) {
        Scalars scalars = value_as_is(l, is_phi ? value->handle : value->operands[i]->handle);
        VEC_EACH (scalar, scalars)
            VEC_PUSH(operands, *scalar);
    }
    LLVMValueRef callee = is_call(value->rule) ? LLVMGetCalledValue(value->handle) : NULL;
    if (callee && !LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee))
        VEC_PUSH(operands, value_as_is(l, callee).at[0]);
    promise.detail = hash_combine(promise.detail, value->rule->opcode);
    promise.detail = hash_combine(promise.detail, callee ? g_str_hash(value_name(callee)) : 0);
    promise.detail =
        hash_combine(promise.detail, value->shape->count ? (uint64_t)value->shape->count << 8 |
                                                               value->shape->types[0].width
                                                         : 0);
    promise_about(l, promise, operands.at, operands.count);
    VEC_FREE(operands);
}

Promise promise_for_row(const TableRow *row, const char *what, uint64_t detail) {
    return (Promise){what, detail, row->traits, .must_stay = row->class == ROW_ABI};
}

// Two modules share no distinct node, so one is known by the order of first mention.
uint64_t node_digest(Lowering *l, LLVMValueRef node) {
    if (!node)
        return 0;
    if (LLVMIsAGlobalValue(node))
        return g_str_hash(value_name(node));
    if (!LLVMIsAMDNode(node) || LLVMIsAValueAsMetadata(node))
        return hash_word((uintptr_t)node);
    if (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMMDTupleMetadataKind)
        return 0;
    uint64_t digest = GPOINTER_TO_UINT(pointer_map_get(&l->distinct_nodes, node));
    if (digest)
        return digest;
    if (node_is_distinct(node)) {
        digest = l->distinct_nodes.count + 1;
        pointer_map_set(&l->distinct_nodes, node, GUINT_TO_POINTER(digest));
        return digest;
    }
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(node); i++)
        digest = hash_combine(digest + 1, node_digest(l, node_operand(node, i)));
    return digest;
}
