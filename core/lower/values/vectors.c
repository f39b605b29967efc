// Instructions that move bits without computing: select, freeze, bitcast, and the parts of vectors
// and aggregates.
#include "core/lower/values/values.h"

// Either may be 0, for all zeros.
static Reg pick_flags(Lowering *l, Reg condition, Reg a, Reg b) {
    if (!a && !b)
        return 0;
    return pick(l, condition, a ? a : constant_like(l, b, 0), b ? b : constant_like(l, a, 0));
}

Scalar select_scalar(Lowering *l, Reg condition, Scalar if_true, Scalar if_false) {
    return (Scalar){
        .value = pick(l, condition, if_true.value, if_false.value),
        .poison = pick(l, condition, if_true.poison, if_false.poison),
        .object = pick_flags(l, condition, if_true.object, if_false.object),
        .undef = pick_flags(l, condition, if_true.undef, if_false.undef),
        .from_undef = pick_flags(l, condition, if_true.from_undef, if_false.from_undef),
        .type = if_true.type,
        .partly_undef = if_true.partly_undef || if_false.partly_undef,
    };
}

static Scalars lower_select(Lowering *l, const Operation *op) {
    Scalars conditions = operand(l, op, 0), result = moved_operand(l, op, 1),
            others = moved_operand(l, op, 2);
    for (uint32_t i = 0; i < result.count; i++) {
        Scalar condition = conditions.at[i % conditions.count];
        Scalar chosen = select_scalar(l, condition.value, result.at[i], others.at[i]);
        inherit(l, &chosen, condition);
        result.at[i] = apply_value_flags(l, op->flags, chosen);
    }
    return result;
}

static Scalars lower_freeze(Lowering *l, const Operation *op) {
    Scalars result = operand(l, op, 0);
    for (Scalar *it = result.at; it < result.at + result.count; it++) {
        it->value = choice(l, CHOICE_FREEZE, 0, it->value, it->poison);
        if (it->object)
            it->object = choice(l, CHOICE_FREEZE, 1, it->object, it->poison);
        it->poison = l->no;
        it->from_undef = 0;
    }
    return result;
}

// Element 0 is the lowest bits on a little-endian target and the highest on a big-endian one.
static uint32_t from_lowest(const Lowering *l, uint32_t index, uint32_t count) {
    return l->layout->big_endian ? count - 1 - index : index;
}

static Scalar gather_bits(Lowering *l, Scalars from, unsigned low, WaveType type, bool has_undef) {
    unsigned each = from.at[0].type.width;
    Scalar result = scalar_of(l, type, 0);
    for (unsigned at = low, end = low + type.width; at < end;) {
        Scalar piece = from.at[from_lowest(l, at / each, from.count)];
        unsigned start = at % each, taken = MIN(each - start, end - at);
        result.value = join(l, slice(l, piece.value, start, taken), result.value);
        if (has_undef)
            result.undef = join(l,
                                piece.undef ? slice(l, piece.undef, start / 8, taken / 8)
                                            : constant(l, taken / 8, 0),
                                result.undef);
        result.partly_undef |= piece.partly_undef || taken < type.width;
        inherit(l, &result, piece);
        at += taken;
    }
    return result;
}

Scalars regroup(Lowering *l, Scalars from, const Shape *shape) {
    unsigned width = shape->types[0].width;
    if (from.count == shape->count && (!shape->count || from.at[0].type.width == width)) {
        for (uint32_t i = 0; i < from.count; i++)
            from.at[i].type = shape->types[i];
        return from;
    }
    bool has_undef = false;
    for (uint32_t i = 0; i < from.count; i++) {
        if (width % 8 || from.at[i].type.width % 8)
            from.at[i] = sample_bytes(l, from.at[i]);
        has_undef |= from.at[i].undef != 0;
    }
    Scalars result = new_scalars(l, shape->count);
    for (uint32_t i = 0; i < result.count; i++)
        result.at[from_lowest(l, i, result.count)] =
            gather_bits(l, from, i * width, shape->types[i], has_undef);
    return result;
}

static Scalars lower_bitcast(Lowering *l, const Operation *op) {
    return regroup(l, moved_operand(l, op, 0), op->shape);
}

static Reg is_index(Lowering *l, Scalar index, uint32_t wanted) {
    return wanted > bits_ones(index.type.width) ? l->no : equals(l, index.value, wanted);
}

static Scalar under_index(Lowering *l, Scalar result, Scalar index, uint32_t count) {
    inherit(l, &result, index);
    poison_if(l, &result, is_at_least(l, index.value, count));
    return result;
}

static Scalars extract_element(Lowering *l, const Operation *op) {
    Scalars vector = moved_operand(l, op, 0);
    Scalar index = operand(l, op, 1).at[0], result = vector.at[0];
    Bits known;
    if (wave_is_constant(&l->builder, index.value, &known))
        result = vector.at[known < vector.count ? (uint32_t)known : 0];
    else
        for (uint32_t i = 1; i < vector.count; i++)
            result = select_scalar(l, is_index(l, index, i), vector.at[i], result);
    return one_scalar(l, under_index(l, result, index, vector.count));
}

static Scalars insert_element(Lowering *l, const Operation *op) {
    Scalars vector = moved_operand(l, op, 0);
    Scalar element = moved_operand(l, op, 1).at[0], index = operand(l, op, 2).at[0];
    for (uint32_t i = 0; i < vector.count; i++)
        vector.at[i] = under_index(
            l, select_scalar(l, is_index(l, index, i), element, vector.at[i]), index, vector.count);
    return vector;
}

static Scalars shuffle(Lowering *l, const Operation *op) {
    Scalars first = moved_operand(l, op, 0), second = moved_operand(l, op, 1),
            result = poison_of(l, op->shape);
    for (uint32_t i = 0; i < result.count; i++) {
        int from = LLVMGetMaskValue(op->handle, i);
        if (from != LLVMGetUndefMaskElem())
            result.at[i] =
                (uint32_t)from < first.count ? first.at[from] : second.at[from - first.count];
    }
    return result;
}

// Where the member that the instruction's indices name starts among the aggregate's scalars.
static uint32_t first_scalar(Lowering *l, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    const unsigned *indices = LLVMGetIndices(instruction);
    uint32_t first = 0;
    for (unsigned depth = 0; depth < LLVMGetNumIndices(instruction); depth++) {
        for (unsigned i = 0; i < indices[depth]; i++)
            first += shape_of(l->layout, member_type(type, i))->count;
        type = member_type(type, indices[depth]);
    }
    return first;
}

static Scalars extract_value(Lowering *l, const Operation *op) {
    return (Scalars){moved_operand(l, op, 0).at + first_scalar(l, op->handle), op->shape->count};
}

static Scalars overwrite(Scalars whole, uint32_t first, Scalars part) {
    for (uint32_t i = 0; i < part.count; i++)
        whole.at[first + i] = part.at[i];
    return whole;
}

static Scalars insert_value(Lowering *l, const Operation *op) {
    Scalars whole = moved_operand(l, op, 0);
    return overwrite(whole, first_scalar(l, op->handle), moved_operand(l, op, 1));
}

static Scalars extract_vector(Lowering *l, const Operation *op) {
    return (Scalars){operand(l, op, 0).at + immediate(op, 1), op->shape->count};
}

static Scalars insert_vector(Lowering *l, const Operation *op) {
    Scalars whole = operand(l, op, 0);
    return overwrite(whole, immediate(op, 2), operand(l, op, 1));
}

static Scalars reverse(Lowering *l, const Operation *op) {
    Scalars from = operand(l, op, 0), result = new_scalars(l, from.count);
    for (uint32_t i = 0; i < from.count; i++)
        result.at[i] = from.at[from.count - 1 - i];
    return result;
}

enum { MOVE = RULE_MOVES | RULE_REPEATABLE };

const Rule vector_rules[] = {
    {LLVMSelect, .whole = lower_select, .properties = MOVE},
    {LLVMFreeze, .whole = lower_freeze, .properties = RULE_SETTLES},
    {LLVMBitCast, .whole = lower_bitcast, .properties = MOVE},
    {LLVMExtractElement, .whole = extract_element, .properties = MOVE},
    {LLVMInsertElement, .whole = insert_element, .properties = MOVE},
    {LLVMShuffleVector, .whole = shuffle, .properties = MOVE},
    {LLVMExtractValue, .whole = extract_value, .properties = MOVE},
    {LLVMInsertValue, .whole = insert_value, .properties = MOVE},
    {.intrinsic = "vector.extract", .whole = extract_vector, .properties = RULE_REPEATABLE},
    {.intrinsic = "vector.insert", .whole = insert_vector, .properties = RULE_REPEATABLE},
    {.intrinsic = "vector.reverse", .whole = reverse, .properties = RULE_REPEATABLE},
    {0},
};
