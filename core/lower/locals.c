// Allocas: which of the source's is which of the target's, and when each is alive.
#include "core/lower/emit.h"

#include <string.h>

// Of a local whose size is in a variable. It only spaces out the addresses.
enum { NOMINAL_SIZE = 1 << 16 };
enum { HEAP_ALIGNMENT = 16 };

// The size is the product of its integer operands.
static void measure_allocation(Local *local) {
    Bits size = 1;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(local->handle); i++) {
        LLVMValueRef factor = LLVMGetOperand(local->handle, i);
        if (LLVMGetTypeKind(LLVMTypeOf(factor)) != LLVMIntegerTypeKind)
            continue;
        local->is_dynamic |= !LLVMIsAConstantInt(factor);
        size *= local->is_dynamic ? 1 : constant_bits(factor);
    }
    local->is_dynamic |= size > NOMINAL_SIZE;
    local->size = local->is_dynamic ? NOMINAL_SIZE : (uint64_t)size;
    local->alignment = local->own_alignment = HEAP_ALIGNMENT;
}

static void measure(Lowering *l, Local *local) {
    if (local->is_heap) {
        measure_allocation(local);
        return;
    }
    LLVMValueRef count = LLVMGetOperand(local->handle, 0);
    LLVMTypeRef type = LLVMGetAllocatedType(local->handle);
    l->current = value_of(l, local->handle);
    local->alignment = local->own_alignment = LLVMGetAlignment(local->handle);
    local->is_dynamic = !LLVMIsAConstantInt(count);
    if (!has_fixed_size(type)) {
        unsupported(l, "a type without a fixed size");
        return;
    }
    Bits size = local->is_dynamic ? NOMINAL_SIZE
                                  : (Bits)(uint64_t)constant_bits(count) *
                                        LLVMABISizeOfType(l->layout->data, type);
    if (size >= bits_sign(MIN(32, l->current->shape->types[0].width)))
        unsupported(l, "a local of this size");
    local->size = (uint64_t)size;
    l->current = NULL;
}

typedef enum { BY_NAME, BY_ORDER_IF_PASSED, BY_ORDER } Likeness;

static bool are_alike(const Local *source, const Local *target, Likeness likeness) {
    if (source->size != target->size || source->is_dynamic != target->is_dynamic ||
        source->is_heap != target->is_heap)
        return false;
    if (likeness == BY_NAME)
        return *value_name(source->handle) &&
               strcmp(value_name(source->handle), value_name(target->handle)) == 0;
    return source->passed == target->passed && source->passed == (likeness == BY_ORDER_IF_PASSED);
}

// Looks near the last match first, which keeps long lists linear while their order is kept.
static void find_mates(Lowering *source, Lowering *target, Likeness likeness) {
    uint32_t start = 0, count = source->locals.count;
    VEC_EACH (it, target->locals) {
        Local *local = *it;
        if (local->mate || (likeness == BY_NAME && !*value_name(local->handle)))
            continue;
        for (uint32_t i = 0; i < count; i++) {
            Local *other = source->locals.at[(start + i) % count];
            if (other->mate || !are_alike(other, local, likeness) ||
                (!other->passed && other->alignment > local->alignment))
                continue;
            other->mate = local;
            local->mate = other;
            start = (start + i + 1) % count;
            break;
        }
    }
}

// The source may place a local more strictly than it asks for; a target need not.
static void agree(Pair *pair, Local *source, Local *target) {
    if (source->alignment > target->alignment)
        pair_caveat(pair, CAVEAT_MEMORY, NO_PROOF,
                    "the target aligns a local less than the source does");
    source->alignment = target->alignment = MAX(source->alignment, target->alignment);
    if (source->passed != target->passed && !source->is_heap) {
        source->mate = target->mate = NULL;
        return;
    }
    source->passed = target->passed = source->passed || target->passed;
    source->captured = target->captured = source->captured || target->captured;
    source->mixed = target->mixed = source->mixed || target->mixed;
}

// Which local a callee gets is no difference unless the pairing is the only one possible.
static void check_pairing(Pair *pair) {
    unsigned passed[2] = {0}, unpaired[2] = {0};
    bool by_name = true;
    for (Side side = SOURCE; side <= TARGET; side++)
        VEC_EACH (it, pair->sides[side]->locals) {
            const Local *local = *it;
            passed[side] += local->passed;
            unpaired[side] += local->passed && !local->mate;
            by_name &= !local->passed || (local->mate && are_alike(local, local->mate, BY_NAME));
        }
    if (unpaired[SOURCE] && pair->sides[TARGET]->has_calls)
        pair_caveat(pair, CAVEAT_MEMORY, NO_WITNESS,
                    "a callee may be given the original in place of a local copy");
    bool unchanged = pair->sides[SOURCE]->locals.count == pair->sides[TARGET]->locals.count &&
                     !unpaired[SOURCE] && !unpaired[TARGET];
    if (passed[SOURCE] && passed[TARGET] && !by_name && !unchanged &&
        (passed[SOURCE] > 1 || passed[TARGET] > 1 || unpaired[SOURCE]))
        pair_caveat(pair, CAVEAT_MEMORY, NO_WITNESS,
                    "the locals that callees see may correspond in another way");
}

// The same for which allocations fail.
static void check_allocations(Pair *pair) {
    unsigned counts[2] = {0};
    bool by_name = true;
    for (Side side = SOURCE; side <= TARGET; side++)
        VEC_EACH (it, pair->sides[side]->locals) {
            const Local *local = *it;
            if (!local->is_heap)
                continue;
            counts[side]++;
            by_name &= side == SOURCE || (local->mate && are_alike(local, local->mate, BY_NAME));
            if (side == TARGET && local->captured && !local->mate)
                pair_caveat(pair, CAVEAT_MEMORY, NO_PROOF,
                            "only the target lets an allocation outlive it");
        }
    if (counts[SOURCE] > 1 && !by_name)
        pair_caveat(pair, CAVEAT_MEMORY, NO_WITNESS,
                    "the allocations may correspond in another way");
}

void pair_locals(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    EACH_SIDE (l, pair)
        VEC_EACH (local, l->locals)
            measure(l, *local);
    if (target) {
        for (Likeness likeness = BY_NAME; likeness <= BY_ORDER; likeness++)
            find_mates(source, target, likeness);
        VEC_EACH (local, source->locals)
            if ((*local)->mate)
                agree(pair, *local, (*local)->mate);
        VEC_EACH (local, target->locals)
            pair->lends_mortal_locals |= (*local)->passed && (*local)->has_lifetime;
        check_pairing(pair);
        check_allocations(pair);
    }
    EACH_SIDE (l, pair)
        VEC_EACH (local, l->locals)
            (*local)->own_region = !(*local)->mixed && !(*local)->passed;
}

static void add_object(Lowering *l, Local *local, uint32_t index) {
    const Value *value = value_of(l, local->handle);
    const WaveObject *object = wave_add_object(
        l->pair->interface, (WaveObject){
                                .key = format_text(l->pair, "local.%u.%u", l->side, index),
                                .name = value->name,
                                .kind = local->passed ? OBJECT_ESCAPED : OBJECT_PRIVATE,
                                .space = value->shape->types[0].format,
                                .sized = true,
                                .captured = local->captured,
                                .size = local->size,
                                .alignment = local->alignment,
                            });
    if (object)
        local->id = object->id;
    else
        unsupported(l, "so many locals");
}

static bool has_start(Lowering *l, const Local *local) {
    for (LLVMUseRef use = LLVMGetFirstUse(local->handle); use; use = LLVMGetNextUse(use)) {
        const Value *user = value_of(l, LLVMGetUser(use));
        if (user->rule && is_intrinsic(user, "lifetime.start"))
            return true;
    }
    return false;
}

void declare_locals(Lowering *l) {
    for (uint32_t i = 0; i < l->locals.count; i++) {
        Local *local = l->locals.at[i];
        if (l->side == TARGET && local->mate)
            local->id = local->mate->id;
        else
            add_object(l, local, i);
        if (local->is_heap || local->is_dynamic) {
            local->dynamic_size = wave_variable(&l->builder, 64);
            wave_assign(&l->builder, local->dynamic_size, constant(l, 64, 0));
        }
        if (local->has_lifetime || local->is_heap) {
            local->alive = wave_variable(&l->builder, 1);
            wave_assign(&l->builder, local->alive,
                        local->is_heap || has_start(l, local) ? l->no : l->yes);
        }
    }
}

Reg is_dead_local(Lowering *l, LLVMValueRef pointer, Reg object) {
    const Local *only = local_of(l, pointer);
    if (only)
        return only->has_lifetime ? invert(l, only->alive) : l->no;
    Reg dead = l->no;
    if (may_be_local(l, pointer))
        VEC_EACH (it, l->locals)
            if ((*it)->has_lifetime && !(*it)->own_region)
                dead =
                    either(l, dead, both(l, equals(l, object, (*it)->id), invert(l, (*it)->alive)));
    return dead;
}

Scalar local_address(Lowering *l, const Local *local) {
    WaveType type = value_of(l, local->handle)->shape->types[0];
    Reg object = constant(l, OBJECT_WIDTH, local->id);
    Scalar pointer =
        scalar_of(l, type, resize(l, emit(l, OP_OBJECT_BASE, 64, 0, object, 0), type.width));
    pointer.object = object;
    return pointer;
}

// One object serves every execution only if no pointer outlives the next.
static bool reaches_a_phi(Lowering *l, const Local *local) {
    VEC_EACH (value, l->instructions)
        if ((*value)->rule->opcode == LLVMPHI && (*value)->roots.only == local->handle)
            return true;
    return false;
}

static Scalars lower_alloca(Lowering *l, const Operation *op) {
    Local *local = value_of(l, op->handle)->local;
    if (l->nest->innermost[l->current->block] != NO_CYCLE) {
        if (!local->own_region || reaches_a_phi(l, local))
            unsupported(l, "an alloca in a loop whose address is kept");
        wave_forget(&l->builder, local->id);
    }
    if (local->is_dynamic) {
        Scalar count = defined_operand(l, op, 0, "alloca of a poison size").at[0];
        Reg elements = resize(l, count.value, 64);
        Reg each =
            constant(l, 64, LLVMABISizeOfType(l->layout->data, LLVMGetAllocatedType(op->handle)));
        wave_assign(&l->builder, local->dynamic_size, binary(l, OP_MUL, elements, each));
        undefined_if(
            l,
            either(l, binary(l, OP_UMUL_WRAPS, elements, each),
                   is_at_least(l, local->dynamic_size, bits_sign(op->shape->types[0].width))),
            "stack overflow");
        // A callee may use all of it, so the target must ask for as much.
        if (local->passed && local->mate) {
            WaveCall call = hidden_event(l, "an alloca of dynamic size");
            pass_argument(l, &call,
                          scalar_of(l, integer_type(64), unary(l, OP_COPY, local->dynamic_size)));
            emit_call(l, &call);
        }
    }
    return one_scalar(l, local_address(l, local));
}

static Scalars lower_lifetime(Lowering *l, const Operation *op) {
    LLVMValueRef pointer = LLVMGetOperand(op->handle, LLVMGetNumArgOperands(op->handle) - 1);
    const Local *local = local_of(l, pointer);
    if (local && local->handle == pointer) {
        wave_assign(&l->builder, local->alive, op->rule->detail ? l->yes : l->no);
        // At the end too, so that callees and loop heads see no stale bytes.
        wave_forget(&l->builder, local->id);
    } else if (!LLVMIsPoison(pointer)) {
        unsupported(l, "a lifetime marker on something other than an alloca");
    }
    return no_result(l, op);
}

const Rule local_rules[] = {
    {LLVMAlloca, .whole = lower_alloca, .properties = RULE_SETTLES},
    {.intrinsic = "lifetime.start", .whole = lower_lifetime, .detail = true, RULE_MARKS_LIFETIME},
    {.intrinsic = "lifetime.end", .whole = lower_lifetime, .detail = false, RULE_MARKS_LIFETIME},
    {0},
};
