// What MIR needs beyond real instructions: copies, undefined values, frames, and the arithmetic of
// GlobalISel on any width. core/gcn/mir spells every pseudo-instruction in these and in real ones.
// Each has a name for either unit, as s_mir_move and v_mir_move.
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"
#include "core/wave/floats.h"

static bool is_vector(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && !location_is_scalar(operand->location);
}

static bool fits(Machine *m, const Operand *operand) {
    if (operand->bits && operand->low + operand->bits <= MAX_WIDTH &&
        (operand->kind != OPERAND_REGISTER || operand->low + operand->bits <= 32 * operand->count))
        return true;
    gcn_unsupported(m, "operand '%s' of that size", operand->text);
    return false;
}

static unsigned dwords_spanned(const Operand *operand) {
    return (operand->low + operand->bits + 31) / 32;
}

static Reg read_bits(Machine *m, unsigned index) {
    const Operand *operand = operand_at(m, index);
    if (!fits(m, operand))
        return constant(m, 32, 0);
    if (operand->is_mask)
        return read_flag(m, operand);
    if (operand->kind == OPERAND_REGISTER)
        return field(m, read_registers(m, operand->location, dwords_spanned(operand)), operand->low,
                     operand->bits);
    if (operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_NONE)
        return constant(m, operand->bits, (Bits)(SignedBits)operand->integer);
    return symbol_value(m, operand, operand->bits);
}

static void write_bits(Machine *m, Reg value) {
    const Operand *operand = operand_at(m, 0);
    if (m->error || operand->kind == OPERAND_NONE || !fits(m, operand))
        return;
    if (operand->kind != OPERAND_REGISTER || width_of(m, value) != operand->bits ||
        operand->location == LOCATION_SCC) {
        gcn_unsupported(m, "a result of %u bits in '%s'", width_of(m, value), operand->text);
    } else if (operand->is_mask) {
        // Logic on masks acts on the bits of inactive lanes too.
        write_scalar(m, operand,
                     (operand_at(m, 1)->is_mask ? whole_ballot : active_ballot)(m, value));
    } else {
        if (operand->low || operand->bits % 32)
            value = replace_field(m, read_registers(m, operand->location, dwords_spanned(operand)),
                                  operand->low, value);
        write_registers(m, operand->location, value);
    }
}

static Reg in_first_lane(Machine *m, Reg value) {
    Reg first = widen(m, unary(m, OP_TRAILING_ZEROS, exec_mask(m)), 32);
    return binary(m, OP_READ_LANE, value, with_constant(m, OP_AND, first, m->wave_size - 1));
}

// Until si-fix-sgpr-copies, a copy from a VGPR makes its SGPR a VGPR in all but name. Inactive
// lanes get the value of an active one, so that what is uniform stays so.
static void form_move(Machine *m) {
    const Operand *to = operand_at(m, 0), *from = operand_at(m, 1);
    Reg value = read_bits(m, 1);
    if (!is_vector(to) && !to->is_mask && (is_vector(from) || from->is_mask) &&
        !is_constant(m, value, NULL)) {
        value = choose(m, exec_bit(m), value, in_first_lane(m, value));
        wave_add_caveat(&m->builder, CAVEAT_CONVERGENCE, NO_PROOF,
                        "an SGPR is copied from a VGPR, which only runs follow");
    }
    write_bits(m, value);
}

static Reg read_all_lanes(Machine *m, const Operand *operand) {
    if (!is_vector(operand))
        return operand_bits(m, operand, U32);
    if (m->options->trace)
        VEC_PUSH(m->issue->reads, operand->location);
    return read_location(m, operand->location);
}

static void write_all_lanes(Machine *m, Reg value) {
    const Operand *operand = operand_at(m, 0);
    if (!expect_vector_register(m, operand, 1))
        return;
    write_location(m, operand->location, value);
    trace_write(m, WRITE_REGISTER, operand->location, value);
    if (!location_is_virtual(operand->location))
        VEC_PUSH(m->boundary->wide_writes, (WideWrite){operand->location, 0});
}

// The active lanes of one dword come from the first source, and the others from the second.
static void form_blend(Machine *m) {
    Reg active = read_all_lanes(m, operand_at(m, 1)), idle = read_all_lanes(m, operand_at(m, 2));
    write_all_lanes(m, active == idle ? idle
                                      : merge_active_lanes(m, in_active_lanes(m, active), idle));
}

// From a vreg_1, whose inactive lanes show too.
static void form_ballot(Machine *m) {
    write_scalar(m, operand_at(m, 0),
                 whole_ballot(m, field(m, read_all_lanes(m, operand_at(m, 1)), 0, 1)));
}

static void form_undefined(Machine *m) {
    const Operand *operand = operand_at(m, 0);
    Reg value = undefined_value(m, operand->location, m->instruction->line);
    if (operand->location == LOCATION_SCC)
        write_scc(m, value);
    else if (operand->location == LOCATION_EXEC || operand->location == LOCATION_EXEC_HI)
        gcn_unsupported(m, "an undefined exec mask");
    else
        write_bits(m, field(m, value, 0, CLAMP(operand->bits, 1, 32)));
}

static void form_uniform(Machine *m) {
    Reg value = read_bits(m, 0);
    if (!is_constant(m, value, NULL))
        unsure_if(m, bit_not(m, binary(m, OP_EQ, value, in_first_lane(m, value))),
                  "a branch on an SGPR that was copied from a divergent VGPR");
}

static void form_nothing(Machine *m) {
    m->issue->used_modifiers = UINT32_MAX;
}

static void form_generic(Machine *m) {
    wave_add_caveat(&m->builder, CAVEAT_CONVERGENCE, NO_PROOF,
                    "GlobalISel's generic opcodes are run, but not proved");
}

static void form_far(Machine *m) {
    wave_add_caveat(&m->builder, CAVEAT_MODULE, NO_PROOF,
                    "MIR does not say how far a long branch goes");
}

// Integers of any width. `detail` is the primitive.

static void form_unary(Machine *m) {
    write_bits(m, widen(m, unary(m, m->row->detail, read_bits(m, 1)),
                        CLAMP(operand_at(m, 0)->bits, 1, MAX_WIDTH)));
}

static void form_binary(Machine *m) {
    Reg a = read_bits(m, 1), b = read_bits(m, 2);
    write_bits(m, binary(m, m->row->detail, a, widen(m, b, width_of(m, a))));
}

static void form_resize(Machine *m) {
    write_bits(m, resize(m, read_bits(m, 1), CLAMP(operand_at(m, 0)->bits, 1, MAX_WIDTH),
                         m->row->detail == OP_SEXT));
}

static void form_select(Machine *m) {
    Reg condition = field(m, read_bits(m, 1), 0, 1), a = read_bits(m, 2), b = read_bits(m, 3);
    Reg value = choose(m, condition, a, widen(m, b, width_of(m, a)));
    write_bits(m, value);
}

static bool is_float_width(unsigned width) {
    return width == 16 || width == 32 || width == 64;
}

static void form_convert(Machine *m) {
    WaveOp op = m->row->detail;
    Reg value = read_bits(m, 1);
    unsigned width = CLAMP(operand_at(m, 0)->bits, 1, MAX_WIDTH);
    bool is_to_float = op != OP_FTO_SIGNED && op != OP_FTO_UNSIGNED;
    FloatFormat from = format_of_width(width_of(m, value)), to = format_of_width(width);
    if (!is_float_width(is_to_float ? width : width_of(m, value)) ||
        (op == OP_FCONVERT && !is_float_width(width_of(m, value))))
        gcn_unsupported(m, "a float of that size");
    else if (op == OP_FCONVERT)
        write_bits(m,
                   flush_input(m, to, convert_with_nan(m, flush_input(m, from, value), from, to)));
    else
        write_bits(m, wave_emit(&m->builder, op, width, is_to_float ? to : from, value, 0, 0));
}

static Reg exact_float(Machine *m, AluOperation *o) {
    return float_op(m, o->detail, o->format, o->in[0], o->in[1]);
}

// Memory. `detail` is LLVM's address space.

static Pointer pointer_in(Machine *m, unsigned bytes) {
    enum { FLAT, GLOBAL, LDS = 3, PRIVATE = 5 };
    int space = m->row->detail;
    Reg address = widen(m, read_bits(m, 1), space == LDS || space == PRIVATE ? 32 : 64);
    return (Pointer){space == LDS       ? SPACE_LDS
                     : space == PRIVATE ? SPACE_PRIVATE
                                        : SPACE_GLOBAL,
                     space == FLAT, .address = address, .extent = bytes};
}

// One that gives an SGPR is made for the active lanes all the same.
static void form_load(Machine *m) {
    const Operand *to = operand_at(m, 0);
    unsigned bytes = (to->bits + 7) / 8;
    if (!fits(m, to))
        return;
    Reg value = field(m, load_bytes(m, pointer_in(m, bytes), bytes), 0, to->bits);
    write_bits(m, is_vector(to) || is_constant(m, value, NULL) ? value : in_first_lane(m, value));
}

static void form_store(Machine *m) {
    Reg value = read_bits(m, 0);
    unsigned bytes = (width_of(m, value) + 7) / 8;
    store_bytes(m, pointer_in(m, bytes), widen(m, value, 8 * bytes));
}

// Frames

// The stack pointer counts the bytes of all lanes, unless scratch is flat. `detail` is the shift
// that leads from it to a lane's address, or back.
static void form_scale(Machine *m) {
    unsigned shift = m->boundary->scratch_access == SCRATCH_FLAT ? 0 : __builtin_ctz(m->wave_size);
    write_bits(m, with_constant(m, m->row->detail, read_bits(m, 1), shift));
}

static void form_scratch_descriptor(Machine *m) {
    if (m->boundary->scratch_access != SCRATCH_FLAT)
        write_scalar(m, operand_at(m, 0), scratch_descriptor(m, true, m->wave_size));
}

static void form_flat_scratch(Machine *m) {
    if (!(m->features & ARCHITECTED_SCRATCH))
        write_registers(m, LOCATION_FLAT_SCRATCH, scratch_base(m, true));
}

// clang-format off
#define PSEUDO(name, form, detail) SPECIAL("s_mir_" name " v_mir_" name, ALL_GFX, form, detail, 0, NO_TYPE)
#define MEMORY(name, space) PSEUDO("load_" name, form_load, space), PSEUDO("store_" name, form_store, space)
#define EXACT(name, op, types) \
    VALU("v_mir_" name "_f16", ALL_GFX, exact_float, op, 0, types(F16)), \
    VALU("v_mir_" name "_f32", ALL_GFX, exact_float, op, 0, types(F32)), \
    VALU("v_mir_" name "_f64", ALL_GFX, exact_float, op, 0, types(F64))

static const Row rows[] = {
    PSEUDO("move", form_move, 0),
    PSEUDO("blend", form_blend, 0),
    PSEUDO("ballot", form_ballot, 0),
    PSEUDO("undefined", form_undefined, 0),
    PSEUDO("uniform", form_uniform, 0),
    PSEUDO("nothing", form_nothing, 0),
    PSEUDO("fence", form_nothing, 0),
    PSEUDO("generic", form_generic, 0),
    PSEUDO("far", form_far, 0),

    PSEUDO("not", form_unary, OP_NOT),
    PSEUDO("ctpop", form_unary, OP_POPCOUNT),
    PSEUDO("ctlz", form_unary, OP_LEADING_ZEROS),
    PSEUDO("cttz", form_unary, OP_TRAILING_ZEROS),
    PSEUDO("bitreverse", form_unary, OP_REVERSE_BITS),
    PSEUDO("add", form_binary, OP_ADD),
    PSEUDO("sub", form_binary, OP_SUB),
    PSEUDO("mul", form_binary, OP_MUL),
    PSEUDO("udiv", form_binary, OP_UDIV),
    PSEUDO("sdiv", form_binary, OP_SDIV),
    PSEUDO("urem", form_binary, OP_UREM),
    PSEUDO("srem", form_binary, OP_SREM),
    PSEUDO("and", form_binary, OP_AND),
    PSEUDO("or", form_binary, OP_OR),
    PSEUDO("xor", form_binary, OP_XOR),
    PSEUDO("shl", form_binary, OP_SHL),
    PSEUDO("lshr", form_binary, OP_LSHR),
    PSEUDO("ashr", form_binary, OP_ASHR),
    PSEUDO("eq", form_binary, OP_EQ),
    PSEUDO("ult", form_binary, OP_ULT),
    PSEUDO("slt", form_binary, OP_SLT),
    PSEUDO("uadd_wraps", form_binary, OP_UADD_WRAPS),
    PSEUDO("sadd_wraps", form_binary, OP_SADD_WRAPS),
    PSEUDO("usub_wraps", form_binary, OP_ULT),
    PSEUDO("ssub_wraps", form_binary, OP_SSUB_WRAPS),
    PSEUDO("umul_wraps", form_binary, OP_UMUL_WRAPS),
    PSEUDO("smul_wraps", form_binary, OP_SMUL_WRAPS),
    PSEUDO("zext", form_resize, OP_ZEXT),
    PSEUDO("sext", form_resize, OP_SEXT),
    PSEUDO("select", form_select, 0),

    PSEUDO("fptosi", form_convert, OP_FTO_SIGNED),
    PSEUDO("fptoui", form_convert, OP_FTO_UNSIGNED),
    PSEUDO("sitofp", form_convert, OP_FFROM_SIGNED),
    PSEUDO("uitofp", form_convert, OP_FFROM_UNSIGNED),
    PSEUDO("fconvert", form_convert, OP_FCONVERT),
    EXACT("div", OP_FDIV, BINARY),
    EXACT("rem", OP_FREM, BINARY),
    EXACT("sqrt", OP_FSQRT, UNARY),

    MEMORY("p0", 0),
    MEMORY("p1", 1),
    MEMORY("p3", 3),
    MEMORY("p4", 1),
    MEMORY("p5", 5),

    PSEUDO("lane_address", form_scale, OP_LSHR),
    PSEUDO("wave_address", form_scale, OP_SHL),
    PSEUDO("descriptor", form_scratch_descriptor, 0),
    PSEUDO("flat_base", form_flat_scratch, 0),
};
// clang-format on

void add_pseudo_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
