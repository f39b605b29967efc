// Whether a function plainly keeps the `initializes` of an argument: on every path it writes those
// bytes, at constant offsets, before it reads them, lets the pointer out, or returns.
#include "core/lower/analysis/analysis.h"

enum { MAX_PIECES = 128 };

// The bytes from `low` to `high` are cut into pieces of `size`, which masks have one bit for.
typedef struct {
    Lowering *l;
    unsigned parameter;
    int64_t low, high, size;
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

// False if the bytes that the instruction accesses through that operand are not known.
static bool find_range(const Pieces *pieces, const Value *user, unsigned index, ByteRange *range) {
    Lowering *l = pieces->l;
    LLVMValueRef pointer = user->operands[index]->handle;
    int64_t offset = 0;
    while (LLVMIsAGetElementPtrInst(pointer) &&
           add_constant_offset(l->layout->data, pointer, &offset))
        pointer = LLVMGetOperand(pointer, 0);
    Bits bytes;
    if (!is_call(user->rule)) {
        const Value *data = user->rule->opcode == LLVMStore ? user->operands[0] : user;
        bytes = LLVMStoreSizeOfType(l->layout->data, LLVMTypeOf(data->handle));
    } else if (LLVMIsAConstantInt(user->operands[2]->handle)) {
        bytes = constant_bits(user->operands[2]->handle);
    } else {
        return false;
    }
    *range = (ByteRange){offset, offset + (int64_t)MIN(bytes, MAX_CONSTANT_OFFSET)};
    return pointer == l->arguments[pieces->parameter].handle && bytes <= MAX_CONSTANT_OFFSET;
}

static bool is_plain_write(const Value *user, unsigned index) {
    if (user->rule->opcode == LLVMStore)
        return index == 1 && !is_ordered_access(user->handle);
    return index == 0 && has_property(user, RULE_FILLS | RULE_COPIES) &&
           !is_volatile_transfer(user->handle);
}

// Takes what the instruction writes off `unwritten`. False if it may need any of that.
static bool follow(const Pieces *pieces, const Value *user, Bits *unwritten) {
    if (user->rule->opcode == LLVMRet)
        return !*unwritten;
    if (has_property(user, RULE_MOVES | RULE_REPEATABLE))
        return true;
    Bits written = 0;
    for (unsigned i = 0; i < user->operand_count && *unwritten; i++) {
        if (!(user->operands[i]->roots.kinds & argument_root(pieces->parameter)))
            continue;
        ByteRange range;
        if (is_plain_write(user, i))
            written = find_range(pieces, user, i, &range) ? pieces_covered(pieces, range) : 0;
        else if (user->rule->opcode != LLVMLoad || !find_range(pieces, user, i, &range) ||
                 pieces_touched(pieces, range) & *unwritten)
            return false;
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

bool plainly_initializes(Lowering *l, unsigned parameter) {
    ByteRanges ranges = initialized_ranges(l->parameters[parameter].initializes,
                                           LLVMTypeOf(l->arguments[parameter].handle));
    Pieces pieces = {l, parameter, ranges.at[0].from, VEC_LAST(ranges).to, 1};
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
