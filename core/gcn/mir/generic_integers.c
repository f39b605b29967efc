// Generic opcodes on integers and pointers, for one element.
// llvm/docs/GlobalISel/GenericOpcode.rst.
#include "core/gcn/mir/generic.h"

#include <string.h>

static Operand same_width(Element *e, const char *name, Operand a, Operand b) {
    return COMPUTED(e, name, a.bits, a, b);
}

static Operand with_constant(Element *e, const char *name, Operand a, int64_t b) {
    return same_width(e, name, a, literal(b, a.bits));
}

static Operand pick(Element *e, Operand condition, Operand if_true, Operand if_false) {
    return COMPUTED(e, "select", if_true.bits, condition, if_true, if_false);
}

static bool is_signed(const Element *e) {
    return *e->how == 's';
}

static Operand extended(Element *e, Operand a, unsigned bits) {
    return COMPUTED(e, is_signed(e) ? "sext" : "zext", bits, a);
}

static void unary(Element *e) {
    PSEUDO(e->t, e->how, e->out[0], e->in[0]);
}

static void binary(Element *e) {
    PSEUDO(e->t, e->how, e->out[0], e->in[0], e->in[1]);
}

static void add_offset(Element *e) {
    PSEUDO(e->t, "add", e->out[0], e->in[0], COMPUTED(e, "sext", e->in[0].bits, e->in[1]));
}

static void truncate_element(Element *e) {
    emit_copy(e->t, e->out[0], field_of(e->t, e->in[0], 0, e->out[0].bits));
}

static void extend_with_anything(Element *e) {
    unsigned bits = MIN(e->in[0].bits, e->out[0].bits);
    emit_undefined(e->t, e->out[0]);
    emit_copy(e->t, field_of(e->t, e->out[0], 0, bits), e->in[0]);
}

static void extend_in_register(Element *e) {
    PSEUDO(e->t, "sext", e->out[0], field_of(e->t, e->in[0], 0, (uint16_t)e->in[1].integer));
}

static void select_element(Element *e) {
    Operand condition = field_of(e->t, e->in[0], 0, 1);
    // It takes any number of bits, in pieces.
    for (unsigned low = 0; low < e->out[0].bits; low += 64) {
        unsigned bits = MIN(e->out[0].bits - low, 64);
        PSEUDO(e->t, "select", field_of(e->t, e->out[0], low, bits), condition,
               field_of(e->t, e->in[1], low, bits), field_of(e->t, e->in[2], low, bits));
    }
}

Operand compared(Element *e, const char *predicate, Operand a, Operand b) {
    bool is_order = strlen(predicate) > 2 && predicate[2] != ')';
    bool swaps = is_order && (predicate[1] == 'g') == (predicate[2] == 't');
    bool negates = is_order ? predicate[2] == 'e' : *predicate == 'n';
    Operand holds = COMPUTED(e,
                             !is_order           ? "eq"
                             : *predicate == 's' ? "slt"
                                                 : "ult",
                             1, swaps ? b : a, swaps ? a : b);
    return negates ? COMPUTED(e, "not", 1, holds) : holds;
}

// "intpred(ult)"
static void compare(Element *e) {
    const char *open = strchr(e->in[0].text, '(');
    deliver(e->t, e->out[0], compared(e, open ? open + 1 : "eq", e->in[1], e->in[2]));
}

static void three_way(Element *e) {
    unsigned bits = e->out[0].bits;
    Operand above = compared(e, is_signed(e) ? "sgt" : "ugt", e->in[0], e->in[1]);
    Operand below = compared(e, is_signed(e) ? "slt" : "ult", e->in[0], e->in[1]);
    PSEUDO(e->t, "sub", e->out[0], COMPUTED(e, "zext", bits, above),
           COMPUTED(e, "zext", bits, below));
}

static Operand extreme_of(Element *e, const char *predicate, Operand a, Operand b) {
    return pick(e, compared(e, predicate, a, b), a, b);
}

static void extreme(Element *e) {
    deliver(e->t, e->out[0], extreme_of(e, e->how, e->in[0], e->in[1]));
}

static void median(Element *e) {
    const char *least = is_signed(e) ? "slt" : "ult", *greatest = is_signed(e) ? "sgt" : "ugt";
    Operand low = extreme_of(e, least, e->in[0], e->in[1]);
    Operand high = extreme_of(e, greatest, e->in[0], e->in[1]);
    deliver(e->t, e->out[0], extreme_of(e, greatest, low, extreme_of(e, least, high, e->in[2])));
}

static void distance(Element *e) {
    Operand a = e->in[0], b = e->count > 1 ? e->in[1] : literal(0, a.bits);
    deliver(
        e->t, e->out[0],
        pick(e, compared(e, e->how, a, b), same_width(e, "sub", b, a), same_width(e, "sub", a, b)));
}

static void multiply_high(Element *e) {
    unsigned bits = e->in[0].bits;
    Operand product =
        same_width(e, "mul", extended(e, e->in[0], 2 * bits), extended(e, e->in[1], 2 * bits));
    deliver(e->t, e->out[0], field_of(e->t, product, bits, bits));
}

static void divide_with_remainder(Element *e) {
    PSEUDO(e->t, is_signed(e) ? "sdiv" : "udiv", e->out[0], e->in[0], e->in[1]);
    PSEUDO(e->t, is_signed(e) ? "srem" : "urem", e->out[1], e->in[0], e->in[1]);
}

// `how` is "uadd" or the like.
static Operand wraps(Element *e, Operand a, Operand b) {
    g_autofree char *name = g_strconcat(e->how, "_wraps", NULL);
    return COMPUTED(e, name, 1, a, b);
}

static void with_overflow(Element *e) {
    PSEUDO(e->t, e->how + 1, e->out[0], e->in[0], e->in[1]);
    deliver(e->t, e->out[1], wraps(e, e->in[0], e->in[1]));
}

static void with_carry(Element *e) {
    unsigned bits = e->in[0].bits;
    Operand carry = COMPUTED(e, "zext", bits, field_of(e->t, e->in[2], 0, 1));
    Operand first = same_width(e, e->how + 1, e->in[0], e->in[1]);
    PSEUDO(e->t, e->how + 1, e->out[0], first, carry);
    deliver(e->t, e->out[1],
            same_width(e, "xor", wraps(e, e->in[0], e->in[1]), wraps(e, first, carry)));
}

// The limit on the side of the first source's sign, or the only one that an unsigned one can pass.
static Operand limit(Element *e, bool goes_down) {
    unsigned bits = e->in[0].bits;
    if (!is_signed(e))
        return literal(goes_down ? 0 : -1, bits);
    Operand greatest = with_constant(e, "lshr", literal(-1, bits), 1);
    return same_width(e, "xor", greatest, with_constant(e, "ashr", e->in[0], bits - 1));
}

static void saturating(Element *e) {
    deliver(e->t, e->out[0],
            pick(e, wraps(e, e->in[0], e->in[1]), limit(e, g_str_has_suffix(e->how, "sub")),
                 same_width(e, e->how + 1, e->in[0], e->in[1])));
}

static void saturating_shift(Element *e) {
    Operand shifted = same_width(e, "shl", e->in[0], e->in[1]);
    Operand back = same_width(e, is_signed(e) ? "ashr" : "lshr", shifted, e->in[1]);
    deliver(e->t, e->out[0], pick(e, compared(e, "eq", back, e->in[0]), shifted, limit(e, false)));
}

static void funnel(Element *e) {
    bool rotates = e->count == 2;
    Operand high = e->in[0], low = e->in[!rotates], amount = e->in[rotates ? 1 : 2];
    amount = with_constant(e, "urem", COMPUTED(e, "zext", MAX(amount.bits, 32), amount), high.bits);
    Operand rest = same_width(e, "sub", literal(high.bits, amount.bits), amount);
    bool goes_left = *e->how == 'l';
    PSEUDO(e->t, "or", e->out[0], same_width(e, "shl", high, goes_left ? amount : rest),
           same_width(e, "lshr", low, goes_left ? rest : amount));
}

static void swap_bytes(Element *e) {
    for (unsigned low = 0, bits = e->out[0].bits; low + 8 <= bits; low += 8)
        emit_copy(e->t, field_of(e->t, e->out[0], low, 8),
                  field_of(e->t, e->in[0], bits - 8 - low, 8));
}

static void extract_field(Element *e) {
    unsigned bits = e->in[0].bits;
    Operand unused = same_width(e, "sub", literal(bits, e->in[2].bits), e->in[2]);
    Operand top = same_width(
        e, "shl", same_width(e, is_signed(e) ? "ashr" : "lshr", e->in[0], e->in[1]), unused);
    PSEUDO(e->t, is_signed(e) ? "ashr" : "lshr", e->out[0], top, unused);
}

// AMDGPUUsage, "Address Spaces": null is all ones in LDS and in scratch.
static void cast_space(Element *e) {
    enum { FLAT, LDS = 3, PRIVATE = 5 };
    Translator *t = e->t;
    int to = type_at(t, 0)->space, from = type_at(t, 1)->space;
    Operand pointer = e->in[0];
    if (pointer.bits == e->out[0].bits) {
        emit_copy(t, e->out[0], pointer);
    } else if (from == FLAT && (to == LDS || to == PRIVATE)) {
        deliver(t, e->out[0],
                pick(e, compared(e, "eq", pointer, literal(0, 64)), literal(-1, 32),
                     field_of(t, pointer, 0, 32)));
    } else if (to == FLAT && (from == LDS || from == PRIVATE)) {
        Operand base = {OPERAND_WORD, from == LDS ? "src_shared_base" : "src_private_base",
                        .bits = 64};
        deliver(t, e->out[0],
                pick(e, compared(e, "eq", pointer, literal(-1, 32)), literal(0, 64),
                     same_width(e, "or", base, pointer)));
    } else {
        reject(t, "a cast between these address spaces");
    }
}

static void multiply_wide(Element *e) {
    Operand carry = fresh_mask(e->t), result = fresh_register(e->t, false, 64);
    SPELL(e->t, e->how, result, carry, e->in[0], e->in[1], e->in[2]);
    deliver(e->t, e->out[0], result);
    deliver(e->t, e->out[1], carry);
}

// These give all ones for zero.
static void find_first_bit(Element *e) {
    unsigned bits = e->out[0].bits;
    deliver(e->t, e->out[0],
            pick(e, compared(e, "eq", e->in[0], literal(0, e->in[0].bits)), literal(-1, bits),
                 COMPUTED(e, e->how, bits, e->in[0])));
}

// clang-format off
const GenericRow generic_integer_rows[] = {
    {"G_ADD", binary, "add"},
    {"G_SUB", binary, "sub"},
    {"G_MUL G_AMDGPU_S_MUL_?64_?32", binary, "mul"},
    {"G_UDIV", binary, "udiv"},
    {"G_SDIV", binary, "sdiv"},
    {"G_UREM", binary, "urem"},
    {"G_SREM", binary, "srem"},
    {"G_AND G_PTRMASK", binary, "and"},
    {"G_OR", binary, "or"},
    {"G_XOR", binary, "xor"},
    {"G_SHL", binary, "shl"},
    {"G_LSHR", binary, "lshr"},
    {"G_ASHR", binary, "ashr"},
    {"G_PTR_ADD", add_offset, ""},
    {"G_CTPOP", unary, "ctpop"},
    {"G_CTLZ G_CTLZ_ZERO_UNDEF", unary, "ctlz"},
    {"G_CTTZ G_CTTZ_ZERO_UNDEF", unary, "cttz"},
    {"G_AMDGPU_FFBH_U32", find_first_bit, "ctlz"},
    {"G_AMDGPU_FFBL_B32", find_first_bit, "cttz"},
    {"G_BITREVERSE", unary, "bitreverse"},
    {"G_BSWAP", swap_bytes, ""},
    {"G_ZEXT G_PTRTOINT G_INTTOPTR", unary, "zext"},
    {"G_SEXT", unary, "sext"},
    {"G_ANYEXT", extend_with_anything, ""},
    {"G_TRUNC", truncate_element, ""},
    {"G_SEXT_INREG", extend_in_register, ""},
    {"G_ADDRSPACE_CAST", cast_space, ""},
    {"G_SELECT", select_element, ""},
    {"G_ICMP", compare, ""},
    {"G_UCMP", three_way, "u"},
    {"G_SCMP", three_way, "s"},
    {"G_UMIN", extreme, "ult"},
    {"G_UMAX", extreme, "ugt"},
    {"G_SMIN", extreme, "slt"},
    {"G_SMAX", extreme, "sgt"},
    {"G_AMDGPU_UMED3", median, "u"},
    {"G_AMDGPU_SMED3", median, "s"},
    {"G_ABS G_ABDS", distance, "slt"},
    {"G_ABDU", distance, "ult"},
    {"G_UMULH", multiply_high, "u"},
    {"G_SMULH", multiply_high, "s"},
    {"G_UDIVREM", divide_with_remainder, "u"},
    {"G_SDIVREM", divide_with_remainder, "s"},
    {"G_UADDO", with_overflow, "uadd"},
    {"G_SADDO", with_overflow, "sadd"},
    {"G_USUBO", with_overflow, "usub"},
    {"G_SSUBO", with_overflow, "ssub"},
    {"G_UMULO", with_overflow, "umul"},
    {"G_SMULO", with_overflow, "smul"},
    {"G_UADDE", with_carry, "uadd"},
    {"G_SADDE", with_carry, "sadd"},
    {"G_USUBE", with_carry, "usub"},
    {"G_SSUBE", with_carry, "ssub"},
    {"G_UADDSAT", saturating, "uadd"},
    {"G_SADDSAT", saturating, "sadd"},
    {"G_USUBSAT", saturating, "usub"},
    {"G_SSUBSAT", saturating, "ssub"},
    {"G_USHLSAT", saturating_shift, "u"},
    {"G_SSHLSAT", saturating_shift, "s"},
    {"G_FSHL G_ROTL", funnel, "l"},
    {"G_FSHR G_ROTR", funnel, "r"},
    {"G_UBFX", extract_field, "u"},
    {"G_SBFX", extract_field, "s"},
    {"G_AMDGPU_MAD_U64_U32", multiply_wide, "v_mad_u64_u32 $0, $1, $2, $3, $4"},
    {"G_AMDGPU_MAD_I64_I32", multiply_wide, "v_mad_i64_i32 $0, $1, $2, $3, $4"},
    {0},
};
// clang-format on
