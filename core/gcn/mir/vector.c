// The vector ALU. MIR lists a source's modifiers before it, and the rest after the sources; which
// of them an opcode has follows from its row's sources and from the number of its operands.
#include "core/gcn/lower/table.h"
#include "core/gcn/mir/translator.h"

#include <string.h>

// LLVM's SISrcMods. Before LLVM 21, SEXT was the bit of NEG.
enum { NEG = 1, ABS = 2, NEG_HI = 2, OP_SEL_0 = 4, OP_SEL_1 = 8, DST_OP_SEL = 8, SEXT = 16 };

typedef struct {
    const char *opcode, *name;
    const Row *row;
    unsigned next, end; // the uses that are left
    unsigned values;    // sources, but for a lane mask
    bool takes_mask, accumulates;
    Operand sources[3];
    int64_t modifiers[3];
} Vector;

static bool describe(Translator *t, const char *opcode, Vector *v) {
    *v = (Vector){opcode, assembly_name(t, opcode), .end = t->uses.count};
    if (!(v->row = table_find(opcode_named(v->name), t->out->features))) {
        reject(t, "an opcode with no model");
        return false;
    }
    for (unsigned i = 1; i < G_N_ELEMENTS(v->row->types); i++) {
        v->takes_mask |= v->row->types[i] == FLAG;
        v->values += v->row->types[i] && v->row->types[i] != FLAG;
    }
    v->accumulates = v->row->flags & ACCUMULATES;
    return true;
}

static Operand wave_vcc(const Translator *t) {
    return fixed_register(LOCATION_VCC, t->wave_size / 32);
}

static void take_sources(Translator *t, Vector *v, bool has_modifiers) {
    for (unsigned i = 0; i < v->values; i++) {
        // The mask of classes has none, and in DPP neither has an accumulator.
        bool lacks = i + 1 == v->values && i && v->end - v->next == 1;
        v->modifiers[i] = has_modifiers && !lacks ? integer_at(t, v->next++) : 0;
        v->sources[i] = use_at(t, v->next++);
    }
}

// By the keys that it prints in every header.
static bool is_from_llc_before_21(const Translator *t) {
    return header_text(t->header, "maxKernArgAlign") && header_text(t->header, "waveLimiter") &&
           !header_text(t->header, "scratchReservedForDynamicVGPRs");
}

static void apply_signs(Translator *t, Vector *v, bool is_sdwa) {
    for (unsigned i = 0; i < v->values; i++) {
        bool is_integer =
            is_sdwa && !type_is_float(v->row->types[i + 1]) && !(v->row->flags & SIGN_MODIFIERS);
        if (is_integer && v->modifiers[i] & NEG && !is_from_llc_before_21(t))
            reject(t, "an integer's modifier 1, which is sext only before LLVM 21,");
        v->sources[i].sign_extended = v->modifiers[i] & (is_integer ? SEXT | NEG : SEXT);
        v->sources[i].negated = !is_integer && v->modifiers[i] & NEG;
        v->sources[i].absolute = v->modifiers[i] & ABS;
    }
}

static unsigned gather(const Vector *v, int64_t bit) {
    unsigned bits = 0;
    for (unsigned i = 0; i < v->values; i++)
        bits |= (unsigned)((v->modifiers[i] & bit) != 0) << i;
    return bits;
}

static void add_list(Translator *t, const char *name, unsigned bits, unsigned length) {
    char text[16] = "";
    for (unsigned i = 0; i < length; i++)
        g_strlcat(text, bits >> i & 1 ? ",1" : ",0", sizeof text);
    add_modifier(t, name, "[%s]", text + 1);
}

// Before twoaddressinstruction, what the destination keeps is in a register of its own. Returns
// where the result goes, which is elsewhere if a source is in the way.
static Operand tie(Translator *t, const Vector *v, Operand kept) {
    Operand destination = def_at(t, 0);
    if (kept.kind == OPERAND_REGISTER && kept.location == destination.location)
        return destination;
    for (unsigned i = 0; i + v->accumulates < v->values; i++)
        if (v->sources[i].kind == OPERAND_REGISTER &&
            v->sources[i].location - destination.location < destination.count)
            destination = fresh_like(t, destination);
    emit_copy(t, destination, kept);
    return destination;
}

static const MirOperand *tied_implicit_use(const MirInstruction *instruction) {
    VEC_EACH (operand, instruction->operands)
        if (is_implicit(operand) && strstr(operand->text, "(tied-def 0)"))
            return operand;
    return NULL;
}

// Begins the instruction with its results and its sources.
static void emit_operands(Translator *t, Vector *v, Operand destination, Encoding encoding) {
    bool compares = opcode_named(v->name)->traits & COMPARES;
    bool has_output = !compares || !has_word(v->opcode, "nosdst");
    bool carries = v->row->flags & CARRY_OUT;
    begin_real(t, v->name, has_output + carries)->encoding = encoding;
    if (has_output)
        add_operand(t, destination);
    if (carries)
        add_operand(t, t->defs.count > 1 ? def_at(t, 1) : wave_vcc(t));
    for (unsigned i = 0; i + v->accumulates < v->values; i++)
        add_source(t, v->row, i, v->sources[i]);
}

void add_dpp_modifiers(Translator *t, int64_t control, int64_t rows, int64_t banks, bool is_bound) {
    static const struct {
        int64_t first, last, first_value; // that is 0 for a pattern with no value
        const char *name;
    } patterns[] = {{0x101, 0x10f, 1, "row_shl"},          {0x111, 0x11f, 1, "row_shr"},
                    {0x121, 0x12f, 1, "row_ror"},          {0x130, 0x130, 1, "wave_shl"},
                    {0x134, 0x134, 1, "wave_rol"},         {0x138, 0x138, 1, "wave_shr"},
                    {0x13c, 0x13c, 1, "wave_ror"},         {0x140, 0x140, -1, "row_mirror"},
                    {0x141, 0x141, -1, "row_half_mirror"}, {0x142, 0x142, 15, "row_bcast"},
                    {0x143, 0x143, 31, "row_bcast"},       {0x150, 0x15f, 0, "row_share"},
                    {0x160, 0x16f, 0, "row_xmask"}};
    int low = (int)(control & 0xff);
    if (control == low)
        add_modifier(t, "quad_perm", "[%d,%d,%d,%d]", low & 3, low >> 2 & 3, low >> 4 & 3,
                     low >> 6);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (control < patterns[i].first || control > patterns[i].last)
            continue;
        if (patterns[i].first_value < 0)
            add_modifier(t, patterns[i].name, "%s", "");
        else
            add_modifier(t, patterns[i].name, "%d",
                         (int)(control - patterns[i].first + patterns[i].first_value));
    }
    add_modifier(t, "row_mask", "%d", (int)(rows & 0xf));
    add_modifier(t, "bank_mask", "%d", (int)(banks & 0xf));
    if (is_bound)
        add_modifier(t, "bound_ctrl", "1");
}

static void add_dpp(Translator *t, const Vector *v) {
    if (!has_word(v->opcode, "dpp8")) {
        add_dpp_modifiers(t, integer_at(t, v->end), integer_at(t, v->end + 1),
                          integer_at(t, v->end + 2), integer_at(t, v->end + 3));
        return;
    }
    int lanes = (int)(integer_at(t, v->end) & 0xffffff);
    add_modifier(t, "dpp8", "[%d,%d,%d,%d,%d,%d,%d,%d]", lanes & 7, lanes >> 3 & 7, lanes >> 6 & 7,
                 lanes >> 9 & 7, lanes >> 12 & 7, lanes >> 15 & 7, lanes >> 18 & 7, lanes >> 21);
    if (integer_at(t, v->end + 1) == 0xea)
        add_modifier(t, "fi", "1");
}

static void add_sdwa(Translator *t, const Vector *v, bool compares) {
    static const char *const fields[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                         "WORD_0", "WORD_1", "DWORD",  "7"};
    static const char *const unused[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE", "3"};
    unsigned at = v->end;
    if (!compares) {
        add_modifier(t, "dst_sel", "%s", fields[integer_at(t, at++) & 7]);
        add_modifier(t, "dst_unused", "%s", unused[integer_at(t, at++) & 3]);
    }
    for (unsigned i = 0; at < t->uses.count; i++)
        add_modifier(t, i ? "src1_sel" : "src0_sel", "%s", fields[integer_at(t, at++) & 7]);
}

// They are clamp, omod and op_sel, as far as the opcode has them. The last repeats what the
// sources' modifiers say.
static void add_output_modifiers(Translator *t, Vector *v) {
    if (strstr(v->name, "bitop3"))
        add_modifier(t, "bitop3", "%d", (int)(integer_at(t, v->next++) & 0xff));
    for (unsigned i = 0; v->next < v->end; i++) {
        int64_t value = integer_at(t, v->next++);
        if (value && i == 0)
            add_modifier(t, "clamp", "%s", "");
        else if (value && i == 1 && type_is_float(v->row->types[0]))
            add_modifier(t, value == 3 ? "div" : "mul", "%d", value == 2 ? 4 : 2);
        else if (value)
            reject(t, "an output modifier that is not known");
    }
}

static bool has_source_modifiers(const Vector *v, unsigned others) {
    unsigned count = v->end - v->next - others;
    if (v->values > 1)
        return count >= 2 * v->values - v->accumulates ||
               (count == 3 && strstr(v->name, "_class_"));
    // With one source, clamp and omod may follow an integer that has none.
    return count > 3 ||
           (count > 1 && (type_is_float(v->row->types[1]) || has_word(v->opcode, "t16") ||
                          v->row->flags & SIGN_MODIFIERS));
}

static void translate_plain(Translator *t, Vector *v) {
    bool compares = opcode_named(v->name)->traits & COMPARES, is_sdwa = has_word(v->opcode, "sdwa");
    unsigned dpp = has_word(v->opcode, "dpp8") ? 2 : has_word(v->opcode, "dpp") ? 4 : 0;
    bool is_long = has_word(v->opcode, "e64"), has_old = dpp && !compares && !v->accumulates;
    unsigned last = is_sdwa ? MIN(v->values, 2) + (compares ? 0 : 2) : dpp;
    if (!v->values || v->end < last + has_old + v->values) {
        reject(t, v->values ? "too few operands" : "an opcode whose operands are not known");
        return;
    }
    v->end -= last;
    v->next = has_old;
    take_sources(
        t, v, is_sdwa || ((is_long || dpp) && has_source_modifiers(v, v->takes_mask && is_long)));
    apply_signs(t, v, is_sdwa);
    Operand mask = v->takes_mask && is_long ? in_mask(t, use_at(t, v->next++)) : wave_vcc(t);
    const MirOperand *preserved = is_sdwa ? tied_implicit_use(t->at) : NULL;
    Operand destination = compares         ? (t->defs.count ? def_at(t, 0) : wave_vcc(t))
                          : v->accumulates ? tie(t, v, v->sources[v->values - 1])
                          : has_old        ? tie(t, v, use_at(t, 0))
                          : preserved      ? tie(t, v, read_operand(t, preserved))
                                           : def_at(t, 0);
    if (v->accumulates && v->modifiers[v->values - 1])
        reject(t, "modifiers on an accumulator");
    emit_operands(t, v, destination, is_sdwa ? ENCODING_SDWA : dpp ? ENCODING_DPP : ENCODING_PLAIN);
    if (v->takes_mask)
        add_operand(t, mask);
    unsigned op_sel = gather(v, OP_SEL_0) | (v->modifiers[0] & DST_OP_SEL ? 8 : 0);
    if (op_sel)
        add_list(t, "op_sel", op_sel, 4);
    add_output_modifiers(t, v);
    if (is_sdwa)
        add_sdwa(t, v, compares);
    else if (dpp)
        add_dpp(t, v);
    if (!compares)
        emit_copy(t, def_at(t, 0), destination);
}

// An inline constant fills only the low half of a pair of floats.
static void mark_inline_floats(Vector *v) {
    for (unsigned i = 0; i < v->values && v->row->types[1] == F32; i++) {
        Operand *source = &v->sources[i];
        uint32_t bits = (uint32_t)source->integer;
        float real;
        memcpy(&real, &bits, sizeof real);
        if (source->kind == OPERAND_INTEGER && real <= -0.5F && real >= -4) {
            source->kind = OPERAND_REAL;
            source->real = real;
        }
    }
}

// VOP3P: packed arithmetic, dot products, mixed precision and WMMA.
static void translate_packed(Translator *t, Vector *v) {
    bool is_mixed = strstr(v->name, "_mix"), is_matrix = v->row->form == form_matrix;
    v->values = v->values ? v->values : g_str_equal(v->name, "v_pk_mov_b32") ? 2 : 3;
    take_sources(t, v, true);
    if (is_mixed)
        apply_signs(t, v, false);
    else if (v->row->form == form_packed)
        mark_inline_floats(v);
    Operand destination = def_at(t, 0);
    // V_FMA_MIX_F16_t16 gives half a register.
    bool is_half = is_mixed && destination.bits == 16;
    if (is_half)
        emit_copy(t, destination = fresh_register(t, false, 32), literal(0, 32));
    bool clamps = false;
    for (unsigned i = v->next; i < v->end; i++)
        if (use_at(t, i).kind != OPERAND_INTEGER)
            destination = tie(t, v, use_at(t, i));
        else if (i == v->next)
            clamps = integer_at(t, i);
    // On gfx11, a matrix of 16-bit results keeps the other halves.
    if (is_matrix && has_word(v->opcode, "twoaddr"))
        v->sources[2] = destination = tie(t, v, v->sources[2]);
    emit_operands(t, v, destination, ENCODING_PLAIN);
    unsigned all = (1u << v->values) - 1;
    const struct {
        const char *name;
        unsigned bits, usual;
    } lists[] = {{"op_sel", gather(v, OP_SEL_0), 0},
                 {"op_sel_hi", is_matrix ? all : gather(v, OP_SEL_1), is_mixed ? 0 : all},
                 {"neg_lo", is_mixed ? 0 : gather(v, NEG), 0},
                 {"neg_hi", is_mixed ? 0 : gather(v, NEG_HI), 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i].bits != lists[i].usual)
            add_list(t, lists[i].name, lists[i].bits, v->values);
    if (clamps)
        add_modifier(t, "clamp", "%s", "");
    emit_copy(t, def_at(t, 0), is_half ? field_of(t, destination, 0, 16) : destination);
}

static void translate_mfma(Translator *t, Vector *v) {
    static const char *const modifiers[] = {"cbsz", "abid", "blgp"};
    if (v->end != 3 + G_N_ELEMENTS(modifiers) || strstr(v->name, "f8f6f4")) {
        reject(t, "a matrix instruction with these operands");
        return;
    }
    // A sparse one has its accumulator last.
    bool is_sparse = g_str_has_prefix(v->name, "v_smfmac");
    if (is_sparse)
        emit_copy(t, def_at(t, 0), use_at(t, v->end - 1));
    begin_real(t, v->name, 1);
    add_operand(t, def_at(t, 0));
    for (unsigned i = 0; i < 3; i++)
        add_operand(t, use_at(t, i));
    for (unsigned i = 0; i < G_N_ELEMENTS(modifiers) - is_sparse; i++) {
        int value = (int)(integer_at(t, 3 + i) & 0xf);
        if (value && i == 2 && strstr(v->name, "_f64") && t->out->features & HAS_CDNA3)
            add_list(t, "neg", value, 3);
        else if (value)
            add_modifier(t, modifiers[i], "%d", value);
    }
}

// V_DUAL_ADD_F32_e32_X_MOV_B32_e32_gfx11
static void translate_dual(Translator *t) {
    g_auto(GStrv) halves = g_strsplit(t->at->opcode + strlen("V_DUAL_"), "_X_", 2);
    unsigned next = 0;
    for (unsigned i = 0; i < 2; i++) {
        g_autofree char *opcode = g_strconcat("V_", halves[0] ? halves[i] : NULL, NULL);
        Vector v;
        if (!describe(t, opcode, &v))
            return;
        v.next = next;
        take_sources(t, &v, false);
        next = v.next;
        emit_operands(t, &v, def_at(t, i), ENCODING_PLAIN);
        VEC_LAST(t->out->instructions).issues_with_next = !i;
    }
    if (next != t->uses.count)
        reject(t, "too many operands");
}

// To spill through a VGPR that is in use, llc calls it `undef` and saves only the lanes that it
// writes. So the flag counts only before registers are allocated.
void write_lane(Translator *t) {
    const MirOperand *kept = explicit_use(t->at, 2);
    if (kept && (kept->reg || !kept->is_undef))
        emit_whole_copy(t, def_at(t, 0), use_at(t, 2));
    SPELL(t, "v_writelane_b32 $0, $1, $2", def_at(t, 0), use_at(t, 0), use_at(t, 1));
}

// Each result is tied to the other's source.
static void tie_swapped(Translator *t) {
    Operand first = fresh_like(t, def_at(t, 1));
    emit_copy(t, first, use_at(t, 0));
    emit_copy(t, def_at(t, 0), use_at(t, 1));
    emit_copy(t, def_at(t, 1), first);
}

// Those whose rows do not list their sources.
static bool translate_lanes(Translator *t, Vector *v) {
    if (g_str_equal(v->name, "v_readlane_b32")) {
        SPELL(t, "v_readlane_b32 $0, $1, $2", def_at(t, 0), in_vector_register(t, use_at(t, 0)),
              use_at(t, 1));
    } else if (g_str_equal(v->name, "v_readfirstlane_b32") ||
               g_str_equal(v->name, "v_permlane64_b32")) {
        g_autofree char *spelling = g_strconcat(v->name, " $0, $1", NULL);
        SPELL(t, spelling, def_at(t, 0), in_vector_register(t, use_at(t, 0)));
    } else if (g_str_equal(v->name, "v_writelane_b32")) {
        write_lane(t);
    } else if (g_str_has_prefix(v->name, "v_swap_b")) {
        if (location_is_virtual(def_at(t, 0).location))
            tie_swapped(t);
        begin_real(t, v->name, 2);
        add_operand(t, def_at(t, 0));
        add_operand(t, def_at(t, 1));
    } else if (g_pattern_match_simple("v_permlane*16_*b32", v->name) && !strstr(v->name, "swap")) {
        v->values = strstr(v->name, "_var_") ? 2 : 3;
        take_sources(t, v, true);
        Operand destination = tie(t, v, use_at(t, v->next));
        emit_operands(t, v, destination, ENCODING_PLAIN);
        add_list(t, "op_sel", gather(v, OP_SEL_0), 2);
        emit_copy(t, def_at(t, 0), destination);
    } else if (g_str_equal(v->name, "v_nop")) {
        begin_real(t, v->name, 0);
    } else {
        return false;
    }
    return true;
}

bool translate_vector(Translator *t) {
    const char *opcode = t->at->opcode;
    Vector v;
    if (!g_str_has_prefix(opcode, "V_"))
        return false;
    read_operands(t);
    if (g_str_has_prefix(opcode, "V_DUAL_"))
        translate_dual(t);
    else if (!describe(t, opcode, &v) || translate_lanes(t, &v))
        return true;
    else if (strstr(v.name, "mfma"))
        translate_mfma(t, &v);
    else if (opcode_name_matches("v_pk_* v_dot* v_*_mix* v_wmma_*", v.name) &&
             !has_word(opcode, "e32") && !has_word(opcode, "e64") && !has_word(opcode, "dpp"))
        translate_packed(t, &v);
    else
        translate_plain(t, &v);
    return true;
}
