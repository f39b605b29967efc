// Calls of functions that are known only by their attributes.
#include "core/llvm/unwinding.h"
#include "core/lower/calls/calls.h"

// A callee's own undefined behaviour is one value of a wide result, which runs all but never draw,
// or poison: a callee that fails on some argument also fails on poison, which that refines.
enum { FAILURE_WIDTH = 32, FAILURE = 0x5a17c3e9 };

// No callee can return a pointer into a noalias argument that it was never shown.
static void exclude_unseen_objects(Lowering *l, Scalars results) {
    for (uint32_t i = 0; i < results.count && l->side == SOURCE; i++)
        EACH_LANE (index, results.at[i].object ? l->pair->own_objects & ~(l->kept | l->seen) : 0) {
            Reg own = value_as_is(l, LLVMGetParam(l->function, index)).at[0].object;
            wave_stop_if(&l->builder, OP_EXCLUDE_IF, binary(l, OP_EQ, results.at[i].object, own),
                         "a result that points into a noalias argument");
        }
}

static void check_callee(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    AttributeFlags flags = attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags;
    if (flags & (ATTR_RETURNS_TWICE | ATTR_UNKNOWN))
        unsupported(l, "an attribute of the callee that has no model");
    if (LLVMIsAFunction(callee) &&
        LLVMGetFunctionCallConv(callee) != LLVMGetInstructionCallConv(call))
        doubt(l, "a call in another convention than its callee's");
    else if (LLVMIsAFunction(callee) && !direct_callee(call))
        doubt(l, "a call of another type than its callee's");
    else if (!LLVMIsAFunction(callee) && underlying_objects(l, callee).kinds & UNDERLYING_GLOBAL &&
             l->side == SOURCE)
        doubt(l, "the type of the functions that a call may reach");
    if (LLVMIsAFunction(callee) && LLVMGetLinkage(callee) == LLVMExternalWeakLinkage)
        promise_about(l,
                      (Promise){"a call of a weak function, which may be null",
                                g_str_hash(value_name(callee)), .traits = ROW_TIMELESS},
                      NULL, 0);
    if (claims_are_unfounded(l, call, facts))
        undefined_if(l, l->yes, "a callee that breaks what only the target claims of it");
}

static WaveReach reach_of(AttributeFlags flags, AttributeFlags arguments, AttributeFlags others) {
    return !(flags & others)   ? REACH_EVERYTHING
           : flags & arguments ? REACH_NOTHING
                               : REACH_ARGUMENTS;
}

static WaveCall describe_call(Lowering *l, const CalleeFacts *facts, AttributeFlags flags) {
    WaveCall call = {
        .callee = wave_add_callee(l->pair->interface, facts->callee),
        .reads = reach_of(flags, ATTR_NO_ARGUMENT_READ, ATTR_NO_OTHER_READ),
        .writes = reach_of(flags, ATTR_NO_ARGUMENT_WRITE, ATTR_NO_OTHER_WRITE),
        .is_event = !has_all(flags, ATTRS_NO_WRITES),
        .reads_hidden_state = has_all(flags, ATTRS_NO_WRITES) && !(flags & ATTR_NO_HIDDEN_READ),
        .may_not_return = !has_all(flags, ATTR_WILLRETURN | ATTR_NOUNWIND),
        .never_returns = flags & ATTR_NORETURN,
        .may_unwind = !(flags & ATTR_NOUNWIND),
    };
    l->pair->interface->callees_retype |= call.writes != REACH_NOTHING && !facts->is_convergent;
    call.synchronizes = !(flags & ATTR_NOSYNC) && call.writes && call.reads >= call.writes;
    // A barrier may order what other work-items do through their copies of a noalias argument.
    if (call.synchronizes && facts->is_convergent && call.writes == REACH_EVERYTHING)
        call.reads = call.writes = REACH_GROUP;
    return call;
}

static void pass_operand(Lowering *l, const Operation *op, WaveCall *call, unsigned index,
                         const Claims *claims) {
    Scalars scalars = operand(l, op, index);
    for (uint32_t i = 0; i < scalars.count; i++) {
        uint32_t at = call->arguments.count;
        if (at < CLAIMED_ARGUMENTS && scalars.at[i].object) {
            bool is_captured = !is_claimed(claims, CLAIM_NOT_KEPT, index) &&
                               !(attributes_of(l->layout, op->handle, index + 1).flags &
                                 (ATTRS_NO_CAPTURE | ATTR_BYVAL));
            call->unread_arguments |= is_claimed(claims, CLAIM_UNREAD, index) ? lane_bit(at) : 0;
            call->unwritten_arguments |=
                is_claimed(claims, CLAIM_UNWRITTEN, index) ? lane_bit(at) : 0;
            call->captured_arguments |= is_captured ? lane_bit(at) : 0;
        }
        pass_argument(l, call, scalars.at[i]);
    }
}

static void pass_callee(Lowering *l, const Operation *op, WaveCall *call) {
    Scalar callee =
        value_defined(l, LLVMGetCalledValue(op->handle), "call of poison or undef").at[0];
    if (!(l->attributes & ATTR_NULL_IS_VALID))
        undefined_if(l, equals(l, callee.value, 0), "call of null");
    pass_argument(l, call, scalar_of(l, integer_type(callee.type.width), callee.value));
}

// Any one lane for each lane, so that a proof covers them all.
static Reg watched_lane(Lowering *l) {
    enum { LANE_BITS = 6 };
    WaveInput input = {.key = "watched.lane",
                       .name = "the lane that callees look at",
                       .kind = INPUT_ID,
                       .type = integer_type(LANE_BITS)};
    return resize(l, read_state(l, input), 32);
}

// A convergent callee sees which lanes call it. An event is compared in each lane, whereas any
// other call only matters where its result does, so it also gets other lanes' arguments.
static void pass_wave(Lowering *l, WaveCall *call) {
    for (uint32_t i = 0, count = call->is_event ? 0 : call->arguments.count; i < count; i++) {
        WaveScalar own = call->arguments.at[i];
        WaveType type = integer_type(own.type.width);
        if (wave_is_constant(&l->builder, own.value, NULL))
            continue;
        VEC_PUSH(call->arguments, {unary(l, OP_READ_FIRST, own.value),
                                   unary(l, OP_READ_FIRST, own.poison), 0, type});
        if (!l->pair->sides[TARGET])
            continue;
        Reg lane = watched_lane(l);
        VEC_PUSH(call->arguments,
                 {from_lane(l, own.value, lane), from_lane(l, own.poison, lane), 0, type});
    }
    pass_hidden_argument(l, call, scalar_of(l, integer_type(64), ballot_of(l, l->yes)),
                         "other lanes make the call together in the target than in the source");
}

static void pass_arguments(Lowering *l, const Operation *op, WaveCall *call,
                           const CalleeFacts *facts, const Claims *claims) {
    unsigned count = LLVMGetNumArgOperands(op->handle);
    for (unsigned i = 0; i < count; i++)
        pass_operand(l, op, call, i, claims);
    EACH_LANE (i, facts->undef_arguments)
        pass_operand(l, op, call, i, claims);
    pass_locals(l, call, claims->of[CLAIM_UNREAD] & claims->of[CLAIM_UNWRITTEN]);
    if (facts->by_address)
        pass_callee(l, op, call);
    if (facts->is_convergent && l->pair->options.wave_size > 1)
        pass_wave(l, call);
    // LangRef's memory(none) compares the calls of one thread, and says nothing across lanes.
    if (!call->is_event && l->pair->lanes_meet && !(claims->of[CLAIM_FUNCTION] & ATTR_UNIFORM))
        pass_argument(l, call, scalar_of(l, integer_type(32), lane_id(l)));
}

static void only_propagate_poison(Lowering *l, const WaveCall *call, Scalars results) {
    Reg any = l->no;
    VEC_EACH (argument, call->arguments)
        any = either(l, any, argument->poison);
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i].poison = both(l, results.at[i].poison, any);
}

static Scalars lower_opaque_call(Lowering *l, const Operation *op) {
    const CalleeFacts *facts = l->current->callee;
    Claims claims = claims_in_force(l, op->handle, facts);
    AttributeFlags flags = claims.of[CLAIM_FUNCTION];
    check_callee(l, op->handle, facts);

    WaveCall call = describe_call(l, facts, flags);
    // Its declaration lets a pass drop, merge or move it, and its operand forbids that.
    if (!call.is_event && has_volatile_policy(op->handle))
        caveat(l, CAVEAT_CONCURRENCY, NO_PROOF,
               "no proof covers a volatile load from a buffer or an image");
    bool is_caught = call.may_unwind && is_caught_call(op->handle);
    if (is_caught)
        call.may_not_return = !(flags & ATTR_WILLRETURN);
    show_heap_to_catcher(l, &call);
    pass_arguments(l, op, &call, facts, &claims);
    check_caller(l, &call, &claims);
    promise_claims(l, &call);
    if (has_all(flags, ATTR_NORETURN | ATTR_WILLRETURN | ATTR_NOUNWIND))
        undefined_if(l, l->yes, "a call that must return and cannot");
    else if (has_all(flags, ATTR_NORETURN | ATTR_WILLRETURN) && l->side == SOURCE && !is_caught)
        doubt(l, "a call that can only unwind");
    Scalars results = add_results(l, &call, op->shape);
    WaveScalar failure = {0};
    if (!call.is_event && (!(flags & ATTR_SPECULATABLE) || facts->may_recur) &&
        l->pair->sides[TARGET])
        failure = add_result(l, &call, integer_type(FAILURE_WIDTH));
    Reg freed = add_freed_result(l, &call, flags & ATTR_NOFREE);
    Unwinding unwinding = is_caught ? add_unwinding_results(l, &call) : (Unwinding){0};
    emit_call(l, &call);
    if (failure.value)
        undefined_if(l, either(l, failure.poison, equals(l, failure.value, FAILURE)),
                     "a call that is not speculatable");
    note_freed(l, &call, freed, flags & ATTR_NOFREE);
    exclude_unseen_objects(l, results);
    if (l->restores_stack && calls_intrinsic(l->current, "llvm.stackrestore"))
        pop_allocas(l, op);

    if (is_caught) {
        note_unwinding(l, &call, &unwinding);
        exclude_unseen_objects(l, (Scalars){&l->thrown, 1});
    }
    if (flags & ATTR_MAKES_NO_POISON)
        only_propagate_poison(l, &call, results);
    EACH_LANE (i, claims.of[CLAIM_RETURNED])
        results = regroup(l, operand(l, op, i), op->shape);
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i] = apply_value_flags(l, op->flags, results.at[i]);
    return results;
}

const Rule opaque_call_rule = {LLVMCall, .whole = lower_opaque_call,
                               .properties = RULE_SETTLES | RULE_OPAQUE};
