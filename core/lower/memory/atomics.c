// What atomicrmw and cmpxchg compute, and how they are ordered.
#include "core/llvm/module.h"
#include "core/lower/memory/memory.h"

#include <string.h>

// AMDGPUUsage, "Memory Scopes". One that is not known is the narrowest in the source, and the
// widest in the target, so that no witness rests on it.
static WaveScope scope_of(const Lowering *l) {
    static const struct {
        const char *pattern;
        WaveScope scope;
    } scopes[] = {{"*syncscope(\"singlethread*", SCOPE_WORK_ITEM},
                  {"*syncscope(\"wavefront*", SCOPE_ONE_WAVE},
                  {"*syncscope(\"workgroup*", SCOPE_GROUP},
                  {"*syncscope(\"agent*", SCOPE_LAUNCH},
                  {"*syncscope(\"one-as\"*", SCOPE_LAUNCH}};
    g_autofree char *text = value_text(l->current->handle);
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
        if (g_pattern_match_simple(scopes[i].pattern, text))
            return scopes[i].scope;
    return strstr(text, " syncscope(") && l->side == SOURCE ? SCOPE_WORK_ITEM : SCOPE_LAUNCH;
}

void synchronize(Lowering *l, WaveOp op, LLVMAtomicOrdering ordering, uint8_t family) {
    bool does_both = ordering >= LLVMAtomicOrderingAcquireRelease;
    unsigned flags = (does_both || ordering == LLVMAtomicOrderingAcquire ? ORDER_ACQUIRES : 0) |
                     (does_both || ordering == LLVMAtomicOrderingRelease ? ORDER_RELEASES : 0) |
                     (ordering == LLVMAtomicOrderingUnordered ? ORDER_UNORDERED : 0);
    if (l->current->rule->opcode == LLVMAtomicCmpXchg &&
        LLVMGetCmpXchgFailureOrdering(l->current->handle) >= LLVMAtomicOrderingAcquire)
        flags |= ORDER_ACQUIRES;
    WaveScope scope = l->pair->options.for_launch ? scope_of(l) : SCOPE_LAUNCH;
    wave_synchronize(&l->builder, op, wave_order_imm(flags, scope, family));
}

static void begin_update(Lowering *l, const Operation *op, AtomicUpdate update) {
    static const uint8_t families[] = {
        [LLVMAtomicRMWBinOpAdd] = OP_ADD,        [LLVMAtomicRMWBinOpSub] = OP_ADD,
        [LLVMAtomicRMWBinOpAnd] = OP_AND,        [LLVMAtomicRMWBinOpOr] = OP_OR,
        [LLVMAtomicRMWBinOpXor] = OP_XOR,        [LLVMAtomicRMWBinOpFAdd] = OP_FADD,
        [LLVMAtomicRMWBinOpFSub] = OP_FADD,      [LLVMAtomicRMWBinOpMax] = OP_COUNT,
        [LLVMAtomicRMWBinOpMin] = OP_COUNT + 1,  [LLVMAtomicRMWBinOpUMax] = OP_COUNT + 2,
        [LLVMAtomicRMWBinOpUMin] = OP_COUNT + 3, [LLVMAtomicRMWBinOpFMax] = OP_FMAX,
        [LLVMAtomicRMWBinOpFMin] = OP_FMIN};
    LLVMAtomicOrdering ordering = is_call(op->rule) ? LLVMAtomicOrderingMonotonic
                                  : update.compares ? LLVMGetCmpXchgSuccessOrdering(op->handle)
                                                    : LLVMGetOrdering(op->handle);
    synchronize(l, OP_ATOMIC, ordering,
                update.kind < G_N_ELEMENTS(families) ? families[update.kind] : 0);
}

static Scalar by_rule(Lowering *l, const Operation *op, const Rule *rule, const Scalar *in) {
    Operation step = {.handle = op->handle, .rule = rule, .type = in[0].type};
    return rule->each(l, &step, in);
}

static Reg wrapping_step(Lowering *l, bool up, Reg old, Reg limit) {
    if (up)
        return pick(l, binary(l, OP_ULT, old, limit), binary_with(l, OP_ADD, old, 1),
                    constant_like(l, old, 0));
    return pick(l, either(l, equals(l, old, 0), binary(l, OP_ULT, limit, old)), limit,
                binary_with(l, OP_SUB, old, 1));
}

static Scalar updated(Lowering *l, const Operation *op, LLVMAtomicRMWBinOp kind, Scalar old,
                      Scalar given) {
    static const struct {
        LLVMAtomicRMWBinOp kind;
        const Rule *table;
        unsigned opcode;
        const char *intrinsic;
    } plain[] = {
        {LLVMAtomicRMWBinOpAdd, integer_rules, LLVMAdd, NULL},
        {LLVMAtomicRMWBinOpSub, integer_rules, LLVMSub, NULL},
        {LLVMAtomicRMWBinOpAnd, integer_rules, LLVMAnd, NULL},
        {LLVMAtomicRMWBinOpOr, integer_rules, LLVMOr, NULL},
        {LLVMAtomicRMWBinOpXor, integer_rules, LLVMXor, NULL},
        {LLVMAtomicRMWBinOpMax, integer_rules, 0, "smax"},
        {LLVMAtomicRMWBinOpMin, integer_rules, 0, "smin"},
        {LLVMAtomicRMWBinOpUMax, integer_rules, 0, "umax"},
        {LLVMAtomicRMWBinOpUMin, integer_rules, 0, "umin"},
        {LLVMAtomicRMWBinOpFAdd, float_rules, LLVMFAdd, NULL},
        {LLVMAtomicRMWBinOpFSub, float_rules, LLVMFSub, NULL},
        {LLVMAtomicRMWBinOpFMax, float_rules, 0, "maxnum"},
        {LLVMAtomicRMWBinOpFMin, float_rules, 0, "minnum"},
    };
    if (kind == LLVMAtomicRMWBinOpXchg)
        return given;
    Scalar result = scalar_of(l, old.type, 0);
    if (kind == LLVMAtomicRMWBinOpNand)
        result.value = invert(l, both(l, old.value, given.value));
    if (kind == LLVMAtomicRMWBinOpUIncWrap || kind == LLVMAtomicRMWBinOpUDecWrap)
        result.value = wrapping_step(l, kind == LLVMAtomicRMWBinOpUIncWrap, old.value, given.value);
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (plain[i].kind == kind)
            result = by_rule(l, op, find_rule(plain[i].table, plain[i].opcode, plain[i].intrinsic),
                             (Scalar[]){old, given});
    if (!result.value) {
        unsupported(l, "this atomic operation");
        return old;
    }
    inherit(l, &result, old);
    inherit(l, &result, given);
    return result;
}

// The back end updates the whole word around a narrower atomic. Memory comes in pages, so that word
// exists, but a run knows only the bytes of objects.
static void doubt_word_around(Lowering *l, const Site *site, LLVMTypeRef type) {
    if (!l->pair->options.for_machine_code || LLVMStoreSizeOfType(l->layout->data, type) >= 4)
        return;
    Reg word = binary_with(l, OP_AND, site->address, ~(uint64_t)3);
    unsure_if(l,
              both(l, site->when,
                   binary(l, OP_ULT, word, emit(l, OP_OBJECT_BASE, 64, 0, site->object, 0))),
              "an atomic in a word that starts before its object");
}

Scalars update_memory(Lowering *l, const Operation *op, Site site, AtomicUpdate update) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(op->handle, update.value));
    Scalars given = operand(l, op, update.value);
    doubt_word_around(l, &site, type);
    begin_update(l, op, update);
    Scalars old = load_value(l, site, type);
    Scalars result = new_scalars(l, old.count + update.compares);
    for (uint32_t i = 0; i < old.count; i++) {
        Scalar seen = sample_bytes(l, old.at[i]);
        seen.from_undef = 0;
        result.at[i] = seen;
        if (!update.compares) {
            given.at[i] = updated(l, op, update.kind, seen, given.at[i]);
            continue;
        }
        Scalar *swaps = &result.at[1], expected = operand(l, op, 1).at[0];
        *swaps = scalar_of(l, integer_type(1), binary(l, OP_EQ, seen.value, expected.value));
        swaps->poison = either(l, seen.poison, expected.poison);
        given.at[0] = select_scalar(l, swaps->value, given.at[0], seen);
        poison_if(l, &given.at[0], swaps->poison);
    }
    store_value(l, site, type, given);
    wave_synchronize(&l->builder, OP_ATOMIC_END, 0);
    return result;
}

Scalars update_alone(Lowering *l, const Operation *op, Site site) {
    return update_memory(l, op, site,
                         LLVMIsAAtomicRMWInst(op->handle)
                             ? (AtomicUpdate){LLVMGetAtomicRMWBinOp(op->handle), .value = 1}
                             : (AtomicUpdate){.compares = true, .value = 2});
}
