// Loads, stores and atomics. Each family has its own order of operands, which is not the
// assembler's.
#include "core/gcn/lower/table.h"
#include "core/gcn/mir/translator.h"

#include <string.h>

static const Operand off = {OPERAND_NONE, .text = "off"};

static void add_offset(Translator *t, const char *name, int64_t offset) {
    add_modifier(t, name, "%" G_GINT64_FORMAT, offset);
}

// llc's encoder would drop the high bits.
static void limit_offset(Translator *t, int64_t offset, unsigned bits, bool is_signed) {
    int64_t end = INT64_C(1) << (bits - is_signed);
    if (offset >= end || offset < (is_signed ? -end : 0))
        refuse(t, "an offset that does not fit its field");
}

// Some releases of LLVM print these with a sign.
static void add_lds_offset(Translator *t, const char *name, int64_t offset, unsigned bits) {
    int64_t end = INT64_C(1) << bits;
    if (offset >= end || offset < -end / 2)
        refuse(t, "an offset that does not fit its field");
    add_offset(t, name, offset & (end - 1));
}

static bool is_gfx12(const Translator *t) {
    return t->out->features & GFX12;
}

// No policy changes a value that one wave sees, but a proof must not let one go.
static void add_policy(Translator *t, int64_t policy) {
    if (policy)
        add_offset(t, "th", policy);
}

// A load of half a register ends with what it keeps.
static void tie_last(Translator *t, unsigned expected) {
    if (t->uses.count == expected + 1 && t->defs.count)
        emit_copy(t, def_at(t, 0), use_at(t, expected));
    else if (t->uses.count != expected)
        reject(t, "%u operands instead of %u", t->uses.count, expected);
}

static void begin_access(Translator *t, const char *name) {
    begin_real(t, name, t->defs.count);
    VEC_EACH (def, t->defs)
        add_operand(t, *def);
}

static void translate_scalar_memory(Translator *t, const char *name) {
    const char *opcode = t->at->opcode;
    bool has_register = has_word(opcode, "SGPR"), has_constant = has_word(opcode, "IMM");
    unsigned base = !t->defs.count, policy = base + 1 + has_register + has_constant;
    tie_last(t, policy + 1);
    begin_access(t, name);
    for (unsigned i = 0; i < base + 2; i++)
        add_operand(t, use_at(t, i));
    if (has_constant)
        limit_offset(t, integer_at(t, policy - 1), is_gfx12(t) ? 24 : 21, true);
    if (has_register && has_constant)
        add_offset(t, "offset", integer_at(t, base + 2));
    if (integer_at(t, policy) & 1 && !is_gfx12(t))
        add_modifier(t, "glc", "%s", "");
    add_policy(t, integer_at(t, policy));
}

static void translate_flat(Translator *t, const char *name) {
    const char *opcode = t->at->opcode;
    bool is_scratch = *opcode == 'S', has_data = opcode_named(name)->traits & STORES;
    bool has_scalar = has_word(opcode, "SADDR") || has_word(opcode, "SVS");
    bool has_vector = !is_scratch || !(has_word(opcode, "SADDR") || has_word(opcode, "ST"));
    unsigned next = 0;
    Operand vector = off, scalar = off, data = off;
    if (is_scratch && has_data)
        data = use_at(t, next++);
    if (has_scalar && !is_scratch && !has_data)
        scalar = use_at(t, next++);
    if (has_vector)
        vector = use_at(t, next++);
    if (!is_scratch && has_data)
        data = use_at(t, next++);
    if (has_scalar && (is_scratch || has_data))
        scalar = use_at(t, next++);
    tie_last(t, next + 2);
    begin_access(t, name);
    add_operand(t, vector);
    if (has_data)
        add_operand(t, data);
    if (*opcode != 'F')
        add_operand(t, scalar);
    limit_offset(t, integer_at(t, next),
                 is_gfx12(t)                ? 24
                 : t->out->features & GFX10 ? 12
                                            : 13,
                 true);
    add_offset(t, "offset", integer_at(t, next));
    add_policy(t, integer_at(t, next + 1));
}

// An atomic gives the old value in place of its data.
static void translate_buffer(Translator *t, const char *name) {
    enum { SWIZZLED = 1 << 16 }; // `swz` keeps accesses from being merged, so it counts as a policy
    const char *opcode = t->at->opcode;
    uint32_t traits = opcode_named(name)->traits;
    bool has_index = has_word(opcode, "IDXEN") || has_word(opcode, "BOTHEN");
    bool has_offset = has_word(opcode, "OFFEN") || has_word(opcode, "BOTHEN");
    unsigned next = 0;
    int64_t swizzled = 0;
    Operand data = traits & STORES ? use_at(t, next++) : off;
    Operand lane = has_index || has_offset ? use_at(t, next++) : off;
    if (traits & STORES && traits & LOADS) {
        if (t->defs.count)
            emit_copy(t, def_at(t, 0), data);
    } else {
        tie_last(t, next + 5);
        swizzled = integer_at(t, next + 4) ? SWIZZLED : 0;
    }
    begin_access(t, name);
    if (traits & STORES && !t->defs.count)
        add_operand(t, data);
    add_operand(t, lane);
    add_operand(t, use_at(t, next));
    add_operand(t, use_at(t, next + 1));
    limit_offset(t, integer_at(t, next + 2), is_gfx12(t) ? 24 : 12, is_gfx12(t));
    add_offset(t, "offset", integer_at(t, next + 2));
    add_policy(t, integer_at(t, next + 3) | swizzled);
    const char *switches[] = {has_index ? "idxen" : NULL, has_offset ? "offen" : NULL,
                              has_word(opcode, "LDS") ? "lds" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (switches[i])
            add_modifier(t, switches[i], "%s", "");
}

// The ISA, "DS_SWIZZLE_B32".
void add_swizzle_pattern(Translator *t, int64_t pattern) {
    enum { QUADS = 0x8000 };
    int bits = (int)(pattern & 0xffff);
    if ((bits & 0xff00) == QUADS) {
        add_modifier(t, "offset", "swizzle(QUAD_PERM,%d,%d,%d,%d)", bits & 3, bits >> 2 & 3,
                     bits >> 4 & 3, bits >> 6 & 3);
        return;
    }
    if (bits & QUADS)
        reject(t, "this pattern of lanes");
    char how[6] = "";
    for (int bit = 0; bit < 5; bit++) {
        int keeps = bits >> bit & 1, sets = bits >> (5 + bit) & 1, flips = bits >> (10 + bit) & 1;
        how[4 - bit] = keeps && !sets ? "pi"[flips] : "01"[sets ^ flips];
    }
    add_modifier(t, "offset", "swizzle(BITMASK_PERM,\"%s\")", how);
}

static void translate_lds(Translator *t, const char *name) {
    bool is_pair = opcode_name_matches("ds_read2* ds_write2* ds_wrxchg2*", name);
    unsigned registers = 0;
    while (registers < t->uses.count && use_at(t, registers).kind != OPERAND_INTEGER)
        registers++;
    unsigned end = registers + 1 + is_pair;
    bool has_gds = !strstr(name, "permute");
    tie_last(t, end + has_gds);
    if (has_gds && integer_at(t, end))
        reject(t, "the global data share");
    begin_access(t, name);
    for (unsigned i = 0; i < registers; i++)
        add_operand(t, use_at(t, i));
    if (g_str_equal(name, "ds_swizzle_b32"))
        add_swizzle_pattern(t, integer_at(t, registers));
    else
        add_lds_offset(t, is_pair ? "offset0" : "offset", integer_at(t, registers),
                       is_pair ? 8 : 16);
    if (is_pair)
        add_lds_offset(t, "offset1", integer_at(t, registers + 1), 8);
}

bool translate_memory(Translator *t) {
    const char *name = assembly_name(t, t->at->opcode);
    const Opcode *opcode = opcode_named(name);
    if ((!(opcode->traits & (LOADS | STORES)) && opcode->unit != UNIT_LDS) ||
        !table_find(opcode, t->out->features) || g_str_has_prefix(name, "tbuffer_"))
        return false;
    read_operands(t);
    if (opcode->unit == UNIT_SMEM)
        translate_scalar_memory(t, name);
    else if (opcode->unit == UNIT_LDS)
        translate_lds(t, name);
    else if (g_str_has_prefix(name, "buffer_"))
        translate_buffer(t, name);
    else
        translate_flat(t, name);
    return true;
}
