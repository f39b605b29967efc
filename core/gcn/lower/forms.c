// The three forms that most instructions take: scalar, vector and packed. A form reads the sources,
// has the row's computation give the result, and writes it.
#include "core/gcn/lower/forms.h"

#include "core/gcn/lower/abstract.h"
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/wave/floats.h"

#include <string.h>

enum { INDEXED_DESTINATION = 1 << 3 };

typedef struct {
    unsigned low, width;
} Field;

static unsigned source_count(const Row *row) {
    return row->types[3] ? 3 : row->types[2] ? 2 : row->types[1] ? 1 : 0;
}

Reg apply_sign_modifiers(Machine *m, Reg value, bool absolute, bool negated) {
    FloatFormat format = format_of_width(width_of(m, value));
    if (absolute)
        value = float_op(m, OP_FABS, format, value, 0);
    return negated ? float_op(m, OP_FNEG, format, value, 0) : value;
}

Reg replace_field(Machine *m, Reg whole, unsigned low, Reg part) {
    unsigned end = low + width_of(m, part), width = width_of(m, whole);
    Reg value = low ? join_halves(m, part, field(m, whole, 0, low)) : part;
    return end < width ? join_halves(m, field(m, whole, end, width - end), value) : value;
}

static Field sdwa_field(Machine *m, const char *name) {
    static const struct {
        const char *name;
        Field field;
    } fields[] = {{"DWORD", {0, 32}}, {"WORD_0", {0, 16}}, {"WORD_1", {16, 16}}, {"BYTE_0", {0, 8}},
                  {"BYTE_1", {8, 8}}, {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}}};
    const char *text = modifier(m, name);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!text || !strcmp(text, fields[i].name))
            return fields[i].field;
    gcn_unsupported(m, "modifier %s:%s", name, text);
    return fields[0].field;
}

static unsigned dpp_source_index(const Machine *m) {
    return m->row->flags & DPP_ON_SECOND ||
           (m->row->flags & DPP_ON_SECOND_BEFORE_GFX11 && m->features & GFX9_10);
}

Reg source_dwords(Machine *m, const Operand *operand, OperandType type, unsigned index) {
    Encoding encoding = m->instruction->encoding;
    if (encoding == ENCODING_DPP && index == dpp_source_index(m))
        return dpp_source(m, operand, MAX(type_width(type), 32));
    if (m->issue->gpr_index_operands >> index & 1 && operand->location >= LOCATION_VGPR)
        return read_indexed(m, operand, m->issue->gpr_index);
    Reg value = operand_bits(m, operand, type);
    if (encoding == ENCODING_SDWA && index < 2) {
        Field selected = sdwa_field(m, index ? "src1_sel" : "src0_sel");
        return resize(m, field(m, value, selected.low, selected.width), width_of(m, value),
                      operand->sign_extended);
    }
    if (operand->sign_extended)
        gcn_unsupported(m, "sext without SDWA");
    return value;
}

Reg read_source(Machine *m, const Operand *operand, OperandType type, unsigned index) {
    Reg value = source_dwords(m, operand, type, index);
    bool is_high = list_modifier(m, "op_sel", 0, NULL) >> index & 1 || operand->half == HALF_HIGH;
    if (type_width(type) == 16)
        value = field(m, value, is_high ? 16 : 0, 16);
    else if (is_high)
        gcn_unsupported(m, "op_sel on a %u-bit source", type_width(type));
    if (operand->absolute || operand->negated) {
        if (!type_is_float(type) && !(m->row->flags & SIGN_MODIFIERS))
            gcn_unsupported(m, "abs or neg on an integer");
        value = apply_sign_modifiers(m, value, operand->absolute, operand->negated);
    }
    return type_is_float(type) ? flush_input(m, type_format(type), value) : value;
}

static Reg compute(Machine *m, AluOperation *o) {
    const Row *row = m->row;
    if (row->flags & REVERSED) {
        Reg first = o->in[0];
        o->in[0] = o->in[1];
        o->in[1] = first;
    }
    o->width = type_width(row->types[0]);
    o->is_signed = type_is_signed(row->types[1]);
    o->format = type_format(row->types[1]);
    o->detail = row->detail;
    while (o->floats < 3 && type_is_float(row->types[1]) &&
           row->types[o->floats + 1] == row->types[1])
        o->floats++;
    Reg result = row->compute(m, o);
    g_assert(width_of(m, result) == o->width);
    if (type_is_float(row->types[0]))
        result = finish_float(m, type_format(row->types[0]), result, o);
    return abstract_flags(m, o, result);
}

static bool is_accumulator(const Row *row, unsigned index) {
    return row->flags & ACCUMULATES && index + 1 == source_count(row);
}

void form_scalar(Machine *m) {
    const Row *row = m->row;
    AluOperation o = {0};
    unsigned next = row->types[0] != FLAG;
    for (unsigned i = 0; i < source_count(row); i++) {
        OperandType type = row->types[i + 1];
        if (type == FLAG)
            o.in[i] = read_scc(m);
        else
            o.in[i] = read_source(m, operand_at(m, is_accumulator(row, i) ? 0 : next++), type, i);
    }
    expect_operands(m, next);
    Reg result = compute(m, &o);
    if (row->types[0] == FLAG)
        write_scc(m, result);
    else
        write_scalar(m, operand_at(m, 0), widen(m, result, MAX(o.width, 32)));
    if (row->flags & CARRY_OUT)
        write_scc(m, o.carry);
    else if (row->flags & TESTS_RESULT)
        write_scc(m, bit_not(m, is_zero(m, result)));
}

static Reg old_value(Machine *m, const Operand *destination, unsigned width) {
    return operand_bits(m, destination, width == 64 ? U64 : U32);
}

static Reg place_sdwa(Machine *m, const Operand *destination, Reg result) {
    Field selected = sdwa_field(m, "dst_sel");
    const char *unused = modifier(m, "dst_unused");
    Reg part = widen(m, result, selected.width);
    if (!unused || !strcmp(unused, "UNUSED_PRESERVE"))
        return replace_field(m, old_value(m, destination, 32), selected.low, part);
    bool extends = !strcmp(unused, "UNUSED_SEXT");
    if (!extends && strcmp(unused, "UNUSED_PAD") != 0)
        gcn_unsupported(m, "modifier dst_unused:%s", unused);
    return with_constant(m, OP_SHL, resize(m, part, 32, extends), selected.low);
}

// The whole register after a result is put into it.
static Reg place(Machine *m, const Operand *destination, Reg result) {
    const Row *row = m->row;
    unsigned length, op_sel = list_modifier(m, "op_sel", 0, &length);
    bool is_high = destination->half == HALF_HIGH ||
                   (length > source_count(row) - is_accumulator(row, 2) && op_sel >> (length - 1));
    if (m->instruction->encoding == ENCODING_SDWA)
        return place_sdwa(m, destination, result);
    if (width_of(m, result) > 16) {
        if (is_high)
            gcn_unsupported(m, "op_sel on a %u-bit result", width_of(m, result));
        return result;
    }
    bool may_clear = m->features & GFX9 && !(row->flags & KEEPS_HIGH) && !is_high;
    if (may_clear && !(row->flags & MAY_KEEP_HIGH))
        return widen(m, result, 32);
    Reg kept = replace_field(m, old_value(m, destination, 32), is_high ? 16 : 0, result);
    if (!may_clear)
        return kept;
    Reg either = wave_emit(&m->builder, OP_CHOICE, 32, wave_choice_imm(CHOICE_TOLERANCE, 0),
                           constant(m, 32, 0), constant(m, 1, 1), 0);
    return choose(m, field(m, either, 0, 1), widen(m, result, 32), kept);
}

static void write_result(Machine *m, const Operand *destination, Reg result) {
    Reg value = place(m, destination, result);
    if (m->issue->write_enable)
        value =
            choose(m, m->issue->write_enable, value, old_value(m, destination, width_of(m, value)));
    if (m->instruction->issues_with_next) {
        m->issue->pending = (PendingWrite){destination, value};
        return;
    }
    if (m->issue->pending.value)
        write_vector(m, m->issue->pending.operand, m->issue->pending.value);
    m->issue->pending.value = 0;
    if (m->issue->gpr_index_operands & INDEXED_DESTINATION)
        write_indexed(m, destination, m->issue->gpr_index, value);
    else
        write_vector(m, destination, value);
}

void form_vector(Machine *m) {
    const Row *row = m->row;
    AluOperation o = {0};
    unsigned next = row->flags & CARRY_OUT ? 2 : 1;
    for (unsigned i = 0; i < source_count(row); i++) {
        OperandType type = row->types[i + 1];
        if (type == FLAG) // a dual issue does not print it
            o.in[i] =
                read_flag(m, next < m->instruction->operand_count ? operand_at(m, next++) : NULL);
        else
            o.in[i] = read_source(m, operand_at(m, is_accumulator(row, i) ? 0 : next++), type, i);
    }
    expect_operands(m, next);
    Reg result = compute(m, &o);
    // The carry's mask may be exec, so it is made first and written last.
    Reg carries =
        row->flags & CARRY_OUT
            ? active_ballot(m, m->issue->write_enable ? both(m, o.carry, m->issue->write_enable)
                                                      : o.carry)
            : 0;
    write_result(m, operand_at(m, 0), result);
    if (carries)
        write_scalar(m, operand_at(m, 1), carries);
}

// v_pk_fmac_f16 has no op_sel, and from gfx11 on puts an inline float in both halves. llvm-project
// issue 94116, which tested no integers.
static Reg repeated_constant(Machine *m, unsigned index, OperandType type) {
    Reg value = plain_operand(m, index, type);
    if (m->instruction->size != 4) // a literal, which the assembler also makes of a written 1.0
        return value;
    if (operand_at(m, index)->kind == OPERAND_REAL)
        return join_halves(m, field(m, value, 0, 16), field(m, value, 0, 16));
    doubt_constant_pair(m, operand_at(m, index));
    return value;
}

// Both halves of a packed source. A constant fills 32 bits, also where each half has 32.
static Reg packed_source(Machine *m, unsigned index, OperandType type) {
    if (type_width(type) == 16 && m->row->flags & ACCUMULATES && m->features & GFX11_UP)
        return repeated_constant(m, index, type);
    if (type_width(type) == 16)
        return plain_operand(m, index, type);
    if (operand_at(m, index)->kind == OPERAND_REGISTER)
        return plain_operand(m, index, U64);
    return resize(m, plain_operand(m, index, type), 64, operand_at(m, index)->kind != OPERAND_REAL);
}

void form_packed(Machine *m) {
    const Row *row = m->row;
    unsigned count = source_count(row), width = type_width(row->types[0]);
    unsigned selects[2] = {list_modifier(m, "op_sel", 0, NULL),
                           list_modifier(m, "op_sel_hi", 7, NULL)};
    unsigned negates[2] = {0, 0};
    bool is_float = type_is_float(row->types[1]);
    if (is_float) {
        negates[0] = list_modifier(m, "neg_lo", 0, NULL);
        negates[1] = list_modifier(m, "neg_hi", 0, NULL);
    }
    expect_operands(m, count + !(row->flags & ACCUMULATES));
    Reg sources[3], results[2];
    for (unsigned i = 0; i < count; i++)
        sources[i] = packed_source(m, is_accumulator(row, i) ? 0 : i + 1, row->types[i + 1]);
    for (unsigned half = 0; half < 2; half++) {
        AluOperation o = {0};
        for (unsigned i = 0; i < count; i++) {
            Reg value = field(m, sources[i], (selects[half] >> i & 1) * width, width);
            value = apply_sign_modifiers(m, value, false, negates[half] >> i & 1);
            o.in[i] = is_float ? flush_input(m, type_format(row->types[1]), value) : value;
        }
        results[half] = compute(m, &o);
    }
    write_vector(m, operand_at(m, 0), join_halves(m, results[1], results[0]));
}
