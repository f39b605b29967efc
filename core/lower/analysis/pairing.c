// Locals: their sizes, and which of the source's is which of the target's.
#include "core/lower/analysis/analysis.h"

#include <string.h>

// Of a local whose size is in a variable. It only spaces out the addresses.
enum { NOMINAL_SIZE = 1 << 16 };

// The size is the product of its integer operands.
static void measure_allocation(const Lowering *l, Local *local) {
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
    // That of max_align_t.
    local->alignment = local->own_alignment = 2 * LLVMPointerSize(l->layout->data);
}

static void measure(Lowering *l, Local *local) {
    if (local->is_heap) {
        measure_allocation(l, local);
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

typedef enum { BY_NAME, BY_ORDER_IF_PASSED, BY_ORDER, BY_KIND_IF_PASSED } Likeness;

static bool are_alike(const Local *source, const Local *target, Likeness likeness) {
    if (likeness == BY_KIND_IF_PASSED)
        return source->is_heap == target->is_heap && source->passed && target->passed;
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
    // Callees are then told each side's own size.
    if (source->size != target->size || source->is_dynamic != target->is_dynamic) {
        source->is_dynamic = target->is_dynamic = source->is_resized = true;
        source->size = target->size = MAX(source->size, target->size);
    }
    source->passed = target->passed = source->passed || target->passed;
    source->captured = target->captured = source->captured || target->captured;
    source->mixed = target->mixed = source->mixed || target->mixed;
}

// Which local a callee gets is no difference unless the pairing is the only one possible.
static void check_pairing(Pair *pair) {
    unsigned passed[2] = {0}, unpaired[2] = {0};
    bool by_name = true, resized = false;
    for (Side side = SOURCE; side <= TARGET; side++)
        VEC_EACH (it, pair->sides[side]->locals) {
            const Local *local = *it;
            passed[side] += local->passed;
            unpaired[side] += local->passed && !local->mate;
            by_name &= !local->passed || (local->mate && are_alike(local, local->mate, BY_NAME));
            resized |= local->is_resized;
        }
    if (unpaired[SOURCE] && pair->sides[TARGET]->has_calls)
        pair_caveat(pair, CAVEAT_MEMORY, NO_WITNESS,
                    "a callee may be given the original in place of a local copy");
    bool unchanged = pair->sides[SOURCE]->locals.count == pair->sides[TARGET]->locals.count &&
                     !unpaired[SOURCE] && !unpaired[TARGET] && !resized;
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
        for (Likeness likeness = BY_NAME; likeness <= BY_KIND_IF_PASSED; likeness++)
            find_mates(source, target, likeness);
        VEC_EACH (local, source->locals)
            if ((*local)->mate)
                agree(pair, *local, (*local)->mate);
        VEC_EACH (local, target->locals)
            pair->lends_mortal_locals |= (*local)->passed && is_mortal(*local);
        check_pairing(pair);
        check_allocations(pair);
    }
    EACH_SIDE (l, pair)
        VEC_EACH (local, l->locals)
            (*local)->own_region = !(*local)->mixed && !(*local)->passed;
}
