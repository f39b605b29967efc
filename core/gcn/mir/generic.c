// GlobalISel's generic opcodes. A vector's elements lie packed in its register, and most opcodes
// act on each alone. A register with no bank yet holds a value for each lane.
#include "core/gcn/mir/generic.h"

#include "core/wave/floats.h"

#include <string.h>

const VirtualRegister *type_at(Translator *t, unsigned index) {
    static const VirtualRegister none = {.element = 32, .space = -1};
    const MirRegister *reg = index < t->at->operands.count ? t->at->operands.at[index].reg : NULL;
    return reg ? virtual_register(t, reg) : &none;
}

Operand computed(Element *e, const char *name, unsigned bits, const Operand *sources,
                 unsigned count) {
    Operand operands[MAX_OPERANDS] = {fresh_register(e->t, e->is_scalar, bits)};
    memcpy(operands + 1, sources, count * sizeof *sources);
    emit_pseudo(e->t, name, operands, count + 1);
    return operands[0];
}

void deliver(Translator *t, Operand result, Operand value) {
    if (value.bits == 1 && result.bits > 1) { // a bool after regbankselect
        Operand wide = fresh_register(t, !is_vector_register(value) && !value.is_mask, result.bits);
        PSEUDO(t, "zext", wide, value);
        value = wide;
    }
    emit_copy(t, result, field_of(t, value, 0, MIN(value.bits, result.bits)));
}

static Operand element_of(Translator *t, unsigned operand, Operand whole, unsigned index) {
    unsigned bits = type_at(t, operand)->element;
    return whole.kind != OPERAND_REGISTER || bits >= whole.bits
               ? whole
               : field_of(t, whole, index * bits, bits);
}

static void translate_elements(Translator *t, const GenericRow *row) {
    unsigned count = def_at(t, 0).bits / MAX(type_at(t, 0)->element, 1);
    if (t->defs.count > 2 || t->uses.count > 4) {
        reject(t, "too many operands");
        return;
    }
    for (unsigned index = 0; index < MAX(count, 1) && !t->error; index++) {
        Element e = {t, row->how, .count = t->uses.count, .is_scalar = true};
        for (unsigned i = 0; i < G_N_ELEMENTS(e.in); i++)
            e.in[i] = literal(0, 32);
        for (unsigned i = 0; i < t->uses.count; i++) {
            e.in[i] = element_of(t, t->defs.count + i, use_at(t, i), index);
            e.is_scalar &= !is_vector_register(e.in[i]) && !e.in[i].is_mask;
        }
        e.out[1] = (Operand){OPERAND_NONE, "nothing", .bits = 1};
        // An SGPR gets what a VGPR gives only by a copy.
        Operand results[2];
        for (unsigned i = 0; i < t->defs.count; i++) {
            results[i] = e.out[i] = element_of(t, i, def_at(t, i), index);
            if (!e.is_scalar && !is_vector_register(e.out[i]) && !e.out[i].is_mask)
                e.out[i] = fresh_register(t, false, e.out[i].bits);
        }
        row->translate(&e);
        for (unsigned i = 0; i < t->defs.count; i++)
            emit_copy(t, results[i], e.out[i]);
    }
}

// "i32 -5", "i1 true"
static void integer_constant(Translator *t) {
    const char *text = strrchr(explicit_use(t->at, 0)->text, ' ');
    text = text ? text + 1 : "";
    Bits value = g_str_equal(text, "true");
    for (const char *at = text + (*text == '-'); g_ascii_isdigit(*at); at++)
        value = 10 * value + (unsigned)(*at - '0');
    value = *text == '-' ? -value : value;
    Operand result = def_at(t, 0);
    if (result.bits > MAX_WIDTH)
        reject(t, "a constant of that size");
    if (result.is_mask)
        emit_copy(t, result, literal(-(int64_t)(value & 1), 32));
    for (unsigned low = 0; !result.is_mask && low < MIN(result.bits, MAX_WIDTH); low += 64)
        emit_copy(t, field_of(t, result, low, MIN(result.bits - low, 64)),
                  literal((int64_t)(value >> low), 32));
}

// "float 1.0", "half 0xH3C00". In hexadecimal, a float is spelled as a double.
static void float_constant(Translator *t) {
    const char *text = strrchr(explicit_use(t->at, 0)->text, ' ');
    text = text ? text + 1 : "";
    unsigned width = def_at(t, 0).bits;
    uint64_t bits;
    if (g_str_has_prefix(text, "0xH") || g_str_has_prefix(text, "0xR")) {
        bits = g_ascii_strtoull(text + strlen("0xH"), NULL, 16);
    } else {
        bits = g_str_has_prefix(text, "0x")
                   ? g_ascii_strtoull(text, NULL, 16)
                   : float_from_double(FORMAT_DOUBLE, g_ascii_strtod(text, NULL));
        if (width == 32 && float_is_nan(FORMAT_DOUBLE, bits))
            bits = (bits >> 32 & float_sign(FORMAT_FLOAT)) | (bits >> 29 & INT32_MAX);
        else if (width < 64)
            bits = float_from_double(format_of_width(width), float_to_double(FORMAT_DOUBLE, bits));
    }
    emit_copy(t, def_at(t, 0), literal((int64_t)bits, 32));
}

static void undefined(Translator *t) {
    emit_undefined(t, def_at(t, 0));
}

static void copy(Translator *t) {
    emit_copy(t, def_at(t, 0), use_at(t, 0));
}

static void merge(Translator *t) {
    Operand whole = def_at(t, 0);
    unsigned bits = whole.bits / MAX(t->uses.count, 1);
    for (unsigned i = 0; i < t->uses.count; i++)
        deliver(t, field_of(t, whole, i * bits, bits), use_at(t, i));
}

static void unmerge(Translator *t) {
    for (unsigned i = 0; i < t->defs.count; i++)
        emit_copy(t, def_at(t, i),
                  field_of(t, use_at(t, 0), i * def_at(t, i).bits, def_at(t, i).bits));
}

static void extract(Translator *t) {
    emit_copy(t, def_at(t, 0),
              field_of(t, use_at(t, 0), (uint16_t)integer_at(t, 1), def_at(t, 0).bits));
}

static void insert(Translator *t) {
    copy(t);
    emit_copy(t, field_of(t, def_at(t, 0), (uint16_t)integer_at(t, 2), use_at(t, 1).bits),
              use_at(t, 1));
}

// "shufflemask(4, undef, 0)"
static void shuffle(Translator *t) {
    unsigned bits = MAX(type_at(t, 0)->element, 1), count = MAX(use_at(t, 0).bits / bits, 1);
    const char *at = strchr(use_at(t, 2).text, '(');
    for (unsigned low = 0; at && low < def_at(t, 0).bits; low += bits, at = strchr(at, ',')) {
        at += 1 + strspn(at + 1, " ");
        uint64_t index = g_ascii_strtoull(at, NULL, 10);
        Operand place = field_of(t, def_at(t, 0), low, bits);
        if (g_ascii_isdigit(*at))
            emit_copy(t, place, field_of(t, use_at(t, index >= count), index % count * bits, bits));
        else
            emit_undefined(t, place);
    }
}

static Element for_operands(Translator *t) {
    Element e = {t, .is_scalar = true};
    VEC_EACH (use, t->uses)
        e.is_scalar &= !is_vector_register(*use) && !use->is_mask;
    return e;
}

static void extract_element(Translator *t) {
    Element e = for_operands(t);
    Operand vector = use_at(t, 0), index = use_at(t, 1);
    unsigned bits = MAX(type_at(t, 1)->element, 1);
    Operand value = fresh_register(t, e.is_scalar, bits);
    emit_undefined(t, value);
    for (unsigned i = 0; i < vector.bits / bits; i++)
        value = COMPUTED(&e, "select", bits, COMPUTED(&e, "eq", 1, index, literal(i, index.bits)),
                         field_of(t, vector, i * bits, bits), value);
    deliver(t, def_at(t, 0), value);
}

static void insert_element(Translator *t) {
    Element e = for_operands(t);
    Operand vector = use_at(t, 0), index = use_at(t, 2);
    unsigned bits = MAX(type_at(t, 0)->element, 1);
    for (unsigned i = 0; i < vector.bits / bits; i++)
        emit_copy(t, field_of(t, def_at(t, 0), i * bits, bits),
                  COMPUTED(&e, "select", bits, COMPUTED(&e, "eq", 1, index, literal(i, index.bits)),
                           field_of(t, use_at(t, 1), 0, bits),
                           field_of(t, vector, i * bits, bits)));
}

static void global_value(Translator *t) {
    enum { LDS_SPACE = 3 };
    Operand symbol = use_at(t, 0), address = def_at(t, 0);
    if (type_at(t, 0)->space == LDS_SPACE) {
        emit_copy(t, address, literal(lds_address(t, symbol.text) + symbol.integer, 32));
        return;
    }
    for (unsigned low = 0; low < address.bits; low += 32) {
        symbol.part = low ? HALF_HIGH : HALF_LOW;
        emit_copy(t, field_of(t, address, low, 32), symbol);
    }
}

static void wave_address(Translator *t) {
    PSEUDO(t, "lane_address", def_at(t, 0), use_at(t, 0));
}

// Of a size that all lanes share.
static void allocate(Translator *t) {
    enum { STACK_POINTER = 32 };
    Element e = for_operands(t);
    Operand stack_pointer = fixed_register(STACK_POINTER, 1), size = fresh_register(t, true, 32);
    int64_t alignment = MAX(integer_at(t, 1), 1);
    emit_copy(t, size, field_of(t, use_at(t, 0), 0, 32));
    PSEUDO(t, "uniform", size);
    e.is_scalar = true;
    Operand start = COMPUTED(&e, "lane_address", 32, stack_pointer);
    start = COMPUTED(&e, "add", 32, start, literal(alignment - 1, 32));
    start = COMPUTED(&e, "and", 32, start, literal(-alignment, 32));
    PSEUDO(t, "wave_address", stack_pointer, COMPUTED(&e, "add", 32, start, size));
    emit_copy(t, def_at(t, 0), start);
}

static void read_first_lane(Translator *t) {
    Operand value = in_vector_register(t, use_at(t, 0));
    for (unsigned low = 0; low < value.bits; low += 32) {
        Operand dword = fresh_register(t, true, 32),
                source = fixed_register(value.location + low / 32, 1);
        SPELL(t, "v_readfirstlane_b32 $0, $1", dword, source);
        deliver(t, field_of(t, def_at(t, 0), low, MIN(value.bits - low, 32)), dword);
    }
}

// Between a uniform bool and a lane mask, as -new-reg-bank-select does it.
static void copy_condition(Translator *t) {
    if (def_at(t, 0).is_mask) {
        PSEUDO(t, "move", def_at(t, 0), field_of(t, use_at(t, 0), 0, 1));
        return;
    }
    SPELL(t, "s_and_bW null, exec, $0", use_at(t, 0));
    SPELL(t, "s_cselect_b32 $0, 1, 0", def_at(t, 0));
}

// clang-format off
static const struct {
    const char *opcodes;
    void (*translate)(Translator *t);
} whole_rows[] = {
    {"G_CONSTANT", integer_constant},
    {"G_FCONSTANT", float_constant},
    {"G_IMPLICIT_DEF", undefined},
    {"G_BITCAST G_FREEZE G_CONSTANT_FOLD_BARRIER G_ASSERT_* G_FRAME_INDEX", copy},
    {"G_MERGE_VALUES G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC G_CONCAT_VECTORS", merge},
    {"G_UNMERGE_VALUES", unmerge},
    {"G_EXTRACT", extract},
    {"G_INSERT", insert},
    {"G_SHUFFLE_VECTOR", shuffle},
    {"G_EXTRACT_VECTOR_ELT", extract_element},
    {"G_INSERT_VECTOR_ELT", insert_element},
    {"G_GLOBAL_VALUE", global_value},
    {"G_AMDGPU_WAVE_ADDRESS", wave_address},
    {"G_DYN_STACKALLOC", allocate},
    {"G_AMDGPU_READANYLANE", read_first_lane},
    {"G_AMDGPU_COPY_SCC_VCC G_AMDGPU_COPY_VCC_SCC", copy_condition},
};
// clang-format on

static const GenericRow *find_row(const GenericRow *rows, const char *opcode) {
    for (; rows->opcodes; rows++)
        if (opcode_name_matches(rows->opcodes, opcode))
            return rows;
    return NULL;
}

bool translate_generic(Translator *t) {
    const char *opcode = t->at->opcode;
    if (!g_str_has_prefix(opcode, "G_"))
        return false;
    read_operands(t);
    if (g_str_equal(intrinsic_name(t, t->at), "amdgcn.readfirstlane")) {
        t->uses.at[0] = use_at(t, 1);
        read_first_lane(t);
        return true;
    }
    if (*intrinsic_name(t, t->at)) {
        translate_intrinsic(t, intrinsic_name(t, t->at));
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(whole_rows); i++)
        if (opcode_name_matches(whole_rows[i].opcodes, opcode) &&
            (t->uses.count || whole_rows[i].translate == undefined)) {
            whole_rows[i].translate(t);
            return true;
        }
    const GenericRow *row = find_row(generic_integer_rows, opcode);
    row = row ? row : find_row(generic_float_rows, opcode);
    if (row)
        translate_elements(t, row);
    else if (!translate_generic_memory(t))
        reject(t, "an opcode with no model");
    return true;
}
