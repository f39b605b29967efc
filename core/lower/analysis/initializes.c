// Whether a function plainly keeps the `initializes` of an argument: on every path it writes those
// bytes, at constant offsets, before it reads them, lets the pointer out, or returns.
#include "core/llvm/unwinding.h"
#include "core/lower/analysis/analysis.h"

enum { MAX_PIECES = 128 };

// The bytes from `low` to `high` are cut into pieces of `size`, which masks have one bit for.
typedef struct {
    Lowering *l;
    unsigned parameter;
    int64_t low, high, size;
    bool trusts_callees;
} Pieces;

static Bits first_pieces(int64_t count) {
    return count <= 0 ? 0 : bits_ones(MIN(count, MAX_PIECES));
}

static Bits pieces_touched(const Pieces *pieces, ByteRange range) {
    int64_t from = MAX(range.from, pieces->low) - pieces->low, to = range.to - pieces->low;
    return first_pieces((to + pieces->size - 1) / pieces->size) &
           ~first_pieces(from / pieces->size);
}

static Bits pieces_covered(const Pieces *pieces, ByteRange range) {
    int64_t from = range.from - pieces->low, to = range.to - pieces->low;
    return first_pieces(range.to >= pieces->high ? MAX_PIECES : to / pieces->size) &
           ~first_pieces((from + pieces->size - 1) / pieces->size);
}

// False if the pointer is not at a constant offset from the argument.
static bool find_offset(const Pieces *pieces, LLVMValueRef pointer, int64_t *offset) {
    *offset = 0;
    while (LLVMIsAGetElementPtrInst(pointer) &&
           add_constant_offset(pieces->l->layout->data, pointer, offset))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer == pieces->l->arguments[pieces->parameter].handle;
}

// False if the bytes that the instruction accesses through that operand are not known.
static bool find_range(const Pieces *pieces, const IrValue *user, unsigned index,
                       ByteRange *range) {
    Lowering *l = pieces->l;
    int64_t offset;
    if (!find_offset(pieces, user->operands[index]->handle, &offset))
        return false;
    Bits bytes;
    if (!is_call(user->rule)) {
        const IrValue *data = user->rule->opcode == LLVMStore ? user->operands[0] : user;
        bytes = LLVMStoreSizeOfType(l->layout->data, LLVMTypeOf(data->handle));
    } else if (LLVMIsAConstantInt(user->operands[2]->handle)) {
        bytes = constant_bits(user->operands[2]->handle);
    } else {
        return false;
    }
    *range = (ByteRange){offset, offset + (int64_t)MIN(bytes, MAX_CONSTANT_OFFSET)};
    return bytes <= MAX_CONSTANT_OFFSET;
}

static bool is_plain_write(const IrValue *user, unsigned index) {
    if (user->rule->opcode == LLVMStore)
        return index == 1 && !is_ordered_access(user->handle);
    return index == 0 && has_property(user, RULE_FILLS | RULE_COPIES) &&
           !is_volatile_transfer(user->handle);
}

// Adds what the callee initializes through that operand. False if it may need any other piece.
static bool follow_callee(const Pieces *pieces, const IrValue *call, unsigned index, Bits unwritten,
                          Bits *written) {
    LLVMValueRef pointer = call->operands[index]->handle;
    Attributes attributes = attributes_of(pieces->l->layout, call->handle, index + 1);
    int64_t offset;
    if (!attributes.initializes || attributes.flags & ATTR_BYVAL || is_caught_call(call->handle) ||
        !find_offset(pieces, pointer, &offset))
        return false;
    ByteRanges ranges = initialized_ranges(attributes.initializes, LLVMTypeOf(pointer));
    Bits own = 0;
    VEC_EACH (range, ranges)
        if (range->from >= -MAX_CONSTANT_OFFSET && range->to <= MAX_CONSTANT_OFFSET)
            own |= pieces_covered(pieces, (ByteRange){range->from + offset, range->to + offset});
    VEC_FREE(ranges);
    *written |= own;
    return !(unwritten & ~own) || has_all(attributes.flags, ATTR_NO_READ | ATTR_NOT_KEPT);
}

// Takes what the instruction writes off `unwritten`. False if it may need any of that.
static bool follow(const Pieces *pieces, const IrValue *user, Bits *unwritten) {
    if (user->rule->opcode == LLVMRet)
        return !*unwritten;
    if (has_property(user, RULE_MOVES | RULE_REPEATABLE))
        return true;
    Bits written = 0;
    for (unsigned i = 0; i < user->operand_count && *unwritten; i++) {
        if (!(user->operands[i]->underlying.kinds & argument_object(pieces->parameter)))
            continue;
        ByteRange range;
        if (is_plain_write(user, i)) {
            written = find_range(pieces, user, i, &range) ? pieces_covered(pieces, range) : 0;
        } else if (pieces->trusts_callees && is_opaque_call(user)) {
            if (!follow_callee(pieces, user, i, *unwritten, &written))
                return false;
        } else if (user->rule->opcode != LLVMLoad || !find_range(pieces, user, i, &range) ||
                   pieces_touched(pieces, range) & *unwritten) {
            return false;
        }
    }
    *unwritten &= ~written;
    return true;
}

static bool holds_on_all_paths(const Pieces *pieces, Bits wanted) {
    Lowering *l = pieces->l;
    Bits *unwritten_at = ARENA_NEW(&l->pair->arena, Bits, l->blocks.count);
    unwritten_at[0] = wanted;
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH (index, l->nest->order) {
            const Block *block = &l->blocks.at[*index];
            Bits unwritten = unwritten_at[*index];
            for (uint32_t i = 0; i < block->count; i++)
                if (!follow(pieces, &block->values[i], &unwritten))
                    return false;
            for (uint32_t i = 0; i < block->successor_count; i++) {
                Bits *there = &unwritten_at[block_index(l, block->successors[i])];
                changed |= (unwritten & ~*there) != 0;
                *there |= unwritten;
            }
        }
    }
    return true;
}

static bool initializes(Lowering *l, unsigned parameter, bool trusts_callees) {
    ByteRanges ranges = initialized_ranges(l->parameters[parameter].initializes,
                                           LLVMTypeOf(l->arguments[parameter].handle));
    Pieces pieces = {l, parameter, ranges.at[0].from, VEC_LAST(ranges).to, 1, trusts_callees};
    bool is_near = pieces.low >= -MAX_CONSTANT_OFFSET && pieces.high <= MAX_CONSTANT_OFFSET;
    Bits wanted = 0;
    if (is_near) {
        pieces.size = (pieces.high - pieces.low + MAX_PIECES - 1) / MAX_PIECES;
        VEC_EACH (range, ranges)
            wanted |= pieces_touched(&pieces, *range);
    }
    VEC_FREE(ranges);
    return is_near && holds_on_all_paths(&pieces, wanted);
}

bool plainly_initializes(Lowering *l, unsigned parameter) {
    return initializes(l, parameter, false);
}

bool initializes_with_callees(Lowering *l, unsigned parameter) {
    return initializes(l, parameter, true);
}
