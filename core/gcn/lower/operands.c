// Reads and writes an instruction's registers, constants and modifiers.
#include "core/gcn/lower/operands.h"

#include "core/gcn/isa/words.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"
#include "core/wave/floats.h"

#include <string.h>

const Operand *operand_at(Machine *m, unsigned index) {
    static const Operand missing = {.kind = OPERAND_INTEGER, .text = ""};
    if (index < m->instruction->operand_count)
        return &m->instruction->operands[index];
    gcn_unsupported(m, "too few operands");
    return &missing;
}

void expect_operands(Machine *m, unsigned count) {
    if (m->instruction->operand_count != count)
        gcn_unsupported(m, "%u operands instead of %u", m->instruction->operand_count, count);
}

const char *modifier(Machine *m, const char *name) {
    int index = instruction_find_modifier(m->instruction, name);
    if (index < 0)
        return NULL;
    m->issue->used_modifiers |= 1u << index;
    return m->instruction->modifiers[index].value;
}

int64_t integer_modifier(Machine *m, const char *name, int64_t otherwise) {
    const char *text = modifier(m, name);
    int64_t value = otherwise;
    if (text && !word_integer(text, &value))
        gcn_unsupported(m, "modifier %s:%s", name, text);
    return value;
}

unsigned list_modifier(Machine *m, const char *name, unsigned otherwise, unsigned *length) {
    const char *text = modifier(m, name), *next = text;
    unsigned bits = 0, count = 0;
    for (; text && count < 4 && *next == (count ? ',' : '[') && (next[1] | 1) == '1'; next += 2)
        bits |= (unsigned)(next[1] - '0') << count++;
    if (text && strcmp(next, "]") != 0)
        gcn_unsupported(m, "modifier %s:%s", name, text);
    if (length)
        *length = count;
    return text ? bits : otherwise;
}

static Reg read_sgpr(Machine *m, Location location) {
    VEC_EACH (repair, m->options->repairs)
        if (m->instruction && repair->line == m->instruction->line &&
            repair->location == location) {
            Reg own = read_location(m, location_shadow(location));
            return *m->instruction->mnemonic == 's'
                       ? binary(m, OP_READ_LANE, own, constant(m, 32, repair->lane))
                       : own;
        }
    return read_location(m, location);
}

static bool is_half_of_exec(const Machine *m, Location location) {
    return m->wave_size == 64 && (location == LOCATION_EXEC || location == LOCATION_EXEC_HI);
}

static Reg read_dword(Machine *m, Location location) {
    if (m->options->trace)
        VEC_PUSH(m->issue->reads, location);
    if (is_half_of_exec(m, location))
        return dword_of(m, exec_mask(m), location - LOCATION_EXEC);
    if (location_is_scalar(location))
        return widen(m, read_sgpr(m, location), 32);
    return in_active_lanes(m, read_location(m, location));
}

Reg read_registers(Machine *m, Location first, unsigned count) {
    if (first == LOCATION_EXEC && count * 32 == m->wave_size)
        return exec_mask(m);
    Reg value = read_dword(m, first);
    for (unsigned i = 1; i < count; i++)
        value = join_halves(m, read_dword(m, first + i), value);
    return value;
}

// Returns what the location then holds.
static Reg write_dword(Machine *m, Location location, Reg value) {
    if (is_half_of_exec(m, location)) {
        unsigned low = 32 * (location - LOCATION_EXEC);
        write_exec(m, replace_field(m, exec_mask(m), low, value));
        return value;
    }
    if (!location_is_scalar(location)) {
        if (location < LOCATION_SHADOW && m->signature->convention == CONVENTION_FUNCTION &&
            !mask_is_subset(m, exec_mask(m), m->entry_exec))
            VEC_PUSH(m->boundary->wide_writes, (WideWrite){location, exec_mask(m)});
        value = merge_active_lanes(m, value, read_location(m, location));
    } else if (m->options->repairs.count) {
        Location shadow = location_shadow(location);
        write_location(m, shadow, choose(m, exec_bit(m), value, read_location(m, shadow)));
    }
    write_location(m, location, value);
    return value;
}

void write_registers(Machine *m, Location first, Reg value) {
    unsigned count = width_of(m, value) / 32;
    if (first == LOCATION_EXEC && count * 32 == m->wave_size) {
        write_exec(m, value);
        return;
    }
    Reg written[MAX_WIDTH / 32];
    for (unsigned i = 0; i < count; i++)
        written[i] = write_dword(m, first + i, dword_of(m, value, i));
    if (!m->options->trace || is_half_of_exec(m, first))
        return;
    if (count == 2)
        trace_write(m, WRITE_REGISTER, first, join_halves(m, written[1], written[0]));
    else
        for (unsigned i = 0; i < count; i++)
            trace_write(m, WRITE_REGISTER, first + i, written[i]);
}

bool expect_register(Machine *m, const Operand *operand, unsigned count) {
    if (operand->kind == OPERAND_REGISTER && operand->count == count)
        return true;
    gcn_unsupported(m, "operand '%s' where a register of %u bits belongs", operand->text,
                    32 * count);
    return false;
}

bool expect_vector_register(Machine *m, const Operand *operand, unsigned count) {
    if (operand->kind != OPERAND_REGISTER || !location_is_scalar(operand->location))
        return expect_register(m, operand, count);
    gcn_unsupported(m, "operand '%s' where a VGPR belongs", operand->text);
    return false;
}

// An inline constant such as 1.0 is a float of the operand's size, but 32 bits for a 16-bit
// integer.
static Bits real_bits(double real, OperandType type) {
    FloatFormat format = type == U16 || type == I16 ? FORMAT_FLOAT : type_format(type);
    bool is_inverse_two_pi = real > 0.159 && real < 0.16;
    if (is_inverse_two_pi && format == FORMAT_DOUBLE)
        return 0x3fc45f306dc9c882; // the hardware's constant is not correctly rounded
    if (is_inverse_two_pi && format == FORMAT_BFLOAT)
        return 0x3e22; // the f32's high half
    return float_from_double(format, real);
}

// LLVM disassembles a small literal of a double as 0x5, and the inline constant as 5.
static bool is_literal(const Machine *m, const Operand *operand) {
    return operand->is_literal || (m->instruction->size && g_str_has_prefix(operand->text, "0x"));
}

void doubt_constant_pair(Machine *m, const Operand *operand) {
    if (operand->kind == OPERAND_REAL ||
        (operand->kind == OPERAND_INTEGER && operand->integer && !is_literal(m, operand)))
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_VERDICT,
                        "the sources disagree on which halves an inline constant fills here");
}

static Bits integer_bits(const Machine *m, const Operand *operand, OperandType type) {
    if (m->row->flags & SHORT_IMMEDIATE)
        return type_is_signed(type) ? (Bits)(int16_t)operand->integer : (uint16_t)operand->integer;
    if (type_width(type) < 64 || !is_literal(m, operand))
        return operand->integer;
    // A literal has 32 bits, however it is spelled. They are the high half of a double, and are
    // extended by their sign only for a signed operand. llvm-project PR 70274.
    if (type == F64)
        return (uint64_t)operand->integer >> 32 ? operand->integer : (Bits)operand->integer << 32;
    return type == I64 ? (Bits)(int32_t)operand->integer : (uint32_t)operand->integer;
}

Reg operand_bits(Machine *m, const Operand *operand, OperandType type) {
    unsigned width = MAX(type_width(type), 32);
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (m->instruction->opcode->unit < UNIT_VALU && !location_is_scalar(operand->location))
            gcn_unsupported(m, "operand '%s' of the scalar unit", operand->text);
        else if (expect_register(m, operand, width / 32))
            return read_registers(m, operand->location, operand->count);
        break;
    case OPERAND_INTEGER:
        return constant(m, width, integer_bits(m, operand, type));
    case OPERAND_REAL:
        return constant(m, width, real_bits(operand->real, type));
    case OPERAND_SYMBOL:
    case OPERAND_WORD:
        return symbol_value(m, operand, width);
    case OPERAND_NONE:
        break;
    }
    return constant(m, width, 0);
}

static void expect_plain(Machine *m, const Operand *operand) {
    if (operand->negated || operand->absolute || operand->sign_extended)
        gcn_unsupported(m, "a source modifier on '%s'", operand->text);
}

Reg plain_operand(Machine *m, unsigned index, OperandType type) {
    const Operand *operand = operand_at(m, index);
    expect_plain(m, operand);
    if (operand->half)
        gcn_unsupported(m, "operand '%s'", operand->text);
    return operand_bits(m, operand, type);
}

Reg read_flag(Machine *m, const Operand *operand) {
    const Operand vcc = {OPERAND_REGISTER, "vcc", LOCATION_VCC, .count = m->wave_size / 32};
    operand = operand ? operand : &vcc;
    expect_plain(m, operand);
    if (m->options->trace)
        for (unsigned i = 0; i < operand->count; i++)
            VEC_PUSH(m->issue->mask_reads, operand->location + i);
    return active_bit(m, operand_bits(m, operand, m->wave_size == 64 ? U64 : U32));
}

void write_scalar(Machine *m, const Operand *operand, Reg value) {
    expect_plain(m, operand);
    if (operand->kind == OPERAND_NONE || !expect_register(m, operand, width_of(m, value) / 32))
        return;
    // Only a trap handler can write its registers.
    if (!location_is_scalar(operand->location) ||
        (operand->location >= LOCATION_SCC && operand->location < LOCATION_VGPR) ||
        (operand->location >= LOCATION_TTMP && operand->location < LOCATION_M0))
        gcn_unsupported(m, "operand '%s' where an SGPR belongs", operand->text);
    else if (operand->location == LOCATION_M0 && m->issue->gpr_index_operands)
        gcn_unsupported(m, "a write of m0 while it indexes registers");
    else
        write_registers(m, operand->location, value);
}

void write_vector(Machine *m, const Operand *operand, Reg value) {
    expect_plain(m, operand);
    if (expect_vector_register(m, operand, width_of(m, value) / 32))
        write_registers(m, operand->location, value);
}

void read_dwords(Machine *m, const Operand *operand, unsigned count, OperandType type,
                 Reg *dwords) {
    expect_plain(m, operand);
    bool is_register = operand->kind == OPERAND_REGISTER && expect_register(m, operand, count);
    Reg value = is_register ? 0 : operand_bits(m, operand, type);
    for (unsigned i = 0; i < count; i++)
        dwords[i] = is_register ? read_dword(m, operand->location + i)
                                : dword_of(m, value, i % (width_of(m, value) / 32));
}

void write_dwords(Machine *m, const Operand *operand, unsigned count, const Reg *dwords) {
    expect_plain(m, operand);
    for (unsigned i = 0; i < count && expect_vector_register(m, operand, count); i++) {
        Location location = operand->location + i;
        write_registers(m, location,
                        m->issue->write_enable
                            ? choose(m, m->issue->write_enable, dwords[i], read_dword(m, location))
                            : dwords[i]);
    }
}

void write_exec(Machine *m, Reg mask) {
    write_location(m, LOCATION_EXEC, mask);
    trace_write(m, WRITE_REGISTER, LOCATION_EXEC, mask);
}

Reg read_scc(Machine *m) {
    if (m->options->trace)
        VEC_PUSH(m->issue->reads, LOCATION_SCC);
    return read_location(m, LOCATION_SCC);
}

void write_scc(Machine *m, Reg bit) {
    write_location(m, LOCATION_SCC, bit);
    trace_write(m, WRITE_REGISTER, LOCATION_SCC, bit);
}
