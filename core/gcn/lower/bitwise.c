// Moves, selects, logic, shifts, bit fields, bit counts and byte permutes.
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"

// The `detail` of logic is AND, OR or XOR, with any of these.
enum { NOT_FIRST = 1 << 8, NOT_SECOND = 1 << 9, NOT_RESULT = 1 << 10, GIVES_NEW_EXEC = 1 << 11 };
enum { COUNT_SIGN_BITS = OP_COUNT };
#define THEN(op) ((op) << 8)

// Extends as the source's type says. `detail`, unless 0, is how many bits of the source count.
static Reg move(Machine *m, AluOperation *o) {
    Reg value = o->detail ? field(m, o->in[0], 0, o->detail) : o->in[0];
    return resize(m, value, o->width, o->is_signed);
}

static Reg select_first(Machine *m, AluOperation *o) {
    return choose(m, o->in[2], o->in[0], o->in[1]);
}

static Reg move_if(Machine *m, AluOperation *o) {
    return choose(m, o->in[1], o->in[0], o->in[2]);
}

static Reg complement(Machine *m, AluOperation *o) {
    return mask_logic(m, OP_NOT, o->in[0], 0);
}

static Reg combine(Machine *m, int detail, Reg a, Reg b) {
    if (detail & NOT_FIRST)
        a = mask_logic(m, OP_NOT, a, 0);
    if (detail & NOT_SECOND)
        b = mask_logic(m, OP_NOT, b, 0);
    Reg result = mask_logic(m, detail & 0xff, a, b);
    return detail & NOT_RESULT ? mask_logic(m, OP_NOT, result, 0) : result;
}

static Reg logic(Machine *m, AluOperation *o) {
    return combine(m, o->detail, o->in[0], o->in[1]);
}

// exec = source OP exec, and the destination gets the old exec.
static void form_save_exec(Machine *m) {
    const Row *row = m->row;
    expect_operands(m, 2);
    if (type_width(row->types[0]) != m->wave_size) {
        gcn_unsupported(m, "a %u-bit exec in wave%u", type_width(row->types[0]), m->wave_size);
        return;
    }
    Reg old = exec_mask(m), mask = combine(m, row->detail, plain_operand(m, 1, row->types[0]), old);
    write_scalar(m, operand_at(m, 0), row->detail & GIVES_NEW_EXEC ? mask : old);
    write_exec(m, mask);
    write_scc(m, bit_not(m, is_zero(m, mask)));
}

// A shift looks only at the low bits of its amount.
static Reg apply(Machine *m, WaveOp op, Reg a, Reg b) {
    unsigned width = width_of(m, a);
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        b = widen(m, with_constant(m, OP_AND, b, width - 1), width);
    return binary(m, op, a, b);
}

// One primitive on the first two sources, THEN another with the third.
static Reg chain(Machine *m, AluOperation *o) {
    Reg result = apply(m, o->detail & 0xff, o->in[0], o->in[1]);
    return o->in[2] ? apply(m, o->detail >> 8, result, o->in[2]) : result;
}

// The manuals' pseudocode takes three bits of the amount, but their notes make one above 4 a zero.
static Reg shift_and_add_64(Machine *m, AluOperation *o) {
    unsure_if(m, both(m, exec_bit(m), bit_not(m, with_constant(m, OP_ULT, o->in[1], 5))),
              "a shift by more than 4 before a 64-bit addition");
    Reg shifted = apply(m, OP_SHL, o->in[0], with_constant(m, OP_AND, o->in[1], 7));
    return binary(m, OP_ADD, shifted, o->in[2]);
}

// `detail` is the unit of the amount, in bits. v_alignbyte_b32 uses only two bits of it.
static Reg align(Machine *m, AluOperation *o) {
    Reg amount = with_constant(m, OP_AND, with_constant(m, OP_MUL, o->in[2], o->detail), 31);
    return field(m, binary(m, OP_LSHR, join_halves(m, o->in[0], o->in[1]), widen(m, amount, 64)), 0,
                 32);
}

// A count of the width or more gives all ones.
static Reg low_ones(Machine *m, Reg count, unsigned width) {
    return bit_not(m, binary(m, OP_SHL, constant(m, width, -1), widen(m, count, width)));
}

// The scalar form has the offset and the count in one source.
static Reg extract_field(Machine *m, AluOperation *o) {
    unsigned width = o->width;
    Reg count = o->in[2] ? field(m, o->in[2], 0, 5) : field(m, o->in[1], 16, 7);
    Reg ones = low_ones(m, count, width);
    Reg bits = both(m, apply(m, o->is_signed ? OP_ASHR : OP_LSHR, o->in[0], o->in[1]), ones);
    if (!o->is_signed)
        return bits;
    Reg sign = binary(m, OP_XOR, ones, with_constant(m, OP_LSHR, ones, 1));
    Bits known;
    if (is_constant(m, count, &known) && known && known <= width)
        return resize(m, field(m, bits, 0, known), width, true);
    return binary(m, OP_SUB, binary(m, OP_XOR, bits, sign), sign);
}

static Reg field_mask(Machine *m, AluOperation *o) {
    Reg ones = low_ones(m, with_constant(m, OP_AND, o->in[0], o->width - 1), o->width);
    return apply(m, OP_SHL, ones, o->in[1]);
}

static Reg insert_field(Machine *m, AluOperation *o) {
    return either(m, both(m, o->in[0], o->in[1]), both(m, bit_not(m, o->in[0]), o->in[2]));
}

// `detail` is the bit's new value.
static Reg set_bit(Machine *m, AluOperation *o) {
    Reg bit = apply(m, OP_SHL, constant(m, o->width, 1), o->in[0]);
    return o->detail ? either(m, o->in[1], bit) : both(m, o->in[1], bit_not(m, bit));
}

static Reg test_bit(Machine *m, AluOperation *o) {
    return with_constant(m, OP_EQ, field(m, apply(m, OP_LSHR, o->in[0], o->in[1]), 0, 1),
                         o->detail);
}

static Reg reverse(Machine *m, AluOperation *o) {
    return unary(m, OP_REVERSE_BITS, o->in[0]);
}

// A second source is added, which Vega's manual leaves out.
static Reg count_ones(Machine *m, AluOperation *o) {
    Reg value = o->detail & NOT_FIRST ? bit_not(m, o->in[0]) : o->in[0];
    Reg count = widen(m, unary(m, OP_POPCOUNT, value), 32);
    return o->in[1] ? binary(m, OP_ADD, count, o->in[1]) : count;
}

// The bits before the first one, or the first that differs from the sign; -1 if there is none.
static Reg find_bit(Machine *m, AluOperation *o) {
    Reg value = o->detail & NOT_FIRST ? bit_not(m, o->in[0]) : o->in[0];
    int op = o->detail & 0xff;
    if (op == COUNT_SIGN_BITS) {
        value = binary(m, OP_XOR, value, with_constant(m, OP_ASHR, value, width_of(m, value) - 1));
        op = OP_LEADING_ZEROS;
    }
    return choose(m, is_zero(m, value), constant(m, 32, -1), widen(m, unary(m, op, value), 32));
}

// Bit i of the result says whether any of the source's bits in group i is set. `detail` gives the
// size of those groups, THEN how often each result bit is repeated.
static Reg regroup(Machine *m, AluOperation *o) {
    unsigned group = o->detail & 0xff, repeat = o->detail >> 8;
    Reg result = 0;
    for (unsigned low = 0; low < width_of(m, o->in[0]); low += group) {
        Reg bits = resize(m, bit_not(m, is_zero(m, field(m, o->in[0], low, group))), repeat, true);
        result = low ? join_halves(m, bits, result) : bits;
    }
    return widen(m, result, o->width);
}

// Bit i of `detail` takes the high half of source i.
static Reg pack_halves(Machine *m, AluOperation *o) {
    Reg low = field(m, o->in[0], o->detail & 1 ? 16 : 0, 16);
    return join_halves(m, field(m, o->in[1], o->detail & 2 ? 16 : 0, 16), low);
}

// Selectors 0 to 7 take a byte, 8 to 11 spread the sign of a 16-bit word, 12 is zero, the rest
// ones.
static Reg permuted_byte(Machine *m, Reg bytes, Reg selector) {
    Bits known;
    if (is_constant(m, selector, &known) && known < 8)
        return field(m, bytes, 8 * known, 8);
    Reg index = widen(m, selector, 64);
    Reg byte = field(m, binary(m, OP_LSHR, bytes, with_constant(m, OP_SHL, index, 3)), 0, 8);
    Reg word = with_constant(m, OP_SHL, with_constant(m, OP_AND, index, 3), 4);
    Reg sign = resize(m, field(m, binary(m, OP_LSHR, bytes, word), 15, 1), 8, true);
    Reg fill = resize(m, bit_not(m, with_constant(m, OP_EQ, selector, 12)), 8, true);
    return choose(m, with_constant(m, OP_ULT, selector, 8), byte,
                  choose(m, with_constant(m, OP_ULT, selector, 12), sign, fill));
}

static Reg permute(Machine *m, AluOperation *o) {
    Reg bytes = join_halves(m, o->in[0], o->in[1]), result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg byte = permuted_byte(m, bytes, field(m, o->in[2], low, 8));
        result = low ? join_halves(m, byte, result) : byte;
    }
    return result;
}

// The first source is the highest bit of the index into the truth table.
static Reg truth_table(Machine *m, AluOperation *o) {
    int64_t table = integer_modifier(m, "bitop3", 0);
    Reg result = constant(m, o->width, 0);
    for (unsigned index = 0; index < 8; index++) {
        if (!(table >> index & 1))
            continue;
        Reg term = constant(m, o->width, -1);
        for (unsigned i = 0; i < 3; i++)
            term = both(m, term, index >> (2 - i) & 1 ? o->in[i] : bit_not(m, o->in[i]));
        result = either(m, result, term);
    }
    return result;
}

// op_sel picks a dword of each source.
static void form_packed_move(Machine *m) {
    unsigned op_sel = list_modifier(m, "op_sel", 0, NULL);
    modifier(m, "op_sel_hi");
    expect_operands(m, 3);
    Reg dwords[2];
    for (unsigned i = 0; i < 2; i++)
        dwords[i] = operand_at(m, i + 1)->kind == OPERAND_REAL
                        ? dword_of(m, widen(m, plain_operand(m, i + 1, U32), 64), op_sel >> i & 1)
                        : dword_of(m, plain_operand(m, i + 1, U64), op_sel >> i & 1);
    write_vector(m, operand_at(m, 0), join_halves(m, dwords[1], dwords[0]));
}

static void form_swap(Machine *m) {
    unsigned width = type_width(m->row->types[0]);
    expect_operands(m, 2);
    Reg values[2];
    for (unsigned i = 0; i < 2; i++)
        values[i] = read_source(m, operand_at(m, i), m->row->types[0], i);
    for (unsigned i = 0; i < 2; i++) {
        const Operand *operand = operand_at(m, i);
        unsigned low = width == 16 && operand->half == HALF_HIGH ? 16 : 0;
        write_vector(m, operand, replace_field(m, operand_bits(m, operand, U32), low, values[!i]));
    }
}

// clang-format off
// A 32-bit and a 64-bit row each.
#define LOGIC(name, targets, detail) \
    SALU("s_" name "_b32", targets, logic, detail, TESTS_RESULT, U32, U32, U32), \
    SALU("s_" name "_b64", targets, logic, detail, TESTS_RESULT, U64, U64, U64)
#define SAVE_EXEC(name, targets, detail) \
    SPECIAL("s_" name "exec_b32", (targets) & GFX10_UP, form_save_exec, detail, 0, U32), \
    SPECIAL("s_" name "exec_b64", targets, form_save_exec, detail, 0, U64)

static const Row rows[] = {
    SALU("s_mov_b32", ALL_GFX, move, 0, 0, U32, U32),
    SALU("s_mov_b64", ALL_GFX, move, 0, 0, U64, U64),
    SALU("s_movk_i32", ALL_GFX, move, 0, SHORT_IMMEDIATE, I32, I32),
    SALU("s_sext_i32_i8", ALL_GFX, move, 8, 0, I32, I32),
    SALU("s_sext_i32_i16", ALL_GFX, move, 16, 0, I32, I32),
    SALU("s_cmov_b32", ALL_GFX, move_if, 0, ACCUMULATES, U32, U32, FLAG, U32),
    SALU("s_cmov_b64", ALL_GFX, move_if, 0, ACCUMULATES, U64, U64, FLAG, U64),
    SALU("s_cmovk_i32", ALL_GFX, move_if, 0, ACCUMULATES | SHORT_IMMEDIATE, I32, I32, FLAG, I32),
    SALU("s_cselect_b32", ALL_GFX, select_first, 0, 0, U32, U32, U32, FLAG),
    SALU("s_cselect_b64", ALL_GFX, select_first, 0, 0, U64, U64, U64, FLAG),
    SALU("s_pack_ll_b32_b16", ALL_GFX, pack_halves, 0, 0, U32, U32, U32),
    SALU("s_pack_hl_b32_b16", GFX11_UP, pack_halves, 1, 0, U32, U32, U32),
    SALU("s_pack_lh_b32_b16", ALL_GFX, pack_halves, 2, 0, U32, U32, U32),
    SALU("s_pack_hh_b32_b16", ALL_GFX, pack_halves, 3, 0, U32, U32, U32),

    SALU("s_not_b32", ALL_GFX, complement, 0, TESTS_RESULT, U32, U32),
    SALU("s_not_b64", ALL_GFX, complement, 0, TESTS_RESULT, U64, U64),
    LOGIC("and", ALL_GFX, OP_AND),
    LOGIC("or", ALL_GFX, OP_OR),
    LOGIC("xor", ALL_GFX, OP_XOR),
    LOGIC("nand", ALL_GFX, OP_AND | NOT_RESULT),
    LOGIC("nor", ALL_GFX, OP_OR | NOT_RESULT),
    LOGIC("xnor", ALL_GFX, OP_XOR | NOT_RESULT),
    LOGIC("andn2", ALL_GFX, OP_AND | NOT_SECOND),
    LOGIC("orn2", ALL_GFX, OP_OR | NOT_SECOND),
    LOGIC("and_not1", GFX11_UP, OP_AND | NOT_SECOND),
    LOGIC("or_not1", GFX11_UP, OP_OR | NOT_SECOND),
    SAVE_EXEC("and_save", ALL_GFX, OP_AND),
    SAVE_EXEC("or_save", ALL_GFX, OP_OR),
    SAVE_EXEC("xor_save", ALL_GFX, OP_XOR),
    SAVE_EXEC("nand_save", ALL_GFX, OP_AND | NOT_RESULT),
    SAVE_EXEC("nor_save", ALL_GFX, OP_OR | NOT_RESULT),
    SAVE_EXEC("xnor_save", ALL_GFX, OP_XOR | NOT_RESULT),
    SAVE_EXEC("andn1_save", ALL_GFX, OP_AND | NOT_FIRST),
    SAVE_EXEC("andn2_save", ALL_GFX, OP_AND | NOT_SECOND),
    SAVE_EXEC("orn1_save", ALL_GFX, OP_OR | NOT_FIRST),
    SAVE_EXEC("orn2_save", ALL_GFX, OP_OR | NOT_SECOND),
    SAVE_EXEC("and_not0_save", GFX11_UP, OP_AND | NOT_FIRST),
    SAVE_EXEC("and_not1_save", GFX11_UP, OP_AND | NOT_SECOND),
    SAVE_EXEC("or_not0_save", GFX11_UP, OP_OR | NOT_FIRST),
    SAVE_EXEC("or_not1_save", GFX11_UP, OP_OR | NOT_SECOND),
    SAVE_EXEC("andn1_wr", ALL_GFX, OP_AND | NOT_FIRST | GIVES_NEW_EXEC),
    SAVE_EXEC("andn2_wr", ALL_GFX, OP_AND | NOT_SECOND | GIVES_NEW_EXEC),
    SAVE_EXEC("and_not0_wr", GFX11_UP, OP_AND | NOT_FIRST | GIVES_NEW_EXEC),
    SAVE_EXEC("and_not1_wr", GFX11_UP, OP_AND | NOT_SECOND | GIVES_NEW_EXEC),

    SALU("s_lshl_b32", ALL_GFX, chain, OP_SHL, TESTS_RESULT, U32, U32, U32),
    SALU("s_lshl_b64", ALL_GFX, chain, OP_SHL, TESTS_RESULT, U64, U64, U32),
    SALU("s_lshr_b32", ALL_GFX, chain, OP_LSHR, TESTS_RESULT, U32, U32, U32),
    SALU("s_lshr_b64", ALL_GFX, chain, OP_LSHR, TESTS_RESULT, U64, U64, U32),
    SALU("s_ashr_i32", ALL_GFX, chain, OP_ASHR, TESTS_RESULT, I32, I32, U32),
    SALU("s_ashr_i64", ALL_GFX, chain, OP_ASHR, TESTS_RESULT, I64, I64, U32),
    // These set SCC, although older manuals do not say so.
    SALU("s_bfe_u32", ALL_GFX, extract_field, 0, TESTS_RESULT, U32, U32, U32),
    SALU("s_bfe_i32", ALL_GFX, extract_field, 0, TESTS_RESULT, I32, I32, U32),
    SALU("s_bfe_u64", ALL_GFX, extract_field, 0, TESTS_RESULT, U64, U64, U32),
    SALU("s_bfe_i64", ALL_GFX, extract_field, 0, TESTS_RESULT, I64, I64, U32),
    SALU("s_bfm_b32", ALL_GFX, field_mask, 0, 0, U32, U32, U32),
    SALU("s_bfm_b64", ALL_GFX, field_mask, 0, 0, U64, U32, U32),
    SALU("s_bitset0_b32", ALL_GFX, set_bit, 0, ACCUMULATES, U32, U32, U32),
    SALU("s_bitset0_b64", ALL_GFX, set_bit, 0, ACCUMULATES, U64, U32, U64),
    SALU("s_bitset1_b32", ALL_GFX, set_bit, 1, ACCUMULATES, U32, U32, U32),
    SALU("s_bitset1_b64", ALL_GFX, set_bit, 1, ACCUMULATES, U64, U32, U64),
    SALU("s_bitcmp0_b32", ALL_GFX, test_bit, 0, 0, FLAG, U32, U32),
    SALU("s_bitcmp0_b64", ALL_GFX, test_bit, 0, 0, FLAG, U64, U32),
    SALU("s_bitcmp1_b32", ALL_GFX, test_bit, 1, 0, FLAG, U32, U32),
    SALU("s_bitcmp1_b64", ALL_GFX, test_bit, 1, 0, FLAG, U64, U32),
    SALU("s_brev_b32", ALL_GFX, reverse, 0, 0, U32, U32),
    SALU("s_brev_b64", ALL_GFX, reverse, 0, 0, U64, U64),
    SALU("s_bcnt0_i32_b32", ALL_GFX, count_ones, NOT_FIRST, TESTS_RESULT, U32, U32),
    SALU("s_bcnt0_i32_b64", ALL_GFX, count_ones, NOT_FIRST, TESTS_RESULT, U32, U64),
    SALU("s_bcnt1_i32_b32", ALL_GFX, count_ones, 0, TESTS_RESULT, U32, U32),
    SALU("s_bcnt1_i32_b64", ALL_GFX, count_ones, 0, TESTS_RESULT, U32, U64),
    SALU("s_ff0_i32_b32", GFX9_10, find_bit, OP_TRAILING_ZEROS | NOT_FIRST, 0, U32, U32),
    SALU("s_ff0_i32_b64", GFX9_10, find_bit, OP_TRAILING_ZEROS | NOT_FIRST, 0, U32, U64),
    SALU("s_ff1_i32_b32 s_ctz_i32_b32", ALL_GFX, find_bit, OP_TRAILING_ZEROS, 0, U32, U32),
    SALU("s_ff1_i32_b64 s_ctz_i32_b64", ALL_GFX, find_bit, OP_TRAILING_ZEROS, 0, U32, U64),
    SALU("s_flbit_i32_b32 s_clz_i32_u32", ALL_GFX, find_bit, OP_LEADING_ZEROS, 0, U32, U32),
    SALU("s_flbit_i32_b64 s_clz_i32_u64", ALL_GFX, find_bit, OP_LEADING_ZEROS, 0, U32, U64),
    SALU("s_flbit_i32 s_cls_i32", ALL_GFX, find_bit, COUNT_SIGN_BITS, 0, U32, I32),
    SALU("s_flbit_i32_i64 s_cls_i32_i64", ALL_GFX, find_bit, COUNT_SIGN_BITS, 0, U32, I64),
    SALU("s_wqm_b32", ALL_GFX, regroup, 4 | THEN(4), TESTS_RESULT, U32, U32),
    SALU("s_wqm_b64", ALL_GFX, regroup, 4 | THEN(4), TESTS_RESULT, U64, U64),
    SALU("s_quadmask_b32", ALL_GFX, regroup, 4 | THEN(1), TESTS_RESULT, U32, U32),
    SALU("s_quadmask_b64", ALL_GFX, regroup, 4 | THEN(1), TESTS_RESULT, U64, U64),
    SALU("s_bitreplicate_b64_b32", ALL_GFX, regroup, 1 | THEN(2), 0, U64, U32),

    VALU("v_mov_b32", ALL_GFX, move, 0, 0, U32, U32),
    VALU("v_mov_b16", GFX11_UP, move, 0, SIGN_MODIFIERS, U16, U16),
    VALU("v_mov_b64", HAS_CDNA3, move, 0, 0, U64, U64),
    VALU("v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", HAS_AGPRS, move, 0, 0, U32, U32),
    VALU("v_cvt_u32_u16", GFX11_UP, move, 0, 0, U32, U16),
    VALU("v_cvt_i32_i16", GFX11_UP, move, 0, 0, I32, I16),
    SPECIAL("v_pk_mov_b32", HAS_CDNA2, form_packed_move, 0, 0, U64),
    SPECIAL("v_swap_b32", ALL_GFX, form_swap, 0, 0, U32),
    SPECIAL("v_swap_b16", GFX11_UP, form_swap, 0, 0, U16),
    VALU("v_cndmask_b32", ALL_GFX, select_first, 0, REVERSED | SIGN_MODIFIERS, U32, U32, U32, FLAG),
    VALU("v_cndmask_b16", GFX11_UP, select_first, 0, REVERSED | SIGN_MODIFIERS, U16, U16, U16, FLAG),

    VALU("v_not_b32", ALL_GFX, complement, 0, 0, U32, U32),
    VALU("v_not_b16", GFX11_UP, complement, 0, 0, U16, U16),
    VALU("v_and_b32", ALL_GFX, chain, OP_AND, 0, U32, U32, U32),
    VALU("v_or_b32", ALL_GFX, chain, OP_OR, 0, U32, U32, U32),
    VALU("v_xor_b32", ALL_GFX, chain, OP_XOR, 0, U32, U32, U32),
    VALU("v_xnor_b32", HAS_DOT, logic, OP_XOR | NOT_RESULT, 0, U32, U32, U32),
    VALU("v_and_b16", GFX11_UP, chain, OP_AND, 0, U16, U16, U16),
    VALU("v_or_b16", GFX11_UP, chain, OP_OR, 0, U16, U16, U16),
    VALU("v_xor_b16", GFX11_UP, chain, OP_XOR, 0, U16, U16, U16),
    VALU("v_bitop3_b32", HAS_CDNA4, truth_table, 0, 0, U32, U32, U32, U32),
    VALU("v_bitop3_b16", HAS_CDNA4, truth_table, 0, KEEPS_HIGH, U16, U16, U16, U16),

    VALU("v_lshlrev_b16", ALL_GFX, chain, OP_SHL, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U16, U16, U16),
    VALU("v_lshrrev_b16", ALL_GFX, chain, OP_LSHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U16, U16, U16),
    VALU("v_ashrrev_i16", ALL_GFX, chain, OP_ASHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, I16, U16, I16),
    VALU("v_lshlrev_b32", ALL_GFX, chain, OP_SHL, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U32, U32, U32),
    VALU("v_lshrrev_b32", ALL_GFX, chain, OP_LSHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U32, U32, U32),
    VALU("v_ashrrev_i32", ALL_GFX, chain, OP_ASHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, I32, U32, I32),
    VALU("v_lshlrev_b64", ALL_GFX, chain, OP_SHL, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U64, U32, U64),
    VALU("v_lshrrev_b64", ALL_GFX, chain, OP_LSHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, U64, U32, U64),
    VALU("v_ashrrev_i64", ALL_GFX, chain, OP_ASHR, REVERSED | DPP_ON_SECOND_BEFORE_GFX11, I64, U32, I64),
    PACKED("v_pk_lshlrev_b16", ALL_GFX, chain, OP_SHL, REVERSED, U16, U16, U16),
    PACKED("v_pk_lshrrev_b16", ALL_GFX, chain, OP_LSHR, REVERSED, U16, U16, U16),
    PACKED("v_pk_ashrrev_i16", ALL_GFX, chain, OP_ASHR, REVERSED, I16, U16, I16),

    VALU("v_add3_u32", ALL_GFX, chain, OP_ADD | THEN(OP_ADD), 0, U32, U32, U32, U32),
    VALU("v_or3_b32", ALL_GFX, chain, OP_OR | THEN(OP_OR), 0, U32, U32, U32, U32),
    VALU("v_xor3_b32", GFX10_UP, chain, OP_XOR | THEN(OP_XOR), 0, U32, U32, U32, U32),
    VALU("v_and_or_b32", ALL_GFX, chain, OP_AND | THEN(OP_OR), 0, U32, U32, U32, U32),
    VALU("v_xad_u32", ALL_GFX, chain, OP_XOR | THEN(OP_ADD), 0, U32, U32, U32, U32),
    VALU("v_lshl_add_u32", ALL_GFX, chain, OP_SHL | THEN(OP_ADD), 0, U32, U32, U32, U32),
    VALU("v_add_lshl_u32", ALL_GFX, chain, OP_ADD | THEN(OP_SHL), 0, U32, U32, U32, U32),
    VALU("v_lshl_or_b32", ALL_GFX, chain, OP_SHL | THEN(OP_OR), 0, U32, U32, U32, U32),
    VALU("v_lshl_add_u64", HAS_CDNA3, shift_and_add_64, 0, 0, U64, U64, U32, U64),

    VALU("v_alignbit_b32", ALL_GFX, align, 1, 0, U32, U32, U32, U16),
    VALU("v_alignbyte_b32", ALL_GFX, align, 8, 0, U32, U32, U32, U16),
    VALU("v_perm_b32", ALL_GFX, permute, 0, 0, U32, U32, U32, U32),
    VALU("v_bfe_u32", ALL_GFX, extract_field, 0, 0, U32, U32, U32, U32),
    VALU("v_bfe_i32", ALL_GFX, extract_field, 0, 0, I32, I32, U32, U32),
    VALU("v_bfm_b32", ALL_GFX, field_mask, 0, 0, U32, U32, U32),
    VALU("v_bfi_b32", ALL_GFX, insert_field, 0, 0, U32, U32, U32, U32),
    VALU("v_bfrev_b32", ALL_GFX, reverse, 0, 0, U32, U32),
    VALU("v_bcnt_u32_b32", ALL_GFX, count_ones, 0, 0, U32, U32, U32),
    VALU("v_ffbl_b32 v_ctz_i32_b32", ALL_GFX, find_bit, OP_TRAILING_ZEROS, 0, U32, U32),
    VALU("v_ffbh_u32 v_clz_i32_u32", ALL_GFX, find_bit, OP_LEADING_ZEROS, 0, U32, U32),
    VALU("v_ffbh_i32 v_cls_i32", ALL_GFX, find_bit, COUNT_SIGN_BITS, 0, U32, I32),
};
// clang-format on

void add_bitwise_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
