// Volatile and atomic accesses and fences, as calls that keep their order.
//
// LLVM may merge and weaken atomic ones by rules that are not modelled, so those have a hidden
// meaning: a pair that keeps them is proved, and one that does not is not refuted.
#include "core/llvm/effects.h"
#include "core/llvm/module.h"
#include "core/lower/memory/memory.h"

#include <string.h>

static const char *ordering_name(LLVMAtomicOrdering ordering) {
    static const char *const names[] = {
        [LLVMAtomicOrderingNotAtomic] = "",
        [LLVMAtomicOrderingUnordered] = " unordered",
        [LLVMAtomicOrderingMonotonic] = " monotonic",
        [LLVMAtomicOrderingAcquire] = " acquire",
        [LLVMAtomicOrderingRelease] = " release",
        [LLVMAtomicOrderingAcquireRelease] = " acq_rel",
        [LLVMAtomicOrderingSequentiallyConsistent] = " seq_cst",
    };
    return names[ordering];
}

static void check_ordered_access(Lowering *l, bool is_volatile, LLVMAtomicOrdering ordering) {
    if (gains_attribute(l, ATTR_NOSYNC) && (is_volatile || ordering > LLVMAtomicOrderingMonotonic))
        doubt(l, "nosync");
    if (is_volatile && gains_attribute(l, ATTR_NO_HIDDEN_READ | ATTR_NO_HIDDEN_WRITE))
        doubt(l, "its attributes about memory");
    if (is_volatile && l->current->rule->opcode == LLVMStore && gains_attribute(l, ATTR_WILLRETURN))
        doubt(l, "willreturn, since a volatile store need not return");
    if (l->current->rule->opcode == LLVMFence &&
        gains_attribute(l, ATTRS_NO_OTHER_READS | ATTRS_NO_OTHER_WRITES))
        doubt(l, "its attributes about memory");
}

static LLVMValueRef pointer_of(const Operation *op) {
    return LLVMGetOperand(op->handle, op->rule->opcode == LLVMStore);
}

// An atomic through a flat pointer is one in the space of its object, unless its scope orders only
// the space that it names.
static unsigned space_of_event(Lowering *l, const Operation *op) {
    unsigned named = address_space_of(pointer_of(op));
    WaveSpace space;
    if (named != AS_FLAT || LLVMGetVolatile(op->handle) ||
        !find_only_space(l, pointer_of(op), &space) || space == SPACE_PRIVATE)
        return named;
    g_autofree char *text = value_text(op->handle);
    return strstr(text, "one-as") ? named : space == SPACE_LDS ? AS_LDS : AS_GLOBAL;
}

// What an access with that ordering lets other threads do to the rest of memory.
static WaveCall begin_event(Lowering *l, const Operation *op, const char *what,
                            LLVMAtomicOrdering ordering, unsigned variant) {
    bool is_volatile = op->rule->opcode != LLVMFence && LLVMGetVolatile(op->handle);
    const char *name = format_text(l->pair, "%s%s%s", is_volatile ? "volatile " : "", what,
                                   ordering_name(ordering));
    LLVMValueRef typed = op->shape->count || op->rule->opcode == LLVMFence
                             ? op->handle
                             : LLVMGetOperand(op->handle, 0);
    g_autofree char *type = type_text(LLVMTypeOf(typed));
    WaveCallee callee = {
        .key =
            format_text(l->pair, "%s %s %u %u %u", name, type, variant, sync_scope_of(op->handle),
                        op->rule->opcode == LLVMFence ? 0 : space_of_event(l, op)),
        .name = name,
        .has_hidden_meaning = ordering != LLVMAtomicOrderingNotAtomic,
    };
    check_ordered_access(l, is_volatile, ordering);
    WaveReach reach = ordering > LLVMAtomicOrderingMonotonic ? REACH_GROUP : REACH_NOTHING;
    return (WaveCall){.callee = wave_add_callee(l->pair->interface, callee),
                      .reads = reach,
                      .writes = reach,
                      .is_event = true,
                      .synchronizes = reach != REACH_NOTHING};
}

static void pass_all(Lowering *l, WaveCall *call, Scalars scalars) {
    for (uint32_t i = 0; i < scalars.count; i++)
        pass_argument(l, call, sample_bytes(l, scalars.at[i]));
}

// Whoever gets a pointer from the event may use all of its object. The place accessed is not lent.
static Scalars finish_event(Lowering *l, WaveCall *call, const Operation *op) {
    if (call->writes != REACH_NOTHING && !has_property(l->current, RULE_LOADS) &&
        op->rule->opcode != LLVMFence)
        promise_alias_metadata(l);
    pass_locals(l, call, lane_bit(op->rule->opcode == LLVMStore));
    Scalars results = add_results(l, call, op->shape);
    Reg freed = add_freed_result(l, call, true);
    emit_call(l, call);
    note_freed(l, call, freed, true);
    return results;
}

// Where a local lies that nobody else can see is the compiler's choice.
static void pass_address(Lowering *l, WaveCall *call, const Operation *op, Scalar pointer) {
    const Local *local = local_of(l, pointer_of(op));
    if (space_of_event(l, op) != address_space_of(pointer_of(op)) &&
        space_of_event(l, op) == AS_LDS) {
        pointer.type = (WaveType){TYPE_POINTER, 32, SPACE_LDS};
        pointer.value = slice(l, pointer.value, 0, 32);
    }
    if (local && !local->captured && l->side == SOURCE)
        pointer.value = disputed(l, pointer.value, l->yes, "where a local lies");
    pass_argument(l, call, pointer);
}

static bool loads_plainly(const Lowering *l) {
    VEC_EACH (value, l->instructions)
        if (has_property(*value, RULE_LOADS | RULE_COPIES) && !(*value)->is_event)
            return true;
    return false;
}

// LangRef calls the result of a volatile load target-dependent, and LLVM gives it to a later plain
// load. So beside one, a witness needs a device that answers as memory would.
static Scalars beside_plain_loads(Lowering *l, WaveCall *call, Scalars current,
                                  const Shape *shape) {
    pass_locals(l, call, lane_bit(0));
    Scalars results = add_results(l, call, shape);
    Reg is_device = add_result(l, call, integer_type(1)).value;
    emit_call(l, call);
    if (l->side == SOURCE)
        is_device = disputed(l, is_device, is_device, "a volatile load beside a plain one");
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i] = select_scalar(l, is_device, results.at[i], current.at[i]);
    return results;
}

// What memory holds is an argument, so that no store to it can cross the event.
Scalars load_event(Lowering *l, const Operation *op, Scalar pointer, Scalars current) {
    WaveCall call = begin_event(l, op, "load", LLVMGetOrdering(op->handle), 0);
    pass_address(l, &call, op, pointer);
    for (uint32_t i = 0; i < current.count; i++)
        pass_argument(l, &call, current.at[i] = sample_bytes(l, current.at[i]));
    if (LLVMGetVolatile(op->handle) && loads_plainly(l->pair->sides[SOURCE]))
        return beside_plain_loads(l, &call, current, op->shape);
    return finish_event(l, &call, op);
}

void store_event(Lowering *l, const Operation *op, Scalar pointer, Scalars value) {
    WaveCall call = begin_event(l, op, "store", LLVMGetOrdering(op->handle), 0);
    // LangRef, "Volatile Memory Accesses": execution need not go on after a volatile store.
    call.may_not_return = call.halts_unseen =
        LLVMGetVolatile(op->handle) && !(l->pair->sides[SOURCE]->attributes & ATTR_WILLRETURN);
    if (LLVMGetOrdering(op->handle) != LLVMAtomicOrderingNotAtomic)
        call.reads = call.writes = MAX(call.reads, REACH_ARGUMENTS);
    pass_address(l, &call, op, pointer);
    pass_all(l, &call, value);
    finish_event(l, &call, op);
}

// How its bytes are grouped into accesses is not specified, and LLVM does regroup them.
void transfer_event(Lowering *l, const Operation *op) {
    check_ordered_access(l, true, LLVMAtomicOrderingNotAtomic);
    if (LLVMGetCallSiteAttributeCount(op->handle, LLVMAttributeFunctionIndex))
        promise_here(
            l,
            (Promise){.what = "an attribute of a volatile transfer",
                      .detail =
                          attributes_of(l->layout, op->handle, LLVMAttributeFunctionIndex).flags});
    const char *name = format_text(l->pair, "volatile %s", op->rule->intrinsic);
    WaveCallee callee = {
        format_text(l->pair, "volatile %s", value_name(LLVMGetCalledValue(op->handle))), name,
        true};
    WaveCall call = {.callee = wave_add_callee(l->pair->interface, callee),
                     .reads = REACH_ARGUMENTS,
                     .is_event = true};
    for (unsigned i = 0; i < 3; i++)
        pass_all(l, &call, operand(l, op, i));
    finish_event(l, &call, op);
}

void note_other_threads(Lowering *l) {
    caveat(l, CAVEAT_CONCURRENCY, NO_PROOF,
           "no proof covers what other threads see of a barrier, a fence or an atomic or volatile "
           "access");
}

bool has_volatile_policy(LLVMValueRef call) {
    enum { VOLATILE_BIT = 31 };
    const char *name = callee_name(call);
    if (!g_str_has_prefix(name, "llvm.amdgcn.") || !LLVMGetNumArgOperands(call) ||
        !(strstr(name, "buffer.load") || strstr(name, "buffer.store") || strstr(name, ".image.")))
        return false;
    LLVMValueRef policy = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    return LLVMIsAConstantInt(policy) && constant_bits(policy) >> VOLATILE_BIT & 1;
}

static Scalars update(Lowering *l, const Operation *op, const char *what,
                      LLVMAtomicOrdering ordering, unsigned variant) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, 0);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(op->handle, 1));
    Scalar pointer = defined_operand(l, op, 0, "atomic access at a poison or undef address").at[0];
    Site site = open_site(
        l, (AccessRequest){handle, pointer,
                           constant(l, 64, LLVMStoreSizeOfType(l->layout->data, type)),
                           LLVMGetAlignment(op->handle), ACCESS_READ | ACCESS_WRITE, l->yes});
    if (!keeps_order(l)) {
        note_other_threads(l);
        return update_alone(l, op, site);
    }
    WaveCall call = begin_event(l, op, what, ordering, variant);
    call.reads = call.writes = MAX(call.reads, REACH_ARGUMENTS);
    pass_address(l, &call, op, pointer);
    for (int i = 1; i < LLVMGetNumOperands(op->handle); i++)
        pass_all(l, &call, operand(l, op, i));
    return finish_event(l, &call, op);
}

static Scalars read_modify_write(Lowering *l, const Operation *op) {
    return update(l, op, "atomicrmw", LLVMGetOrdering(op->handle),
                  LLVMGetAtomicRMWBinOp(op->handle));
}

static Scalars compare_exchange(Lowering *l, const Operation *op) {
    LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(op->handle);
    LLVMAtomicOrdering failure = LLVMGetCmpXchgFailureOrdering(op->handle);
    unsigned variant = success << 8 | failure << 1 | LLVMGetWeak(op->handle);
    return update(l, op, "cmpxchg", MAX(success, failure), variant);
}

static Scalars fence(Lowering *l, const Operation *op) {
    if (!keeps_order(l)) {
        note_other_threads(l);
        synchronize(l, OP_FENCE, LLVMGetOrdering(op->handle), 0);
        return (Scalars){0};
    }
    WaveCall call = begin_event(l, op, "fence", LLVMGetOrdering(op->handle), 0);
    return finish_event(l, &call, op);
}

const Rule event_rules[] = {
    {LLVMAtomicRMW, .whole = read_modify_write, .properties = RULE_SETTLES},
    {LLVMAtomicCmpXchg, .whole = compare_exchange, .properties = RULE_SETTLES},
    {LLVMFence, .whole = fence},
    {0},
};
